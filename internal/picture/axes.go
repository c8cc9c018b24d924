package picture

import (
	"math"
	"slices"
)

const gridOpacity = 0.17

// axes draws the grid, the two lines and the labels.
func (p *painter) axes(xTicks, yTicks []float64) {
	plot, dim, typeset := p.Plot, p.Theme.Dim, p.Cell == 0
	corner, tick := Point{plot.Left, plot.Bottom}, p.Line/4
	if p.Coarse { // the lines have cells of their own
		corner = Point{plot.Left - p.Cell/2, plot.Bottom + p.Line/2}
	}
	p.rule(AxisRule, Point{corner.X, plot.Top}, corner, dim, 0.7)
	p.rule(AxisRule, corner, Point{plot.Right, corner.Y}, dim, 0.7)

	grid := !p.panel.hasField()
	labels := p.Y.tickLabels(yTicks, typeset)
	if p.Y.Floor {
		yTicks, labels = append([]float64{0}, yTicks...), append([]string{"0"}, labels...)
	}
	below := p.box.Bottom + p.Line
	for i, v := range yTicks {
		y := p.down.place(v)
		row := p.onRow(y)
		if below-row < 0.8*p.Line {
			continue
		}
		below = row
		if p.Coarse {
			y = row
		}
		lined := grid && (typeset || math.Abs(y-row) <= mostAstray*p.Line) // a line beside its label would mislead
		if lined {
			p.rule(GridRule, Point{plot.Left, y}, Point{plot.Right, y}, dim, gridOpacity)
		}
		if p.Coarse || typeset {
			p.rule(TickRule, Point{corner.X, y}, Point{corner.X - tick, y}, dim, 0.7)
		} else if !lined { // pixels end at the axis, so the tick points inwards
			p.rule(TickRule, Point{corner.X, y}, Point{corner.X + p.Cell, y}, dim, 1)
		}
		p.write(Text{At: Point{plot.Left - p.space(), row}, Align: Right, Text: labels[i], Color: dim})
	}

	p.xLabels(xTicks, corner, grid)
}

// xLabels draws the x axis's ticks and its name.
func (p *painter) xLabels(ticks []float64, corner Point, grid bool) {
	plot, dim, typeset := p.Plot, p.Theme.Dim, p.Cell == 0
	row, tick := corner.Y+p.Line/2, p.Line/4
	if typeset {
		row += tick
	} else if p.Coarse {
		row = corner.Y + p.Line
	}
	free := p.box.Left
	for i, label := range p.X.tickLabels(ticks, typeset) {
		x, half := p.across.place(ticks[i]), p.Width(label)/2
		if grid && !p.Coarse && x > plot.Left+1 {
			p.rule(GridRule, Point{x, plot.Top}, Point{x, plot.Bottom}, dim, gridOpacity/2)
		}
		if middle := min(x, p.box.Right-half); middle-half >= free {
			if x = min(x, plot.Right-p.Cell/4); p.Coarse || typeset {
				p.rule(TickRule, Point{x, corner.Y}, Point{x, corner.Y + tick}, dim, 0.7)
			}
			free = p.write(Text{At: Point{middle, row}, Align: Middle, Text: label, Color: dim}) + p.space()
		}
	}

	name := Text{Text: p.shortened(p.X.Label, plot.Width()), Color: dim, Align: Right}
	switch width := p.Width(name.Text); {
	case width == 0:
	case typeset:
		name.At, name.Align = Point{(plot.Left + plot.Right) / 2, row + 1.1*p.Line}, Middle
	case p.Coarse:
		name.At, name.Text = Point{min(p.box.Right, plot.Right+p.Cell+width), corner.Y}, " "+name.Text
	case free+width <= p.box.Right:
		name.At = Point{min(p.box.Right, max(free, plot.Right)+p.Cell+width), row}
	default: // it takes the place of the labels that it would cover
		name.At, name.Text = Point{p.box.Right, row}, " "+name.Text
		p.words = slices.DeleteFunc(p.words, func(t Text) bool { return p.boxOf(t).overlaps(p.boxOf(name)) })
	}
	p.write(name)
}

// onRow is the middle of the line of text nearest to a height in the plot.
func (p *painter) onRow(y float64) float64 {
	if p.Cell == 0 {
		return min(max(y, p.Plot.Top), p.Plot.Bottom)
	}
	return p.Plot.Top + p.onGrid(min(max(y-p.Plot.Top, 0), p.Plot.Height()-p.Line/2), p.Line) + p.Line/2
}
