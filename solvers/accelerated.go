package solvers

import (
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

func init() {
	Register(&Method{
		Name: "accelerated", Family: engine.Momentum, Rank: 20, Prox: true, Cost: "b",
		Summary: "Nesterov's acceleration for stochastic gradients",
		Paper:   "Ghadimi and Lan, Accelerated gradient methods for nonconvex nonlinear and stochastic programming (2016)",
		Options: engine.BatchOptions(engine.Fixed, Option{
			Name: "gain", Default: engine.Auto, Words: []string{engine.Auto}, Numbers: engine.NonNegative,
			Summary: "the long step is gain·k·α; 0 takes the nonconvex rule; auto is Lα/2 where L is known, else 0",
		}),
		Start: func(it *Iteration) Rule {
			return &accelerated{gain: it.Settings().Number("gain"), x: slices.Clone(it.W()), middle: it.NewVector(), g: it.NewVector()}
		},
		Tuning: engine.Tuning{Complete: func(p engine.Facts, s Settings) Settings {
			if s.Text("gain") != engine.Auto {
				return s
			}
			// The paper's steps have Lα ≤ 1/2. A larger one that works means that L is pessimistic.
			return s.OrNumber("gain", engine.TwoDigits(min(p.L*s.Number("step"), 0.5)/2))
		}},
	})
}

// accelerated keeps a long-stepping x beside the reported y. With a = 2/(k+1):
//
//	m = (1−a)·y + a·x,  G = gₖ at m,  x ← prox_λ(x − λG),  y ← prox_α(m − αG),
//
// where λ = gain·k·α, or (1 + a/4)·α if gain is 0.
type accelerated struct {
	gain         float64
	x, middle, g []float64
}

func (r *accelerated) between(it *Iteration, dst []float64) (a float64) {
	a = 2 / float64(it.K()+1)
	kernel.Combine(dst, 1-a, it.W(), a, r.x)
	return a
}

func (r *accelerated) Step(it *Iteration) error {
	alpha := it.Alpha()
	a := r.between(it, r.middle)
	g := r.g
	if err := it.Grad(g, r.middle, it.Sample(it.BatchSize())); err != nil {
		return err
	}
	lambda := r.gain * float64(it.K()) * alpha
	if r.gain == 0 {
		lambda = (1 + a/4) * alpha
	}
	kernel.AddScaled(r.x, -lambda, g)
	it.Prox(r.x, lambda)
	kernel.Combine(it.W(), 1, r.middle, -alpha, g)
	it.Prox(it.W(), alpha)
	return nil
}

func (r *accelerated) Estimate(it *Iteration) (engine.Estimate, bool) {
	r.between(it, r.middle)
	return engine.Estimate{Batch: it.BatchSize(), At: r.middle}, true
}

func (r *accelerated) Clone() Rule {
	return &accelerated{r.gain, slices.Clone(r.x), slices.Clone(r.middle), slices.Clone(r.g)}
}
