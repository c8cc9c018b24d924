package chart

import (
	"cmp"
	"math"
	"slices"

	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

// painter draws a chart's contents once its axes are fixed.
type painter struct {
	chart *Chart
	theme *themes.Theme
	plot  canvas.Area
	scale yScale
	dots  *Dots
}

func (p *painter) row(v float64) int { return int(math.Floor((p.scale.dot(v) + 0.5) / 4)) }

func (p *painter) paintLine(t trace) {
	p.dots.Begin(t.line.Color, t.line.Stroke)
	p.dots.roughen(p.jitter(t.columns), t.line.Favoured)
	joined, lastX, lastY := false, 0.0, 0.0
	for i := range t.columns {
		c := &t.columns[i]
		if c.count == 0 {
			joined = joined && !c.broken
			continue
		}
		first := p.scale.dot(c.first)
		if joined {
			p.dots.Segment(lastX, lastY, c.x, first)
		}
		joined, lastX, lastY = true, c.x, first
		if c.min == c.max {
			p.dots.Segment(c.x, first, c.x, first)
			continue
		}
		p.dots.Segment(c.x, p.scale.dot(c.min), c.x, p.scale.dot(c.max))
		lastY = p.scale.dot(c.last)
	}
}

// jitter is how far, in dots, the later half of a line goes up and down again in each column.
func (p *painter) jitter(columns []column) float64 {
	up, down, last, count := 0.0, 0.0, math.NaN(), 0
	for i := len(columns) / 2; i < len(columns); i++ {
		c := &columns[i]
		if c.count == 0 || !c.inside {
			continue
		}
		low, high := p.scale.dot(c.max), p.scale.dot(c.min)
		if count++; count > 1 {
			up, down = up+max(last-low, 0), down+max(high-last, 0)
		}
		last = (low + high) / 2
	}
	return 2 * min(up, down) / float64(max(count, 1))
}

// paintBand shades the cells between a line's two edges.
func (p *painter) paintBand(t trace) {
	if len(t.low) == 0 || len(t.high) == 0 {
		return
	}
	bottoms, tops := p.edge(t.low, false), p.edge(t.high, true)
	shade := p.theme.Wash(t.line.Color, 0.16)
	for x := range tops {
		if math.IsNaN(tops[x] + bottoms[x]) {
			continue
		}
		for y := max(int(math.Round(tops[x]/4)), 0); y < min(int(math.Round((bottoms[x]+1)/4)), p.plot.Height()); y++ {
			if p.plot.Shade(x, y, shade); shade == 0 {
				p.plot.Set(x, y, '░', canvas.Ink(p.theme.Tint(t.line.Color, 0.6)))
			}
		}
	}
}

// edge is a band's edge, in dots from the top, at each column of cells; NaN where it has none.
func (p *painter) edge(columns []column, upper bool) []float64 {
	heights := slices.Repeat([]float64{math.NaN()}, p.plot.Width())
	lastX, lastY := math.NaN(), 0.0
	for i := range columns {
		c := &columns[i]
		y := 0.0 // an infinite edge is the top of the plot
		switch {
		case c.count == 0 && !c.broken, p.scale.Log && c.count > 0 && c.max <= 0:
			continue
		case c.count > 0 && upper:
			y = p.scale.dot(c.max)
		case c.count > 0:
			y = p.scale.dot(c.min)
		}
		if c.x > lastX {
			for x := int(math.Ceil(max(lastX, 0) / 2)); x < len(heights) && float64(2*x) <= c.x; x++ {
				heights[x] = lastY + (y-lastY)*(float64(2*x)-lastX)/(c.x-lastX)
			}
		}
		lastX, lastY = c.x, y
	}
	return heights
}

// paintFlags marks where a line leaves by the top or stops being a number, and puts markers along
// it if the theme asks for them.
func (p *painter) paintFlags(t trace) {
	if t.line.Stroke != Solid {
		return
	}
	style, above, broken := canvas.Strong(t.line.Color), false, false
	const spacing = 14
	nextMarker := 2 + int(t.line.Marker)*5%spacing
	for i := range t.columns {
		c := &t.columns[i]
		if !c.inside || c.count == 0 && !c.broken {
			continue
		}
		x, over := int(c.x)/2, c.count > 0 && c.max > p.scale.Max
		switch {
		case c.broken && !broken:
			p.plot.Set(x, 0, '×', style)
		case over && !above:
			p.plot.Set(x, 0, '↑', style)
		case p.theme.Marked && t.line.Marker != 0 && x >= nextMarker && c.count > 0:
			p.plot.Set(x, p.row(c.last), t.line.Marker, style)
			nextMarker += (x-nextMarker)/spacing*spacing + spacing
		}
		above, broken = over, c.broken
	}
}

// paintMarks draws the events and the cursor. axis is the x axis's row, from the corner.
func (p *painter) paintMarks(axis canvas.Area) {
	column := func(x float64) (int, bool) {
		share := p.chart.X.Share(x)
		return columnOf(share, p.plot.Width()), share >= 0 && share <= 1+1e-9
	}
	upright := func(x int, glyph rune, style canvas.Style) {
		for y := range p.plot.Height() {
			p.plot.Set(x, y, glyph, style)
		}
	}
	drawn := make([]bool, p.plot.Width())
	var labelled []Mark
	for _, mark := range slices.Backward(p.chart.Marks) {
		if x, visible := column(mark.X); visible && !drawn[x] {
			drawn[x] = true
			upright(x, '┊', canvas.Ink(p.theme.Tint(mark.Color, 0.45)))
			axis.Set(1+x, 0, '▴', canvas.Strong(mark.Color))
			labelled = append(labelled, mark)
		}
	}
	// Each of the latest labels has a row to itself, so that they never collide.
	for y, mark := range labelled[:min(len(labelled), p.plot.Height()/4)] {
		x, _ := column(mark.X)
		if width := canvas.Width(mark.Label); x+1+width > p.plot.Width() {
			x -= width + 1
		}
		p.plot.Text(max(x+1, 0), y, mark.Label, canvas.Ink(mark.Color))
	}
	if p.chart.Cursor == nil {
		return
	}
	if x, visible := column(*p.chart.Cursor); visible {
		upright(x, '│', canvas.Ink(p.theme.Accent))
		axis.Set(1+x, 0, '╋', canvas.Strong(p.theme.Accent))
	}
}

// paintEnds puts each line's marker and label just after its last visible point, moving those that
// would collide apart. area is the plot with its right margin.
func (p *painter) paintEnds(area canvas.Area, traces []trace) {
	type end struct {
		x, y   int
		height float64
		line   *Line
	}
	var ends []end
	for _, t := range traces {
		for _, c := range slices.Backward(t.columns) {
			if t.line.Marker != 0 && c.count > 0 && c.x >= 0 {
				x := int(min(c.x, float64(2*p.plot.Width()-1)))/2 + 1
				ends = append(ends, end{x, min(max(p.row(c.last), 0), area.Height()-1), -c.last, t.line})
				break
			}
		}
	}
	slices.SortStableFunc(ends, func(a, b end) int { return cmp.Compare(a.height, b.height) })
	reach := p.chart.LabelWidth + 1
	collide := func(a, b end) bool { return a.x-b.x <= reach && b.x-a.x <= reach }
	for i := range ends {
		for _, higher := range ends[:i] {
			if collide(ends[i], higher) && ends[i].y <= higher.y {
				ends[i].y = higher.y + 1
			}
		}
	}
	for i := len(ends) - 1; i >= 0; i-- {
		ends[i].y = min(ends[i].y, area.Height()-1)
		for _, lower := range ends[i+1:] {
			if collide(ends[i], lower) && ends[i].y >= lower.y {
				ends[i].y = lower.y - 1
			}
		}
		e := ends[i]
		area.Set(e.x, e.y, e.line.Marker, canvas.Ink(e.line.Color))
		if p.chart.LabelWidth > 0 {
			area.Text(e.x+1, e.y, " "+canvas.Fit(e.line.Label, p.chart.LabelWidth), canvas.Strong(e.line.Color))
		}
	}
}
