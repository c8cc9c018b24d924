package solvers

import (
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Hessian multiplies by the second derivative of a batch's mean loss, l2 included.
type Hessian struct {
	it        *Iteration
	exact     objective.Curvature // nil if the problem has none
	estimated *differences        // nil until it is needed
	curvature interface{ Times(dst, v []float64) }
	w         []float64
	rows      int
}

// Hessian fixes a point and a batch for products. It is valid until the next call, or until Step returns.
func (it *Iteration) Hessian(w []float64, batch Batch) *Hessian {
	if it.hessian == nil {
		it.hessian = &Hessian{}
		if curved, ok := it.setup.Problem.(objective.Curved); ok {
			it.hessian.exact = curved.NewCurvature()
		}
	}
	h := it.hessian
	h.it, h.w, h.rows, h.curvature = it, append(h.w[:0], w...), len(batch.Rows), h.exact
	switch weighted, takesWeights := h.exact.(objective.WeightedCurvature); {
	case takesWeights:
		weighted.AtBatch(h.w, batch)
	case h.exact != nil && batch.Weights == nil:
		h.exact.At(h.w, batch.Rows)
	default:
		if h.estimated == nil {
			h.estimated = &differences{shape: it.shape, grads: it.setup.Problem.NewGradients()}
		}
		h.estimated.w, h.estimated.batch, h.curvature = h.w, batch, h.estimated
	}
	return h
}

// Times sets dst to the Hessian times v, and charges for the rows. It fails if the context has ended.
func (h *Hessian) Times(dst, v []float64) error {
	if err := h.it.ctx.Err(); err != nil {
		return err
	}
	h.curvature.Times(dst, v)
	h.it.shape.AddRidgeGradient(dst, v)
	h.it.gradients += int64(h.rows)
	return nil
}

// differences is the Curvature of a problem that has only gradients: their central difference.
type differences struct {
	shape   *Shape
	grads   objective.Gradients
	w, near []float64
	batch   Batch
	shares  []float64
}

func (d *differences) Times(dst, v []float64) {
	clear(dst)
	const relativeStep = 6e-6 // the cube root of the rounding error, which balances it against the third derivative
	h := relativeStep * (1 + kernel.Norm(d.w)) / kernel.Norm(v)
	if math.IsInf(h, 0) {
		return
	}
	for _, side := range [...]float64{h, -h} {
		d.near = append(d.near[:0], d.w...)
		kernel.AddScaled(d.near, side, v)
		for block := range slices.Chunk(d.batch.Rows, d.shape.Block) {
			d.grads.Eval(objective.Plain(d.near), block)
			if d.batch.Weights != nil {
				d.shares = Batch{Rows: block, Weights: d.batch.Weights}.AppendWeights(d.shares[:0])
				d.grads.Weigh(d.shares)
			}
			d.grads.AddTo(objective.Plain(dst), 1/(2*side*float64(len(d.batch.Rows))))
		}
	}
}
