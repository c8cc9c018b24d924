package kernel

import (
	"math"
	"testing"
)

// elementwise has the kernels that promise the same bits on every path, as functions of a result,
// two vectors and a number.
var elementwise = map[string]func(z, x, y []float64, c float64){
	"Add":       func(z, x, y []float64, _ float64) { Add(z, x, y) },
	"Subtract":  func(z, x, y []float64, _ float64) { Subtract(z, x, y) },
	"Multiply":  func(z, x, y []float64, _ float64) { Multiply(z, x, y) },
	"Divide":    func(z, x, y []float64, _ float64) { Divide(z, x, y) },
	"Maximum":   func(z, x, y []float64, _ float64) { Maximum(z, x, y) },
	"Minimum":   func(z, x, y []float64, _ float64) { Minimum(z, x, y) },
	"Mix":       func(z, x, y []float64, c float64) { Mix(z, c, x, -c, y) },
	"AddNumber": func(z, x, _ []float64, c float64) { AddNumber(z, x, c) },
	"AtLeast":   func(z, x, _ []float64, c float64) { AtLeast(z, x, c) },
	"Shift":     func(z, x, _ []float64, c float64) { Shift(z, 0.7, x, c) },
	"Sqrt":      func(z, x, _ []float64, _ float64) { Sqrt(z, x) },
	"Abs":       func(z, x, _ []float64, _ float64) { Abs(z, x) },
	"Sign":      func(z, x, _ []float64, _ float64) { Sign(z, x) },
}

func elementwiseCalls() (all []call) {
	for name, f := range elementwise {
		run := func(b *bench, _, _, n int) { f(b.floats(n), b.floats(n), b.floats(n), 0.3) }
		all = append(all, call{name, lengths, run, []int{0, 2}}) // some ignore the second vector
	}
	return all
}

func TestElementwiseKernelsGiveTheSameBitsOnEveryPath(t *testing.T) {
	edges := []float64{
		0,
		math.SmallestNonzeroFloat64,
		negligible,
		1e-280,
		0.1,
		1,
		math.Pi,
		math.MaxFloat64,
		math.Inf(1),
		math.NaN(),
	}
	for _, x := range edges {
		edges = append(edges, -x)
	}
	var x, y []float64
	for _, a := range edges {
		for _, b := range edges {
			x, y = append(x, a), append(y, b)
		}
	}
	onVectorPaths(t, func(t *testing.T) {
		got, want := make([]float64, len(x)), make([]float64, len(x))
		for name, f := range elementwise {
			for _, c := range edges {
				f(got, x, y, c)
				onPlainPath(func() { f(want, x, y, c) })
				for i := range x {
					if math.Float64bits(got[i]) != math.Float64bits(want[i]) &&
						(!math.IsNaN(got[i]) || !math.IsNaN(want[i])) {
						t.Fatalf("%s of %v, %v and %v is %v, want %v", name, x[i], y[i], c, got[i], want[i])
					}
				}
			}
		}
	})
}
