package kernel

import (
	"math"
	"sync"
)

// Half or more of the deltas of a ReLU layer are zero, so AddOuter can skip that share of its work.
// It lists the non-zeros of each column of d, and sums the rows of a that they choose.

const (
	// A tile of a has so many rows and columns, and stays in the first-level cache.
	tileRows, tileColumns = 64, 48
	// listRoom is the room for one column's list. It keeps the lists off each other's cache sets.
	listRoom = tileRows + 2
)

// worthwhileZeros is the share that repays a load for every multiply-add, and the lists. Beside
// AVX2's slower products the lists weigh less.
func worthwhileZeros() float64 {
	if Path() == "avx2" {
		return 0.45
	}
	return 0.55
}

// worthSkipping judges d by its first two rows.
func worthSkipping(d []float64, m, k, n int) bool {
	if m < 16 || k < 4*tileColumns || n < 16 {
		return false
	}
	zeros := 0
	for _, x := range span(d, 0, 2*n) {
		zeros += 1 - nonZero(x)
	}
	return float64(zeros) >= worthwhileZeros()*float64(2*n)
}

func nonZero(x float64) (is int) {
	if math.Float64bits(x)<<1 != 0 { // unlike a comparison of floats, this compiles to no branch
		is = 1
	}
	return is
}

// columnLists has a list for each column of up to tileRows rows. Each is of even length.
type columnLists struct {
	lengths []int32 // ends with empty lists, to fill a vector
	rows    []int32 // where each starts in a tile
	values  []float64
}

var idleLists = sync.Pool{New: func() any { return new(columnLists) }}

func (l *columnLists) fill(d []float64, m, n int) {
	if len(l.lengths) < n+mostLanes {
		*l = columnLists{make([]int32, n+mostLanes), make([]int32, n*listRoom), make([]float64, n*listRoom)}
	}
	clear(l.lengths)
	for j := range n {
		rows, values, length := (*[listRoom]int32)(l.rows[j*listRoom:]), (*[listRoom]float64)(l.values[j*listRoom:]), 0
		for i := range m {
			x := d[i*n+j]
			rows[length], values[length] = int32(i*tileColumns), x
			length += nonZero(x)
		}
		rows[length], values[length] = 0, 0
		l.lengths[j] = int32(length + length%2)
	}
}

// addOuterSkipping is AddOuter for a k of at least tileColumns.
func addOuterSkipping(c, bias []float64, s float64, a, d []float64, m, k, n int) {
	c, a, d = span(c, 0, k*n), span(a, 0, m*k), span(d, 0, m*n)
	l := idleLists.Get().(*columnLists)
	defer idleLists.Put(l)
	for first, blocks := 0, (m+tileRows-1)/tileRows; blocks > 0; blocks-- {
		rows := (m - first) / blocks
		l.fill(d[first*n:], rows, n)
		addListed(c, s, a[first*k:], l.lengths, l.rows, l.values, rows, k, n)
		first += rows
	}
	if len(bias) > 0 {
		addColumnSums(bias, s, d, m, n)
	}
}

// addListedGo adds s·aᵀd to c, where d is given by its lists. The assembly trusts every size.
func addListedGo(c []float64, s float64, a []float64, lengths, rows []int32, values []float64, m, k, n int) {
	a = span(a, 0, m*k)
	for first := 0; first < k; first += tileColumns {
		for j, length := range lengths[:n] {
			var sums [tileColumns]float64
			for p := j * listRoom; p < j*listRoom+int(length); p += 2 {
				one, two := rowOf(a, int(rows[p])/tileColumns, k)[first:], rowOf(a, int(rows[p+1])/tileColumns, k)[first:]
				for i := range min(tileColumns, len(one), len(two)) {
					sums[i] += values[p]*one[i] + values[p+1]*two[i]
				}
			}
			for i, sum := range sums[:min(tileColumns, k-first)] {
				c[(first+i)*n+j] += s * sum
			}
		}
	}
}
