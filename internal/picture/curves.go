package picture

import (
	"math"
	"slices"
)

// trace is a curve on the medium.
type trace struct {
	survey           // as it is shown
	noise  []column  // drawn faintly, under a trend
	line   []Point   // with a NaN at each break
	parts  [][]Point // of the line that are in the plot
}

// curves goes layer by layer, so that no curve's band or noise hides another's line.
func (p *painter) curves(surveys []survey) {
	traces := p.traces(surveys)
	for _, t := range traces {
		p.band(t)
	}
	for _, t := range traces {
		if t.noise != nil {
			pieces := p.Plot.clipLine(p.polyline(t.noise, false))
			p.Ops = append(p.Ops, Line{Pieces: pieces, Color: t.Color, Width: 0.42 * p.Pen, Opacity: noiseOpacity})
		}
	}
	p.marks()
	for _, stroke := range []Stroke{Faint, Dotted, Dashed, Solid} {
		for _, t := range traces {
			if t.Stroke == stroke {
				p.stroke(t.parts, t.Color, stroke, 1, 1)
			}
		}
	}
	for i, t := range traces {
		p.markersAlong(t, (float64(i)+0.5)/float64(len(traces)))
	}
	p.ends(traces)
	p.markLabels()
	p.labelUnmarked(traces)
	if !p.Captioned && slices.ContainsFunc(traces, func(t *trace) bool { return t.noise != nil }) {
		p.remark("bold: trend, faint: raw", "bold: trend")
	}
}

// traces reads the curves again if the medium is much finer than their survey, and gives the noisy ones a trend.
func (p *painter) traces(surveys []survey) []*trace {
	inDetail := func(s survey) []column { return s.columns }
	if count := int(p.Plot.Width() / p.Grain); len(surveys) > 0 && 2*count > 3*surveyColumns {
		strips := newStrips(p.X, count)
		inDetail = func(s survey) []column { return strips.thin(s.Series, false) }
	}
	wiggle := noisyWiggle
	if p.panel.hasNoise(surveys, p.Y) {
		wiggle = companionWiggle
	}
	traces := make([]*trace, len(surveys))
	for i, s := range surveys {
		t := &trace{survey: s}
		if !p.panel.Raw && s.wiggles(p.Y, wiggle) {
			t.survey = s.trend(p.Y, trendReach)
			if s.Stroke == Solid {
				t.noise = inDetail(s)
			}
		} else if !s.smoothed {
			t.columns = inDetail(s)
		}
		t.line = p.polyline(t.columns, t.Steps)
		t.parts = p.Plot.clipLine(t.line)
		traces[i] = t
	}
	return traces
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
		p.dot(from.Towards(to, 0.5), c.Marker, color, 0.9, 1)
	}
	return p.Ops
}

// A start below a log axis would only draw a wall, if the curve leaves it within this share of the plot.
const wallWidth = 1.0 / 50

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
	if len(line) > 1 && p.Y.Log && line[0].Y >= p.Plot.Bottom && line[1].X-line[0].X < wallWidth*p.Plot.Width() {
		return line[1:]
	}
	return line
}

// band fills between a curve's two edges, for as long as the lower one is finite.
func (p *painter) band(t *trace) {
	if len(t.low) == 0 || len(t.low) != len(t.high) {
		return
	}
	lower, upper := make([]Point, 0, 4*len(t.low)), make([]Point, 0, 2*len(t.low))
	fill := func() {
		if len(lower) > 1 {
			slices.Reverse(upper)
			p.fill(append(lower, upper...), t.Color, bandOpacity)
		}
		lower, upper = nil, upper[:0]
	}
	for i := range t.low {
		l, h := &t.low[i], &t.high[i]
		add := func(x, low, high float64) {
			at, top := p.Place(Point{x, low}), p.Plot.Top // where an infinite edge lies
			if h.count > 0 && !h.broken {
				top = p.down.place(high)
			}
			lower, upper = append(lower, at), append(upper, Point{at.X, top})
		}
		if l.count > 0 {
			add(l.from, l.first, h.first)
		} else if l.broken {
			fill()
		}
		if l.count > 1 {
			add(l.to, l.last, h.last)
		}
	}
	fill()
}

// markerSpacing is in lines.
const markerSpacing = 7

// markersAlong marks where a curve stops being a number. It also puts markers along it if the theme asks
// for them, each curve at its own phase so that those that coincide all show.
func (p *painter) markersAlong(t *trace, phase float64) {
	if t.Marker == 0 {
		return
	}
	if at := slices.IndexFunc(t.columns, func(c column) bool { return c.broken && c.inside }); at >= 0 {
		p.dot(Point{p.across.place(t.columns[at].to), p.Plot.Top + p.Line/3}, '×', t.Color, 1.1, 1)
	}
	if !p.Theme.Marked {
		return
	}
	spacing := markerSpacing * p.Line
	next := p.Plot.Left + phase*spacing
	for _, part := range t.parts {
		for next < part[0].X {
			next += spacing
		}
		for i := 1; i < len(part); i++ {
			for from, to := part[i-1], part[i]; next < to.X; next += spacing {
				p.dot(from.Towards(to, Span{from.X, to.X}.Share(next)), t.Marker, t.Color, 0.85, 1)
			}
		}
	}
}
