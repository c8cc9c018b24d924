package picture

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// ending is a curve's marker and label.
type ending struct {
	Text
	width float64
	level float64 // where its curve ends
}

// furthestMarker is the lines that a marker with no label may be moved. Further off it would tell of a wrong value.
const furthestMarker = 2.5

// ends puts each curve's marker and label just after its last visible point, and moves apart those
// that would collide.
func (p *painter) ends(traces []*trace) {
	var ends []ending
	for _, t := range traces {
		at, arrow, shows := p.endOf(t)
		if !shows || t.Marker == 0 {
			continue
		}
		text := string(t.Marker) + arrow
		if p.named {
			text = strings.TrimRight(string(t.Marker)+" "+t.Label+" "+arrow, " ")
		} else if arrow == "" && !p.Coarse { // markers can overlap here, and so keep their true places
			inset := 0.3 * p.Line
			at = Point{min(at.X, p.Plot.Right-inset), p.Plot.down().Padded(-inset).Clamp(at.Y)}
			p.dot(at, t.Marker, t.Color, 0.9, 1)
			continue
		}
		x := p.Plot.Left + p.onGrid(min(at.X, p.Plot.Right-p.Cell)-p.Plot.Left, p.Cell) + max(p.Cell, p.Pen)
		x = min(x, p.box.Right-p.Width(text)) // the margin leaves no room for an arrow
		label := Text{At: Point{x, p.onRow(at.Y)}, Text: text, Color: t.Color, Bold: true, Backed: true}
		ends = append(ends, ending{label, p.Width(text), at.Y})
	}
	if p.named {
		p.lineUp(ends)
	}
	p.spread(ends)
	for _, e := range slices.Backward(ends) {
		if e.At.Y >= p.Plot.Top && (p.named || math.Abs(e.At.Y-p.onRow(e.level)) < furthestMarker*p.Line) {
			p.write(e.Text)
			p.taken = append(p.taken, p.boxOf(e.Text))
		}
	}
}

// endOf is a curve's last point. If that is off the scale, it is where the curve left, with an arrow for the way.
func (p *painter) endOf(t *trace) (at Point, arrow string, shows bool) {
	for _, at := range slices.Backward(t.line) {
		if !(at.X >= p.Plot.Left) {
			continue
		}
		arrow = p.arrowTo(at.Y)
		if arrow != "" && len(t.parts) > 0 {
			last := t.parts[len(t.parts)-1]
			at = last[len(last)-1]
		}
		return at, arrow, true
	}
	return Point{}, "", false
}

// arrowTo points to a height that is off the scale.
func (p *painter) arrowTo(y float64) string {
	switch {
	case y > p.Plot.Bottom:
		return "↓"
	case y >= p.Plot.Top:
		return ""
	}
	return "↑"
}

// lineUp moves a name to just below one that is nearly so, or they would jitter as the lanes run.
func (p *painter) lineUp(ends []ending) {
	for i := range ends {
		e := &ends[i]
		for _, other := range ends {
			if ahead := other.At.X - e.At.X; ahead > 0 && ahead <= p.space() && other.At.X+e.width <= p.box.Right {
				e.At.X = other.At.X
				break
			}
		}
	}
}

// spread pushes those that collide down, and then back up from the foot of the plot.
func (p *painter) spread(ends []ending) {
	slices.SortStableFunc(ends, func(a, b ending) int { return cmp.Compare(a.level, b.level) })
	pitch := p.Line
	if p.inPrint() {
		pitch *= 0.85
	}
	across := func(e ending) Span { return Span{e.At.X, e.At.X + e.width + p.space()} }
	for i := range ends {
		for _, higher := range ends[:i] {
			if across(ends[i]).overlaps(across(higher)) {
				ends[i].At.Y = max(ends[i].At.Y, higher.At.Y+pitch)
			}
		}
	}
	for i := range slices.Backward(ends) {
		e := &ends[i]
		e.At.Y = p.onRow(min(e.At.Y, p.Plot.Bottom-p.Line/2))
		for _, lower := range ends[i+1:] {
			if across(*e).overlaps(across(lower)) {
				e.At.Y = min(e.At.Y, lower.At.Y-pitch)
			}
		}
	}
}
