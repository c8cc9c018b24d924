package picture

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/number"
)

// smoother keeps its buffers from one series to the next.
type smoother struct{ means, sums []float64 }

// smooth replaces each value by the mean of those round it. The window is centred, and narrows
// towards the start, so that it neither lags nor drags the first value along. The result lasts
// until the next call.
func (s *smoother) smooth(whole Series, part excerpt, radius int) excerpt {
	mean := func(at int) float64 {
		reach := min(radius, at/4)
		around := whole.Y[at-reach : min(at+reach+1, len(whole.Y))]
		return floats.Sum(around) / float64(len(around))
	}
	count := len(part.Y)
	s.means = slices.Grow(s.means[:0], count)[:count]
	// Between these places the window has its full width.
	from := min(max(4*radius-part.from, 0), count)
	to := min(max(len(whole.Y)-radius-part.from, from), count)
	for _, end := range [][2]int{{0, from}, {to, count}} {
		for i := end[0]; i < end[1]; i++ {
			s.means[i] = mean(part.from + i)
		}
	}
	if from < to {
		s.movingMean(s.means[from:to], whole.Y[part.from+from-radius:part.from+to+radius])
	}
	if !number.IsFinite(kernel.Dot(s.means, s.means)) {
		for i, own := range part.Y {
			if !number.IsFinite(s.means[i]) {
				s.means[i] = own
			}
		}
	}
	if tip, last := part.Tip, mean(len(whole.Y)); tip != nil && number.IsFinite(tip.Y) && number.IsFinite(last) {
		part.Tip = &Point{tip.X, last}
	}
	part.Y = s.means
	return part
}

// movingMean builds each window from runs of 1, 2, 4, … values. A running sum would leave the
// rounding of early, large values in the late, tiny ones.
func (s *smoother) movingMean(means, values []float64) {
	width := len(values) - len(means) + 1
	s.sums = append(s.sums[:0], values...)
	clear(means)
	for run, covered := 1, 0; covered < width; run *= 2 {
		if width&run != 0 {
			kernel.AddScaled(means, 1/float64(width), s.sums[covered:])
			covered += run
		}
		if covered < width {
			kernel.AddScaled(s.sums[:len(s.sums)-run], 1, s.sums[run:])
		}
	}
}
