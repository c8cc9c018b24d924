package update

import (
	"sgdtui/internal/fastpath"
	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Past this batch of dense rows, a model's own block products overtake a loop over rows.
const mostDenseBatch = 4

func (u *Updater) stepsRowByRow(b int) bool {
	if u.linear == nil || b >= u.shape.Samples || b > kernel.MostBatch {
		return false
	}
	return u.linear.Dense == nil || b <= mostDenseBatch
}

// linearRun is a call of Descend where a sample's gradient is its row times one number. A kernel
// then takes the steps whole, but for the penalty and the average.
type linearRun struct {
	*Updater
	model   kernel.Linear
	descent kernel.Descent
}

// Model is the linear model at the stored weights, which are the true ones after a Flush.
func (u *Updater) Model() kernel.Linear {
	return kernel.NewLinear(u.linear.Dense, u.linear.Sparse, u.linear.Targets, u.linear.Loss, u.w, u.shape.Features)
}

func (u *Updater) descendLinear(steps *Steps, lazy bool) (taken int, finite bool) {
	r := linearRun{u, u.Model(), kernel.Descent{
		Batch: steps.Batch, L2: u.shape.L2, Weight: 1 / float64(steps.Batch), Follow: 1,
		LeastScale: minScale, MostSquares: objective.Overflow * objective.Overflow,
	}}
	if steps.Weights != nil {
		r.model.Weigh(steps.Weights)
	}
	if u.memory != nil {
		r.model.Remember(u.memory.Table.(fastpath.SlopeTable).Slopes(), u.drift)
	}
	if u.renews() {
		r.descent.Held = 1 / float64(u.shape.Samples)
	}
	if steps.Biased {
		r.descent.Follow = 0
	}
	if u.shape.PenalizeBias {
		r.descent.BiasL2 = u.shape.L2
	}
	for finite = true; finite && taken < len(steps.Alphas); {
		alphas, rows, more := steps.Alphas[taken:], steps.Rows[taken*steps.Batch:], 1
		switch {
		case u.penalty.Kind == objective.NoPenalty && u.sum == nil:
			more, finite = r.stepMany(alphas, rows)
		case lazy:
			finite = r.stepLazily(alphas[:1], rows)
		default:
			finite = r.stepEagerly(alphas[:1], rows)
		}
		taken += more
	}
	return taken, finite
}

// stepMany takes steps that nothing has to follow. Every weight then misses the same ones, all along
// the drift, so that none need catch up before a flush.
func (r *linearRun) stepMany(alphas []float64, rows []int32) (taken int, finite bool) {
	r.openLedger()
	l, d := r.ledger, &r.descent
	if l.stamped {
		r.Flush()
	}
	d.Scale, d.Lag = l.scale, l.reach[l.steps()]
	taken, finite = r.model.Descend(d, alphas[:min(len(alphas), r.window()-l.age)], rows)
	l.scale, l.reach = d.Scale, append(l.reach, d.Lag)
	r.ageLedger(taken)
	return taken, finite
}

func (r *linearRun) stepLazily(alpha []float64, rows []int32) (finite bool) {
	r.openLedger()
	l, d := r.ledger, &r.descent
	d.Scale, d.Lag = l.scale, l.reach[l.steps()]
	if !r.lagsAlike() {
		r.catchUpRows(rows[:d.Batch])
		d.Lag = 0
	}
	_, finite = r.model.Descend(d, alpha, rows)
	l.scale = d.Scale
	r.proxAndAverage(alpha[0], true)
	return finite
}

func (r *linearRun) stepEagerly(alpha []float64, rows []int32) (finite bool) {
	r.Flush()
	d, head := &r.descent, r.w[:r.shape.Features]
	d.Scale, d.Lag = 1, 0
	_, finite = r.model.Descend(d, alpha, rows)
	if r.drift != nil {
		kernel.Combine(head, d.Scale, head, -alpha[0], r.drift)
	} else if d.Scale != 1 {
		kernel.ScaleTo(head, d.Scale, head)
	}
	r.proxAndAverage(alpha[0], false)
	return finite
}
