package engine

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Rows lays open a linear model with one output, for methods that work on its dual. A bias is one
// more feature, always 1.
type Rows struct {
	*objective.Linear
	features int
}

// Rows is nil unless the model is linear, has one output and a convex loss.
func (it *Iteration) Rows() *Rows {
	if model := objective.LinearOf(it.grads); model != nil && model.ImplicitSlope != nil {
		return &Rows{model, it.shape.Features}
	}
	return nil
}

// Output is xᵢᵀw. It is charged one sample gradient.
func (r *Rows) Output(it *Iteration, w []float64, i int32) float64 {
	it.gradients++
	var z [1]float64
	if r.Dense != nil {
		kernel.Affine(z[:], r.Dense[int(i)*r.features:], w, w[r.features:], 1, r.features, 1)
	} else {
		kernel.SparseAffine(z[:], 1, r.Index[r.Start[i]:r.Start[i+1]], r.Value[r.Start[i]:], w, w[r.features:])
	}
	return z[0]
}

// Add adds times·xᵢ to w.
func (r *Rows) Add(w []float64, times float64, i int32) {
	if r.Dense != nil {
		kernel.AddScaled(w[:r.features], times, r.Dense[int(i)*r.features:])
	} else {
		kernel.SparseAddOuter(w, times, r.Index[r.Start[i]:r.Start[i+1]], r.Value[r.Start[i]:], []float64{1})
	}
	if len(w) > r.features {
		w[r.features] += times
	}
}

// SquaredNorm is ‖xᵢ‖², for weights as many as dim.
func (r *Rows) SquaredNorm(i int32, dim int) float64 {
	var x []float64
	if r.Dense != nil {
		x = r.Dense[int(i)*r.features:][:r.features]
	} else {
		x = r.Value[r.Start[i]:r.Start[i+1]]
	}
	return kernel.Dot(x, x) + float64(dim-r.features)
}
