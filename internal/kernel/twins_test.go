package kernel

import (
	"math"
	"testing"
)

const epsilon = 0x1p-52

// A shape sizes a call. Kernels with fewer dimensions use n, and then m.
type shape struct{ m, k, n int }

// A call runs one kernel on operands from a bench.
type call struct {
	name   string
	shapes []shape
	run    func(b *bench, m, k, n int)
	// sizing lists the operands whose length sets the shape, so that they cannot be too short.
	sizing []int
}

func grid(ms, ks, ns []int) []shape {
	var shapes []shape
	for _, m := range ms {
		for _, k := range ks {
			for _, n := range ns {
				shapes = append(shapes, shape{m, k, n})
			}
		}
	}
	return shapes
}

// upTo lists 0 to n, and some more.
func upTo(n int, more ...int) []int {
	for i := range n + 1 {
		more = append(more, i)
	}
	return more
}

var (
	lengths = grid([]int{1}, []int{1}, upTo(70, 127, 300))
	tables  = grid(upTo(9, 31), []int{1}, upTo(18, 24, 31, 33, 41, 50, 64, 65, 128, 131))
	// Every side meets every size of tile and panel while the others stay small.
	products = append(
		append(append(
			grid(upTo(14, 23, 25), []int{1, 3, 13}, []int{1, 2, 5, 9, 20, 33}),
			grid([]int{1, 2, 13}, upTo(25, 32, 33, 47, 54, 64, 70), []int{1, 2, 7, 12, 17, 32})...),
			grid([]int{1, 2, 7}, []int{1, 5, 9}, upTo(34, 63, 64, 65, 72))...),
		shape{37, 150, 70},
		shape{70, 37, 1},
		// These go through the buffer, in several blocks and with every kind of last panel.
		shape{
			25,
			400,
			9,
		},
		shape{24, 385, 33},
		shape{27, 97, 53},
		shape{400, 25, 9},
		shape{385, 24, 33},
		shape{97, 27, 53},
		shape{24, 1600, 2},
		shape{1600, 24, 2},
	)
	first = []int{0}
)

func pairwise(name string, f func(y, x []float64)) call {
	return call{name, lengths, func(b *bench, _, _, n int) { f(b.floats(n), b.floats(n)) }, first}
}

