package solvers

import (
	"errors"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

func init() {
	Register(&Method{
		Name: "sdca", Family: engine.WholeSet, Rank: 40, Cost: "b",
		Summary: "coordinate ascent on the dual of a linear model with one output and l2 above 0",
		Paper:   "Shalev-Shwartz and Zhang, Stochastic dual coordinate ascent methods for regularized loss minimization (2013)",
		Equations: `w = −Σ aᵢ·xᵢ/(l2·n), from a = 0
for each i in the batch, in turn:
    q = ‖xᵢ‖²/(l2·n)
    a′ solves a′ = ℓᵢ′(xᵢᵀw − q·(a′ − aᵢ)), which is the best aᵢ for the dual
    w ← w − (a′ − aᵢ)·xᵢ/(l2·n),  aᵢ ← a′
A free bias has l2 about a centre, which moves to the bias after each epoch.`,
		Options: []Option{engine.BatchOption, engine.SamplingOption(Shuffle)},
		Start:   func(*Iteration) Rule { return &sdca{} },
		Work:    engine.Work{Lazy: engine.Always},
	})
}

type sdca struct {
	duals  []dual
	centre float64 // of a free bias
	read   int     // rows since the centre moved
}

// dual is a sample's aᵢ, and its q once that has been needed.
type dual struct{ a, q float64 }

func (r *sdca) Step(it *Iteration) error {
	w, shape, x := it.W(), it.Shape(), it.Rows()
	if x == nil || shape.L2 == 0 {
		return errors.New("sdca needs a linear model of two classes or a regression, and l2 above 0")
	}
	if r.duals == nil {
		r.duals = make([]dual, shape.Samples)
		clear(w)
	}
	scale, rows := 1/(shape.L2*float64(shape.Samples)), x.Sample(it.BatchSize())
	for _, i := range rows {
		kernel.Prefetch(r.duals[i : i+1])
	}
	for _, i := range rows {
		d := &r.duals[i]
		if d.q == 0 {
			d.q = scale * x.SquaredNorm(i)
		}
		a := x.ImplicitSlope(i, d.q, d.a)
		x.Add(i, scale*(d.a-a))
		d.a = a
	}
	if r.read += len(rows); r.read >= shape.Samples && shape.IsFree(len(w)-1) {
		bias := &w[len(w)-1]
		*bias, r.centre, r.read = 2**bias-r.centre, *bias, 0
	}
	return nil
}

func (r *sdca) Clone() Rule {
	c := *r
	c.duals = slices.Clone(r.duals)
	return &c
}
