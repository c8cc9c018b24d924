package kernel

import "math"

// Dot returns xᵀy.
func Dot(x, y []float64) float64 { return dot(x, y) }

func dotGo(x, y []float64) float64 {
	y = span(y, 0, len(x))
	var s0, s1, s2, s3 float64 // separate chains hide the latency of an addition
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

func sumGo(x []float64) float64 {
	total := 0.0
	for _, v := range x {
		total += v
	}
	return total
}

// Norm returns ‖x‖. It overflows where ‖x‖² does.
func Norm(x []float64) float64 { return math.Sqrt(Dot(x, x)) }

// AddScaled adds s·x to y.
func AddScaled(y []float64, s float64, x []float64) { addScaled(y, s, x) }

func addScaledGo(y []float64, s float64, x []float64) {
	x = span(x, 0, len(y))
	for i := range y {
		y[i] += s * x[i]
	}
}

// ScaleTo sets y to s·x. The two may be the same slice.
func ScaleTo(y []float64, s float64, x []float64) { scaleTo(y, s, x) }

func scaleToGo(y []float64, s float64, x []float64) {
	x = span(x, 0, len(y))
	for i := range y {
		y[i] = s * x[i]
	}
}

// Combine sets z to a·x + b·y. z may be x or y.
func Combine(z []float64, a float64, x []float64, b float64, y []float64) {
	combine(z, a, x, b, y)
}

func combineGo(z []float64, a float64, x []float64, b float64, y []float64) {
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
type Moments struct {
	Beta1       float64 // m ← Beta1·m + (1−Beta1)·g
	Beta2, Gain float64 // v ← Beta2·v + Gain·g²
	Keep, Step  float64 // w ← Keep·w − Step·m/(√v + Eps)
	Eps         float64
}

// negligible is the size at which a moment becomes zero. Those of a dead unit decay for ever, and
// would otherwise turn subnormal, which makes arithmetic many times slower.
var negligible = 1e-290

func flushed(moment float64) float64 {
	if math.Abs(moment) <= negligible {
		return 0
	}
	return moment
}

// Adaptive is the fused update that Adagrad, RMSprop, Adam and AdamW share.
// v, Beta2 and Gain must not be negative.
func Adaptive(w, g, m, v []float64, c *Moments) { adaptive(w, g, m, v, c) }

func adaptiveGo(w, g, m, v []float64, c *Moments) {
	for i := range w {
		m[i] = flushed(c.Beta1*m[i] + (1-c.Beta1)*g[i])
		v[i] = flushed(c.Beta2*v[i] + c.Gain*g[i]*g[i])
		w[i] = c.Keep*w[i] - c.Step*m[i]/(math.Sqrt(v[i])+c.Eps)
	}
}
