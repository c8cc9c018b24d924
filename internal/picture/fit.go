package picture

import (
	"math"
	"slices"
)

// surveyColumns is how finely curves are read to find their range, their trend and their band.
// It is the same on every medium, and so those are.
const surveyColumns = 160

// survey is a curve's first reading.
type survey struct {
	*Curve
	columns, low, high []column
	smoothed           bool // the columns are those of its trend, as the panel asks
}

// Ranges is the axes as they will be drawn, on any medium and at any size.
func (p *Panel) Ranges() (x, y Axis) {
	x, y, _ = p.fit()
	return x, y
}

// SetYRange fixes the y axis, but for an end that is NaN. If the range reaches down to 0, the axis is linear.
func (p *Panel) SetYRange(ends Span) {
	if ends.Min <= 0 || ends.Max <= 0 {
		p.Y.Log = false
	}
	if math.IsNaN(ends.Length()) {
		_, p.Y = p.Ranges()
	}
	// An end that was fitted, and lies on the wrong side of the given one, moves to about a decade from it.
	if !math.IsNaN(ends.Min) {
		p.Y.Min, p.Y.Floor = ends.Min, false
		if !p.Y.HasRange() {
			p.Y.Max = ends.Min + 9*max(math.Abs(ends.Min), 1/largest)
		}
	}
	if !math.IsNaN(ends.Max) {
		p.Y.Max = ends.Max
		if !p.Y.HasRange() {
			p.Y.Min = ends.Max - 0.9*max(math.Abs(ends.Max), 1/largest)
		}
	}
}

func (p *Panel) fit() (x, y Axis, surveys []survey) {
	x, y = p.X, p.Y
	across, up := SpanOf(), SpanOf()
	for _, shape := range p.Shapes {
		points, _ := shape.(Points)
		for _, at := range points.Points {
			across.Add(x.scaled(at.X))
			up.Add(y.scaled(at.Y))
		}
	}
	if !x.HasRange() {
		x = fitX(x, across, p.Curves)
	}
	surveys = p.survey(x)
	if !y.HasRange() {
		y = fitY(y, up, surveys)
	}
	return x, y, surveys
}

func fitX(x Axis, held Span, curves []Curve) Axis {
	for _, c := range curves {
		if c.Guide {
			continue
		}
		for _, v := range c.X {
			held.Add(x.scaled(v))
		}
		if c.Tip != nil {
			held.Add(x.scaled(c.Tip.X))
		}
	}
	return x.spanning(held)
}

func (p *Panel) survey(x Axis) []survey {
	surveys, strips := make([]survey, len(p.Curves)), newStrips(x, surveyColumns)
	for i := range p.Curves {
		c := &p.Curves[i]
		s := survey{Curve: c, columns: strips.thin(c.Series, false)}
		if c.Low != nil && c.High != nil {
			s.low, s.high = strips.thin(*c.Low, true), strips.thin(*c.High, true)
		}
		isMeasured := !c.Steps && (!c.Guide || c.Stroke == Faint)
		if p.Smooth > 0 && isMeasured {
			s = s.trend(p.Y, p.Smooth)
		}
		surveys[i] = s
	}
	return surveys
}

// What lies further than this from the bulk of the curves is a stray. On a linear axis the distance is
// in lengths of the bulk. On a log axis it is one length, and at least so many decades.
const (
	strayLengths = 4
	strayDecades = 3
)

// fitY spans the shapes, the bulk of every curve, and whatever else lies near those. So a stray point,
// a band that explodes or a curve that runs away leaves by the edge, and does not flatten the rest.
func fitY(y Axis, shapes Span, surveys []survey) Axis {
	isTame := func(s survey) bool { return !s.Guide && !s.Wild && len(s.columns) > 0 }
	anyIsTame := slices.ContainsFunc(surveys, isTame)
	bulk, zeros := shapes, 0
	var rest [][]column
	for _, s := range surveys {
		if s.Guide {
			continue
		}
		zeros += countZeros(s.columns)
		if !s.Wild || !anyIsTame {
			own := bulkOf(s.columns, y)
			bulk.Add(own.Min, own.Max)
			rest = append(rest, s.columns, s.low, s.high)
		}
	}
	y.Floor = y.Log && zeros > 1 // a single zero is a stray too

	reach := strayLengths * bulk.Length()
	if y.Log {
		reach = max(bulk.Length(), strayDecades)
	} else if y.Percent || reach == 0 {
		reach = math.Inf(1)
	}
	near := Span{y.unscaled(bulk.Min - reach), y.unscaled(bulk.Max + reach)}
	if y.Log {
		near.Min = max(near.Min, math.SmallestNonzeroFloat64)
	}
	held := extremesWithin(near, rest)
	bulk.Add(y.scaled(held.Min), y.scaled(held.Max))
	return y.spanning(bulk)
}

func countZeros(columns []column) (zeros int) {
	for i := range columns {
		if c := &columns[i]; c.shows() && c.min <= 0 {
			zeros++
		}
	}
	return zeros
}

// extremesWithin spans those of the columns' lowest and highest values that lie within the limits.
func extremesWithin(limits Span, curves [][]column) Span {
	held := SpanOf()
	for _, columns := range curves {
		for i := range columns {
			c := &columns[i]
			for _, v := range [...]float64{c.min, c.max} {
				if !held.Holds(v) && c.inside && v >= limits.Min && v <= limits.Max {
					held.Add(v)
				}
			}
		}
	}
	return held
}

const (
	// fewestToJudge is the columns that it takes to tell a stray from the rest.
	fewestToJudge = 4
	// A last fall is no stray if it is at most so many times the one before. Newton's method doubles it.
	steepestFinish = 3
)

// bulkOf spans a curve, on the axis's scale, without its lowest and its highest column.
func bulkOf(columns []column, y Axis) Span {
	lows, highs := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	var start float64
	var latest [3]float64
	count := 0
	for i := range columns {
		c := &columns[i]
		if !c.shows() || y.Log && c.max <= 0 {
			continue
		}
		low := c.min
		if y.Log && low <= 0 {
			low = c.max
		}
		if low < lows[1] {
			lows = [2]float64{min(lows[0], low), max(lows[0], low)}
		}
		if c.max > highs[1] {
			highs = [2]float64{max(highs[0], c.max), min(highs[0], c.max)}
		}
		if count == 0 {
			start = c.first
		}
		latest = [3]float64{latest[1], latest[2], low}
		count++
	}
	if count < fewestToJudge {
		return SpanOf(y.scaled(lows[0]), y.scaled(highs[0]))
	}
	bulk := SpanOf(y.scaled(lows[1]), y.scaled(highs[1]))
	if y.Log && y.scaled(start) > bulk.Max { // a plunge is measured from its start
		bulk.Add(y.scaled(start))
	}
	earlier, before, last := y.scaled(latest[0]), y.scaled(latest[1]), y.scaled(latest[2])
	if before-last <= steepestFinish*(earlier-before) {
		bulk.Add(last)
	}
	return bulk
}
