package picture

import (
	"math"
	"slices"
)

// A curve is noisy if, in much of its length, it goes up and down again by this share of the y axis.
const (
	noisyWiggle = 0.012
	noisyShare  = 0.2
)

// noisyCurves says which curves get a trend. Beside one that does, less noise is enough: a quieter
// curve left raw would look the rougher of the two.
func noisyCurves(surveys []survey, y Axis) []bool {
	noisy, wiggle := make([]bool, len(surveys)), noisyWiggle
	if slices.ContainsFunc(surveys, func(s survey) bool { return s.Stroke == Solid && isNoisy(s, y, wiggle) }) {
		wiggle /= 4
	}
	for i, s := range surveys {
		noisy[i] = isNoisy(s, y, wiggle)
	}
	return noisy
}

// isNoisy judges a curve by its survey, so that the answer is the same on every medium.
func isNoisy(s survey, y Axis, wiggle float64) bool {
	columns, threshold := s.columns, wiggle*(y.scaled(y.Max)-y.scaled(y.Min))
	exceeds := func(low, high float64) bool { return high-low > threshold }
	if y.Log {
		ratio := math.Pow(10, threshold)
		exceeds = func(low, high float64) bool { return low > 0 && high > ratio*low }
	}
	wiggles, points := 0, 0
	for i := 1; i+1 < len(columns); i++ {
		before, c, after := &columns[i-1], &columns[i], &columns[i+1]
		if points += int(c.count); before.count == 0 || c.count == 0 || after.count == 0 {
			continue
		}
		if exceeds(max(before.last, after.first), c.max) || exceeds(c.min, min(before.last, after.first)) {
			wiggles++
		}
	}
	// With few points, each is worth seeing.
	return !s.Steps && points >= 80 && len(columns) >= 8 && float64(wiggles) > noisyShare*float64(len(columns))
}

// trend is a weighted mean of each column and its neighbours, on the axis's scale. The window
// narrows towards the start and wherever the curve falls or rises steadily, so it cuts no corner.
func trend(columns []column, y Axis) []column {
	const reach = 5
	levels, smoothed := make([]float64, len(columns)), make([]column, len(columns))
	for i := range columns {
		levels[i] = y.scaled(columns[i].mean())
	}
	for i, c := range columns {
		if smoothed[i] = c; !(math.Abs(levels[i]) < largest) || i == 0 {
			continue
		}
		radius := min(reach, i/3)
		around := levels[i-radius : min(i+radius+1, len(levels))]
		if len(around) > 2*radius && isMonotone(around) {
			radius, around = 0, levels[i:i+1]
		}
		sum, weights := 0.0, 0.0
		for j, level := range around {
			if weight := float64(radius+1) - math.Abs(float64(j-radius)); math.Abs(level) < largest {
				sum, weights = sum+weight*level, weights+weight
			}
		}
		x, v := (c.from+c.to)/2, y.unscaled(sum/weights)
		if i == len(columns)-1 {
			x = c.to
		}
		smoothed[i] = column{from: x, to: x, first: v, last: v, min: v, max: v, sum: v, count: 1, inside: c.inside, broken: c.broken}
	}
	if first := &smoothed[0]; first.count > 1 {
		first.to, first.last = (first.from+first.to)/2, first.mean()
		first.min, first.max = min(first.first, first.last), max(first.first, first.last)
	}
	return smoothed
}

func isMonotone(values []float64) bool {
	rises, falls := false, false
	for i := 1; i < len(values); i++ {
		rises, falls = rises || values[i] > values[i-1], falls || values[i] < values[i-1]
	}
	return !rises || !falls
}
