package engine

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// The functions here take means over the given rows, l2 included and the penalty excluded, and
// charge one sample gradient for each row. dst must not be w. They fail only in a pass over the
// whole set, when the context ends.

// Grad sets dst to the gradient at w.
func (it *Iteration) Grad(dst, w []float64, rows []int32) error {
	it.Ridge(dst, w)
	return it.eachBlock(it.grads, w, rows, func() { it.grads.AddTo(objective.Plain(dst), 1/float64(len(rows))) })
}

// LossAndGrad returns the loss at w, and sets dst to its gradient.
func (it *Iteration) LossAndGrad(dst, w []float64, rows []int32) (float64, error) {
	it.Ridge(dst, w)
	return it.loss(w, rows, func() { it.grads.AddTo(objective.Plain(dst), 1/float64(len(rows))) })
}

// Probe is LossAndGrad at a point that may be rejected, so an overflow there is no divergence.
func (it *Iteration) Probe(dst, w []float64, rows []int32) (float64, error) {
	defer it.keepVerdict()()
	return it.LossAndGrad(dst, w, rows)
}

// Loss is the loss at w. As for Probe, an overflow there is no divergence.
func (it *Iteration) Loss(w []float64, rows []int32) (float64, error) {
	defer it.keepVerdict()()
	return it.loss(w, rows, func() {})
}

func (it *Iteration) keepVerdict() (restore func()) {
	diverged := it.diverged
	return func() { it.diverged = diverged }
}

func (it *Iteration) loss(w []float64, rows []int32, also func()) (float64, error) {
	total := 0.0
	err := it.eachBlock(it.grads, w, rows, func() {
		total += it.grads.Score().Loss
		also()
	})
	return total/float64(len(rows)) + it.shape.Ridge(w), err
}

// GradAndSpread is Grad, and returns the trace of the rows' sample covariance; 0 for the whole set.
func (it *Iteration) GradAndSpread(dst, w []float64, rows []int32) (float64, error) {
	if len(rows) == it.shape.Samples {
		return 0, it.Grad(dst, w, rows)
	}
	b, squares := float64(len(rows)), 0.0
	clear(dst)
	err := it.eachBlock(it.grads, w, rows, func() {
		it.grads.AddTo(objective.Plain(dst), 1/b)
		squares += it.grads.SumSquares()
	})
	trace := (squares - b*kernel.Dot(dst, dst)) / (b - 1)
	it.shape.AddRidgeGradient(dst, w)
	return trace, err
}

// eachBlock evaluates the rows at w block by block, and calls use after each.
func (it *Iteration) eachBlock(g objective.Gradients, w []float64, rows []int32, use func()) error {
	for from := 0; from < len(rows); from += it.shape.Block {
		if from > 0 && len(rows) == it.shape.Samples && it.ctx.Err() != nil {
			return it.ctx.Err()
		}
		if !g.Eval(objective.Plain(w), rows[from:min(from+it.shape.Block, len(rows))]) {
			it.diverged = true
		}
		use()
	}
	it.gradients += int64(len(rows))
	return nil
}

// Columns gives the partial derivatives of a linear model at the cost of one column each.
type Columns struct{ objective.Columns }

// NewColumns follows the model from w on. It is nil unless the model is linear.
func (it *Iteration) NewColumns(w []float64) *Columns {
	if linear, ok := it.problem.(objective.Columnar); ok {
		if columns := linear.NewColumns(w); columns != nil {
			return &Columns{columns}
		}
	}
	return nil
}

// Partial is the derivative of the mean loss in coordinate j, without l2. It is charged n/d.
func (c *Columns) Partial(it *Iteration, j int) float64 {
	partial, finite := c.Columns.Partial(j)
	it.partials++
	it.diverged = it.diverged || !finite
	return partial
}

// Clone returns a copy that moves on its own. That of nil is nil.
func (c *Columns) Clone() *Columns {
	if c == nil {
		return nil
	}
	return &Columns{c.Columns.Clone()}
}
