package picture

import (
	"math"
	"slices"
)

const axisOpacity, gridOpacity = 0.7, 0.17

// axes draws the grid, the two lines and the labels.
func (p *painter) axes(xTicks, yTicks []float64) {
	plot := p.Plot
	corner := Point{plot.Left, plot.Bottom}
	if p.Coarse { // the lines have cells of their own
		corner = Point{plot.Left - p.Cell/2, plot.Bottom + p.Line/2}
	}
	p.rule(AxisRule, Point{corner.X, plot.Top}, corner, p.Theme.Dim, axisOpacity)
	p.rule(AxisRule, corner, Point{plot.Right, corner.Y}, p.Theme.Dim, axisOpacity)
	grid := !p.panel.hasField()
	p.yLabels(yTicks, corner, grid)
	p.xName(corner, p.xLabels(xTicks, corner, grid))
}

func (p *painter) tickLength() float64 { return p.Line / 4 }

func (p *painter) yLabels(ticks []float64, corner Point, grid bool) {
	plot, dim := p.Plot, p.Theme.Dim
	labels := p.Y.tickLabels(ticks, p.inPrint())
	if p.Y.Floor {
		ticks, labels = append([]float64{0}, ticks...), append([]string{"0"}, labels...)
	}
	below := p.box.Bottom + p.Line
	for i, v := range ticks {
		y := p.down.place(v)
		row := p.onRow(y)
		if below-row < 0.8*p.Line { // it would touch the label below
			continue
		}
		below = row
		if p.Coarse {
			y = row
		}
		lined := grid && (p.inPrint() || math.Abs(y-row) <= mostAstray*p.Line) // a line beside its label would mislead
		if lined {
			p.rule(GridRule, Point{plot.Left, y}, Point{plot.Right, y}, dim, gridOpacity)
		}
		if !p.inPixels() {
			p.rule(TickRule, Point{corner.X, y}, Point{corner.X - p.tickLength(), y}, dim, axisOpacity)
		} else if !lined { // pixels end at the axis, so the tick points inwards
			p.rule(TickRule, Point{corner.X, y}, Point{corner.X + p.Cell, y}, dim, 1)
		}
		p.write(Text{At: Point{plot.Left - p.space(), row}, Align: Right, Text: labels[i], Color: dim})
	}
}

// xLabels returns the first free place after them.
func (p *painter) xLabels(ticks []float64, corner Point, grid bool) (free Point) {
	plot, dim := p.Plot, p.Theme.Dim
	free = Point{p.box.Left, corner.Y + p.Line/2}
	if p.inPrint() {
		free.Y += p.tickLength()
	} else if p.Coarse {
		free.Y = corner.Y + p.Line
	}
	for i, label := range p.X.tickLabels(ticks, p.inPrint()) {
		x, half := p.across.place(ticks[i]), p.Width(label)/2
		if grid && !p.Coarse && x > plot.Left+1 {
			p.rule(GridRule, Point{x, plot.Top}, Point{x, plot.Bottom}, dim, gridOpacity/2)
		}
		middle := min(x, p.box.Right-half)
		if middle-half < free.X {
			continue
		}
		if !p.inPixels() {
			x = min(x, plot.Right-p.Cell/4)
			p.rule(TickRule, Point{x, corner.Y}, Point{x, corner.Y + p.tickLength()}, dim, axisOpacity)
		}
		free.X = p.write(Text{At: Point{middle, free.Y}, Align: Middle, Text: label, Color: dim}) + p.space()
	}
	return free
}

// xName goes under the labels in print, on the axis in cells, and after the labels among pixels.
func (p *painter) xName(corner, free Point) {
	plot := p.Plot
	name := Text{Text: p.shortened(p.X.Label, plot.Width()), Color: p.Theme.Dim, Align: Right}
	switch width := p.Width(name.Text); {
	case width == 0:
	case p.inPrint():
		name.At, name.Align = Point{(plot.Left + plot.Right) / 2, free.Y + 1.1*p.Line}, Middle
	case p.Coarse:
		name.At, name.Text = Point{min(p.box.Right, plot.Right+p.Cell+width), corner.Y}, " "+name.Text
	case free.X+width <= p.box.Right:
		name.At = Point{min(p.box.Right, max(free.X, plot.Right)+p.Cell+width), free.Y}
	default: // it takes the place of the labels that it would cover
		name.At, name.Text = Point{p.box.Right, free.Y}, " "+name.Text
		p.words = slices.DeleteFunc(p.words, p.touching(p.boxOf(name)))
	}
	p.write(name)
}
