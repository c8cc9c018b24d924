package solvers

import (
	"slices"

	"sgdtui/solvers/engine"
)

func init() {
	Register(&Method{
		Name: "sdca", Family: engine.WholeSet, Rank: 40, Cost: "b",
		Summary: "coordinate ascent on the dual of a linear model with one output and l2 above 0",
		Paper: "Shalev-Shwartz and Zhang, " +
			"Stochastic dual coordinate ascent methods for regularized loss minimization (2013)",
		Equations: `w = −Σ aᵢ·xᵢ/(l2·n), from a = 0
for each i in the batch, in turn:
    q = ‖xᵢ‖²/(l2·n)
    a′ solves a′ = ℓᵢ′(xᵢᵀw − q·(a′ − aᵢ)), which is the best aᵢ for the dual
    w ← w − (a′ − aᵢ)·xᵢ/(l2·n),  aᵢ ← a′
A free bias has l2 about a centre, which moves to the bias after each epoch.`,
		Options: []Option{engine.BatchOption, SamplingOption(Shuffle)},
		Start:   func(*Iteration) Rule { return &sdca{} },
		dual:    true,
		Work:    Work{Lazy: always},
	})
}

type sdca struct {
	duals  []float64
	centre float64 // of a free bias
	read   int     // rows since the centre moved
}

func (r *sdca) Step(it *Iteration) error {
	w, shape, b := it.W(), it.Shape(), it.BatchSize()
	if r.duals == nil {
		r.duals = make([]float64, shape.Samples)
		clear(w)
	}
	toEpochsEnd := (shape.Samples - r.read + b - 1) / b
	r.read += b * int(it.ascend(r.duals, int64(toEpochsEnd)))
	if r.read < shape.Samples {
		return nil
	}
	r.read = 0
	if shape.IsFree(len(w) - 1) {
		bias := &w[len(w)-1]
		*bias, r.centre = 2**bias-r.centre, *bias
	}
	return nil
}

func (r *sdca) Clone() Rule {
	c := *r
	c.duals = slices.Clone(r.duals)
	return &c
}
