package kernel

// SparseAffine sets c (1×n) to s times the sparse row (index, value) times b, plus bias unless
// that is nil. b has n columns.
func SparseAffine(c []float64, s float64, index []int32, value, b, bias []float64) {
	sparseAffine(c, s, index, value, b, bias)
}

func sparseAffineGo(c []float64, s float64, index []int32, value, b, bias []float64) {
	n := len(c)
	startRow(c, bias)
	if n == 1 {
		sum := 0.0
		for p, j := range index {
			sum += value[p] * b[j]
		}
		c[0] += s * sum
		return
	}
	for p, j := range index {
		addScaledGo(c, s*value[p], rowOf(b, int(j), n))
	}
}

// SparseAddOuter adds s times the outer product of the sparse row (index, value) and d to c,
// which has len(d) columns.
func SparseAddOuter(c []float64, s float64, index []int32, value, d []float64) {
	sparseAddOuter(c, s, index, value, d)
}

func sparseAddOuterGo(c []float64, s float64, index []int32, value, d []float64) {
	n := len(d)
	if n == 1 {
		s *= d[0]
		for p, j := range index {
			c[j] += s * value[p]
		}
		return
	}
	for p, j := range index {
		addScaledGo(rowOf(c, int(j), n), s*value[p], d)
	}
}

// SparseRows is a sparse matrix. Row r has the entries from Start[r] up to Start[r+1].
type SparseRows struct {
	Start []int
	Index []int32
	Value []float64
}

func (x *SparseRows) row(r int32) (index []int32, value []float64) {
	from, to := x.Start[r], x.Start[r+1]
	return x.Index[:len(x.Index):len(x.Index)][from:to], span(x.Value, from, to-from)
}

// SparseAffineRows is SparseAffine on each of the given rows of x, into consecutive rows of c,
// which has n columns.
func SparseAffineRows(c []float64, s float64, x *SparseRows, rows []int32, b, bias []float64, n int) {
	sparseAffineRows(c, s, x.Start, x.Index, x.Value, rows, b, bias, n)
}

func sparseAffineRowsGo(c []float64, s float64, start []int, index []int32, value []float64, rows []int32, b, bias []float64, n int) {
	x := SparseRows{start, index, value}
	for i, r := range rows {
		index, value := x.row(r)
		sparseAffineGo(rowOf(c, i, n), s, index, value, b, bias)
	}
}

// SparseAddOuterRows is SparseAddOuter on each of the given rows of x, with consecutive rows of d,
// which has n columns.
func SparseAddOuterRows(c []float64, s float64, x *SparseRows, rows []int32, d []float64, n int) {
	sparseAddOuterRows(c, s, x.Start, x.Index, x.Value, rows, d, n)
}

func sparseAddOuterRowsGo(c []float64, s float64, start []int, index []int32, value []float64, rows []int32, d []float64, n int) {
	x := SparseRows{start, index, value}
	for i, r := range rows {
		index, value := x.row(r)
		sparseAddOuterGo(c, s, index, value, rowOf(d, i, n))
	}
}
