package picture

import "math"

// Axis is a range of values and how it is shown.
type Axis struct {
	Span
	Log     bool
	Floor   bool // on a log y axis, keep a line at the bottom for zeros
	Percent bool // values are shares of 1
	Label   string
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
	switch {
	case !a.Log:
		return s
	case s == math.Trunc(s) && math.Abs(s) < 300: // a whole decade is exact
		return math.Pow10(int(s))
	}
	return math.Exp(s * math.Ln10)
}

func (a Axis) scaledSpan() Span { return Span{a.scaled(a.Min), a.scaled(a.Max)} }

// Share is how far along the axis a value lies: 0 at Min and 1 at Max.
// On a log axis, what is not above 0 lies at Min.
func (a Axis) Share(v float64) float64 {
	if a.Log && v <= 0 {
		return 0
	}
	return a.scaledSpan().Share(a.scaled(v))
}

// At is the inverse of Share.
func (a Axis) At(share float64) float64 { return a.unscaled(a.scaledSpan().At(share)) }

// How a range is fitted to its values.
const (
	rangeAir   = 0.015 // the share of their length that is left at each end, so that no line lies on the frame
	rangeSteps = 24    // its ends move by about so small a part of it, and so seldom as the data grows
	nearZero   = 0.25  // a linear axis starts at 0 if its least value is under this share of its greatest
)

// spanning sets a range with round ends that holds a span of scaled values, whatever they are.
func (a Axis) spanning(s Span) Axis {
	if s.IsEmpty() {
		s = SpanOf(a.scaled(1))
	}
	limits := Span{-a.scaled(largest), a.scaled(largest)}
	s = Span{limits.Clamp(s.Min), limits.Clamp(s.Max)}
	air := rangeAir * s.Length()
	switch { // a single value needs a range too
	case a.Log && s.Length() < 1e-6:
		air = 0.33
	case air <= 1e-9*math.Abs(s.Max) || air < 1/largest:
		air = max(math.Abs(s.Max)/10, 1e-3)
	}
	step := RoundUp((s.Length() + 2*air) / rangeSteps)
	from, to := step*math.Floor((s.Min-air)/step), step*math.Ceil((s.Max+air)/step)
	if a.Log {
		from, to = max(from, limits.Min-1), min(to, limits.Max+1)
	} else if s.Min >= 0 && (s.Min < nearZero*s.Max || from < 0) {
		from = 0
	}
	a.Span = Span{a.unscaled(from), a.unscaled(to)}
	if a.Percent && a.Min < 1 {
		a.Max = min(a.Max, 1)
	}
	return a
}

// RoundUp is the least round number that is x or more.
func RoundUp(x float64) float64 {
	if !(x > 0) {
		return 1
	}
	decade := decadeOf(x)
	for _, factor := range []float64{1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8} {
		if factor*decade >= x {
			return factor * decade
		}
	}
	return 10 * decade
}

// decadeOf is the greatest power of ten that is x or less.
func decadeOf(x float64) float64 { return math.Pow10(int(math.Floor(math.Log10(x)))) }
