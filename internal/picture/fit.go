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
			s.low = strips.thin(visible(*c.Low))
			s.high = strips.thin(visible(*c.High))
		}
		if s.Curve, s.visible = c, visible(c.Series); smoothed {
			s.visible.Y = slices.Clone(s.visible.Y) // the smoother uses its buffer again
		}
		s.columns = strips.thin(s.visible)
	}
	return surveys
}

// fitY spans the bulk of every curve, and whatever else lies near that. So a stray point, a band
// that explodes or a curve that runs away leaves by the edge, and does not flatten the rest.
func fitY(y Axis, shapes span, surveys []survey) Axis {
	tame := slices.ContainsFunc(surveys, func(s survey) bool { return !s.Guide && !s.Wild && len(s.columns) > 0 })
	bulk, zeros := shapes, 0
	for _, s := range surveys {
		if s.Guide {
			continue
		}
		own := bulkOf(s.columns, y)
		if s.Wild && tame && !own.isEmpty() {
			own.high = own.low
		}
		bulk.add(own.low)
		bulk.add(own.high)
		for i := range s.columns {
			if c := &s.columns[i]; c.inside && c.count > 0 && c.min <= 0 {
				if zeros++; i == len(s.columns)-1 {
					zeros++
				}
			}
		}
	}
	y.Floor = y.Log && zeros > 1
	near := bulk.high - bulk.low
	if y.Log {
		near = max(near, 3)
	} else if y.Percent || near == 0 {
		near = math.Inf(1)
	} else {
		near *= 4
	}
	low, high := y.unscaled(bulk.low-near), y.unscaled(bulk.high+near)
	if y.Log {
		low = max(low, math.SmallestNonzeroFloat64)
	}
	all := emptySpan()
	for _, s := range surveys {
		for _, columns := range [][]column{s.columns, s.low, s.high} {
			for i := range columns {
				if c := &columns[i]; !s.Guide && c.inside && c.count > 0 {
					values := []float64{c.min, c.max, c.first, c.last}
					if s.Wild && tame {
						if values = values[2:3]; i > 0 {
							continue
						}
					}
					for _, v := range values {
						if (v < all.low || v > all.high) && v >= low && v <= high {
							all.add(v)
						}
					}
				}
			}
		}
	}
	bulk.add(y.scaled(all.low))
	bulk.add(y.scaled(all.high))
	return y.spanning(bulk)
}

// bulkOf spans a curve, on the axis's scale, without its lowest and its highest column. Those stay
// if the curve is too short to tell a stray from the rest.
func bulkOf(columns []column, y Axis) span {
	lows, highs, count := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}, 0
	for i := range columns {
		c := &columns[i]
		if !c.inside || c.count == 0 || y.Log && c.max <= 0 {
			continue
		}
		low := c.min
		if count++; y.Log && low <= 0 {
			low = c.max
		}
		if low < lows[1] {
			lows = [2]float64{min(lows[0], low), max(lows[0], low)}
		}
		if c.max > highs[1] {
			highs = [2]float64{max(highs[0], c.max), min(highs[0], c.max)}
		}
	}
	s, kept := emptySpan(), 0
	if count >= 5 {
		kept = 1
	}
	s.add(y.scaled(lows[kept]))
	s.add(y.scaled(highs[kept]))
	// A curve that starts with a plunge is no stray: the start is what all else is measured from.
	if count > 0 && columns[0].inside && columns[0].count > 0 && y.scaled(columns[0].first) > s.high && y.Log {
		s.add(y.scaled(columns[0].first))
	}
	return s
}
