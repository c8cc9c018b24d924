package theory

import (
	"math"
	"slices"
	"strings"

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

// A rate is fitted only well above the optimum's precision, and above a floor of noise.
const abovePrecision, aboveFloor = 100, 4

// fit measures the rate of a stretch in the claim's terms. A power is fitted to the last decade of
// iterations, and a factor to the descent, before rounding or noise stops it.
func (c *claim) fit(iterations, values []float64, constants *Constants) (value float64, text string) {
	if len(values) < fewestFitted {
		return math.NaN(), ""
	}
	level, settled := 0.0, ""
	if c.quantity != meanSquaredGradient {
		level = abovePrecision * constants.Optimum.Precision
	}
	if !c.rate.power && !math.IsNaN(c.floor) {
		if early, late, found := floorOf(iterations, values); found {
			level, settled = aboveFloor*late, ", floor "+format.Digits((early+late)/2, 2)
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

// floorOf gives the means of the last two eighths of the values, and reports whether they are a floor.
func floorOf(iterations, values []float64) (early, late float64, found bool) {
	const (
		levelShare = 0.7 // of the early mean, above which the late one has stopped falling
		leastFall  = 8   // from the start, or there was no descent to end
		nearFloor  = 1.5 // by halfway, since a slow descent is level too over a short tail
	)
	tail := values[len(values)*3/4:]
	early, late = stat.Mean(tail[:len(tail)/2], nil), stat.Mean(tail[len(tail)/2:], nil)
	halfway, _ := slices.BinarySearch(iterations, (iterations[0]+iterations[len(iterations)-1])/2)
	reached := slices.Min(values[:halfway+1]) < nearFloor*late
	return early, late, late > levelShare*early && late < values[0]/leastFall && reached
}

func (c *claim) fitted(xs, ys []float64, settled string) (value float64, text string) {
	if len(xs) < fewestFitted {
		return math.NaN(), strings.TrimPrefix(settled, ", ")
	}
	// Rows crowd at the start, so each counts for the stretch of the axis that it stands for.
	weights := slices.Clone(xs)
	for i := range xs {
		weights[i] = (xs[min(i+1, len(xs)-1)] - xs[max(i-1, 0)]) / (xs[len(xs)-1] - xs[0]) * float64(len(xs))
	}
	found := c.rate
	_, found.value = stat.LinearRegression(xs, ys, weights, false)
	if !found.power {
		found.value = math.Exp(found.value)
	}
	return found.value, found.String() + settled
}
