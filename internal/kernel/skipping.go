package kernel

import (
	"math"
	"slices"
	"sync"
	"unsafe"

	"sgdtui/internal/kernel/parallel"
)

// Half or more of the deltas of a ReLU layer are zero, so aᵀd can skip that share of its work.
// Outer lists the non-zeros of each column of d, and sums the rows of a that they choose.

const (
	// A tile of a has so many rows of so many bytes, and stays in the first-level cache.
	tileRows, tileBytes = 64, 448
)

// tileColumns is the number of entries in a row of a tile.
func tileColumns[T Float]() int { return tileBytes / int(unsafe.Sizeof(T(0))) }

// Outer is the product aᵀd of a (m×k) and d (m×n), to be had some rows at a time. A zero in d may hide
// an entry of a that is not finite.
type Outer[T Float] struct {
	a, d    []T
	m, k, n int
	lists   []columnLists[T] // for each block of rows; none if no zeros are skipped
}

// Reset makes o the product of a and d, which must not change while it is in use. The crew's present
// helpers share the listing.
func (o *Outer[T]) Reset(crew *parallel.Crew, a, d []T, m, k, n int) {
	o.a, o.d, o.m, o.k, o.n, o.lists = span(a, 0, m*k), span(d, 0, m*n), m, k, n, o.lists[:0]
	if active > 0 && worthSkipping(d, m, k, n) {
		o.list(crew)
	}
}

func (o *Outer[T]) list(crew *parallel.Crew) {
	blocks := (o.m + tileRows - 1) / tileRows
	o.lists = slices.Grow(o.lists, blocks)[:blocks]
	crew.Run(blocks, func(b int) {
		first, end := b*o.m/blocks, (b+1)*o.m/blocks
		o.lists[b].fill(o.d, first, end-first, o.n)
	})
}

// Grain is the number of rows whose multiples AddRows is quickest at.
func (o *Outer[T]) Grain() int {
	if len(o.lists) > 0 {
		return tileColumns[T]()
	}
	return 24 // which every height of a product's tiles divides
}

// AddRows adds s times the product's rows from … to−1 to c, which holds those alone. They must be
// all its rows if n is 1, and otherwise all or at least a Grain. Goroutines may share o.
func (o *Outer[T]) AddRows(set *Set[T], c []T, s T, from, to int) {
	c, _ = span(c, 0, (to-from)*o.n), o.a[from:to:o.k]
	if len(o.lists) == 0 {
		set.AddOuter(c, nil, s, o.a[from:], o.d, o.m, to-from, o.n, o.k)
		return
	}
	room, isOfT := sumRooms.Get().(*[]T)
	if !isOfT {
		room = new([]T)
	}
	defer sumRooms.Put(room)
	columns := tileColumns[T]()
	size := (o.n + 2*mostLanes + 1) * columns // AddTurned reads whole squares
	*room = slices.Grow(*room, size)
	sums := (*room)[:size]
	for row := from; row < to; row += columns {
		start := min(row, o.k-columns) // the last tile overlaps
		a := o.a[start:]
		for block, l := range o.lists {
			set.SumListed(sums, a[l.first*o.k:], l.lengths, l.rows, l.values, l.m, o.k, block)
		}
		set.AddTurned(c[(row-from)*o.n:], s, sums[row-start:], min(columns, to-row), o.n)
	}
}

// sumRooms has empty slices of either precision.
var sumRooms sync.Pool

// worthwhileZeros is the share that repays a load for every multiply-add, and the lists. Beside
// the slower products of AVX2 and of float64 the lists weigh less.
func worthwhileZeros[T Float]() float64 {
	share := 0.55
	if Path() == "avx2" {
		share = 0.45
	}
	if IsFloat32[T]() {
		share += 0.05
	}
	return share
}

// worthSkipping judges d by its first two rows.
func worthSkipping[T Float](d []T, m, k, n int) bool {
	if m < 16 || k < 192 || n < 16 {
		return false
	}
	zeros := 0
	for _, x := range span(d, 0, 2*n) {
		zeros += 1 - NonZero(x)
	}
	return float64(zeros) >= worthwhileZeros[T]()*float64(2*n)
}

// NonZero is 0 for a zero, and otherwise 1. Unlike a comparison of floats, it compiles to no branch.
func NonZero[T Float](x T) (is int) {
	bits := math.Float64bits(float64(x)) << 1
	if unsafe.Sizeof(x) == 4 {
		bits = uint64(math.Float32bits(float32(x)) << 1)
	}
	if bits != 0 {
		is = 1
	}
	return is
}

// columnLists has a list for each column of m rows from first on, which are at most tileRows. Each is of even length,
// and starts where the last one ends.
type columnLists[T Float] struct {
	first, m int
	lengths  []int32
	rows     []int32 // where each starts in a tile
	values   []T
}

func (l *columnLists[T]) fill(d []T, first, m, n int) {
	if len(l.lengths) != n {
		l.lengths, l.rows, l.values = make([]int32, n), make([]int32, n*tileRows+1), make([]T, n*tileRows+1)
	}
	l.first, l.m, d = first, m, d[first*n:]
	SetOf[T]().Sum(d[:m*n]) // Rows that another core wrote arrive far sooner in order than column by column.
	end := 0
	for j := range n {
		length := listColumn((*[tileRows + 1]int32)(l.rows[end:]), (*[tileRows + 1]T)(l.values[end:]), d[j:m*n], n)
		l.lengths[j], end = int32(length), end+length
	}
}

// listColumn lists every nth entry of d. The remainders only spare checks of bounds.
func listColumn[T Float](rows *[tileRows + 1]int32, values *[tileRows + 1]T, d []T, n int) int {
	length, row := uint(0), int32(0)
	_, _ = rows[0], values[0] // or the loop would check for nil, with a load that waits for its stores
	for i := uint(0); i < uint(len(d)); i += uint(n) {
		x := d[i]
		rows[length%tileRows], values[length%tileRows] = row, x
		length += uint(NonZero(x))
		row += int32(tileColumns[T]())
	}
	rows[length], values[length] = 0, 0
	return int(length + length%2)
}

// sumListedGo has a row of sums for each list, as wide as a tile. It gets the rows of a that the list chooses,
// each times its value: added, unless block is 0. a's m rows lie stride apart. The assembly trusts every size.
func sumListedGo[T Float](sums, a []T, lengths, rows []int32, values []T, m, stride, block int) {
	columns := tileColumns[T]()
	a = span(a, 0, (m-1)*stride+columns)
	for j, length := range lengths {
		sum := rowOf(sums, j, columns)
		if block == 0 {
			clear(sum)
		}
		for p := range length {
			addScaledGo(sum, values[p], a[int(rows[p])/columns*stride:])
		}
		rows, values = rows[length:], values[length:]
	}
}

// addTurnedGo adds s times the first k columns of sums to the rows of c (k×n). The assembly reads whole
// squares of sums, which must have room for them.
func addTurnedGo[T Float](c []T, s T, sums []T, k, n int) {
	for i := range k {
		for j := range n {
			c[i*n+j] += s * sums[j*tileColumns[T]()+i]
		}
	}
}
