package picture

import (
	"math"
	"slices"

	"sgdtui/themes"
)

// How much of the paper the lesser inks let through.
const (
	bandOpacity  = 0.18
	noiseOpacity = 0.36
	faintOpacity = 0.3
)

// trace is a curve on the medium.
type trace struct {
	survey
	noisy bool
	shown []column  // its trend if it is noisy
	line  []Point   // of those, with a NaN at each break
	parts [][]Point // of the line that are in the plot
}

// curves goes layer by layer, so that no curve's band or noise hides another's line.
func (p *painter) curves(surveys []survey) {
	traces, fine := make([]trace, len(surveys)), func(t *trace) []column { return t.columns }
	if count := int(p.Plot.Width() / p.Grain); len(surveys) > 0 && 2*count > 3*surveyColumns {
		strips := newStrips(p.X, count)
		fine = func(t *trace) []column { return strips.thin(t.visible, false) }
	}
	for i, noisy := range noisyCurves(surveys, p.Y) {
		traces[i] = trace{survey: surveys[i], noisy: noisy && !p.panel.Raw}
		p.band(&traces[i])
	}
	for i := range traces {
		t := &traces[i]
		if !t.noisy {
			t.shown = fine(t)
		} else if t.shown = trend(t.columns, p.Y); t.Stroke == Solid {
			pieces := p.Plot.clipLine(p.polyline(fine(t), false))
			p.Ops = append(p.Ops, Line{Pieces: pieces, Color: t.Color, Width: 0.42 * p.Pen, Opacity: noiseOpacity})
		}
		t.line = p.polyline(t.shown, t.Steps)
		t.parts = p.Plot.clipLine(t.line)
	}
	p.marks()
	for _, stroke := range []Stroke{Faint, Dotted, Dashed, Solid} {
		for i := range traces {
			if t := &traces[i]; t.Stroke == stroke {
				p.stroke(t.parts, t.Color, stroke, 1, 1)
			}
		}
	}
	for i := range traces {
		p.flags(&traces[i], (float64(i)+0.5)/float64(len(traces)))
	}
	p.ends(traces)
	p.markLabels()
	for i := range traces {
		t := &traces[i]
		if t.Marker == 0 && t.Label != "" && !p.panel.Keyed && !(p.Cell == 0 && repeatsLabel(traces, i)) {
			p.labelOn(t, traces)
		}
	}
	if !p.Captioned && slices.ContainsFunc(traces, func(t trace) bool { return t.noisy && t.Stroke == Solid }) {
		p.remark("bold: trend, faint: raw", "bold: trend")
	}
}

// repeatsLabel reports whether another curve's label can stand for this one's, as one bound's does for all.
// That is the first of them that shows, or else the first.
func repeatsLabel(traces []trace, at int) bool {
	alike := func(t trace) bool { return t.Label == traces[at].Label && t.Marker == 0 }
	first := slices.IndexFunc(traces, func(t trace) bool { return alike(t) && len(t.parts) > 0 })
	if first < 0 {
		first = slices.IndexFunc(traces, alike)
	}
	return at != first
}

// HasTrend reports whether any curve will be drawn under its trend.
func (p *Panel) HasTrend() bool {
	_, y, surveys := p.fit()
	for i, noisy := range noisyCurves(surveys, y) {
		if noisy && !p.Raw && surveys[i].Stroke == Solid {
			return true
		}
	}
	return false
}

// Sample is a level stretch of a curve's line, with its marker, for a legend.
func (m Medium) Sample(c *Curve, from Point, length float64) []Op {
	to, color := Point{from.X + length, from.Y}, c.Color
	p := painter{Drawing: &Drawing{Plot: Box{from.X, from.Y, to.X, to.Y}}, Medium: m}
	if c.Guide { // it stands for those of every colour
		color = 0
	}
	p.stroke([][]Point{{from, to}}, color, c.Stroke, 1, 1)
	if c.Marker != 0 {
		p.dot(between(from, to, 0.5), c.Marker, color, 0.9, 1)
	}
	return p.Ops
}

// stroke draws lines with a weight, where 1 is a curve's.
func (p *painter) stroke(pieces [][]Point, color themes.Color, stroke Stroke, weight, opacity float64) {
	line, unit := Line{Pieces: pieces, Color: color, Width: weight * p.Pen, Opacity: opacity}, p.Pen
	if p.Coarse { // dashes of whole dots are even
		unit = 1
	}
	switch {
	case len(pieces) == 0:
		return
	case stroke == Faint:
		line.Width, line.Opacity = 0.7*line.Width, faintOpacity*opacity
	case stroke == Dashed:
		line.Pieces, line.Width, line.Opacity = dashes(pieces, 3.2*unit, 2.8*unit), 0.7*line.Width, 0.95*opacity
	case stroke == Dotted:
		line.Pieces, line.Width, line.Opacity = dashes(pieces, 0.01*unit, 1.99*unit), 0.8*line.Width, 0.8*opacity
	}
	p.Ops = append(p.Ops, line)
}

