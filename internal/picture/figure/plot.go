package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"sgdtui/internal/kernel/number"
)

// plot is a panel at its place on the page.
type plot struct {
	*panel
	x              axis
	pen            pen
	box            vg.Rectangle
	gutter         vg.Length // to the left of the box, for the y axis
	xTicks, yTicks []tick
}

func (p plot) place(at point) vg.Point {
	size := p.box.Size()
	return p.box.Min.Add(vg.Point{X: vg.Length(p.x.share(at.x)) * size.X, Y: vg.Length(p.y.share(at.y)) * size.Y})
}

// drawAxes labels x only on the lowest panel of a column.
func (p plot) drawAxes(c draw.Canvas, labelX bool) {
	em, small, low, high := p.pen.em, p.pen.small(), p.box.Min, p.box.Max
	rule, grid := p.pen.hairline(black), p.pen.hairline(gridGrey)
	length := func(t tick) vg.Length {
		if t.text == "" {
			return 0.18 * em
		}
		return 0.35 * em
	}
	for _, t := range p.xTicks {
		x := p.place(point{x: t.value}).X
		c.StrokeLine2(rule, x, low.Y, x, low.Y-length(t))
		if t.text != "" {
			c.StrokeLine2(grid, x, low.Y, x, high.Y)
		}
		if labelX {
			small.writeTick(c, vg.Point{X: x, Y: low.Y - 1.05*em}, middle, t)
		}
	}
	for _, t := range p.yTicks {
		y := p.place(point{y: t.value}).Y
		c.StrokeLine2(rule, low.X, y, low.X-length(t), y)
		if t.text != "" {
			c.StrokeLine2(grid, low.X, y, high.X, y)
		}
		small.writeTick(c, vg.Point{X: low.X - 0.55*em, Y: y}, right, t)
	}
	c.StrokeLines(rule, []vg.Point{{X: low.X, Y: high.Y}, low, {X: high.X, Y: low.Y}})
	if p.y.floor { // two slashes break the axis
		y := low.Y + 0.72*floorStrip*p.box.Size().Y
		c.StrokeLine2(p.pen.curveLine(white), low.X, y-0.1*em, low.X, y+0.1*em)
		for _, y := range []vg.Length{y - 0.1*em, y + 0.1*em} {
			c.StrokeLine2(rule, low.X-0.3*em, y-0.1*em, low.X+0.3*em, y+0.1*em)
		}
	}
	if labelX {
		p.pen.write(c, vg.Point{X: centre(p.box).X, Y: low.Y - 2.3*em}, middle, p.x.label)
	}
	fitted := p.pen.scaled(min(1, p.box.Size().Y/p.pen.width(p.y.label)))
	fitted.writeUpwards(c, vg.Point{X: low.X - p.gutter + 0.5*em, Y: centre(p.box).Y}, p.y.label)
}

// drawCurves goes layer by layer, so that no lane's band hides another's line.
func (p plot) drawCurves(c draw.Canvas) {
	c.Rectangle = p.box
	for _, curve := range p.curves {
		for _, outline := range p.band(curve) {
			c.FillPolygon(translucent(curve.lane.ink()), c.ClipPolygonY(outline))
		}
	}
	for _, curve := range p.curves {
		bound := slices.Clone(curve.bound)
		for i, at := range bound {
			if p.y.log && at.y < p.y.min { // the floor is for measured zeros
				bound[i].y = max(at.y, 1/largest)
			}
		}
		c.StrokeLines(p.pen.boundLine(curve.lane.ink()), c.ClipLinesY(p.lines(bound)...)...)
	}
	medians := make([][][]vg.Point, len(p.curves))
	for i, curve := range p.curves {
		medians[i] = p.lines(curve.median)
		c.StrokeLines(p.pen.curveLine(curve.lane.ink()), c.ClipLinesY(medians[i]...)...)
	}
	for i, curve := range p.curves {
		for _, at := range p.markerPlaces(medians[i], (float64(i)+0.5)/float64(len(p.curves))) {
			if c.ContainsY(at.Y) {
				p.pen.marker(c, curve.lane, at)
			}
		}
	}
	for _, curve := range p.curves {
		for _, at := range p.divergences(curve) {
			p.pen.cross(c, curve.lane.ink(), at)
		}
	}
}

// trace places points on the page. A setting moves in steps.
func (p plot) trace(points []point) (line []vg.Point) {
	for i, at := range points {
		placed := p.place(at)
		// A change after a level stretch is an edit. A schedule changes at every row, and is smooth.
		if p.y.kind == setting && i > 1 && points[i-1].y == points[i-2].y && at.y != points[i-1].y {
			line = append(line, vg.Point{X: placed.X, Y: line[len(line)-1].Y})
		}
		line = append(line, placed)
	}
	return thin(line, thinningWidth)
}

// lines breaks a curve where it has no value.
func (p plot) lines(points []point) (lines [][]vg.Point) {
	for from, to := range stretches(len(points), func(i int) bool { return !math.IsNaN(points[i].y) }) {
		lines = append(lines, p.trace(points[from:to]))
	}
	return lines
}

// band is the outlines of the area between the quartiles, for as long as the median is finite.
func (p plot) band(c curve) (outlines [][]vg.Point) {
	for from, to := range stretches(len(c.low), func(i int) bool {
		return number.IsFinite(c.median[i].y) && !math.IsNaN(c.low[i].y) && !math.IsNaN(c.high[i].y)
	}) {
		back := p.trace(c.high[from:to])
		slices.Reverse(back)
		outlines = append(outlines, append(p.trace(c.low[from:to]), back...))
	}
	return outlines
}

// markerPlaces spaces markers evenly, each lane at its own phase so that lanes that coincide all
// show. A line too short to meet one, even a single point, gets one at its end.
func (p plot) markerPlaces(lines [][]vg.Point, phase float64) (places []vg.Point) {
	spacing := p.box.Size().X / vg.Length(max(2, math.Round(float64(p.box.Size().X/(8*p.pen.em)))))
	next := p.box.Min.X + vg.Length(phase)*spacing
	for _, line := range lines {
		for next < line[0].X {
			next += spacing
		}
		for i := 1; i < len(line); i++ {
			for from, to := line[i-1], line[i]; next < to.X; next += spacing {
				places = append(places, from.Add(to.Sub(from).Scale((next-from.X)/(to.X-from.X))))
			}
		}
	}
	if len(places) == 0 && len(lines) > 0 {
		return lines[0][len(lines[0])-1:]
	}
	return places
}

// divergences has a place for each diverged seed: on the edge that stands for the worst value, or on
// the curve where there is no worst.
func (p plot) divergences(c curve) (places []vg.Point) {
	for _, r := range c.lane.runs {
		if !r.diverged() {
			continue
		}
		at := point{r.last().values[p.x.column], p.y.afterDivergence()}
		if number.IsAbsent(at.y) {
			at.y = r.last().values[p.y.column]
		}
		if placed := p.place(at); !math.IsNaN(at.y) {
			places = append(places, vg.Point{X: max(placed.X, p.box.Min.X), Y: min(max(placed.Y, p.box.Min.Y), p.box.Max.Y)})
		}
	}
	return places
}