var calls = append([]call{
	pairwise("Exp", Exp),
	pairwise("Sigmoid", Sigmoid),
	pairwise("Tanh", Tanh),
	pairwise("Softplus", Softplus),
	pairwise("ReLU", relu),
	pairwise("SigmoidBack", sigmoidBack),
	pairwise("TanhBack", tanhBack),
	pairwise("ReLUBack", reluBack),
	pairwise("AddScaled", func(y, x []float64) { AddScaled(y, 0.3, x) }),
	pairwise("ScaleTo", func(y, x []float64) { ScaleTo(y, -1.7, x) }),
	{"LogisticSlope", lengths, func(b *bench, _, _, n int) {
		LogisticSlope(b.floats(n), b.floats(n), b.classes(n, 2))
	}, first},
	{"InPlace", lengths, func(b *bench, _, _, n int) {
		x := b.floats(n)
		Combine(x, 0.25, x, 0.5, x)
		ScaleTo(x, 0.5, x)
		for _, f := range []func(y, x []float64){Exp, Tanh, Softplus, Sigmoid, relu} {
			f(x, x)
		}
	}, first},
	{"LogisticScore", lengths, func(b *bench, _, _, n int) {
		loss, correct := LogisticScore(b.floats(n), b.classes(n, 2))
		b.operands = append(b.operands, []float64{loss, float64(correct)})
	}, first},
	{
		"Sum",
		lengths,
		func(b *bench, _, _, n int) { b.operands = append(b.operands, []float64{Sum(b.floats(n))}) },
		first,
	},
	{"Dot", lengths, func(b *bench, _, _, n int) {
		b.operands = append(b.operands, []float64{Dot(b.floats(n), b.floats(n))})
	}, first},
	{
		"Combine",
		lengths,
		func(b *bench, _, _, n int) { Combine(b.floats(n), 0.3, b.floats(n), -2, b.floats(n)) },
		first,
	},
	{"SoftThreshold", lengths, func(b *bench, _, _, n int) { SoftThreshold(b.floats(n), 0.4) }, first},
	{"Adaptive", lengths, func(b *bench, _, _, n int) {
		w, g, m, v := b.floats(n), b.floats(n), b.floats(n), b.floats(n)
		for i := range v {
			v[i] = math.Abs(v[i])
		}
		adaptive(w, g, m, v, &Moments[float64]{Beta1: 0.9, Beta2: 0.99, Gain: 0.02, Keep: 0.95, Step: 0.1, Eps: 1e-3})
	}, first},
	{"Affine", products, func(b *bench, m, k, n int) {
		a, weights := b.floats(m*k), b.floats(k*n)
		Affine(b.floats(m*n), a, weights, b.floats(n), m, k, n)
		Affine(b.floats(m*n), a, weights, nil, m, k, n)
	}, nil},
	{"AddOuter", products, func(b *bench, m, k, n int) {
		a, d := b.floats(m*k), b.floats(m*n)
		AddOuter(b.floats(k*n), b.floats(n), -0.3, a, d, m, k, n)
		AddOuter(b.floats(k*n), nil, 0.7, a, d, m, k, n)
	}, nil},
	{"MulTransposed", products, func(b *bench, m, k, n int) {
		MulTransposed(b.floats(m*k), b.floats(m*n), b.floats(k*n), m, k, n)
	}, nil},
	{"RowDots", tables, func(b *bench, m, _, n int) { RowDots(b.floats(m), b.floats(m*n), b.floats(m*n), n) }, first},
	{
		"AddColumnSums",
		tables,
		func(b *bench, m, _, n int) { AddColumnSums(b.floats(n), 0.3, b.floats(m*n), m, n) },
		nil,
	},
	{
		"ScaleRows",
		tables,
		func(b *bench, m, _, n int) { ScaleRows(b.floats(m*n), b.floats(m*n), b.floats(m), n) },
		[]int{2},
	},
	{"Softmax", tables, func(b *bench, m, _, n int) {
		x, y, z := b.floats(m*n), b.floats(m*n), b.floats(m*n)
		ShiftRows(y, x, m, n)
		Exp(y, y)
		NormalizeRows(z, y, m, n)
		NormalizeRows(y, y, m, n)
	}, nil},
	{"CatchUp", tables, func(b *bench, m, _, n int) {
		w, drift, reach := b.floats(7*n), b.floats(7*n), []float64{0, 0.1, 0.25, 0.3}
		for _, lambda := range []float64{0, 0.8, 2} {
			stamp := b.rows(7, len(reach))
			outcome := []float64{float64(CatchUp(w, drift, stamp, reach, lambda, b.rows(m, 7), n))}
			for _, steps := range stamp {
				outcome = append(outcome, float64(steps))
			}
			b.operands = append(b.operands, outcome)
		}
	}, first},
	{
		"GatherRows",
		tables,
		func(b *bench, m, _, n int) { GatherRows(b.floats(m*n), b.floats(7*n), b.rows(m, 7), n) },
		nil,
	},
	{
		"ScatterRows",
		tables,
		func(b *bench, m, _, n int) { scatterRows(b.floats(7*n), b.floats(m*n), b.rows(m, 7), n) },
		nil,
	},
	{"SparseAffine", tables, func(b *bench, m, _, n int) {
		index, value, weights := b.rows(m, 11), b.floats(m), b.floats(11*n)
		SparseAffine(b.floats(n), 0.7, index, value, weights, b.floats(n))
		SparseAffine(b.floats(n), -2, index, value, weights, nil)
	}, []int{2, 4}},
	{"SparseAddOuter", tables, func(b *bench, m, _, n int) {
		SparseAddOuter(b.floats(11*n), 0.7, b.rows(m, 11), b.floats(m), b.floats(n))
	}, []int{2}},
	{"SparseAffineRows", tables, func(b *bench, m, _, n int) {
		x, rows, weights := b.sparse(11), b.rows(m, sparseRowCount), b.floats(11*n)
		SparseAffineRows(b.floats(m*n), 0.7, x, rows, weights, b.floats(n), n)
		SparseAffineRows(b.floats(m*n), -2, x, rows, weights, nil, n)
	}, nil},
	{"SparseAddOuterRows", tables, func(b *bench, m, _, n int) {
		SparseAddOuterRows(b.floats(11*n), 0.1, b.sparse(11), b.rows(m, sparseRowCount), b.floats(m*n), n)
	}, nil},
	{"SparseOnes", grid(upTo(9), []int{1}, []int{1, 2, 9}), func(b *bench, m, _, n int) {
		x, rows, weights, outputs := b.ones(11), b.rows(m, sparseRowCount), b.floats(11*n), b.floats(m*n)
		SparseAffineRows(outputs, 0.7, x, rows, weights, nil, n)
		SparseAddOuterRows(weights, 0.1, x, rows, outputs, n)
	}, first},
}, elementwiseCalls()...)

// on runs the call and returns the bench with its results.
func (c call) on(b *bench, s shape) *bench {
	c.run(b, s.m, s.k, s.n)
	return b
}

// forEachCall runs body for every kernel on every path.
func forEachCall(t *testing.T, body func(*testing.T, call)) {
	for _, c := range calls {
		t.Run(c.name, func(t *testing.T) { onEveryPath(t, func(t *testing.T) { body(t, c) }) })
	}
}

// matchTwin compares a call with its twin, allowing one rounding for each term of the longest sum.
func matchTwin(t *testing.T, c call, s shape, alter func(int, []float64)) {
	t.Helper()
	got, want := newBench(0), newBench(0)
	got.alter, want.alter = alter, alter
	onPlainPath(func() { c.on(want, s) })
	compare(t, s, c.on(got, s), want, epsilon*float64(4+max(s.m, s.k, s.n)))
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	forEachCall(t, func(t *testing.T, c call) {
		for _, s := range c.shapes {
			matchTwin(t, c, s, nil)
		}
	})
}

// samples are a few shapes that between them take every route through the kernels.
var samples = grid([]int{1, 5}, []int{3, 13}, []int{1, 2, 4, 11, 67})

func TestNaNAndInfinitySpreadAsInTheTwins(t *testing.T) {
	forEachCall(t, func(t *testing.T, c call) {
		for _, s := range samples {
			for target := range 4 {
				for _, special := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0} {
					matchTwin(t, c, s, func(i int, x []float64) {
						if i == target {
							x[len(x)/2] = special
						}
					})
				}
			}
		}
	})
}

func TestAlignmentChangesNoResult(t *testing.T) {
	forEachCall(t, func(t *testing.T, c call) {
		for _, s := range samples {
			want := c.on(newBench(0), s)
			for shift := 1; shift < 8; shift++ {
				compare(t, s, c.on(newBench(shift), s), want, 0)
			}
		}
	})
}
