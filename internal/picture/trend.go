package picture

import (
	"math"
	"slices"
)

// A curve is noisy if, in noisyShare of its length, it goes up and down again by noisyWiggle of the y axis.
const (
	noisyWiggle = 0.012
	noisyShare  = 0.2
	// Beside a noisy curve less is enough: a quieter one left raw would look the rougher of the two.
	companionWiggle = noisyWiggle / 4
	// With fewer points or columns than these, each is worth seeing.
	fewestNoisyPoints, fewestNoisyColumns = 80, 8
)

// trendReach is the columns on each side that a noisy curve's trend averages.
const trendReach = 5

// HasTrend reports whether any curve will be drawn under its trend.
func (p *Panel) HasTrend() bool {
	_, y, surveys := p.fit()
	return p.hasNoise(surveys, y)
}

func (p *Panel) hasNoise(surveys []survey, y Axis) bool {
	return !p.Raw && slices.ContainsFunc(surveys, func(s survey) bool {
		return s.Stroke == Solid && s.wiggles(y, noisyWiggle)
	})
}

// wiggles judges a curve by its survey, so that the answer is the same on every medium.
func (s survey) wiggles(y Axis, share float64) bool {
	if s.Steps || s.smoothed || len(s.columns) < fewestNoisyColumns {
		return false
	}
	threshold := share * y.scaledSpan().Length()
	exceeds := func(low, high float64) bool { return high-low > threshold }
	if y.Log {
		ratio := math.Pow(10, threshold)
		exceeds = func(low, high float64) bool { return low > 0 && high > ratio*low }
	}
	wiggles, points := 0, 0
	for i := 1; i+1 < len(s.columns); i++ {
		before, c, after := &s.columns[i-1], &s.columns[i], &s.columns[i+1]
		points += int(c.count)
		if before.count == 0 || c.count == 0 || after.count == 0 {
			continue
		}
		if exceeds(max(before.last, after.first), c.max) || exceeds(c.min, min(before.last, after.first)) {
			wiggles++
		}
	}
	return points >= fewestNoisyPoints && float64(wiggles) > noisyShare*float64(len(s.columns))
}

// trend smooths the curve and its band alike.
func (s survey) trend(y Axis, reach int) survey {
	return survey{s.Curve, trend(s.columns, y, reach), trend(s.low, y, reach), trend(s.high, y, reach), true}
}

// trend is a weighted mean of each column and its neighbours, on the axis's scale. The window
// narrows towards the start and wherever the curve falls or rises steadily, so it cuts no corner.
func trend(columns []column, y Axis, reach int) []column {
	levels, smoothed := make([]float64, len(columns)), slices.Clone(columns)
	for i := range columns {
		levels[i] = y.scaled(columns[i].mean())
	}
	for i := range smoothed {
		c := &smoothed[i]
		if i == 0 && c.count > 1 { // the curve still leaves from its very start
			c.to, c.last = (c.from+c.to)/2, c.mean()
			c.min, c.max = min(c.first, c.last), max(c.first, c.last)
		}
		if i == 0 || !(math.Abs(levels[i]) < largest) {
			continue
		}
		x, v := (c.from+c.to)/2, y.unscaled(meanAround(levels, i, min(reach, i/3)))
		if i == len(columns)-1 {
			x = c.to
		}
		*c = column{x, x, v, v, v, v, v, 1, c.inside, c.broken}
	}
	return smoothed
}

// meanAround weighs each finite level the less the further it lies from the middle.
func meanAround(levels []float64, middle, radius int) float64 {
	around := levels[middle-radius : min(middle+radius+1, len(levels))]
	if len(around) > 2*radius && isMonotone(around) {
		return levels[middle]
	}
	sum, weights := 0.0, 0.0
	for j, level := range around {
		if math.Abs(level) < largest {
			weight := float64(radius+1) - math.Abs(float64(j-radius))
			sum += weight * level
			weights += weight
		}
	}
	return sum / weights
}

func isMonotone(values []float64) bool {
	rises, falls := false, false
	for i := 1; i < len(values); i++ {
		rises, falls = rises || values[i] > values[i-1], falls || values[i] < values[i-1]
	}
	return !rises || !falls
}
