package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"sgdtui/internal/kernel/parallel"
)

// operands hands out reproducible slices that lie in one array, with guards between them.
type operands[T Float] struct {
	*Set[T]
	random *rand.Rand
	all    []T
}

const guardValue = 1e25

func (o *operands[T]) floats(n int) []T {
	first := len(o.all)
	for range n {
		o.all = append(o.all, T(float32(2*o.random.Float64()-1)))
	}
	o.all = append(o.all, guardValue, guardValue, guardValue)
	return o.all[first : first+n : first+n]
}

func (o *operands[T]) positive(n int) []T {
	x := o.floats(n)
	for i := range x {
		x[i] = 2 + x[i]
	}
	return x
}

func (o *operands[T]) rows(count, limit int) []int32 {
	return (&bench{random: o.random}).rows(count, limit)
}

func (o *operands[T]) places(count, limit int) []T {
	x := o.floats(count)
	for i, row := range o.rows(count, limit) {
		x[i] = T(row)
	}
	return x
}

type setCall[T Float] struct {
	shapes []shape
	run    func(o *operands[T], m, k, n int)
}

// setCalls has a call for every kernel of a Set.
func setCalls[T Float]() map[string]setCall[T] {
	wide := slices.Concat(products, grid([]int{3, 25}, []int{17, 97, 200}, []int{47, 48, 49, 81, 97, 130, 200}))
	return map[string]setCall[T]{
		"vectors": {lengths, func(o *operands[T], _, _, n int) {
			o.AddScaled(o.floats(n), 0.25, o.floats(n))
			o.ScaleTo(o.floats(n), -1.5, o.floats(n))
			o.Combine(o.floats(n), 0.25, o.floats(n), -2, o.floats(n))
			for _, f := range []func(y, x []T){o.Relu, o.ReluBack, o.SigmoidBack, o.TanhBack} {
				f(o.floats(n), o.floats(n))
			}
			o.floats(1)[0] = o.Dot(o.floats(n), o.floats(n))
			o.floats(1)[0] = o.Sum(o.floats(n))
			o.Adaptive(o.floats(n), o.floats(n), o.floats(n), o.positive(n),
				&Moments[T]{0.875, 0.75, 0.25, 0.5, 0.125, 1})
		}},
		"conversions": {lengths, func(o *operands[T], _, _, n int) {
			bytes, narrow, wide := make([]byte, n), make([]float32, n), make([]float64, n)
			for i := range bytes {
				bytes[i] = byte(o.random.IntN(256))
			}
			o.FromBytes(o.floats(n), bytes, o.floats(n), o.positive(n))
			Convert(narrow, o.floats(n))
			Convert(wide, o.floats(n))
			AddWidened(wide, narrow)
			Convert(o.floats(n), wide)
			Convert(o.floats(n), narrow)
			InPrecision[T](Tanh)(o.floats(9*n), o.floats(9*n))
		}},
		"rows": {tables, func(o *operands[T], m, _, n int) {
			o.RowDots(o.floats(m), o.floats(m*n), o.floats(m*n), n)
			o.AddColumnSums(o.floats(n), 0.25, o.floats(m*n), m, n)
			o.ScaleRows(o.floats(m*n), o.floats(m*n), o.floats(m), n)
			o.GatherRows(o.floats(m*n), o.floats(7*n), o.rows(m, 7), n)
			o.ScatterRows(o.floats(7*n), o.floats(m*n), o.rows(m, 7), n)
		}},
		"products": {wide, func(o *operands[T], m, k, n int) {
			a, b, d := o.floats(m*k), o.floats(k*n), o.floats(m*n)
			o.Affine(o.floats(m*n), a, b, o.floats(n), m, k, n)
			o.MulTransposed(o.floats(m*k), d, b, m, k, n)
			o.AddOuter(o.floats(k*n), o.floats(n), 0.25, a, d, m, k, n, k)
		}},
		"pieces": {grid([]int{17, 70}, []int{230, 341}, []int{16, 19, 40}), func(o *operands[T], m, k, n int) {
			a, d := o.floats(m*k), o.floats(m*n)
			for range 2 {
				var outer Outer[T]
				outer.Reset(new(parallel.Crew), a, d, m, k, n)
				outer.AddRows(o.Set, o.floats(112*n), 0.25, 0, 112)
				outer.AddRows(o.Set, o.floats((k-112)*n), 0.25, 112, k)
				for i := range d {
					d[i] *= T(o.random.IntN(5) / 4)
				}
			}
		}},
		"convolve": {
			grid([]int{1, 7, 31}, []int{1, 9}, upTo(35, 64, 65, 81)),
			func(o *operands[T], m, k, n int) {
				a, b := o.places(200, 3), o.places(k*n, 3) // whose sums are exact, and often tie
				places, room := o.rows(k, 50), make([]T, ConvolveRoom(k, n))
				for _, block := range []int{1, 4, 9} {
					pixels := o.places(m*block, 40)
					slices.Sort(pixels)
					o.Convolve(o.floats(m*n), o.floats(m*n), a, pixels, places, b, nil, room, block, n, 3)
				}
				a, b, bias := o.floats(200), o.floats(k*n), o.floats(n)
				o.Convolve(o.floats(m*n), o.floats(m*n), a, o.places(m, 40), places, b, bias, room, 1, n, 3)
			},
		},
		"addWindows": {
			grid([]int{4}, []int{1, 3, 5, 7}, upTo(35, 40, 96, 129, 150)[1:]),
			func(o *operands[T], m, k, n int) {
				s := Windows{k, max(n, 1), 2, n + 1, 3, n + 2, 1, m}
				dst, src := o.floats((m-1)*s.DstPitch+k*s.DstStride), o.floats(6*s.SrcPitch+k*s.SrcStride)
				o.AddWindows(dst, src, o.places(5*m, 7), o.floats(5*m), []int32{5, 0, 1, 2}, &s)
			},
		},
		"spreadWindows": {
			grid([]int{4}, []int{1, 3, 5, 7}, upTo(35, 40, 96, 129)[1:]),
			func(o *operands[T], m, k, n int) {
				s := Windows{k, max(n, 1), 3, n + 2, 2, n + 1, 1, m}
				dst, src := o.floats(6*s.DstPitch+k*s.DstStride), o.floats((m-1)*s.SrcPitch+k*s.SrcStride)
				o.SpreadWindows(dst, src, o.places(5*m, 7), o.floats(5*m), []int32{5, 0, 1, 2}, &s)
			},
		},
	}
}

