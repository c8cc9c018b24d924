package charts

import (
	"sgdtui/internal/picture"
	"sgdtui/internal/race/metrics"
)

// Extent is the first x above 0 that any of the lanes has, and how far the furthest has come.
func Extent(x metrics.Column, lanes ...*metrics.Summary) (first, last float64) {
	for _, lane := range lanes {
		last = max(last, lane.Median.Now[x])
		if xs := lane.Median.Rows[x]; len(xs) > 1 && xs[1] > 0 && (first == 0 || xs[1] < first) {
			first = xs[1]
		}
	}
	if first == 0 {
		first = min(last, 1)
	}
	return first, last
}

// XAxis holds the lanes, and ends on a round number.
func XAxis(x metrics.Column, log bool, lanes ...*metrics.Summary) picture.Axis {
	axis := picture.Axis{Log: log, Label: x.String()}
	if x == metrics.GradEvals {
		axis.Label = "gradient evaluations"
	}
	first, last := Extent(x, lanes...)
	switch {
	case last == 0 && log:
		axis.Min, axis.Max = 1, 10
	case log:
		axis.Min, axis.Max = first, picture.RoundUp(max(last, 10*first))
	case x == metrics.Iteration:
		axis.Max = picture.RoundUp(max(last, 10))
	case x == metrics.Epochs: // a budget's last iteration may pass it by a little
		axis.Max = max(picture.RoundUp(last/1.02), last)
	default:
		axis.Max = picture.RoundUp(last)
	}
	return axis
}

// PrintedXAxis ends where the lanes do. Only a screen needs room for them to go on.
func PrintedXAxis(x metrics.Column, log bool, lanes ...*metrics.Summary) picture.Axis {
	axis := XAxis(x, log, lanes...)
	if _, last := Extent(x, lanes...); last > axis.Min {
		axis.Max = last
	}
	return axis
}
