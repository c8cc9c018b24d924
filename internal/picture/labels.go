package picture

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
)

// ends puts each curve's marker and label just after its last visible point, and moves apart those
// that would collide.
func (p *painter) ends(traces []trace) {
	type end struct {
		Text
		height, width float64
	}
	var ends []end
	for i := range traces {
		t := &traces[i]
		for _, at := range slices.Backward(t.line) {
			if t.Marker == 0 || !(at.X >= p.Plot.Left) {
				continue
			}
			text, way := string(t.Marker), "↑"
			if at.Y > p.Plot.Bottom {
				way = "↓"
			}
			if last := len(t.parts) - 1; at.Y >= p.Plot.Top && at.Y <= p.Plot.Bottom {
				way = ""
			} else if last >= 0 { // it is named where it left
				at = t.parts[last][len(t.parts[last])-1]
			}
			if p.named {
				text += strings.TrimRight(" "+t.Label+" "+way, " ")
			} else if text += way; way == "" && !p.Coarse { // markers can overlap here, and so keep their true places
				inset := 0.3 * p.Line
				p.dot(Point{min(at.X, p.Plot.Right-inset), min(max(at.Y, p.Plot.Top+inset), p.Plot.Bottom-inset)}, t.Marker, t.Color, 0.9, 1)
				break
			}
			x := p.Plot.Left + p.onGrid(min(at.X, p.Plot.Right-p.Cell)-p.Plot.Left, p.Cell) + max(p.Cell, p.Pen)
			x = min(x, p.box.Right-p.Width(text)) // the margin leaves no room for an arrow
			ends = append(ends, end{Text{At: Point{x, p.onRow(at.Y)}, Text: text, Color: t.Color, Bold: true, Backed: true}, at.Y, p.Width(text)})
			break
		}
	}
	for i := range ends { // names that nearly line up do so, or they would jitter as the lanes run
		for _, other := range ends {
			if ahead := other.At.X - ends[i].At.X; p.named && ahead > 0 && ahead <= p.space() && other.At.X+ends[i].width <= p.box.Right {
				ends[i].At.X = other.At.X
				break
			}
		}
	}
	slices.SortStableFunc(ends, func(a, b end) int { return cmp.Compare(a.height, b.height) })
	pitch := p.Line
	if p.Cell == 0 {
		pitch *= 0.85
	}
	collide := func(a, b end) bool { return a.At.X < b.At.X+b.width+p.space() && b.At.X < a.At.X+a.width+p.space() }
	for i := range ends {
		for _, higher := range ends[:i] {
			if collide(ends[i], higher) {
				ends[i].At.Y = max(ends[i].At.Y, higher.At.Y+pitch)
			}
		}
	}
	for i := len(ends) - 1; i >= 0; i-- {
		e := &ends[i]
		e.At.Y = p.onRow(min(e.At.Y, p.Plot.Bottom-p.Line/2))
		for _, lower := range ends[i+1:] {
			if collide(*e, lower) {
				e.At.Y = min(e.At.Y, lower.At.Y-pitch)
			}
		}
		// A bare marker far from its curve would tell of a wrong value.
		if e.At.Y >= p.Plot.Top && (p.named || math.Abs(e.At.Y-p.onRow(e.height)) < 2.5*p.Line) {
			p.write(e.Text)
			p.taken = append(p.taken, p.boxOf(e.Text))
		}
	}
}

func (p *painter) boxOf(text Text) Box {
	width := p.Width(text.Text)
	left := text.At.X - float64(text.Align)*width
	return Box{left - p.space()/2, text.At.Y - p.Line/2, left + width + p.space()/2, text.At.Y + p.Line/2}
}

// claim writes words in the plot, moved sideways to lie within it, unless others are there.
func (p *painter) claim(text Text) bool {
	text.Text = p.shortened(text.Text, p.Plot.Width())
	width := p.Width(text.Text)
	left := min(max(text.At.X-float64(text.Align)*width, p.Plot.Left), p.Plot.Right-width)
	text.At, text.Align, text.Backed = Point{left, text.At.Y}, Left, true
	box := p.boxOf(text)
	if !p.Plot.holds(text.At) || slices.ContainsFunc(p.taken, box.overlaps) {
		return false
	}
	p.write(text)
	p.taken = append(p.taken, box)
	return true
}

// markLabels gives each label the highest line that has room. One that finds none is left out.
func (p *painter) markLabels() {
	for _, mark := range p.visibleMarks() {
		text := Text{At: Point{p.across.place(mark.X) + p.space(), p.Plot.Top + p.Line/2}, Text: mark.Label, Color: mark.Color}
		if text.At.X+p.Width(mark.Label) > p.Plot.Right {
			text.At.X, text.Align = text.At.X-2*p.space(), Right
		}
		for mark.Label != "" && text.At.Y < p.Plot.Top+p.Plot.Height()/4 && !p.claim(text) {
			text.At.Y += p.Line
		}
	}
}

