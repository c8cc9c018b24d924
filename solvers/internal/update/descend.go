package update

import (
	"context"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Steps is some iterations to be taken at once.
type Steps struct {
	Alphas []float64 // one for each
	Batch  int
	// Rows holds each step's batch in turn. Unless a batch is the whole set, the rows that will be drawn
	// next follow, to be prefetched: a batch of them, or Lookahead if that is more.
	Rows []int32
	// Weights are those of an [objective.Batch].
	Weights []float64
	// Biased steps follow the renewed table's mean alone, as SAG's do.
	Biased bool
}

// Lookahead is how many rows early a row is prefetched, or else a batch.
const Lookahead = kernel.RowsAhead

func (s *Steps) batch(k int) []int32 { return s.Rows[k*s.Batch : (k+1)*s.Batch] }

// soon is the rows that it is time to prefetch during step k. Hints must come evenly, since a
// processor drops those that it has no room for.
func (s *Steps) soon(k int) []int32 {
	from := min(k*s.Batch+max(s.Batch, Lookahead), len(s.Rows))
	return s.Rows[from:min(from+s.Batch, len(s.Rows))]
}

// Descend takes the steps and returns how many, which may be fewer. It stops after one on which the
// model's outputs overflowed. Only a lone step on many blocks of rows, with no memory, stops when ctx ends;
// it then leaves the iterate as it was.
func (u *Updater) Descend(
	ctx context.Context, g objective.Gradients, steps *Steps,
) (taken int, finite bool, err error) {
	lazy := Lazy(u.shape, u.penalty, steps.Batch)
	if u.stepsRowByRow(steps.Batch) {
		gentle := u.shrinksGently(steps.Alphas[0])
		differs := func(alpha float64) bool { return u.shrinksGently(alpha) != gentle }
		if alike := slices.IndexFunc(steps.Alphas, differs); alike > 0 {
			steps.Alphas = steps.Alphas[:alike]
		}
		if gentle {
			taken, finite = u.descendLinear(steps, lazy)
			return taken, finite, nil
		}
	}
	if len(steps.Alphas) > 1 || u.memory != nil {
		ctx = context.Background()
	}
	for k, alpha := range steps.Alphas {
		finite, err = u.step(ctx, g, steps, k, u.beginLazily(lazy, alpha))
		if err != nil {
			return k, true, err
		}
		if !finite {
			return k + 1, false, nil
		}
	}
	return len(steps.Alphas), true, nil
}

func (u *Updater) renews() bool { return u.memory != nil && u.memory.Anchor == nil }

// step is one iteration on any model. It reports false if the model's outputs overflowed.
func (u *Updater) step(ctx context.Context, g objective.Gradients, steps *Steps, k int, lazy bool) (bool, error) {
	alpha, rows, block := steps.Alphas[k], steps.batch(k), u.shape.Block
	var repeats []float64
	if u.renews() {
		rows, repeats = u.memory.WithoutRepeats(rows, u.shape.Samples)
	}
	if soon := steps.soon(k); u.shape.Uncached && len(soon) > 0 {
		g.Prefetch(soon[:min(len(soon), block)])
		if u.renews() {
			u.memory.Table.Prefetch(soon)
		}
	}
	if lazy {
		u.catchUpRows(rows)
	}

	if len(rows) <= block { // all its gradients are known at once, so they can go straight into w
		finite := g.Eval(u.point(), rows)
		weight := u.corrected(g, steps, rows, repeats)
		u.shrinkAndDrift(alpha, lazy)
		if weight != 0 {
			g.AddTo(u.point(), -alpha*weight)
		}
		u.proxAndAverage(alpha, lazy)
		return finite, nil
	}
	finite := true
	u.correction = append(u.correction[:0], make([]float64, len(u.w))...)
	for from := 0; from < len(rows); from += block {
		if err := ctx.Err(); err != nil {
			return true, err
		}
		to := min(from+block, len(rows))
		finite = g.Eval(u.point(), rows[from:to]) && finite
		var drawn []float64
		if repeats != nil {
			drawn = repeats[from:to]
		}
		if weight := u.corrected(g, steps, rows[from:to], drawn); weight != 0 {
			g.AddTo(objective.Plain(u.correction), weight)
		}
	}
	u.shrinkAndDrift(alpha, false)
	kernel.AddScaled(u.w, -alpha, u.correction)
	u.proxAndAverage(alpha, false)
	return finite, nil
}

// corrected takes the memory from the rows' gradients, and returns their common weight in the step.
func (u *Updater) corrected(g objective.Gradients, steps *Steps, rows []int32, repeats []float64) (weight float64) {
	weight, held := 1/float64(steps.Batch), 0.0
	if u.renews() {
		// The step follows the renewed mean, which already holds 1/n of each difference.
		u.memory.Renew(g, u.shape.Samples)
		held = 1 / float64(u.shape.Samples)
		if steps.Biased {
			return 0
		}
	} else if u.memory != nil {
		u.memory.Subtract(g)
	}
	if repeats == nil && steps.Weights == nil {
		return weight - held
	}
	u.shares = Shares(u.shares[:0], objective.Batch{Rows: rows, Weights: steps.Weights}, repeats)
	for i, share := range u.shares {
		u.shares[i] = share*weight - held
	}
	g.Weigh(u.shares)
	return 1
}
