// Package chart draws line charts in braille dots. It knows nothing of races.
package chart

import (
	"image"
	"math"

	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

// Series is points in order of x. Tip, if set, is one more after them.
type Series struct {
	X, Y []float64
	Tip  *Point
}

// Point is a place in the data's coordinates.
type Point struct{ X, Y float64 }

// Line is one curve.
type Line struct {
	Series
	Low, High *Series // the edges of a band round it, if any
	Color     themes.Color
	Marker    rune   // drawn at its end; 0 for none
	Label     string // drawn after the marker, where there is room
	Stroke    Stroke
	Smooth    int // the least smoothing that it gets; see Chart
	// Wild says that the curve is running away, so that the y axis must not follow it up.
	Wild bool
	// Favoured keeps a rough curve from giving way to one that is only a little smoother.
	Favoured bool
	// Aside keeps the curve from having a say in the y axis at all.
	Aside bool
}

// Stroke is how a line is drawn. Each gives way where an earlier one crosses its cell.
type Stroke int

// The strokes.
const (
	Solid Stroke = iota
	Dashed
	Dotted
	Behind // unbroken
)

// Mark is an event at one x.
type Mark struct {
	X     float64
	Color themes.Color
	Label string
}

// Chart is everything to be drawn in one pair of axes.
type Chart struct {
	Title, Note string
	X, Y        Axis // a Y with no range takes that of the visible points
	Lines       []Line
	Marks       []Mark
	Cursor      *float64
	// Smooth is how many points on each side are averaged with each point.
	Smooth int
	// Absent tells a NaN that means "no value here" from one that is a result. It may be nil.
	Absent func(float64) bool
	// LabelWidth is the room kept on the right for the lines' labels; 0 leaves only markers.
	LabelWidth int
	// Gutter is the least room for the y axis's labels, so that stacked charts line up.
	Gutter int
}

// Plot says where a chart's data went on the screen.
type Plot struct {
	Bounds image.Rectangle
	X      Axis
}

// XAt is the x at the middle of a column of the screen.
func (p Plot) XAt(column int) float64 {
	return p.X.At((float64(column-p.Bounds.Min.X) + 0.5) / float64(max(p.Bounds.Dx(), 1)))
}

// Draw fills the area: a title row, the plot, an axis row and a row of labels.
func (c *Chart) Draw(area canvas.Area, theme *themes.Theme) Plot {
	end := area.Text(0, 0, c.Title, canvas.Strong(theme.Text))
	area.Text(end+2, 0, c.Note, canvas.Ink(theme.Dim))
	rows, margin := area.Height()-3, c.LabelWidth+2
	if rows < 1 || area.Width() < margin+12 {
		return Plot{}
	}

	// The y labels decide the plot's width, and the points decide the labels. A width that is
	// about right serves to find them.
	gutter := max(c.Gutter, 5)
	traces := c.trace(area.Width() - gutter - 1 - margin)
	y := c.Y
	if !y.hasRange() {
		y = fitY(y, traces)
	}
	scale := newYScale(y, rows)
	ticks := scale.ticks()
	if widest := widestLabel(ticks); widest > gutter {
		gutter = widest
		traces = c.trace(area.Width() - gutter - 1 - margin)
	}

	plot := area.Sub(gutter+1, 1, area.Width()-gutter-1-margin, rows)
	drawYAxis(area.Sub(0, 1, gutter+1+plot.Width(), rows), gutter, ticks, theme)
	below := area.Sub(gutter, rows+1, area.Width()-gutter, 2)
	drawXAxis(below, plot.Width(), c.X, theme)

	p := painter{chart: c, theme: theme, plot: plot, scale: scale, dots: NewDots(plot)}
	p.paintMarks(below)
	for _, t := range traces {
		p.paintBand(t)
	}
	for _, t := range traces {
		p.paintLine(t)
	}
	p.dots.Flush()
	for _, t := range traces {
		p.paintFlags(t)
	}
	p.paintEnds(area.Sub(gutter+1, 1, plot.Width()+margin, rows), traces)
	return Plot{plot.Bounds, c.X}
}

// FitY is the y axis that Draw would choose, for charts that are to share it.
func (c *Chart) FitY() Axis { return fitY(c.Y, c.trace(100)) }

// fitY spans the visible values. Wild lines may only lower the range, unless all are wild.
func fitY(y Axis, traces []trace) Axis {
	low, high, wildHigh := math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, t := range traces {
		if t.line.Aside {
			continue
		}
		for _, columns := range [][]column{t.columns, t.low, t.high} {
			for _, c := range columns {
				if !c.inside || c.count == 0 {
					continue
				}
				y.Floor = y.Floor || y.Log && c.min <= 0
				least := c.min
				if y.Log {
					least = c.minPositive
				}
				low = min(low, least)
				if t.line.Wild {
					wildHigh = max(wildHigh, c.max)
				} else {
					high = max(high, c.max)
				}
			}
		}
	}
	if high < low {
		high = wildHigh
	}
	return y.spanning(low, high)
}
