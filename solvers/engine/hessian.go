package engine

import (
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Hessian multiplies by the second derivative of the mean loss over some rows, l2 included.
type Hessian struct {
	it        *Iteration
	curvature objective.Curvature
	w         []float64
	rows      []int32
}

// Hessian fixes a point and rows for products. It is valid until the next call, or until Step returns.
func (it *Iteration) Hessian(w []float64, rows []int32) *Hessian {
	if it.hessian == nil {
		it.hessian = &Hessian{curvature: &differences{shape: it.shape, grads: it.problem.NewGradients()}}
		if exact, ok := it.problem.(objective.Curved); ok {
			it.hessian.curvature = exact.NewCurvature()
		}
	}
	h := it.hessian
	h.it, h.w, h.rows = it, append(h.w[:0], w...), rows
	h.curvature.At(h.w, rows)
	return h
}

// Times sets dst to the Hessian times v, and charges for the rows. It fails if the context has ended.
func (h *Hessian) Times(dst, v []float64) error {
	if err := h.it.ctx.Err(); err != nil {
		return err
	}
	h.curvature.Times(dst, v)
	h.it.shape.AddRidgeGradient(dst, v)
	h.it.gradients += int64(len(h.rows))
	return nil
}

// differences is the Curvature of a problem that has only gradients: their central difference.
type differences struct {
	shape   *objective.Shape
	grads   objective.Gradients
	w, near []float64
	rows    []int32
}

func (d *differences) At(w []float64, rows []int32) { d.w, d.rows = w, rows }

func (d *differences) Times(dst, v []float64) {
	clear(dst)
	// The cube root of the rounding error balances it against the third derivative.
	h := 6e-6 * (1 + kernel.Norm(d.w)) / kernel.Norm(v)
	if math.IsInf(h, 0) {
		return
	}
	for _, side := range [...]float64{h, -h} {
		d.near = append(d.near[:0], d.w...)
		kernel.AddScaled(d.near, side, v)
		for block := range slices.Chunk(d.rows, d.shape.Block) {
			d.grads.Eval(objective.Plain(d.near), block)
			d.grads.AddTo(objective.Plain(dst), 1/(2*side*float64(len(d.rows))))
		}
	}
}
