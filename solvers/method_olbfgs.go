package solvers

import (
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

func init() {
	registerTwin(&Method{
		Name: "olbfgs", Family: engine.SecondOrder, Rank: 10, Cost: "2b",
		Start: func(it *Iteration) Rule {
			return &olbfgs{
				pairs: pairs{limit: it.Settings().Count("memory")},
				g:     it.NewVector(), move: it.NewVector(), next: it.NewVector(), y: it.NewVector(),
			}
		},
	})
}

// olbfgs is olbfgs.star, whose two loops take several times as long on a small problem.
type olbfgs struct {
	engine.PlainEstimate
	pairs     pairs
	curvature float64 // running mean of ‖y‖/‖move‖; 0 before the first pair

	g, move, next, y []float64 // these hold nothing between iterations
}

const (
	leastCurvature  = 0.1    // as a share of that mean, or of the pair's own ‖y‖/‖move‖ if that is more
	curvatureMemory = 200    // iterations over which that mean runs
	firstMove       = 1e-3   // share of a plain step, which only finds the first pair
	shortestMove    = 1e-140 // whose square does not underflow
)

func (r *olbfgs) Step(it *Iteration) error {
	w, batch := it.W(), it.Sample(it.BatchSize())
	if err := it.Grad(r.g, w, batch); err != nil {
		return err
	}
	kernel.ScaleTo(r.move, -it.Alpha(), r.g)
	if r.curvature > 0 {
		r.pairs.apply(r.move, 1/r.curvature)
	} else {
		kernel.ScaleTo(r.move, firstMove/(1+kernel.Norm(r.g)), r.move)
	}
	kernel.Add(r.next, w, r.move)
	if err := it.Grad(r.y, r.next, batch); err != nil {
		return err
	}
	copy(w, r.next)
	kernel.Subtract(r.y, r.y, r.g)
	r.learn(it)
	return nil
}

func (r *olbfgs) learn(it *Iteration) {
	length := kernel.Norm(r.move)
	if !(length > shortestMove) {
		return
	}
	ratio := kernel.Norm(r.y) / length
	r.curvature += (ratio - r.curvature) / float64(min(it.K(), curvatureMemory))
	if seen := kernel.Dot(r.move, r.y) / (length * length); seen >= 0 {
		least := min(leastCurvature, 1/float64(it.BatchSize())) * max(r.curvature, ratio)
		kernel.AddScaled(r.y, max(0, least-seen), r.move)
		r.pairs.add(r.move, r.y)
	}
}

func (r *olbfgs) twinState(*Iteration) map[string]any {
	var kept []any
	for _, p := range r.pairs.kept {
		kept = append(kept, []any{p.s, p.y, p.sy})
	}
	return map[string]any{"pairs": kept, "curvature": r.curvature}
}

func (r *olbfgs) Clone() Rule {
	c := *r
	c.pairs = r.pairs.clone()
	c.g, c.move, c.next, c.y = slices.Clone(r.g), slices.Clone(r.move), slices.Clone(r.next), slices.Clone(r.y)
	return &c
}
