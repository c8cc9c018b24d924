package kernel

// Affine sets c (m×n) to a (m×k) times b (k×n), plus the row bias. A nil bias adds nothing.
func Affine(c, a, b, bias []float64, m, k, n int) { affine(c, a, b, bias, m, k, n) }

func affineGo[T Float](c, a, b, bias []T, m, k, n int) {
	for i := range m {
		row := rowOf(c, i, n)
		startRow(row, bias)
		if n == 1 {
			row[0] += dotGo(rowOf(a, i, k), b)
		} else {
			addRows(row, 1, rowOf(a, i, k), 1, b, k)
		}
	}
}

// AddOuter adds s·aᵀd to c (k×n), and s times the column sums of d to bias unless that is nil.
// a is m×k and d is m×n.
func AddOuter(c, bias []float64, s float64, a, d []float64, m, k, n int) {
	addOuter(c, bias, s, span(a, 0, m*k), d, m, k, n, k)
}

// addOuterGo has a's rows stride apart, which must be k if n is 1. The assembly trusts a's length.
func addOuterGo[T Float](c, bias []T, s T, a, d []T, m, k, n, stride int) {
	switch {
	case m == 0:
		return
	case n == 1:
		addRows(span(c, 0, k), s, d, 1, a, m)
	default:
		for p := range k {
			addRows(rowOf(c, p, n), s, a[p:], stride, d, m)
		}
	}
	if len(bias) > 0 {
		addRows(span(bias, 0, n), s, []T{1}, 0, d, m)
	}
}

// addRows adds to y the first count rows of x, row p times s·weights[p·stride].
// Taking four rows at a time saves most of the loads and stores of y.
func addRows[T Float](y []T, s T, weights []T, stride int, x []T, count int) {
	n, p := len(y), 0
	for ; p+4 <= count; p += 4 {
		w0, w1, w2, w3 := weights[p*stride], weights[(p+1)*stride], weights[(p+2)*stride], weights[(p+3)*stride]
		w0, w1, w2, w3 = s*w0, s*w1, s*w2, s*w3
		x0, x1, x2, x3 := rowOf(x, p, n), rowOf(x, p+1, n), rowOf(x, p+2, n), rowOf(x, p+3, n)
		for j := range y {
			y[j] = y[j] + w0*x0[j] + w1*x1[j] + w2*x2[j] + w3*x3[j]
		}
	}
	for ; p < count; p++ {
		addScaledGo(y, s*weights[p*stride], rowOf(x, p, n))
	}
}

// MulTransposed sets c (m×k) to d (m×n) times the transpose of b (k×n).
func MulTransposed(c, d, b []float64, m, k, n int) { mulTransposed(c, d, b, m, k, n) }

func mulTransposedGo[T Float](c, d, b []T, m, k, n int) {
	for i := range m {
		row, factors := rowOf(c, i, k), rowOf(d, i, n)
		for p := range row {
			row[p] = dotGo(factors, rowOf(b, p, n))
		}
	}
}

// RowDots sets dst[i] to the dot product of row i of a and row i of b, which are len(dst)×n.
func RowDots(dst, a, b []float64, n int) { rowDots(dst, a, b, n) }

func rowDotsGo[T Float](dst, a, b []T, n int) {
	for i := range dst {
		dst[i] = dotGo(rowOf(a, i, n), rowOf(b, i, n))
	}
}

// GatherRows copies the given rows of src, each n wide, to consecutive rows of dst.
func GatherRows(dst, src []float64, rows []int32, n int) { gatherRows(dst, src, rows, n) }

func gatherRowsGo[T Float](dst, src []T, rows []int32, n int) {
	for i, r := range rows {
		copy(rowOf(dst, i, n), rowOf(src, int(r), n))
	}
}

// scatterRowsGo copies consecutive rows of src, each n wide, to the given rows of dst.
func scatterRowsGo[T Float](dst, src []T, rows []int32, n int) {
	for i, r := range rows {
		copy(rowOf(dst, int(r), n), rowOf(src, i, n))
	}
}

// AddColumnSums adds s times the column sums of d (m×n) to y.
func AddColumnSums(y []float64, s float64, d []float64, m, n int) { addColumnSums(y, s, d, m, n) }

func addColumnSumsGo[T Float](y []T, s T, d []T, m, n int) {
	switch {
	case m == 0:
	case n == 1:
		y[0] += s * sumGo(span(d, 0, m))
	default:
		addRows(span(y, 0, n), s, []T{1}, 0, d, m)
	}
}

// ScaleRows sets row i of y to factors[i] times row i of x. They have n columns, and y may be x.
func ScaleRows(y, x, factors []float64, n int) { scaleRows(y, x, factors, n) }

func scaleRowsGo[T Float](y, x, factors []T, n int) {
	for i, factor := range factors {
		scaleToGo(rowOf(y, i, n), factor, rowOf(x, i, n))
	}
}
