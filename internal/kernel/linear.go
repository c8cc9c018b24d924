package kernel

// Linear is the data and the vectors of a linear model that steps on one row at a time. Such a step
// is so short that passing and checking them for each call would be a good part of it.
type Linear struct {
	dense []float64
	start []int // nil for dense rows
	index []int32
	value []float64

	weights, drift      []float64
	targets, remembered []float64
}

// NewLinear takes the rows, which are dense unless that is nil, and a weight for each column. drift
// is a second such vector, and remembered a second number for each row. Either may be nil.
func NewLinear(dense []float64, sparse SparseRows, targets, remembered, weights, drift []float64) Linear {
	l := Linear{weights: weights, targets: targets, remembered: remembered}
	if len(weights) == 0 {
		panic("kernel: a linear model with no weights")
	}
	if dense != nil {
		l.dense = span(dense, 0, len(targets)*len(weights))
	} else {
		l.start, l.index = sparse.Start[:len(sparse.Start):len(sparse.Start)][:len(targets)+1], sparse.Index
		l.value = span(sparse.Value, 0, len(l.index))
	}
	if drift != nil {
		l.drift = span(drift, 0, len(weights))
	}
	return l
}

// Dot returns the product of a row and weights − lag·drift. With a lag of 0 it does not read drift.
// Dense rows ignore the lag, and so do all if it is negative.
func (l *Linear) Dot(row int32, lag float64) float64 { return linearDot(l, int(row), lag) }

func linearDotGo(l *Linear, row int, lag float64) float64 {
	if l.start == nil {
		return dotGo(l.weights, rowOf(l.dense, row, len(l.weights)))
	}
	index, value := l.sparseRow(row)
	var product, behind [1]float64
	sparseAffineGo(product[:], 1, index, value, l.weights, nil)
	if lag > 0 && l.drift != nil {
		sparseAffineGo(behind[:], lag, index, value, l.drift, nil)
	}
	return product[0] - behind[0]
}

func (l *Linear) sparseRow(row int) (index []int32, value []float64) {
	return (&SparseRows{l.start, l.index, l.value}).row(int32(row))
}

// Add adds a multiple of a row to the weights.
func (l *Linear) Add(row int32, move float64) { linearAdd(l, int(row), move) }

func linearAddGo(l *Linear, row int, move float64) { l.addTo(l.weights, row, move) }

// AddToBoth adds one multiple of a row to the weights, and another to the drift if there is one.
func (l *Linear) AddToBoth(row int32, move, renewal float64) {
	linearAddToBoth(l, int(row), move, renewal)
}

func linearAddToBothGo(l *Linear, row int, move, renewal float64) {
	if l.addTo(l.weights, row, move); l.drift != nil {
		l.addTo(l.drift, row, renewal)
	}
}

func (l *Linear) addTo(dst []float64, row int, multiple float64) {
	if l.start == nil {
		addScaledGo(dst, multiple, rowOf(l.dense, row, len(dst)))
		return
	}
	index, value := l.sparseRow(row)
	sparseAddOuterGo(dst, multiple, index, value, []float64{1})
}

// Prefetch hints that one row will be read soon, and another later. Finding where a sparse row
// starts misses the cache too, so each should be named twice: first as later, then as soon.
func (l *Linear) Prefetch(soon, later int32) { linearPrefetch(l, int(soon), int(later)) }

func linearPrefetchGo(l *Linear, soon, later int) { _, _, _ = l, soon, later }
