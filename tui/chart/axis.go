package chart

import (
	"cmp"
	"math"
	"strconv"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"sgdtui/internal/format"
	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

// Axis is a range of values and how it is shown.
type Axis struct {
	Min, Max float64
	Log      bool
	Floor    bool   // on a log y axis, keep the bottom row for zeros
	Percent  bool   // values are shares of 1
	Label    string // of an x axis
}

// largest keeps the arithmetic on a range finite.
const largest = 1e300

func (a Axis) hasRange() bool { return a.Min < a.Max }

// spanning sets a range that holds low and high with a little air, whatever they are.
func (a Axis) spanning(low, high float64) Axis {
	if !(low <= high) {
		low, high = 1, 1
	}
	low, high = min(max(low, -largest), largest), min(max(high, -largest), largest)
	if a.Log {
		low, high = max(low, 1/largest), max(high, 1/largest)
		air := math.Exp(0.02 * (math.Log(high) - math.Log(low)))
		if high < low*(1+1e-6) {
			air = 2.2
		}
		a.Min, a.Max = low/air, high*air
		return a
	}
	air := 0.03 * (high - low)
	if air <= 1e-9*math.Abs(high) {
		air = max(math.Abs(high)/10, 1e-3)
	}
	a.Min, a.Max = low-air, high+air
	if low >= 0 && low < high/4 {
		a.Min = 0
	}
	if a.Percent {
		a.Max = min(a.Max, 1)
	}
	return a
}

// Share is how far along the axis a value lies: 0 at Min and 1 at Max.
// On a log axis, what is not above 0 lies at Min.
func (a Axis) Share(v float64) float64 {
	if !a.Log {
		return (v - a.Min) / (a.Max - a.Min)
	}
	if v <= 0 {
		return 0
	}
	return (math.Log(v) - math.Log(a.Min)) / (math.Log(a.Max) - math.Log(a.Min))
}

// At is the inverse of Share.
func (a Axis) At(share float64) float64 {
	if a.Log {
		return math.Exp(math.Log(a.Min) + share*(math.Log(a.Max)-math.Log(a.Min)))
	}
	return a.Min + share*(a.Max-a.Min)
}

// RoundUp is the least round number that is x or more. An axis that ends there moves in a few
// calm steps as its data grows.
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

// roundValues picks at most count round values in the range: decades on a log axis, with 2 and 5
// between them if there is room.
func (a Axis) roundValues(count int) []float64 {
	if !a.Log || a.Max < 4*a.Min {
		return evenValues(a.Min, a.Max, count)
	}
	first, last := int(math.Floor(math.Log10(a.Min))), int(math.Ceil(math.Log10(a.Max)))
	pick := func(every int, factors ...float64) (values []float64) {
		for power := first; power <= last; power++ {
			for _, factor := range factors {
				if v := factor * math.Pow10(power); power%every == 0 && v >= a.Min*(1-1e-9) && v <= a.Max*(1+1e-9) {
					values = append(values, v)
				}
			}
		}
		return values
	}
	if last-first <= 4 {
		for _, factors := range [][]float64{{1, 2, 5}, {1, 3}} {
			if values := pick(1, factors...); len(values) <= count && len(pick(1, 1)) < 3 {
				return values
			}
		}
	}
	for _, every := range []int{1, 2, 3, 4, 5, 10, 20, 50, 100} {
		if values := pick(every, 1); len(values) <= count {
			return values
		}
	}
	return pick(300, 1)
}

func evenValues(low, high float64, count int) (values []float64) {
	decade := math.Pow10(int(math.Floor(math.Log10((high - low) / float64(count+1)))))
	for _, factor := range []float64{1, 2, 5, 10, 20, 50} {
		step := factor * decade
		first, last := math.Ceil(low/step-1e-9), math.Floor(high/step+1e-9)
		if last-first >= float64(count) {
			continue
		}
		for i := 0.0; i <= last-first; i++ {
			values = append(values, (first+i)*step)
		}
		break
	}
	return values
}

// label writes a round value with as many digits as it has.
func (a Axis) label(v float64) string {
	const digits = 10
	switch size := math.Abs(v); {
	case a.Percent:
		return format.Digits(100*v, digits) + "%"
	case size >= 1e3 && size < 1e12:
		unit := min(int(math.Log10(size)+1e-9)/3, 3)
		short, whole := format.Digits(v/math.Pow10(3*unit), digits)+" kMG"[unit:unit+1], strconv.FormatFloat(v, 'f', 0, 64)
		if len(short) <= len(whole) || v != math.Round(v) {
			return short
		}
		return whole
	}
	return format.Digits(v, digits)
}

// yScale maps values to rows of dots, from the top.
type yScale struct {
	Axis
	rows        int
	span        float64 // in dots, above any floor
	logMin, per float64 // a value's share is (f(v) − f(Min))·per
}

func newYScale(a Axis, rows int) yScale {
	a.Floor = a.Floor && rows > 2
	s := yScale{Axis: a, rows: rows, span: float64(4*rows - 1), per: 1 / (a.Max - a.Min)}
	if a.Floor {
		s.span -= 4
	}
	if a.Log {
		s.logMin = math.Log(a.Min)
		s.per = 1 / (math.Log(a.Max) - s.logMin)
	}
	return s
}

// dot may lie outside the plot, though never by more than arithmetic can bear.
func (s *yScale) dot(v float64) float64 {
	share := (v - s.Min) * s.per
	if s.Log {
		if v <= 0 {
			return float64(4*s.rows - 2)
		}
		share = (math.Log(v) - s.logMin) * s.per
	}
	return (1 - min(max(share, -1e3), 1e3)) * s.span
}

type tick struct {
	at    int
	label string
}

func (s *yScale) ticks() []tick {
	var ticks []tick
	for _, v := range s.roundValues(max(min((s.rows+1)/2, 3+s.rows/4), 2)) {
		row := int(s.dot(v)+0.5) / 4
		if len(ticks) == 0 || ticks[len(ticks)-1].at != row {
			ticks = append(ticks, tick{row, s.label(v)})
		}
	}
	if s.Floor {
		ticks = append(ticks, tick{s.rows - 1, "0"})
	}
	return ticks
}

func widestLabel(ticks []tick) (widest int) {
	for _, t := range ticks {
		widest = max(widest, len(t.label))
	}
	return widest
}

func drawYAxis(area canvas.Area, gutter int, ticks []tick, theme *themes.Theme) {
	line := canvas.Ink(cmp.Or(theme.Faint.Mix(theme.Dim, 0.4), theme.Dim))
	for y := range area.Height() {
		area.Set(gutter, y, runes.LineVertical, line)
	}
	for _, t := range ticks {
		area.TextRight(gutter, t.at, t.label, canvas.Ink(theme.Dim))
		area.Set(gutter, t.at, runes.LineVerticalLeft, line)
		for x := gutter + 1; x < area.Width() && theme.Faint != 0; x++ {
			area.Set(x, t.at, '┈', canvas.Ink(theme.Faint))
		}
	}
}

// drawXAxis draws in two rows that start at the corner of the axes.
func drawXAxis(area canvas.Area, width int, a Axis, theme *themes.Theme) {
	line := canvas.Ink(cmp.Or(theme.Faint.Mix(theme.Dim, 0.4), theme.Dim))
	area.Set(0, 0, runes.LineUpRight, line)
	for x := range width {
		area.Set(1+x, 0, runes.LineHorizontal, line)
	}
	free := 0
	for _, v := range a.roundValues(min(max(width/8, 2), 3+width/20)) {
		x, label := 1+columnOf(a.Share(v), width), a.label(v)
		if from := min(max(x-len(label)/2, 0), area.Width()-len(label)); from >= free {
			area.Set(x, 0, runes.LineHorizontalDown, line)
			free = 1 + area.Text(from, 1, label, canvas.Ink(theme.Dim))
		}
	}
	if a.Label == "" {
		return
	}
	if area.Width()-width-2 >= len(a.Label) {
		area.Text(width+2, 0, a.Label, canvas.Ink(theme.Dim))
	} else {
		area.TextRight(width, 0, " "+a.Label+" ", canvas.Ink(theme.Dim))
	}
}

// columnOf is the column of cells that holds a share of the x axis.
func columnOf(share float64, width int) int { return int(share*float64(2*width-1)+0.5) / 2 }
