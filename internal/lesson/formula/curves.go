package formula

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
)

// Curve is values in order of x. Where a number is wanted it stands for its last value, and for
// NaN if it has none.
type Curve struct{ X, Y []float64 }

// Number is a curve of one value.
func Number(value float64) Curve { return Curve{[]float64{0}, []float64{value}} }

func (c Curve) last() float64 { return c.y(len(c.Y) - 1) }

func (c Curve) y(i int) float64 {
	if i < 0 || i >= len(c.Y) {
		return math.NaN()
	}
	return c.Y[i]
}

// upTo counts the points at x or before it.
func (c Curve) upTo(x float64) int {
	return sort.Search(len(c.X), func(i int) bool { return !(c.X[i] <= x) })
}

// At is the last value at x or before it.
func (c Curve) At(x float64) float64 { return c.y(c.upTo(x) - 1) }

func (c Curve) between(low, high float64) Curve {
	from := sort.SearchFloat64s(c.X, low)
	to := max(c.upTo(high), from)
	return Curve{c.X[from:to], c.Y[from:to]}
}

// function takes from least to most arguments.
type function struct {
	least, most int
	of          func([]Curve) Curve
}

var functions = map[string]function{
	"first":        ofOne(func(c Curve) float64 { return c.y(0) }),
	"mean":         ofOne(func(c Curve) float64 { return stat.Mean(c.Y, nil) }),
	"min":          extreme(slices.Min),
	"max":          extreme(slices.Max),
	"growth":       ofOne(func(c Curve) float64 { return c.last() / c.y(0) }),
	"slope":        ofOne(func(c Curve) float64 { return fit(logs(c.X), logs(c.Y)) }),
	"factor":       ofOne(func(c Curve) float64 { return math.Exp(fit(c.X, logs(c.Y))) }),
	"straightness": ofOne(straightness),
	"rises":        ofOne(rises),
	"at":           ofTwo(func(c, x Curve) float64 { return c.At(x.last()) }),
	"reach":        ofTwo(reach),
	"lead":         ofTwo(lead),
	"pow":          ofTwo(func(x, power Curve) float64 { return math.Pow(x.last(), power.last()) }),
	"against":      {2, 2, func(c []Curve) Curve { return against(c[0], c[1]) }},
}

func ofOne(f func(Curve) float64) function {
	return function{1, 1, func(c []Curve) Curve { return Number(f(c[0])) }}
}

func ofTwo(f func(a, b Curve) float64) function {
	return function{2, 2, func(c []Curve) Curve { return Number(f(c[0], c[1])) }}
}

// extreme picks among one curve's values, or among several numbers.
func extreme(pick func([]float64) float64) function {
	return function{1, math.MaxInt, func(curves []Curve) Curve {
		if len(curves) == 1 && len(curves[0].Y) > 0 {
			return Number(pick(curves[0].Y))
		}
		values := make([]float64, len(curves))
		for i, c := range curves {
			values[i] = c.last()
		}
		return Number(pick(values))
	}}
}

func logs(values []float64) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = math.Log(v)
	}
	return out
}

func fit(xs, ys []float64) float64 {
	_, slope := stat.LinearRegression(xs, ys, nil, false)
	return slope
}

func straightness(c Curve) float64 {
	if len(c.X) < 3 { // any two points lie on a line
		return math.NaN()
	}
	return math.Abs(stat.Correlation(c.X, logs(c.Y), nil))
}

func rises(c Curve) float64 {
	count := 0.0
	for i := 1; i < len(c.Y); i++ {
		if c.Y[i] > c.Y[i-1] {
			count++
		}
	}
	return count / float64(max(len(c.Y)-1, 0))
}

func reach(c, level Curve) float64 {
	if at := slices.IndexFunc(c.Y, func(y float64) bool { return y <= level.last() }); at >= 0 {
		return c.X[at]
	}
	return math.Inf(1)
}

// lead is the x of b's first point, after its start, that is not above a.
func lead(a, b Curve) float64 {
	for i := 1; i < len(b.X); i++ {
		if !(a.At(b.X[i]) < b.Y[i]) {
			return b.X[i]
		}
	}
	return math.Inf(1)
}

func against(c, x Curve) Curve {
	xs := make([]float64, len(c.X))
	for i := range xs {
		xs[i] = x.At(c.X[i])
	}
	return Curve{xs, c.Y}
}
