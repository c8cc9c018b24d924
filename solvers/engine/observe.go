package engine

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Inputs is the number of features in a row of the problem's data; 0 if it shows none.
func (it *Iteration) Inputs() int {
	if observed, ok := it.problem.(objective.Observed); ok {
		return observed.Inputs()
	}
	return 0
}

// ReadRows sets x to the rows' features and y to their targets, and charges for them. There must be Inputs.
func (it *Iteration) ReadRows(x, y []float64, rows []int32) {
	it.problem.(objective.Observed).ReadRows(x, y, rows)
	it.gradients += int64(len(rows))
}

// FactorShapes has the inputs and the units of each fully connected layer. It is nil if the problem has none.
func (it *Iteration) FactorShapes() []objective.Part {
	if factored, ok := it.grads.(objective.Factored); ok {
		return factored.FactorShapes()
	}
	return nil
}

// Factors sets inputs[l] to the inputs A of the l-th of those layers at w, and deltas[l] to the rows' δ,
// D, row by row. D has the batch's weights in it, so the layer's loss gradient is AᵀD/b.
func (it *Iteration) Factors(inputs, deltas [][]float64, w []float64, batch objective.Batch) error {
	factored, done := it.grads.(objective.Factored), 0
	shapes := factored.FactorShapes()
	err := it.eachBlock(it.grads, w, objective.Batch{Rows: batch.Rows}, it.shape.Block, func() {
		for l, shape := range shapes {
			factored.ReadFactors(inputs[l][done*shape.Rows:], deltas[l][done*shape.Columns:], l)
		}
		done += it.shape.Block
	})
	if batch.Weights != nil {
		it.shares = batch.AppendWeights(it.shares[:0])
		for l, shape := range shapes {
			kernel.ScaleRows(deltas[l], deltas[l], it.shares, shape.Columns)
		}
	}
	return err
}
