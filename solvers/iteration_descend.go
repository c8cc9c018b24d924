package solvers

import (
	"cmp"
	"math"

	"sgdtui/internal/fastpath"
	"sgdtui/solvers/internal/update"
	"sgdtui/solvers/objective"
)

// Descent says how [Iteration.Descend] steps. The zero value suits SGD.
type Descent struct {
	Batch int   // rows in a step, if not the batch setting
	Most  int64 // iterations that may be taken at once, if they are limited
	// Biased steps renew the table first, and follow its mean alone.
	Biased bool
}

// Descend draws a batch B and takes the step that SGD, SVRG, SAGA and SAG have in common:
//
//	w ← prox(w − α·(mean_B(∇ℓᵢ(w) − tᵢ) + mean(t) + l2·w))
//
// tᵢ is 0 unless Anchor or Tabulate has set it. On sparse data a step costs only the batch's non-zeros.
// Descend may take the following iterations too, which is much faster, and returns how many it
// took. A Step calls it at most once.
func (it *Iteration) Descend(d Descent) (taken int64, err error) {
	b, memory := min(cmp.Or(d.Batch, it.batch), it.shape.Samples), it.iterate.Memory()
	charge := int64(b)
	if memory != nil && memory.Anchor != nil {
		charge *= 2 // the textbook's charge, whatever is cached
	}
	steps := &it.steps
	steps.Batch, steps.Biased, steps.Alphas = b, d.Biased, steps.Alphas[:0]
	count := int64(1)
	if b == it.shape.Samples {
		steps.Rows, steps.Weights = it.All().Rows, nil
	} else {
		count = max(1, min(cmp.Or(d.Most, math.MaxInt64), it.stepsAtOnce(b, charge)))
		steps.Rows = it.stream.Peek(int(count)*b + max(b, update.Lookahead))
		steps.Weights = it.stream.By().Weights()
	}
	for k := range count {
		steps.Alphas = append(steps.Alphas, it.schedule.At(it.ofSchedule+1+k))
	}
	done, finite, err := it.iterate.Descend(it.ctx, it.gradsFor(memory), steps)
	if b < it.shape.Samples {
		it.stream.Next(done * b)
	}
	it.taken, it.diverged = int64(done), it.diverged || !finite
	it.gradients += it.taken * charge
	return it.taken, err
}

// One call of a rule takes many steps, since a small step costs less than the call. These bounds keep it to
// about a tenth of a millisecond, so that a run still stops at once.
const (
	mostStepsAtOnce = 512
	mostWorkAtOnce  = 1e6 // multiply-adds
)

// stepsAtOnce is how many steps of b rows one call may take, within the budget.
func (it *Iteration) stepsAtOnce(b int, charge int64) int64 {
	work := float64(b)*float64(it.shape.RowCost) + descentUpkeep(it.shape, it.penalty, b)
	affordable := math.Ceil((it.until.Evals - it.evals()) / float64(charge))
	return min(it.until.Iterations-it.iterations, int64(min(mostStepsAtOnce, mostWorkAtOnce/work, affordable)))
}

// Tabulate has [Iteration.Descend] step as SAGA does. It sets tᵢ = ∇ℓᵢ(w), for a charge of n, and each step
// then renews the tᵢ of its batch.
func (it *Iteration) Tabulate() error {
	table, err := it.NewTable(it.W())
	if err == nil {
		it.iterate.Correct(table.memory)
	}
	return err
}

// Anchor has [Iteration.Descend] step as SVRG does. It sets tᵢ = ∇ℓᵢ(w), for a charge of n, and keeps only w.
// Each step is then charged twice.
func (it *Iteration) Anchor() error {
	w, memory := it.W(), it.iterate.Memory()
	if memory == nil || memory.Anchor == nil {
		memory = &update.Memory{Mean: it.NewVector(), Anchor: it.NewVector()}
		if fastpath.LinearOf(it.grads) != nil {
			memory.Table = it.grads.(objective.Tabular).NewTable() // one number a sample saves half the work
		}
		it.iterate.Correct(memory)
	}
	copy(memory.Anchor, w)
	return it.fill(memory, w)
}

// Correction is the tᵢ of [Iteration.Descend]; nil before Anchor or Tabulate.
func (it *Iteration) Correction() *GradientTable {
	if memory := it.iterate.Memory(); memory != nil {
		return &GradientTable{memory}
	}
	return nil
}

// StartAverage has [Iteration.Descend] average its iterates from now on, with or without the present one.
func (it *Iteration) StartAverage(withPresent bool) { it.iterate.StartAverage(withPresent) }

// ReadAverage copies the average since [Iteration.StartAverage] to dst, which may be W. It copies the
// iterate if there is no average yet.
func (it *Iteration) ReadAverage(dst []float64) { it.iterate.ReadAverage(dst) }