func (p *painter) polyline(columns []column, steps bool) []Point {
	line := make([]Point, 0, 4*len(columns)+1)
	for i := range columns {
		c := &columns[i]
		if c.count > 0 {
			first := p.Place(Point{c.from, c.first})
			// A change after a level stretch is an edit. A schedule changes at every row, and is smooth.
			if n := len(line); steps && n > 1 && line[n-1].Y == line[n-2].Y {
				line = append(line, Point{first.X, line[n-1].Y})
			}
			line = append(line, first)
		}
		if c.count > 1 {
			last, extremes := p.Place(Point{c.to, c.last}), [2]float64{c.max, c.min}
			if c.last > c.first {
				extremes = [2]float64{c.min, c.max}
			}
			for _, v := range extremes {
				if v != c.first && v != c.last {
					line = append(line, Point{(line[len(line)-1].X + last.X) / 2, p.down.place(v)})
				}
			}
			line = append(line, last)
		}
		if c.broken {
			line = append(line, Point{math.NaN(), math.NaN()})
		}
	}
	if len(line) > 1 && p.Y.Log && line[0].Y >= p.Plot.Bottom && line[1].X-line[0].X < p.Plot.Width()/50 {
		return line[1:] // a stray start near 0 would only draw a wall
	}
	return line
}

// band fills between a curve's two edges, for as long as the lower one is finite.
func (p *painter) band(t *trace) {
	low, high := t.low, t.high
	if len(low) == 0 || len(low) != len(high) {
		return
	}
	if t.noisy {
		low, high = trend(low, p.Y), trend(high, p.Y)
	}
	lower, upper := make([]Point, 0, 4*len(low)), make([]Point, 0, 2*len(low))
	fill := func() {
		if slices.Reverse(upper); len(lower) > 1 {
			p.fill(append(lower, upper...), t.Color, bandOpacity)
		}
		lower, upper = nil, upper[:0]
	}
	for i := range low {
		l, h := &low[i], &high[i]
		if l.count == 0 {
			if l.broken {
				fill()
			}
			continue
		}
		for _, end := range [][3]float64{{l.from, l.first, h.first}, {l.to, l.last, h.last}}[:min(l.count, 2)] {
			at, top := p.Place(Point{end[0], end[1]}), p.Plot.Top // where an infinite edge lies
			if h.count > 0 && !h.broken {
				top = p.down.place(end[2])
			}
			lower, upper = append(lower, at), append(upper, Point{at.X, top})
		}
	}
	fill()
}

func (p *painter) fill(outline []Point, color themes.Color, opacity float64) {
	if outline = p.Plot.clipPolygon(outline); len(outline) > 2 {
		p.Ops = append(p.Ops, Area{outline, color, opacity})
	}
}

// dot draws a marker with a size, where 1 is that of a curve's, if it lies in the plot.
func (p *painter) dot(at Point, marker rune, color themes.Color, size, opacity float64) {
	if p.Plot.holds(at) {
		p.Ops = append(p.Ops, Dot{at, 0.25 * p.Line * size, marker, color, opacity})
	}
}

// flags marks where a curve stops being a number. It also puts markers along it if the theme asks
// for them, each curve at its own phase so that those that coincide all show.
func (p *painter) flags(t *trace, phase float64) {
	if t.Marker == 0 {
		return
	}
	if at := slices.IndexFunc(t.shown, func(c column) bool { return c.broken && c.inside }); at >= 0 {
		p.dot(Point{p.across.place(t.shown[at].to), p.Plot.Top + p.Line/3}, '×', t.Color, 1.1, 1)
	}
	if !p.Theme.Marked {
		return
	}
	spacing := 7 * p.Line
	next := p.Plot.Left + phase*spacing
	for _, part := range t.parts {
		for next < part[0].X {
			next += spacing
		}
		for i := 1; i < len(part); i++ {
			for from, to := part[i-1], part[i]; next < to.X; next += spacing {
				p.dot(between(from, to, (next-from.X)/(to.X-from.X)), t.Marker, t.Color, 0.85, 1)
			}
		}
	}
}

// marks draws the events and the cursor.
func (p *painter) marks() {
	upright := func(kind Rule, at float64, color themes.Color, opacity float64) {
		x := p.across.place(at)
		p.rule(kind, Point{x, p.Plot.Top}, Point{x, p.Plot.Bottom}, color, opacity)
	}
	for _, mark := range p.visibleMarks() {
		upright(EventRule, mark.X, mark.Color, 0.6)
	}
	if cursor := p.panel.Cursor; cursor != nil && p.showsX(*cursor) {
		upright(CursorRule, *cursor, p.Theme.Text, 1)
	}
}

func (p *painter) showsX(x float64) bool {
	return p.Plot.holds(Point{p.across.place(x), p.Plot.Top})
}

// visibleMarks has the last of the marks at each place, the latest first.
func (p *painter) visibleMarks() (marks []Mark) {
	seen := map[int]bool{}
	for _, mark := range slices.Backward(p.panel.Marks) {
		if place := int(p.across.place(mark.X) / p.space()); p.showsX(mark.X) && !seen[place] {
			seen[place], marks = true, append(marks, mark)
		}
	}
	return marks
}
