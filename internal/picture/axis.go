package picture

import "math"

// Axis is a range of values and how it is shown.
type Axis struct {
	Min, Max float64
	Log      bool
	Floor    bool // on a log y axis, keep a line at the bottom for zeros
	Percent  bool // values are shares of 1
	Label    string
}

// largest keeps the arithmetic on a range finite.
const largest = 1e300

// HasRange reports whether the range has been set.
func (a Axis) HasRange() bool { return a.Min < a.Max }

// scaled is the value in the units in which the axis is even.
func (a Axis) scaled(v float64) float64 {
	if a.Log {
		return math.Log(v) * math.Log10E
	}
	return v
}

func (a Axis) unscaled(s float64) float64 {
	if a.Log {
		if s == math.Trunc(s) && math.Abs(s) < 300 {
			return math.Pow10(int(s))
		}
		return math.Exp(s * math.Ln10)
	}
	return s
}

// Share is how far along the axis a value lies: 0 at Min and 1 at Max.
// On a log axis, what is not above 0 lies at Min.
func (a Axis) Share(v float64) float64 {
	if a.Log && v <= 0 {
		return 0
	}
	return (a.scaled(v) - a.scaled(a.Min)) / (a.scaled(a.Max) - a.scaled(a.Min))
}

// At is the inverse of Share.
func (a Axis) At(share float64) float64 {
	return a.unscaled(a.scaled(a.Min) + share*(a.scaled(a.Max)-a.scaled(a.Min)))
}

// spanning sets a range that holds a span of scaled values, whatever they are. Its ends are round,
// so that it moves in a few calm steps as the data grows.
func (a Axis) spanning(s span) Axis {
	if s.isEmpty() {
		s = span{a.scaled(1), a.scaled(1)}
	}
	limit := a.scaled(largest)
	low, high := min(max(s.low, -limit), limit), min(max(s.high, -limit), limit)
	air := 0.015 * (high - low)
	switch {
	case a.Log && high-low < 1e-6:
		air = 0.33
	case air <= 1e-9*math.Abs(high) || air < 1/largest:
		air = max(math.Abs(high)/10, 1e-3)
	}
	step := RoundUp((high - low + 2*air) / 24)
	from, to := step*math.Floor((low-air)/step), step*math.Ceil((high+air)/step)
	if a.Log {
		from, to = max(from, -limit-1), min(to, limit+1)
	} else if low >= 0 && (low < high/4 || from < 0) {
		from = 0
	}
	if a.Min, a.Max = a.unscaled(from), a.unscaled(to); a.Percent && a.Min < 1 {
		a.Max = min(a.Max, 1)
	}
	return a
}

// RoundUp is the least round number that is x or more.
func RoundUp(x float64) float64 {
	if !(x > 0) {
		return 1
	}
	decade := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, factor := range []float64{1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8} {
		if factor*decade >= x {
			return factor * decade
		}
	}
	return 10 * decade
}

// span is the least interval that holds some values.
type span struct{ low, high float64 }

func emptySpan() span { return span{math.Inf(1), math.Inf(-1)} }

func (s span) isEmpty() bool { return s.low > s.high }

// add passes over values that are not finite.
func (s *span) add(v float64) {
	if v-v == 0 {
		s.low, s.high = min(s.low, v), max(s.high, v)
	}
}

func (s *span) join(other span) {
	s.add(other.low)
	s.add(other.high)
}
