package kernel

import (
	"math"
	"slices"
	"testing"
)

func panics(f func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	f()
	return false
}

func TestShortSlicesPanic(t *testing.T) {
	forEachCall(t, func(t *testing.T, c call) {
		for _, s := range samples {
			full := c.on(newBench(0), s)
			for i := range full.blocks {
				// A bias of one entry less one is no bias.
				if slices.Contains(c.sizing, i) || len(full.operands[i]) == 1 {
					continue
				}
				b := newBench(0)
				b.short = i + 1
				if !panics(func() { c.on(b, s) }) || !b.guardsIntact() {
					t.Errorf("%+v: with operand %d short, want a panic and no write outside it", s, i)
				}
			}
		}
	})
}

func TestRowsOutsideTheMatrixPanic(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, n := range []int{1, 3, 40} {
			for _, outside := range []int32{-1, 6, math.MaxInt32, math.MinInt32} {
				b := newBench(0)
				rows, value := []int32{0, 5, outside, 1, 2}, b.floats(5)
				matrix, packed, row := b.floats(6*n), b.floats(5*n), b.floats(n)
				narrow := NewNarrow([]int{1, 1}, false, TanhUnits, ResidualLoss)
				empty := &SparseRows{make([]int, 9)[:7], make([]int32, 5), value, false}
				torn := &SparseRows{[]int{0, int(outside), 5}, make([]int32, 9)[:5], value, false}
				stray := &SparseRows{[]int{0, 5}, rows, value, false}
				linear := func(dense []float64, sparse *SparseRows, rows int) *Linear {
					weights := row
					if dense == nil {
						weights = matrix[:6]
					}
					l := NewLinear(dense, sparse, make([]float64, rows), HingeLoss, weights, len(weights))
					l.Remember(make([]float64, rows), weights)
					return &l
				}
				ahead := func(row int32) []int32 { return append([]int32{row}, slices.Repeat([]int32{outside}, RowsAhead)...) }
				descend := func(l *Linear, row int32) { l.Descend(&Descent{Batch: 1, Scale: 1}, []float64{1}, ahead(row)) }
				for name, f := range map[string]func(){
					"GatherRows":               func() { GatherRows(packed, matrix, rows, n) },
					"ScatterRows":              func() { scatterRows(matrix, packed, rows, n) },
					"CatchUp row":              func() { CatchUp(matrix, matrix, make([]int32, 9), row, 0, rows, n) },
					"CatchUp stamp":            func() { CatchUp(matrix, matrix, rows, matrix[:6], 0, []int32{2}, n) },
					"SparseAffineRows row":     func() { SparseAffineRows(packed, 1, empty, rows, matrix, nil, n) },
					"SparseAffineRows start":   func() { SparseAffineRows(packed, 1, torn, []int32{1}, matrix, nil, n) },
					"SparseAffineRows index":   func() { SparseAffineRows(packed, 1, stray, []int32{0}, matrix, nil, n) },
					"SparseAddOuterRows row":   func() { SparseAddOuterRows(matrix, 1, empty, rows, packed, n) },
					"SparseAddOuterRows end":   func() { SparseAddOuterRows(matrix, 1, torn, []int32{0}, packed, n) },
					"SparseAddOuterRows index": func() { SparseAddOuterRows(matrix, 1, stray, []int32{0}, packed, n) },
					"Linear dense row":         func() { descend(linear(matrix, empty, 6), outside) },
					"Linear sparse row":        func() { linear(nil, empty, 6).Ascend(1, ahead(outside), 1) },
					"Linear end":               func() { descend(linear(nil, torn, 2), 0) },
					"Linear index":             func() { linear(nil, stray, 1).Ascend(1, ahead(0), 1) },
					"Narrow":                   func() { narrow.Eval(row, matrix, make([]float64, 6), rows) },
					"SparseAffine":             func() { SparseAffine(row, 1, rows, value, matrix, nil) },
					"SparseAddOuter":           func() { SparseAddOuter(matrix, 1, rows, value, row) },
				} {
					if !panics(f) || !b.guardsIntact() {
						t.Errorf("%s with row %d of 6×%d: want a panic and no write outside", name, outside, n)
					}
				}
			}
		}
	})
}

func TestPrefetchingAcceptsAnyRangeAndChangesNothing(t *testing.T) {
	got, want := newBench(0), newBench(0)
	x, _ := got.floats(5000), want.floats(5000)
	Prefetch(x)
	Prefetch(x[:1])
	Prefetch([]int32(nil))
	PrefetchRows(x, []int32{3, 0, -1, math.MaxInt32}, 700)
	PrefetchRows(x, []int32{3}, 0)
	PrefetchRows(nil, nil, 3)
	compare(t, shape{}, got, want, 0)
}
