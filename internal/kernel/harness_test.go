package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// runner is *testing.T or *testing.B.
type runner[T any] interface {
	Run(name string, body func(T)) bool
}

// onPathsFrom runs body on each of the processor's paths, from the given one on.
func onPathsFrom[T runner[T]](t T, first int, body func(T)) {
	defer func(before uint8) { active = before }(active)
	for active = uint8(first); int(active) < len(paths); active++ {
		t.Run(Path(), body)
	}
}

func onEveryPath[T runner[T]](t T, body func(T))   { onPathsFrom(t, 0, body) }
func onVectorPaths[T runner[T]](t T, body func(T)) { onPathsFrom(t, 1, body) }

// onPlainPath runs body with the twins.
func onPlainPath(body func()) { onPath(0, body) }

func onPath(path int, body func()) {
	defer func(before uint8) { active = before }(active)
	active = uint8(path)
	body()
}

// A bench hands out reproducible operands, each with guard values on both sides.
type bench struct {
	random   *rand.Rand
	shift    int                      // moves every operand's alignment
	allocate func(int) []float64      // makes an operand with no guards, if set
	alter    func(i int, x []float64) // edits operand i, if set
	short    int                      // operand number short−1 lacks its last entry
	operands [][]float64
	blocks   [][]float64
}

const guards = 9

// guard is a NaN, so that reading it spoils a result, with a payload that arithmetic does not make.
var guard = math.Float64frombits(0x7ff4_dead_beef_0001)

func newBench(shift int) *bench { return &bench{random: rand.New(rand.NewPCG(1, 2)), shift: shift} }

// floats returns n values between −1 and 1.
func (b *bench) floats(n int) []float64 {
	if b.short == len(b.operands)+1 {
		n--
	}
	var x []float64
	if b.allocate != nil {
		x = b.allocate(n)
	} else {
		block := slices.Repeat([]float64{guard}, b.shift+n+2*guards)[b.shift:]
		b.blocks, x = append(b.blocks, block), block[guards:guards+n]
	}
	for i := range x {
		x[i] = 2*b.random.Float64() - 1
	}
	if b.alter != nil {
		b.alter(len(b.operands), x)
	}
	b.operands = append(b.operands, x)
	return x
}

// rows returns count row numbers below limit, with repeats, of which the last is the highest.
func (b *bench) rows(count, limit int) []int32 {
	rows := make([]int32, count)
	for i := range rows {
		rows[i] = int32(b.random.IntN(limit))
	}
	if count > 0 {
		rows[count-1] = int32(limit - 1)
	}
	return rows
}

// classes returns n class numbers below count.
func (b *bench) classes(n, count int) []float64 {
	x := b.floats(n)
	for i := range x {
		x[i] = float64(b.random.IntN(count))
	}
	return x
}

const sparseRowCount = 11

// sparse returns a matrix whose row r has r non-zeros, and whose last row uses the last column.
func (b *bench) sparse(columns int) *SparseRows {
	start := []int{0}
	for r := range sparseRowCount {
		start = append(start, start[r]+r)
	}
	stored := start[sparseRowCount]
	return &SparseRows{start, b.rows(stored, columns), b.floats(stored), false}
}

// ones is such a matrix whose values are all 1. It claims so on the vector paths only, so that they are
// compared with a twin that reads the values.
func (b *bench) ones(columns int) *SparseRows {
	x := b.sparse(columns)
	for i := range x.Value {
		x.Value[i] = 1
	}
	x.AllOnes = active > 0
	return x
}

func (b *bench) guardsIntact() bool {
	for _, block := range b.blocks {
		for _, x := range slices.Concat(block[:guards], block[len(block)-guards:]) {
			if math.Float64bits(x) != math.Float64bits(guard) {
				return false
			}
		}
	}
	return true
}

// near reports whether got is within tolerance of want, or is the same infinity, or both are NaN.
func near(got, want, tolerance float64) bool {
	if math.IsNaN(want) || math.IsInf(want, 0) {
		return got == want || math.IsNaN(got) && math.IsNaN(want)
	}
	return math.Abs(got-want) <= tolerance
}

// compare fails unless two benches' operands agree to a tolerance, relative for entries above 1.
func compare(t *testing.T, at shape, got, want *bench, tolerance float64) {
	t.Helper()
	if !got.guardsIntact() {
		t.Fatalf("%+v: wrote outside a slice", at)
	}
	for i, operand := range want.operands {
		for j, x := range operand {
			if y := got.operands[i][j]; !near(y, x, tolerance*max(1, math.Abs(x))) {
				t.Fatalf("%+v: operand %d, entry %d is %v, want %v", at, i, j, y, x)
			}
		}
	}
}
