package kernel

import "math"

// Exp sets y to eˣ. Here and below, y may be x.
func Exp(y, x []float64) { exp(y, x) }

func expGo(y, x []float64) {
	for i := range y {
		y[i] = math.Exp(x[i])
	}
}

// Sigmoid sets y to 1/(1 + e⁻ˣ).
func Sigmoid(y, x []float64) { sigmoid(y, x) }

func sigmoidGo(y, x []float64) {
	for i := range y {
		y[i] = 1 / (1 + math.Exp(-x[i]))
	}
}

// LogisticSlope sets d to the derivative in z of log(1 + e^(−yz)), for y = 2·class − 1.
func LogisticSlope(d, z, class []float64) { logisticSlope(d, z, class) }

func logisticSlopeGo(d, z, class []float64) {
	for i := range d {
		d[i] = logisticSlopeOf(z[i], class[i])
	}
}

func logisticSlopeOf(z, class float64) float64 {
	against := 1 - 2*class
	return against / (1 + math.Exp(-against*z))
}

// LogisticScore returns the sum of log(1 + e^(−yz)), for y = 2·class − 1, and how many entries have
// z > 0 just where the class is 1. Each class is 0 or 1.
func LogisticScore(z, class []float64) (loss float64, correct int) {
	loss, wrong := logisticScore(z, class)
	return loss, len(z) - int(wrong)
}

func logisticScoreGo(z, class []float64) (loss, wrong float64) {
	for i, c := range span(class, 0, len(z)) {
		loss += softplusOf((1 - 2*c) * z[i])
		if (z[i] > 0) != (c == 1) {
			wrong++
		}
	}
	return loss, wrong
}

// Tanh sets y to tanh x.
func Tanh(y, x []float64) { tanh(y, x) }

func tanhGo(y, x []float64) {
	for i := range y {
		y[i] = math.Tanh(x[i])
	}
}

// reluGo sets y to max(x, 0). NaN stays NaN.
func reluGo[T Float](y, x []T) {
	for i := range y {
		y[i] = max(x[i], 0)
	}
}

// sigmoidBackGo multiplies d by the sigmoid's slope where its output is a.
func sigmoidBackGo[T Float](d, a []T) {
	for i := range d {
		d[i] *= a[i] * (1 - a[i])
	}
}

// tanhBackGo multiplies d by the slope of tanh where its output is a.
func tanhBackGo[T Float](d, a []T) {
	for i := range d {
		d[i] *= 1 - a[i]*a[i]
	}
}

// reluBackGo multiplies d by the ReLU's slope where its output is a; at the kink the slope is 0.
func reluBackGo[T Float](d, a []T) {
	for i := range d {
		if a[i] <= 0 {
			d[i] = 0
		}
	}
}

// Softplus sets y to log(1 + eˣ), without overflow.
func Softplus(y, x []float64) { softplus(y, x) }

func softplusGo(y, x []float64) {
	for i := range y {
		y[i] = softplusOf(x[i])
	}
}

func softplusOf(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }
