package solvers

import (
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

func init() {
	Register(&Method{
		Name: "momentum", Family: engine.Momentum, Rank: 10, Cost: "b",
		Summary: "SGD with heavy-ball or Nesterov momentum",
		Paper:   "Polyak, Some methods of speeding up the convergence of iteration methods (1964)",
		Options: engine.BatchOptions(engine.Fixed,
			Option{Name: "beta", Default: "0.9", Summary: "the share of the velocity that is kept", Numbers: engine.Fraction},
			Option{Name: "nesterov", Default: "false", Summary: "look ahead along the velocity", Words: []string{"true", "false"}}),
		Start: func(it *Iteration) Rule {
			return &momentum{engine.PlainEstimate{}, it.Settings().Number("beta"), it.Settings().Text("nesterov") == "true", it.NewVector(), it.NewVector()}
		},
		Tuning: engine.Tuning{Guess: 0.03},
	})
}

// momentum follows torch.optim.SGD: v ← β·v + gₖ, then w ← w − α·v, or w − α·(gₖ + β·v) for Nesterov.
type momentum struct {
	engine.PlainEstimate
	beta        float64
	nesterov    bool
	velocity, g []float64
}

func (r *momentum) Step(it *Iteration) error {
	alpha := it.Alpha()
	g := r.g
	if err := it.Grad(g, it.W(), it.Sample(it.BatchSize())); err != nil {
		return err
	}
	kernel.Combine(r.velocity, r.beta, r.velocity, 1, g)
	if it.K()%64 == 1 {
		dropTiny(r.velocity)
	}
	direction := r.velocity
	if r.nesterov {
		kernel.AddScaled(g, r.beta, r.velocity)
		direction = g
	}
	kernel.AddScaled(it.W(), -alpha, direction)
	return nil
}

// dropTiny zeroes entries that have decayed to nothing, as those of dead units and rare features
// do, before they turn subnormal and slow the processor down.
func dropTiny(x []float64) {
	for i, v := range x {
		if v*v < 1e-300 {
			x[i] = 0
		}
	}
}

func (r *momentum) Clone() Rule {
	return &momentum{r.PlainEstimate, r.beta, r.nesterov, slices.Clone(r.velocity), slices.Clone(r.g)}
}
