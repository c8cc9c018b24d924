package kernel

import "slices"

// Linear is the data and the vectors of a linear model with one output. A step on one row costs
// less than a few calls would, so its kernels take many steps whole.
type Linear struct {
	dense []float64
	start []int // nil for dense rows
	index []int32
	value []float64 // nil if all are 1
	loss  int

	targets, remembered []float64
	rowWeights          []float64 // nil if all are 1
	weights, drift      []float64
	bias, biasDrift     []float64 // of one entry, or none
}

// RowsAhead is how early the kernels of a Linear prefetch a row, where they are given so many.
const RowsAhead = 8

// NewLinear takes the rows, which are dense unless that is nil, and their targets. w has a weight
// for each feature, and then perhaps a bias. The loss is one of a single output.
func NewLinear(dense []float64, sparse *SparseRows, targets []float64, loss Loss, w []float64, features int) Linear {
	l := Linear{loss: int(loss), targets: targets, weights: span(w, 0, features), bias: w[features:]}
	if features == 0 || !loss.ofOneOutput() {
		panic("kernel: a linear model lacks weights, or a loss of one output")
	}
	if dense != nil {
		l.dense = span(dense, 0, len(targets)*features)
		return l
	}
	l.start = slices.Clip(sparse.Start)[:len(targets)+1]
	l.index, l.value = sparse.Index, sparse.values(1)
	return l
}

// Remember gives the model a number for each row, and unless it is nil a drift as long as w.
func (l *Linear) Remember(remembered, drift []float64) {
	l.remembered = span(remembered, 0, len(l.targets))
	if drift != nil {
		l.drift, l.biasDrift = span(drift, 0, len(l.weights)), span(drift, len(l.weights), len(l.bias))
	}
}

// Weigh gives each row a factor in the steps of a [Descent].
func (l *Linear) Weigh(rowWeights []float64) { l.rowWeights = span(rowWeights, 0, len(l.targets)) }

// product is that of a row and a vector with an entry for each feature.
func (l *Linear) product(row int32, vector []float64) float64 {
	if l.start == nil {
		return dotGo(vector, rowOf(l.dense, int(row), len(vector)))
	}
	index, value := l.sparseRow(row)
	return sparseDot(index, value, vector)
}

func (l *Linear) squaredNorm(row int32) float64 {
	if l.start == nil {
		return l.product(row, rowOf(l.dense, int(row), len(l.weights)))
	}
	index, value := l.sparseRow(row)
	if value == nil {
		return float64(len(index))
	}
	return dotGo(value, value)
}

func (l *Linear) addRow(dst []float64, multiple float64, row int32) {
	if l.start == nil {
		addScaledGo(dst, multiple, rowOf(l.dense, int(row), len(dst)))
		return
	}
	index, value := l.sparseRow(row)
	addSparse(dst, multiple, index, value)
}

func (l *Linear) sparseRow(row int32) (index []int32, value []float64) {
	return sparseRow(l.start, l.index, l.value, row)
}

// plusBias adds the bias to z, if there is one.
func (l *Linear) plusBias(z float64) float64 {
	if len(l.bias) > 0 {
		return z + l.bias[0]
	}
	return z
}
