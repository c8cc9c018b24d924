package solvers

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Inputs is the number of features in a row of the problem's data; 0 if it shows none.
func (h host) Inputs() int {
	if observed, ok := h.setup.Problem.(objective.Observed); ok {
		return observed.Inputs()
	}
	return 0
}

// ReadRows sets x to the rows' features and y to their targets, and charges for them. There must be Inputs.
func (h host) ReadRows(x, y []float64, rows []int32) {
	h.setup.Problem.(objective.Observed).ReadRows(x, y, rows)
	h.gradients += int64(len(rows))
}

// FactorShapes has the inputs and the units of each fully connected layer. It is nil if the problem has none.
func (h host) FactorShapes() []objective.Part {
	if factored, ok := h.grads.(objective.Factored); ok {
		return factored.FactorShapes()
	}
	return nil
}

// Factors sets inputs[l] to the inputs A of the l-th of those layers at w, and deltas[l] to the rows' δ,
// D, row by row. D has the batch's weights in it, so the layer's loss gradient is AᵀD/b.
func (h host) Factors(inputs, deltas [][]float64, w []float64, batch Batch) error {
	factored, done := h.grads.(objective.Factored), 0
	shapes := factored.FactorShapes()
	err := h.eachBlock(h.grads, w, Batch{Rows: batch.Rows}, h.shape.Block, func() {
		for l, shape := range shapes {
			factored.ReadFactors(inputs[l][done*shape.Rows:], deltas[l][done*shape.Columns:], l)
		}
		done += h.shape.Block
	})
	if batch.Weights != nil {
		h.shares = batch.AppendWeights(h.shares[:0])
		for l, shape := range shapes {
			kernel.ScaleRows(deltas[l], deltas[l], h.shares, shape.Columns)
		}
	}
	return err
}
