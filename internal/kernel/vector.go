package kernel

import "math"

// Dot returns xᵀy.
func Dot(x, y []float64) float64 { return dot(x, y) }

func dotGo[T Float](x, y []T) T {
	y = span(y, 0, len(x))
	var s0, s1, s2, s3 T // separate chains hide the latency of an addition
	i := 0
	for ; i < len(x)-3; i += 4 {
		s0 += x[i] * y[i]
		s1 += x[i+1] * y[i+1]
		s2 += x[i+2] * y[i+2]
		s3 += x[i+3] * y[i+3]
	}
	for ; i < len(x); i++ {
		s0 += x[i] * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

// Sum returns the sum of x's entries.
func Sum(x []float64) float64 { return sum(x) }

func sumGo[T Float](x []T) T {
	total := T(0)
	for _, v := range x {
		total += v
	}
	return total
}

// Norm returns ‖x‖. It overflows where ‖x‖² does.
func Norm(x []float64) float64 { return math.Sqrt(Dot(x, x)) }

// AddScaled adds s·x to y.
func AddScaled(y []float64, s float64, x []float64) { addScaled(y, s, x) }

func addScaledGo[T Float](y []T, s T, x []T) {
	x = span(x, 0, len(y))
	for i := range y {
		y[i] += s * x[i]
	}
}

// ScaleTo sets y to s·x. The two may be the same slice.
func ScaleTo(y []float64, s float64, x []float64) { scaleTo(y, s, x) }

func scaleToGo[T Float](y []T, s T, x []T) {
	x = span(x, 0, len(y))
	for i := range y {
		y[i] = s * x[i]
	}
}

// Combine sets z to a·x + b·y. z may be x or y.
func Combine(z []float64, a float64, x []float64, b float64, y []float64) {
	combine(z, a, x, b, y)
}

func combineGo[T Float](z []T, a T, x []T, b T, y []T) {
	x, y = span(x, 0, len(z)), span(y, 0, len(z))
	for i := range z {
		z[i] = a*x[i] + b*y[i]
	}
}

// SoftThreshold moves every entry towards zero by t, stopping at exactly zero.
func SoftThreshold(x []float64, t float64) { softThreshold(x, t) }

func softThresholdGo(x []float64, t float64) {
	for i, v := range x {
		x[i] = v - min(max(v, -t), t)
	}
}

// Moments are the coefficients of one Adaptive step.
type Moments[T Float] struct {
	Beta1       T // m ← Beta1·m + (1−Beta1)·g
	Beta2, Gain T // v ← Beta2·v + Gain·g²
	Keep, Step  T // w ← Keep·w − Step·m/(√v + Eps)
	Eps         T
}

// negligible is the size at which a moment becomes zero. Those of a dead unit decay for ever, and
// would otherwise turn subnormal, which makes arithmetic many times slower.
var (
	negligible   = 1e-290
	negligible32 = float32(1e-30)
)

func flushed[T Float](moment T) T {
	least := T(negligible)
	if IsFloat32[T]() {
		least = T(negligible32)
	}
	if -least <= moment && moment <= least {
		return 0
	}
	return moment
}

// adaptiveGo is the fused update that Adagrad, RMSprop, Adam and AdamW share.
// v, Beta2 and Gain must not be negative.
func adaptiveGo[T Float](w, g, m, v []T, c *Moments[T]) {
	for i := range w {
		m[i] = flushed(c.Beta1*m[i] + (1-c.Beta1)*g[i])
		v[i] = flushed(c.Beta2*v[i] + c.Gain*g[i]*g[i])
		w[i] = c.Keep*w[i] - c.Step*m[i]/(T(math.Sqrt(float64(v[i])))+c.Eps)
	}
}
