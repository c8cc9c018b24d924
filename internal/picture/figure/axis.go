package figure

import (
	"math"
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
)

// axis is a range of a quantity and how it is shown.
type axis struct {
	quantity
	min, max float64
	log      bool
	floor    bool // a log axis keeps a strip at the bottom for what is not above 0
}

const (
	largest    = 1e280 // keeps the arithmetic on a range finite
	floorStrip = 0.12  // of the axis
)

// span is the lowest and highest of some values.
type span struct{ low, high float64 }

func emptySpan() span        { return span{math.Inf(1), math.Inf(-1)} }
func (s span) isEmpty() bool { return s.low > s.high }

func (s *span) add(v float64) { s.low, s.high = min(s.low, v), max(s.high, v) }

// shows reports whether v has a place of its own on such an axis.
func (a axis) shows(v float64) bool { return number.IsFinite(v) && (v > 0 || !a.log) }

// spanning sets a range that holds the span, with a share of air at each end.
func (a axis) spanning(s span, air float64) axis {
	if s.isEmpty() {
		s = span{1, 1}
	}
	low, high := min(max(s.low, -largest), largest), min(max(s.high, -largest), largest)
	if a.log {
		low, high = max(low, 1/largest), max(high, 1/largest)
		factor := math.Exp(air * (math.Log(high) - math.Log(low)))
		if high < low*(1+1e-6) {
			factor = 2.2
		}
		a.min, a.max = low/factor, high*factor
		return a
	}
	margin := air * (high - low)
	if high-low <= 1e-6*math.Abs(high)+1/largest {
		margin = max(math.Abs(high)/10, 0.1)
	}
	a.min, a.max = low-margin, high+margin
	return a
}

func xAxis(table *Table, q quantity, log bool) axis {
	a, s := axis{quantity: q, log: log}, emptySpan()
	for r := range table.rows {
		if v := r.values[q.column]; a.shows(v) {
			s.add(v)
		}
	}
	if s.isEmpty() || s.high == 0 { // only the start was measured
		return axis{quantity: q, min: 0, max: 1}
	}
	return a.spanning(s, 0)
}

// share is how far along the axis v lies, from 0 to 1. What is off it is kept within drawing reach.
func (a axis) share(v float64) float64 {
	var part float64
	switch {
	case !a.log:
		part = (v - a.min) / (a.max - a.min)
	case v <= 0 && a.floor:
		return floorStrip / 3
	default:
		part = (math.Log(max(v, 0)) - math.Log(a.min)) / (math.Log(a.max) - math.Log(a.min))
	}
	if a.floor {
		part = floorStrip + part*(1-floorStrip)
	}
	return min(max(part, -100), 100)
}

// tick is a mark on an axis. A minor one has no text.
type tick struct {
	value          float64
	text, exponent string
}

// ticks marks round values, and labels at most about the given number of them.
func (a axis) ticks(labels int) (ticks []tick) {
	labels = max(labels, 3)
	if a.log && a.max/a.min > 5 {
		ticks = a.decadeTicks(labels)
	} else {
		ticks = a.evenTicks(labels)
	}
	if a.floor {
		ticks = append(ticks, tick{value: 0, text: "0"})
	}
	return ticks
}

func (a axis) holds(v float64) bool { return a.share(v) <= 1+1e-9 && a.share(v) >= a.share(a.min)-1e-9 }

func (a axis) decadeTicks(labels int) (ticks []tick) {
	low, high := math.Log10(a.min), math.Log10(a.max)
	decades := high - low
	stride := int(max(1, roundUp(decades/float64(labels))))
	if stride == 5 && decades <= 3*float64(labels) {
		stride = 3
	}
	// With fewer than two powers of ten in sight, 2 and 5 times them are labelled too.
	narrow := math.Floor(high+1e-9)-math.Ceil(low-1e-9) < 1
	for power := int(math.Floor(low)); power <= int(math.Ceil(high)); power++ {
		for digit := 1; digit <= 9; digit++ {
			t := tick{value: float64(digit) * math.Pow10(power)}
			switch {
			case !a.holds(t.value), digit > 1 && (stride > 1 || decades > 8), stride > 5 && power%stride != 0:
				continue
			case narrow && (digit == 1 || digit == 2 || digit == 5):
				t = numberTick(t.value, 1)
			case digit == 1 && power%stride == 0:
				t.text, t.exponent = "10", minus(strconv.Itoa(power))
			}
			ticks = append(ticks, t)
		}
	}
	return ticks
}

func (a axis) evenTicks(labels int) (ticks []tick) {
	step := roundUp((a.max - a.min) / float64(labels))
	for i := math.Floor(a.min / step); i <= math.Ceil(a.max/step); i++ {
		switch v := i * step; {
		case !a.holds(v), a.kind == share && (v > 1+1e-9 || v < 0):
		case a.kind == share:
			ticks = append(ticks, tick{value: v, text: format.Digits(100*v, 9) + "%"})
		default:
			ticks = append(ticks, numberTick(v, 9))
		}
	}
	return ticks
}

// numberTick writes a value out, or as a multiple of a power of ten where that would be long.
func numberTick(v float64, digits int) tick {
	t := tick{value: v}
	t.text, t.exponent, _ = strings.Cut(minus(format.Digits(v, digits)), "e")
	switch {
	case t.exponent != "" && t.text == "1":
		t.text = "10"
	case t.exponent != "":
		t.text += "×10"
	case v >= 1000 && !strings.Contains(t.text, "."):
		t.text = format.Count(math.Round(v))
	}
	return t
}

// roundUp is the least of 1, 2 and 5 times a power of ten that is not below x.
func roundUp(x float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, digit := range []float64{1, 2, 5} {
		if digit*power >= x {
			return digit * power
		}
	}
	return 10 * power
}

func minus(number string) string { return strings.ReplaceAll(number, "-", "−") }
