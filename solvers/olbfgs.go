package solvers

import (
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

func init() {
	Register(&Method{
		Name: "olbfgs", Family: engine.SecondOrder, Rank: 10, Cost: "2b",
		Summary: "stochastic quasi-Newton, with both gradients of a pair on one batch",
		Paper:   "Schraudolph, Yu and Günter, A stochastic quasi-Newton method for online convex optimization (2007)",
		Options: engine.BatchOptions(engine.Fixed, memoryOption),
		Work:    engine.Work{Vectors: pairVectors, Evals: func(_, b float64, _ Settings) float64 { return 2 * b }},
		Start: func(it *Iteration) Rule {
			return &olbfgs{pairs: pairs{limit: it.Settings().Count("memory")}, move: it.NewVector(), change: it.NewVector(), g: it.NewVector()}
		},
		Tuning: engine.Tuning{Guess: 0.03},
	})
}

// olbfgs steps w ← w − α·H·gₖ, then learns the pair (s, y) from the same batch at the new point.
//
// A small batch can show almost no curvature, or a negative one, and H would then blow up. So y
// gains a multiple of s until sᵀy/sᵀs is a share of the curvature seen lately. A larger batch
// is trusted further: the share is 1/b where that is less.
type olbfgs struct {
	engine.PlainEstimate
	pairs     pairs
	curvature float64 // running mean of ‖y‖/‖s‖; 0 before the first pair

	move, change, g []float64
}

const (
	leastCurvature  = 0.1 // as a share of that mean, or of the pair's own ‖y‖/‖s‖ if that is more
	curvatureMemory = 200 // iterations over which that mean runs
)

func (r *olbfgs) Step(it *Iteration) error {
	alpha := it.Alpha()
	w, g, rows := it.W(), r.g, it.Sample(it.BatchSize())
	if err := it.Grad(g, w, rows); err != nil {
		return err
	}
	kernel.ScaleTo(r.move, -alpha, g)
	if r.curvature > 0 {
		r.pairs.apply(r.move, 1/r.curvature)
	} else {
		kernel.ScaleTo(r.move, 1e-3/(1+norm(g)), r.move) // only feels out the scale
	}
	kernel.AddScaled(w, 1, r.move)
	if err := it.Grad(r.change, w, rows); err != nil {
		kernel.AddScaled(w, -1, r.move)
		return err
	}
	kernel.AddScaled(r.change, -1, g)
	length := norm(r.move)
	if !(length > 1e-140) {
		return nil
	}
	r.curvature += (norm(r.change)/length - r.curvature) / float64(min(it.K(), curvatureMemory))
	seen := kernel.Dot(r.move, r.change) / (length * length)
	if seen < 0 {
		return nil
	}
	kernel.AddScaled(r.change, max(0, min(leastCurvature, 1/float64(it.BatchSize()))*max(r.curvature, norm(r.change)/length)-seen), r.move)
	r.pairs.add(r.move, r.change)
	return nil
}

func (r *olbfgs) Clone() Rule {
	return &olbfgs{r.PlainEstimate, r.pairs.clone(), r.curvature, slices.Clone(r.move), slices.Clone(r.change), slices.Clone(r.g)}
}
