package theory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"sgdtui/internal/format"
)

func (r rate) String() string {
	switch {
	case math.IsNaN(r.value):
		return ""
	case r.power:
		return "slope " + format.Digits(r.value, 2)
	case r.every > 1:
		return "×" + factor(r.value) + " a cycle"
	}
	return "×" + factor(r.value) + " an iteration"
}

// fewestFitted is the fewest rows that a rate is fitted to.
const fewestFitted = 6

// fit measures the rate of a stretch in the claim's terms. A power is fitted to the last decade of
// iterations, and a factor to the descent, before rounding or noise stops it.
func (c *claim) fit(iterations, values []float64, constants *Constants) (value float64, text string) {
	if len(values) < fewestFitted {
		return math.NaN(), ""
	}
	level, settled := 0.0, ""
	if c.quantity != meanSquaredGradient {
		level = 100 * constants.Optimum.Precision
	}
	if !c.rate.power && !math.IsNaN(c.floor) {
		tail := values[len(values)*3/4:]
		early, late := stat.Mean(tail[:len(tail)/2], nil), stat.Mean(tail[len(tail)/2:], nil)
		// A slow descent is level too over a short tail. A floor has held since halfway.
		halfway, _ := slices.BinarySearch(iterations, (iterations[0]+iterations[len(iterations)-1])/2)
		if late > 0.7*early && late < values[0]/8 && slices.Min(values[:halfway+1]) < 1.5*late {
			level, settled = 4*late, ", floor "+format.Digits((early+late)/2, 2)
		}
	}
	var xs, ys []float64
	last := iterations[len(iterations)-1] - iterations[0]
	for i, value := range values {
		k := iterations[i] - iterations[0]
		switch {
		case value <= level && !c.rate.power:
			return c.fitted(xs, ys, settled)
		case !(value > level) || math.IsInf(value, 0):
		case !c.rate.power:
			xs, ys = append(xs, k/c.rate.every), append(ys, math.Log(value))
		case k >= last/10:
			xs, ys = append(xs, math.Log(c.rate.offset+k)), append(ys, math.Log(value))
		}
	}
	return c.fitted(xs, ys, settled)
}

func (c *claim) fitted(xs, ys []float64, settled string) (value float64, text string) {
	if len(xs) < fewestFitted {
		return math.NaN(), settled[min(len(settled), len(", ")):]
	}
	// Rows crowd at the start, so each counts for the stretch of the axis that it stands for.
	weights := slices.Clone(xs)
	for i := range xs {
		weights[i] = (xs[min(i+1, len(xs)-1)] - xs[max(i-1, 0)]) / (xs[len(xs)-1] - xs[0]) * float64(len(xs))
	}
	found := c.rate
	if _, found.value = stat.LinearRegression(xs, ys, weights, false); !found.power {
		found.value = math.Exp(found.value)
	}
	return found.value, found.String() + settled
}
