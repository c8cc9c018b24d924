package picture

import (
	"math"
	"slices"
	"sort"
	"strings"
)

// labelUnmarked writes the labels of the curves that have no marker, such as bounds, on them.
func (p *painter) labelUnmarked(traces []*trace) {
	for _, t := range traces {
		if t.Marker != 0 || t.Label == "" || p.panel.Keyed || p.inPrint() && t != speakerFor(t.Label, traces) {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(traces), func(other *trace) bool { return other == t })
		isPlaced := p.labelAlong(t, others) || p.labelAlong(t, nil) || p.labelBeside(t) || p.labelAtEnd(t, others)
		if !isPlaced {
			p.labelAtEnd(t, nil)
		}
	}
}

// speakerFor is the curve whose label stands for all that have it, as one bound's does in print: the
// first of them that shows, or else the first.
func speakerFor(label string, traces []*trace) (speaker *trace) {
	for _, t := range traces {
		if t.Label == label && t.Marker == 0 && (speaker == nil || len(speaker.parts) == 0 && len(t.parts) > 0) {
			speaker = t
		}
	}
	return speaker
}

// steepestLabelled is the lines that a curve may fall under its label.
const steepestLabelled = 3

// labelAlong looks for a place just above or below a curve, clear of the others.
func (p *painter) labelAlong(t *trace, others []*trace) bool {
	width, places := p.Width(t.Label), []float64{0.4, 0.6, 0.25, 0.5, 0.72, 0.15, 0.85, 0.04, 0.97}
	if t.Stroke == Dotted { // a level is named at its end, clear of the bound that falls towards it
		slices.Reverse(places)
	}
	for _, share := range places {
		left := p.Plot.Left + share*(p.Plot.Width()-width)
		across := Span{left, left + width}
		own := t.heights(across)
		if own.IsEmpty() || own.Length() > steepestLabelled*p.Line {
			continue
		}
		above := p.Plot.Top + p.onGrid(own.Min-p.Pen-p.Plot.Top, p.Line) - p.Line/2
		below := p.Plot.Bottom - p.onGrid(p.Plot.Bottom-own.Max-p.Pen, p.Line) + p.Line/2
		for _, y := range []float64{above, below} {
			kept := SpanOf(y-p.Line/2, y+p.Line/2, own.At(0.5)) // nor may a curve come between the two
			intrudes := func(other *trace) bool {
				mayPass := other.Stroke == Faint || other.Guide && other.Color == t.Color
				return !mayPass && other.heights(across).overlaps(kept)
			}
			isFree := p.Plot.down().Padded(-p.Line/3).Holds(y) && !slices.ContainsFunc(others, intrudes)
			if isFree && p.claim(Text{At: Point{left, y}, Text: t.Label, Color: t.Color}) {
				return true
			}
		}
	}
	return false
}

// labelBeside is for a curve that is too steep or too short to have room above it.
func (p *painter) labelBeside(t *trace) bool {
	for _, part := range t.parts {
		first, last := part[0], part[len(part)-1]
		middle := first.Towards(last, 0.5)
		text := Text{At: Point{middle.X + p.space(), p.onRow(middle.Y)}, Text: t.Label, Color: t.Color}
		if math.Abs(first.Y-last.Y) > 2*p.Line && p.claim(text) {
			return true
		}
	}
	return false
}

// labelAtEnd writes on the row where a curve ends, or at the edge beyond which it does. It moves to the
// left until it is clear of the others.
func (p *painter) labelAtEnd(t *trace, others []*trace) bool {
	end, arrow, shows := p.endOf(t)
	if !shows {
		return false
	}
	y := p.Plot.down().Padded(-p.Line / 2).Clamp(p.onRow(end.Y))
	label := strings.TrimSpace(arrow + " " + t.Label)
	text := Text{At: Point{p.Plot.Right, y}, Align: Right, Text: label, Color: t.Color}
	for ; text.At.X > p.Plot.Left; text.At.X -= 2 * p.space() {
		box := p.boxOf(text)
		crosses := func(other *trace) bool {
			return box.Left < p.Plot.Left || other.heights(box.across()).overlaps(box.down())
		}
		if !slices.ContainsFunc(others, crosses) && p.claim(text) {
			return true
		}
	}
	return false
}

// heights spans those of the line in a stretch of the plot.
func (t *trace) heights(across Span) Span {
	heights, whole := SpanOf(), Span{0, 1}
	for _, part := range t.parts {
		first := sort.Search(len(part), func(i int) bool { return part[i].X >= across.Min })
		for i := max(first, 1); i < len(part) && part[i-1].X <= across.Max; i++ {
			x, y := Span{part[i-1].X, part[i].X}, Span{part[i-1].Y, part[i].Y}
			heights.Add(y.At(whole.Clamp(x.Share(across.Min))), y.At(whole.Clamp(x.Share(across.Max))))
		}
	}
	return heights
}
