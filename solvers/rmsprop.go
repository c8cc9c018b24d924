package solvers

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

// RMSprop follows torch.optim: v ← β·v + (1−β)·gₖ², w ← w − α·gₖ/(√v + eps).
func init() {
	Register(&Method{
		Name: "rmsprop", Family: engine.Adaptive, Rank: 20, Cost: "b",
		Summary: "steps scaled by each coordinate's recent squared gradients",
		Paper:   "Tieleman and Hinton, Neural networks for machine learning, lecture 6.5 (2012)",
		Options: engine.BatchOptions(engine.Fixed,
			Option{Name: "beta", Default: "0.99", Summary: "smoothing of the squared gradient", Numbers: engine.Fraction},
			epsOption("1e-08")),
		Start: func(it *Iteration) Rule {
			beta, eps := it.Settings().Number("beta"), it.Settings().Number("eps")
			return newAdaptive(it, func(_ int64, alpha float64) kernel.Moments {
				return kernel.Moments{Beta2: beta, Gain: 1 - beta, Keep: 1, Step: alpha, Eps: eps}
			})
		},
		Tuning: engine.Tuning{Guess: 0.003},
	})
}