// labelOn writes a label just clear of its curve, and of the others if it can. If the curve lies off
// the scale, the label goes at the edge beyond which it does.
func (p *painter) labelOn(t *trace, all []trace) {
	width, shares := p.Width(t.Label), []float64{0.4, 0.6, 0.25, 0.5, 0.72, 0.15, 0.85, 0.04, 0.97}
	if t.Stroke == Dotted { // a level is named at its end, clear of the bound that falls towards it
		slices.Reverse(shares)
	}
	for _, others := range [][]trace{all, nil} {
		for _, share := range shares {
			left := p.Plot.Left + share*(p.Plot.Width()-width)
			own := heightsBetween(t.parts, left, left+width)
			if own.isEmpty() || own.high-own.low > 3*p.Line {
				continue
			}
			above := p.Plot.Top + p.onGrid(own.low-p.Pen-p.Plot.Top, p.Line) - p.Line/2
			below := p.Plot.Bottom - p.onGrid(p.Plot.Bottom-own.high-p.Pen, p.Line) + p.Line/2
			for _, y := range []float64{above, below} {
				// Nor may another curve come between the label and its own.
				near := span{min(y-p.Line/2, (own.low+own.high)/2), max(y+p.Line/2, (own.low+own.high)/2)}
				crossed := slices.ContainsFunc(others, func(other trace) bool {
					heights := heightsBetween(other.parts, left, left+width)
					apart := other.Curve != t.Curve && other.Stroke != Faint && (!other.Guide || other.Color != t.Color)
					return apart && heights.low < near.high && heights.high > near.low
				})
				if !crossed && y > p.Plot.Top+p.Line/3 && y < p.Plot.Bottom-p.Line/3 && p.claim(Text{At: Point{left, y}, Text: t.Label, Color: t.Color}) {
					return
				}
			}
		}
	}
	for _, part := range t.parts { // too steep or too short to have room above it
		beside := between(part[0], part[len(part)-1], 0.5)
		if math.Abs(part[0].Y-part[len(part)-1].Y) > 2*p.Line && p.claim(Text{At: Point{beside.X + p.space(), p.onRow(beside.Y)}, Text: t.Label, Color: t.Color}) {
			return
		}
	}
	for _, end := range slices.Backward(t.line) {
		text := Text{At: Point{Y: p.Plot.Top + p.Line/2}, Align: Right, Text: "↑ " + t.Label, Color: t.Color}
		switch {
		case math.IsNaN(end.Y):
			continue
		case end.Y > p.Plot.Bottom:
			text.At.Y, text.Text = p.Plot.Bottom-p.Line/2, "↓ "+t.Label
		case end.Y >= p.Plot.Top:
			text.At.Y, text.Text = p.onRow(end.Y), t.Label
		}
		p.claimLeftwards(text, slices.DeleteFunc(slices.Clone(all), func(other trace) bool { return other.Curve == t.Curve }))
		return
	}
}

// claimLeftwards moves words to the left until they have room, clear of the curves if they can be.
func (p *painter) claimLeftwards(text Text, curves []trace) {
	for _, avoided := range [][]trace{curves, nil} {
		for text.At.X = p.Plot.Right; text.At.X > p.Plot.Left; text.At.X -= 2 * p.space() {
			box := p.boxOf(text)
			if !slices.ContainsFunc(avoided, func(t trace) bool {
				heights := heightsBetween(t.parts, box.Left, box.Right)
				return box.Left < p.Plot.Left || heights.low < box.Bottom && heights.high > box.Top
			}) && p.claim(text) {
				return
			}
		}
	}
}

// heightsBetween spans the heights of the lines between two places across.
func heightsBetween(parts [][]Point, left, right float64) span {
	heights := emptySpan()
	for _, part := range parts {
		for i := max(sort.Search(len(part), func(i int) bool { return part[i].X >= left }), 1); i < len(part) && part[i-1].X <= right; i++ {
			from, to := part[i-1], part[i]
			for _, x := range []float64{left, right} {
				heights.add(between(from, to, min(max((x-from.X)/(to.X-from.X), 0), 1)).Y)
			}
		}
	}
	return heights
}

// remark explains the ink at the end of the title's line, in the first wording that there is room for.
func (p *painter) remark(wordings ...string) {
	for _, text := range wordings {
		note := Text{At: Point{p.box.Right - p.Cell, p.box.Top + p.Line/2}, Align: Right, Text: text, Color: p.Theme.Dim}
		box := p.boxOf(note)
		box.Left -= p.space()
		if p.panel.Title != "" && !p.panel.Unnamed && !slices.ContainsFunc(p.words, func(t Text) bool { return p.boxOf(t).overlaps(box) }) {
			p.write(note)
		}
	}
}
