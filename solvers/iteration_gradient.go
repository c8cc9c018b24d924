package solvers

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Grad sets dst, which must not be w, to the gradient at w of the batch's weighted mean loss, with l2 and
// without the penalty. It charges one sample gradient for each row. It fails only in a pass over the whole
// set, when the context ends.
func (it *Iteration) Grad(dst, w []float64, batch Batch) error {
	it.Ridge(dst, w)
	share := 1 / float64(len(batch.Rows))
	return it.eachBlock(it.grads, w, batch, it.shape.Block, func() { it.grads.AddTo(objective.Plain(dst), share) })
}

// LossAndGrad is [Iteration.Grad], and returns the loss too.
func (it *Iteration) LossAndGrad(dst, w []float64, batch Batch) (float64, error) {
	it.Ridge(dst, w)
	return it.loss(w, batch, func() { it.grads.AddTo(objective.Plain(dst), 1/float64(len(batch.Rows))) })
}

// Probe is [Iteration.LossAndGrad] at a point that may be rejected, so an overflow there is no divergence.
func (it *Iteration) Probe(dst, w []float64, batch Batch) (float64, error) {
	defer it.ignoreOverflow()()
	return it.LossAndGrad(dst, w, batch)
}

// Loss is [Iteration.Probe] without the gradient, for the same charge.
func (it *Iteration) Loss(w []float64, batch Batch) (float64, error) {
	defer it.ignoreOverflow()()
	return it.loss(w, batch, func() {})
}

func (it *Iteration) ignoreOverflow() (restore func()) {
	diverged := it.diverged
	return func() { it.diverged = diverged }
}

func (it *Iteration) loss(w []float64, batch Batch, also func()) (float64, error) {
	total, block := 0.0, it.shape.Block
	scorer, byRow := it.grads.(objective.RowScorer)
	if batch.Weights != nil && !byRow {
		block = 1
	}
	err := it.eachBlock(it.grads, w, batch, block, func() {
		switch {
		case batch.Weights == nil:
			total += it.grads.Score().Loss
		case byRow:
			it.losses = append(it.losses[:0], it.shares...)
			scorer.Losses(it.losses)
			total += kernel.Dot(it.shares, it.losses)
		default:
			total += it.shares[0] * it.grads.Score().Loss
		}
		also()
	})
	return total/float64(len(batch.Rows)) + it.shape.Ridge(w), err
}

// gradAndSpread is Grad, and returns the trace of the sample covariance of the rows' weighted
// gradients; 0 for the whole set.
func (it *Iteration) gradAndSpread(dst, w []float64, batch Batch) (float64, error) {
	if len(batch.Rows) == it.shape.Samples {
		return 0, it.Grad(dst, w, batch)
	}
	b, squares := float64(len(batch.Rows)), 0.0
	clear(dst)
	err := it.eachBlock(it.grads, w, batch, it.shape.Block, func() {
		it.grads.AddTo(objective.Plain(dst), 1/b)
		squares += it.grads.SumSquares()
	})
	trace := (squares - b*kernel.Dot(dst, dst)) / (b - 1)
	it.shape.AddRidgeGradient(dst, w)
	return trace, err
}

// eachBlock evaluates and weighs the batch at w, so many rows at a time, and calls use after each
// block.
func (it *Iteration) eachBlock(g objective.Gradients, w []float64, batch Batch, size int, use func()) error {
	count := len(batch.Rows)
	for from := 0; from < count; from += size {
		if from > 0 && count == it.shape.Samples && it.ctx.Err() != nil {
			return it.ctx.Err()
		}
		rows := batch.Rows[from:min(from+size, count)]
		it.account(g, g.Eval(objective.Plain(w), rows), rows, batch.Weights)
		use()
	}
	return nil
}

// account follows the evaluation of a block. It charges for the rows, and weighs their gradients in g.
// Their weights, if there are any, are then in it.shares.
func (it *Iteration) account(g objective.Gradients, finite bool, rows []int32, weights []float64) {
	if !finite {
		it.diverged = true
	}
	if weights != nil {
		it.shares = Batch{Rows: rows, Weights: weights}.AppendWeights(it.shares[:0])
		g.Weigh(it.shares)
	}
	it.gradients += int64(len(rows))
}
