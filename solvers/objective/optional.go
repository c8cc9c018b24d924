package objective

// Separable is a Gradients that can give one of its vectors alone, sooner than by an Eval of its own.
type Separable interface {
	// AddRow adds uᵢ to dst, for the i-th row of the last Eval.
	AddRow(dst []float64, i int)
}

// Fallible is a Gradients whose Eval can fail for another cause than an overflow.
type Fallible interface {
	// Fault is why Eval last reported false. It is nil for an overflow.
	Fault() error
}

// FaultOf is g's Fault, or nil.
func FaultOf(g Gradients) error {
	if fallible, ok := g.(Fallible); ok {
		return fallible.Fault()
	}
	return nil
}

// Observed is a Problem on rows of data, which a method may read.
type Observed interface {
	// Inputs is the number of features in a row; 0 if there is no data after all.
	Inputs() int
	// ReadRows sets x to the rows' features, row by row, and y to their targets or classes.
	ReadRows(x, y []float64, rows []int32)
}

// Factored is a Gradients in which a row's gradient in a fully connected layer is the outer product of
// the layer's inputs and its δ.
type Factored interface {
	// FactorShapes has the inputs and the units of each such layer, as Rows and Columns.
	FactorShapes() []Part
	// ReadFactors writes the l-th one's inputs and δ for each row of the last Eval, row by row.
	ReadFactors(inputs, deltas []float64, l int)
}
