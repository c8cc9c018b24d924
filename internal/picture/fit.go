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
	visible            Series // in the x range, and smoothed if the panel asks
	columns, low, high []column
}

// Ranges is the axes as they will be drawn, on any medium and at any size.
func (p *Panel) Ranges() (x, y Axis) {
	x, y, _ = p.fit()
	return x, y
}

func (p *Panel) fit() (x, y Axis, surveys []survey) {
	x, y = p.X, p.Y
	across, up := emptySpan(), emptySpan()
	if !x.HasRange() || !y.HasRange() {
		for _, shape := range p.Shapes {
			shape.extent(func(at Point) { across.add(x.scaled(at.X)); up.add(y.scaled(at.Y)) })
		}
	}
	if !x.HasRange() {
		for i := range p.Curves {
			if c := &p.Curves[i]; !c.Guide {
				for _, v := range c.X {
					across.add(x.scaled(v))
				}
				if c.Tip != nil {
					across.add(x.scaled(c.Tip.X))
				}
			}
		}
		x = x.spanning(across)
	}
	surveys = p.survey(x)
	if !y.HasRange() {
		y = fitY(y, up, surveys)
	}
	return x, y, surveys
}

func (p *Panel) survey(x Axis) []survey {
	surveys, strips := make([]survey, len(p.Curves)), newStrips(x, surveyColumns)
	var smoother smoother
	for i := range p.Curves {
		c, s := &p.Curves[i], &surveys[i]
		smoothed := p.Smooth > 0 && !c.Steps && (!c.Guide || c.Stroke == Faint)
		visible := func(whole Series) Series {
			part := whole.window(x)
			if smoothed {
				part = smoother.smooth(whole, part, p.Smooth)
			}
			return part.Series
		}
		if c.Low != nil && c.High != nil {
			s.low = strips.thin(visible(*c.Low), true)
			s.high = strips.thin(visible(*c.High), true)
		}
		if s.Curve, s.visible = c, visible(c.Series); smoothed {
			s.visible.Y = slices.Clone(s.visible.Y) // the smoother uses its buffer again
		}
		s.columns = strips.thin(s.visible, false)
	}
	return surveys
}

// fitY spans the bulk of every curve, and whatever else lies near that. So a stray point, a band
// that explodes or a curve that runs away leaves by the edge, and does not flatten the rest.
func fitY(y Axis, shapes span, surveys []survey) Axis {
	tame := slices.ContainsFunc(surveys, func(s survey) bool { return !s.Guide && !s.Wild && len(s.columns) > 0 })
	bulk, runaways, zeros := shapes, emptySpan(), 0
	var rest [][]column
	for _, s := range surveys {
		switch {
		case s.Guide:
			continue
		case s.Wild && tame:
			runaways.add(y.scaled(startOf(s.columns)))
		default:
			bulk.join(bulkOf(s.columns, y))
			rest = append(rest, s.columns, s.low, s.high)
		}
		for i := range s.columns {
			if c := &s.columns[i]; c.inside && c.count > 0 && c.min <= 0 {
				if zeros++; i == len(s.columns)-1 { // where a curve stands is never a stray
					zeros++
				}
			}
		}
	}
	if y.Floor = y.Log && zeros > 1; runaways.low < bulk.low {
		bulk.add(runaways.low)
	}

	near := 4 * (bulk.high - bulk.low)
	if y.Log {
		near = max(near/4, 3)
	} else if y.Percent || near == 0 {
		near = math.Inf(1)
	}
	low, high, all := y.unscaled(bulk.low-near), y.unscaled(bulk.high+near), emptySpan()
	for _, columns := range rest {
		for i := range columns {
			c := &columns[i]
			for _, v := range [...]float64{c.min, c.max} {
				if (v < all.low || v > all.high) && v >= low && v <= high && c.inside && (v > 0 || !y.Log) {
					all.add(v)
				}
			}
		}
	}
	bulk.join(span{y.scaled(all.low), y.scaled(all.high)})
	return y.spanning(bulk)
}

// startOf is the first value in the x range, or NaN.
func startOf(columns []column) float64 {
	if at := slices.IndexFunc(columns, func(c column) bool { return c.inside && c.count > 0 }); at >= 0 {
		return columns[at].first
	}
	return math.NaN()
}

// bulkOf spans a curve, on the axis's scale, without its lowest and its highest column.
func bulkOf(columns []column, y Axis) span {
	lows, highs := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	count, latest := 0, [3]float64{}
	for i := range columns {
		c := &columns[i]
		if !c.inside || c.count == 0 || y.Log && c.max <= 0 {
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
		count, latest = count+1, [3]float64{latest[1], latest[2], low}
	}
	kept := 1
	if count < 4 { // too few to tell a stray from the rest
		kept = 0
	}
	s := emptySpan()
	s.join(span{y.scaled(lows[kept]), y.scaled(highs[kept])})
	// Neither is a stray: the start that a plunge is measured from, nor an end that follows from the
	// steps before it, as Newton's method's does.
	if start := y.scaled(startOf(columns)); y.Log && start > s.high {
		s.add(start)
	}
	if before, last := y.scaled(latest[1]), y.scaled(latest[2]); count >= 4 && before-last <= 3*(y.scaled(latest[0])-before) {
		s.add(last)
	}
	return s
}
