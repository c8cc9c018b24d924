package kernel

import "math"

// In this file the result may be any of the operands. Nothing is fused or estimated, so every path
// gives the same bits, but for which NaN it makes.

// Add sets z to x + y.
func Add(z, x, y []float64) { add(z, x, y) }

func addGo(z, x, y []float64) {
	x, y = span(x, 0, len(z)), span(y, 0, len(z))
	for i := range z {
		z[i] = x[i] + y[i]
	}
}

// Subtract sets z to x − y.
func Subtract(z, x, y []float64) { subtract(z, x, y) }

func subtractGo(z, x, y []float64) {
	x, y = span(x, 0, len(z)), span(y, 0, len(z))
	for i := range z {
		z[i] = x[i] - y[i]
	}
}

// Multiply sets z to x·y, entry by entry.
func Multiply(z, x, y []float64) { multiply(z, x, y) }

func multiplyGo(z, x, y []float64) {
	x, y = span(x, 0, len(z)), span(y, 0, len(z))
	for i := range z {
		z[i] = x[i] * y[i]
	}
}

// Divide sets z to x/y, entry by entry.
func Divide(z, x, y []float64) { divide(z, x, y) }

func divideGo(z, x, y []float64) {
	x, y = span(x, 0, len(z)), span(y, 0, len(z))
	for i := range z {
		z[i] = x[i] / y[i]
	}
}

// Maximum sets z to the larger of x and y, or to NaN where either is.
func Maximum(z, x, y []float64) { maximum(z, x, y) }

func maximumGo(z, x, y []float64) {
	x, y = span(x, 0, len(z)), span(y, 0, len(z))
	for i := range z {
		z[i] = max(x[i], y[i])
	}
}

// Minimum sets z to the smaller of x and y, or to NaN where either is.
func Minimum(z, x, y []float64) { minimum(z, x, y) }

func minimumGo(z, x, y []float64) {
	x, y = span(x, 0, len(z)), span(y, 0, len(z))
	for i := range z {
		z[i] = min(x[i], y[i])
	}
}

// AddNumber sets y to x + c.
func AddNumber(y, x []float64, c float64) { addNumber(y, x, c) }

func addNumberGo(y, x []float64, c float64) {
	x = span(x, 0, len(y))
	for i := range y {
		y[i] = x[i] + c
	}
}

// AtLeast sets y to the larger of x and c, or to NaN where either is.
func AtLeast(y, x []float64, c float64) { atLeast(y, x, c) }

func atLeastGo(y, x []float64, c float64) {
	x = span(x, 0, len(y))
	for i := range y {
		y[i] = max(x[i], c)
	}
}

// Mix sets z to a·x + b·y. Each product is rounded, so that a·x − a·x is 0. A result of negligible
// size becomes 0, so that a decaying average never turns subnormal.
func Mix(z []float64, a float64, x []float64, b float64, y []float64) { mix(z, a, x, b, y) }

func mixGo(z []float64, a float64, x []float64, b float64, y []float64) {
	x, y = span(x, 0, len(z)), span(y, 0, len(z))
	for i := range z {
		z[i] = flushed(float64(a*x[i]) + float64(b*y[i]))
	}
}

// Shift sets z to a·x + c, rounding as Mix does.
func Shift(z []float64, a float64, x []float64, c float64) { shift(z, a, x, c) }

func shiftGo(z []float64, a float64, x []float64, c float64) {
	x = span(x, 0, len(z))
	for i := range z {
		z[i] = flushed(float64(a*x[i]) + c)
	}
}

// Sqrt sets y to √x.
func Sqrt(y, x []float64) { sqrt(y, x) }

func sqrtGo(y, x []float64) {
	x = span(x, 0, len(y))
	for i := range y {
		y[i] = math.Sqrt(x[i])
	}
}

// Abs sets y to |x|.
func Abs(y, x []float64) { abs(y, x) }

func absGo(y, x []float64) {
	x = span(x, 0, len(y))
	for i := range y {
		y[i] = math.Abs(x[i])
	}
}

// Sign sets y to 1 where x is positive and −1 where it is negative. Zeros and NaN stay.
func Sign(y, x []float64) { sign(y, x) }

func signGo(y, x []float64) {
	for i, v := range span(x, 0, len(y)) {
		if math.Abs(v) > 0 {
			v = math.Copysign(1, v)
		}
		y[i] = v
	}
}
