package solvers

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

// Adagrad follows torch.optim: v ← v + gₖ², w ← w − α·gₖ/(√v + eps).
func init() {
	Register(&Method{
		Name: "adagrad", Family: engine.Adaptive, Rank: 10, Cost: "b",
		Summary: "steps scaled by each coordinate's summed squared gradients",
		Paper:   "Duchi, Hazan and Singer, Adaptive subgradient methods for online learning and stochastic optimization (2011)",
		Options: engine.BatchOptions(engine.Fixed, epsOption("1e-10")),
		Start: func(it *Iteration) Rule {
			eps := it.Settings().Number("eps")
			return newAdaptive(it, func(_ int64, alpha float64) kernel.Moments {
				return kernel.Moments{Beta2: 1, Gain: 1, Keep: 1, Step: alpha, Eps: eps}
			})
		},
		Tuning: engine.Tuning{Guess: 0.1},
	})
}
