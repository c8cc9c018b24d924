package solvers

import (
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

func init() {
	options := engine.BatchOptions(engine.Fixed,
		Option{Name: "beta1", Default: "0.9", Summary: "smoothing of the gradient", Numbers: engine.Fraction},
		Option{Name: "beta2", Default: "0.999", Summary: "smoothing of the squared gradient", Numbers: engine.Fraction},
		Option{Name: "eps", Default: "1e-08", Summary: "added to the root, against division by 0", Numbers: engine.Positive})
	decay := Option{Name: "decay", Default: "0.01", Summary: "weight decay for each unit of step", Numbers: engine.NonNegative}
	Register(&Method{
		Name: "adam", Family: engine.Adaptive, Rank: 30, Cost: "b", Source: source("adam"),
		Summary: "RMSprop with momentum and a correction for the start",
		Paper:   "Kingma and Ba, Adam: a method for stochastic optimization (2015)",
		Options: options,
		Start:   func(it *Iteration) Rule { return newAdam(it, 0) },
		Tuning:  engine.Tuning{Guess: 0.003},
	})
	Register(&Method{
		Name: "adamw", Family: engine.Adaptive, Rank: 40, Cost: "b", Source: source("adamw"),
		Summary: "Adam with weight decay outside the gradient",
		Paper:   "Loshchilov and Hutter, Decoupled weight decay regularization (2019)",
		Options: slices.Concat(options, []Option{decay}),
		Start:   func(it *Iteration) Rule { return newAdam(it, it.Settings().Number("decay")) },
		Tuning:  engine.Tuning{Guess: 0.003},
	})
}

// adam is adam.star and adamw.star in one pass over the weights:
//
//	m ← β₁·m + (1−β₁)·gₖ,  v ← β₂·v + (1−β₂)·gₖ²,
//	w ← (1 − α·decay)·w − α·m̂/(√v̂ + eps),  with m̂ = m/(1 − β₁ᵏ) and v̂ = v/(1 − β₂ᵏ).
type adam struct {
	engine.PlainEstimate
	beta1, beta2, eps, decay float64
	log1, log2               float64 // of the betas, since a power costs as much as a small iteration

	m, v []float64
	g    []float64
	pass kernel.Moments
}

func newAdam(it *Iteration, decay float64) Rule {
	beta1, beta2 := it.Settings().Number("beta1"), it.Settings().Number("beta2")
	return &adam{
		beta1: beta1, beta2: beta2, eps: it.Settings().Number("eps"), decay: decay, log1: math.Log(beta1), log2: math.Log(beta2),
		m: it.NewVector(), v: it.NewVector(), g: it.NewVector(),
	}
}

func (r *adam) Step(it *Iteration) error {
	if err := it.Grad(r.g, it.W(), it.Sample(it.BatchSize())); err != nil {
		return err
	}
	k, alpha := float64(it.K()), it.Alpha()
	mBias, rootVBias := -math.Expm1(k*r.log1), math.Sqrt(-math.Expm1(k*r.log2)) // 1 − β₁ᵏ and √(1 − β₂ᵏ)
	r.pass = kernel.Moments{
		Beta1: r.beta1, Beta2: r.beta2, Gain: 1 - r.beta2,
		Keep: 1 - alpha*r.decay, Step: alpha * rootVBias / mBias, Eps: r.eps * rootVBias,
	}
	kernel.Adaptive(it.W(), r.g, r.m, r.v, &r.pass)
	return nil
}

func (r *adam) TwinState(*Iteration) map[string]any { return map[string]any{"m": r.m, "v": r.v} }

func (r *adam) Clone() Rule {
	c := *r
	c.m, c.v, c.g = slices.Clone(r.m), slices.Clone(r.v), slices.Clone(r.g)
	return &c
}
