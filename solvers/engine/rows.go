package engine

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/internal/update"
	"sgdtui/solvers/objective"
)

// Rows lays open a linear model with one output, for methods that work on its dual. A bias is one
// more feature, always 1.
type Rows struct {
	it    *Iteration
	model *objective.Linear
	x     kernel.Linear
	bias  []float64 // the end of W; empty if there is none
	ahead []int32   // the stream from the row in hand on, where prefetching pays
}

// Rows is nil unless the model is linear, has one output and a convex loss. It acts on W.
func (it *Iteration) Rows() *Rows {
	if it.rows != nil {
		return it.rows
	}
	if model := objective.LinearOf(it.grads); model != nil && model.ImplicitSlope != nil {
		w, sparse := it.W(), kernel.SparseRows{Start: model.Start, Index: model.Index, Value: model.Value}
		it.rows = &Rows{it, model, kernel.NewLinear(model.Dense, sparse, model.Targets, nil, w[:it.shape.Features], nil), w[it.shape.Features:], nil}
	}
	return it.rows
}

// Sample is [Iteration.Sample] for rows that ImplicitSlope will read in turn. It spreads their
// prefetching over those calls.
func (r *Rows) Sample(size int) []int32 {
	if r.ahead = nil; size >= r.it.shape.Samples {
		return r.it.All()
	}
	if r.it.shape.Uncached {
		r.ahead = r.it.stream.Peek(size + update.Lookahead)
	}
	return r.it.stream.Next(size)
}

// ImplicitSlope is about the a that solves a = ℓᵢ′(xᵢᵀw − q·(a − old)). It is charged one sample gradient.
func (r *Rows) ImplicitSlope(i int32, q, old float64) float64 {
	r.it.gradients++
	z := r.x.Dot(i, 0)
	if len(r.ahead) > update.Lookahead {
		r.x.Prefetch(r.ahead[update.Lookahead/2], r.ahead[update.Lookahead])
		r.ahead = r.ahead[1:]
	}
	if len(r.bias) > 0 {
		z += r.bias[0]
	}
	return r.model.ImplicitSlope(z, q, old, r.model.Targets[i])
}

// Add adds times·xᵢ to W.
func (r *Rows) Add(i int32, times float64) {
	if r.x.Add(i, times); len(r.bias) > 0 {
		r.bias[0] += times
	}
}

// SquaredNorm is ‖xᵢ‖².
func (r *Rows) SquaredNorm(i int32) float64 {
	var x []float64
	if features := r.it.shape.Features; r.model.Dense != nil {
		x = r.model.Dense[int(i)*features:][:features]
	} else {
		x = r.model.Value[r.model.Start[i]:r.model.Start[i+1]]
	}
	return kernel.Dot(x, x) + float64(len(r.bias))
}