func runSetCall[T Float](c setCall[T], s shape, room []T) []T {
	o := &operands[T]{SetOf[T](), rand.New(rand.NewPCG(1, 2)), room[:0]}
	c.run(o, s.m, s.k, s.n)
	return o.all
}

// testPrecision holds every path of one precision to the twins in float64.
func testPrecision[T Float](t *testing.T, epsilon float64) {
	gotRoom, wantRoom := make([]T, 1<<19), make([]float64, 1<<19)
	for name, c := range setCalls[T]() {
		twin := setCalls[float64]()[name]
		t.Run(name, func(t *testing.T) {
			for _, s := range c.shapes {
				var want []float64
				onPlainPath(func() { want = runSetCall(twin, s, wantRoom) })
				tolerance := epsilon * float64(8+max(s.m, s.k, s.n))
				for path := range paths {
					var got []T
					onPath(path, func() { got = runSetCall(c, s, gotRoom) })
					for i, x := range want {
						if !near(float64(got[i]), x, tolerance*max(1, math.Abs(x))) {
							t.Fatalf("%s, %+v: entry %d is %v, want %v", paths[path].name, s, i, got[i], x)
						}
					}
				}
			}
		})
	}
}

func TestBothPrecisionsMatchTheTwins(t *testing.T) {
	t.Run("float64", func(t *testing.T) { testPrecision[float64](t, 0x1p-52) })
	t.Run("float32", func(t *testing.T) { testPrecision[float32](t, 0x1p-23) })
}

func TestAPoolGivesTheFirstOfEqualValues(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		best, winners := make([]float32, 2), make([]float32, 2)
		image, identity := []float32{9, 9, -3, 1, -2, 1, -2, 0}, []float32{1, 0, 0, 1}
		pixels, room := []float32{1, 2, 3}, make([]float32, ConvolveRoom(2, 2))
		float32Set.Convolve(best, winners, image, pixels, []int32{0, 1}, identity, nil, room, 3, 2, 2)
		if !slices.Equal(best, []float32{-2, 1}) || !slices.Equal(winners, []float32{2, 1}) {
			t.Errorf("the best are %v, in rows %v", best, winners)
		}
	})
}
