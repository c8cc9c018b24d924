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
		c[0] += s * sparseDot(index, value, b)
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
		addSparse(c, s*d[0], index, value)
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
	// AllOnes says that each value is 1, as in one-hot data. Kernels need not read them then.
	AllOnes bool
}

// values are what a kernel on n columns reads. It takes nil for ones, if there is one column.
func (x *SparseRows) values(n int) []float64 {
	if x.AllOnes && n == 1 {
		return nil
	}
	return span(x.Value, 0, len(x.Index))
}

// sparseRow cuts row r from all the indices and values. The values stay nil if they are.
func sparseRow(start []int, index []int32, value []float64, r int32) ([]int32, []float64) {
	from, to := start[r], start[r+1]
	if value != nil {
		value = span(value, from, to-from)
	}
	return index[:len(index):len(index)][from:to], value
}

// sparseDot is the product of a vector and a sparse row, whose values are ones if they are nil.
func sparseDot(index []int32, value, vector []float64) (sum float64) {
	if value == nil {
		for _, j := range index {
			sum += vector[j]
		}
		return sum
	}
	for p, j := range index {
		sum += value[p] * vector[j]
	}
	return sum
}

// addSparse adds a multiple of such a row to dst.
func addSparse(dst []float64, multiple float64, index []int32, value []float64) {
	if value == nil {
		for _, j := range index {
			dst[j] += multiple
		}
		return
	}
	for p, j := range index {
		dst[j] += multiple * value[p]
	}
}

// SparseAffineRows is SparseAffine on each of the given rows of x, into consecutive rows of c,
// which has n columns.
func SparseAffineRows(c []float64, s float64, x *SparseRows, rows []int32, b, bias []float64, n int) {
	sparseAffineRows(c, s, x.Start, x.Index, x.values(n), rows, b, bias, n)
}

func sparseAffineRowsGo(c []float64, s float64, start []int, index []int32, value []float64, rows []int32, b,
	bias []float64, n int) {
	for i, r := range rows {
		index, value := sparseRow(start, index, value, r)
		sparseAffineGo(rowOf(c, i, n), s, index, value, b, bias)
	}
}

// SparseAddOuterRows is SparseAddOuter on each of the given rows of x, with consecutive rows of d,
// which has n columns.
func SparseAddOuterRows(c []float64, s float64, x *SparseRows, rows []int32, d []float64, n int) {
	sparseAddOuterRows(c, s, x.Start, x.Index, x.values(n), rows, d, n)
}

func sparseAddOuterRowsGo(c []float64, s float64, start []int, index []int32, value []float64, rows []int32,
	d []float64, n int) {
	for i, r := range rows {
		index, value := sparseRow(start, index, value, r)
		sparseAddOuterGo(c, s, index, value, rowOf(d, i, n))
	}
}
