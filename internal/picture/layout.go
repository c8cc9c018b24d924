package picture

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/themes"
)

// painter is one drawing in the making.
type painter struct {
	*Drawing
	Medium
	panel *Panel
	box   Box
	words []Text // they go over all other ink
	taken []Box  // by words in the plot
	named bool   // the curves' labels are at their ends
}

// Draw lays the panel out in a box: its title and legend, the plot, and the axes' labels.
func (p *Panel) Draw(box Box, m Medium) *Drawing {
	x, y, surveys := p.fit()
	pt := &painter{Drawing: &Drawing{X: x, Y: y}, Medium: m, panel: p, box: box}
	if xTicks, yTicks, fits := pt.layOut(); fits {
		if !p.Bare {
			pt.axes(xTicks, yTicks)
		}
		if m.Cell > 0 { // a large plot is looked at from further away
			pt.Pen *= min(max(math.Sqrt(pt.Plot.Height()/m.Line/14), 1), 1.4)
		}
		for _, shape := range p.Shapes {
			shape.paint(pt)
		}
		pt.curves(surveys)
	} else {
		pt.Plot = Box{}
	}
	for _, text := range pt.words {
		pt.Ops = append(pt.Ops, text)
	}
	return pt.Drawing
}

// space is the width of a gap between words.
func (m *Medium) space() float64 { return max(m.Cell, 0.4*m.Line) }

// onGrid rounds a length down to whole cells of a terminal.
func (m *Medium) onGrid(length, cell float64) float64 {
	if m.Cell == 0 {
		return length
	}
	return cell * math.Floor(length/cell+1e-9)
}

// shortened ends a text with an ellipsis if it is wider than room.
func (m *Medium) shortened(text string, room float64) string {
	if m.Width(text) <= room+1e-6 {
		return text
	}
	letters := []rune(text)
	for n := min(len(letters)-1, int(4*room/m.space())); n > 0; n-- {
		if cut := string(letters[:n]) + "…"; m.Width(cut) <= room {
			return cut
		}
	}
	return ""
}

// write adds words, cut to end within the panel, and returns where they end.
func (p *painter) write(text Text) float64 {
	if text.Align == Left {
		text.Text = p.shortened(text.Text, p.box.Right-text.At.X)
	}
	if text.Text != "" {
		p.words = append(p.words, text)
	}
	width := p.Width(text.Text)
	if text.Bold && p.Cell == 0 {
		width *= 1.14
	}
	return text.At.X + float64(1-text.Align)*width
}

// heading writes the title, the note and the legend, and returns where they end.
func (p *painter) heading(keys []Key) (bottom float64) {
	title, note := p.panel.Title, p.panel.Note
	if p.Y.Label != "" && title == "" {
		title = p.Y.Label
	} else if p.Y.Label != "" {
		keys = append([]Key{{Symbol: "↑", Text: p.Y.Label, Color: p.Theme.Dim}}, keys...)
	}
	if title == "" && note == "" && len(keys) == 0 {
		return p.box.Top
	}
	at, gap := Point{p.box.Left, p.box.Top + p.Line/2}, 2*p.space()
	if title != "" {
		at.X = p.write(Text{At: at, Text: title, Color: p.Theme.Text, Bold: true}) + gap
	}
	for parts := strings.Split(note, " · "); note != "" && len(parts) > 0; parts = parts[:len(parts)-1] {
		// A note loses whole parts, and its first is cut only if much of it shows.
		if note = strings.Join(parts, " · "); at.X+p.Width(note) <= p.box.Right || len(parts) == 1 && at.X+12*gap <= p.box.Right {
			at.X = p.write(Text{At: at, Text: note, Color: p.Theme.Dim}) + gap
			break
		}
	}
	for i, key := range p.toldApart(keys) {
		lastLine, end := at.Y+p.Line > p.box.Top+p.box.Height()/3, at.X+p.Width(key.Symbol+" "+key.Text)
		if more := fmt.Sprintf("+%d", len(keys)-i); lastLine && (end > p.box.Right || i+1 < len(keys) && end+gap+p.Width(more) > p.box.Right) {
			p.write(Text{At: at, Text: more, Color: p.Theme.Dim})
			break
		}
		if at.X > p.box.Left && end > p.box.Right {
			at = Point{p.box.Left, at.Y + p.Line}
		}
		at.X = p.write(Text{At: at, Text: key.Symbol, Color: key.Color}) + p.Width(" ")
		at.X = p.write(Text{At: at, Text: key.Text, Color: p.Theme.Dim}) + gap
	}
	if p.Cell == 0 {
		at.Y += 0.4 * p.Line
	}
	return at.Y + p.Line/2
}

// toldApart cuts the keys that are wider than the panel, and keeps the parts in which they differ.
func (p *painter) toldApart(keys []Key) []Key {
	texts, room := make([]string, len(keys)), p.box.Width()
	for i, key := range keys {
		texts[i], room = key.Text, min(room, p.box.Width()-p.Width(key.Symbol+" ")-p.space())
	}
	keys = slices.Clone(keys)
	for i, text := range format.ShortenApart(texts, func(text string) string { return p.shortened(text, room) }) {
		keys[i].Text = text
	}
	return keys
}

// margin is the room on the right for the curves' markers and labels. Labels too long or too many
// for it go to the legend.
func (p *painter) margin() (width float64, legend []Key) {
	widest := 0.0
	for i := range p.panel.Curves {
		if c := &p.panel.Curves[i]; c.Marker != 0 && !p.panel.Keyed {
			width = 2 * p.space()
			if !p.panel.Unnamed && c.Label != "" {
				widest, legend = max(widest, p.Width(c.Label)), append(legend, Key{string(c.Marker), c.Label, c.Color})
			}
		}
	}
	if p.Cell == 0 {
		widest, width = 1.14*widest, 1.5*width
	}
	if p.named = widest > 0 && widest <= 0.3*p.box.Width() && float64(len(legend)+3)*p.Line <= p.box.Height(); !p.named {
		return width, legend
	}
	// Among pixels the x axis's name shares a row with the ticks, and a wide panel has room after the last.
	if name := p.Width(p.X.Label) + 4*p.Cell; p.Cell > 0 && !p.Coarse && p.X.Label != "" && name <= p.box.Width()/5 {
		return max(width+widest, name), nil
	}
	return width + widest, nil
}

// layOut places the plot and its scales, and chooses the ticks.
func (p *painter) layOut() (xTicks, yTicks []float64, fits bool) {
	margin, legend := p.margin()
	plot := &p.Plot
	*plot = Box{p.box.Left, p.heading(slices.Concat(p.panel.Keys, legend)), p.box.Right - margin, p.box.Bottom}
	if !p.panel.Bare {
		switch {
		case p.Coarse:
			plot.Bottom -= 2 * p.Line
		case p.Cell > 0:
			plot.Bottom -= p.Line
		case p.X.Label != "":
			plot.Bottom, plot.Right = plot.Bottom-2.4*p.Line, min(plot.Right, p.box.Right-p.Line)
		default:
			plot.Bottom, plot.Right = plot.Bottom-1.3*p.Line, min(plot.Right, p.box.Right-p.Line)
		}
		if plot.Height() < p.Line {
			return nil, nil, false
		}
		yTicks = p.scaleY()
		gutter := 5 * p.space()
		if p.Cell == 0 { // as wide as most labels, so that stacked plots line up
			gutter = p.Width("10⁻¹⁰")
		}
		for _, label := range p.Y.tickLabels(yTicks, p.Cell == 0) {
			gutter = max(gutter, p.Width(label))
		}
		plot.Left += gutter + p.space()
	}
	if plot.Width() < p.space() || plot.Height() < p.Line {
		return nil, nil, false
	}
	if p.panel.EqualScales {
		p.keepAspect()
	}
	if p.panel.Bare || p.panel.EqualScales {
		p.down = newScale(p.Y, plot.Bottom, plot.Top, plot.Bottom+farOff)
		yTicks = p.Y.Ticks(min(len(yTicks), p.mostYTicks()))
	}
	p.across = newScale(p.X, plot.Left, plot.Right, plot.Left)
	letters := plot.Width() / p.space()
	fewest := 2.0
	if p.panel.Keyed { // a small printed panel has no cursor to read it by
		fewest = 4
	}
	return p.X.Ticks(int(min(max(letters/7, fewest), 5+letters/24))), yTicks, true
}

// keepAspect narrows or lowers the plot until both axes have one scale.
func (p *painter) keepAspect() {
	plot := &p.Plot
	ratio := (p.X.Max - p.X.Min) / (p.Y.Max - p.Y.Min)
	if spare := plot.Width() - ratio*plot.Height(); spare > 0 {
		side := p.onGrid(min(spare, plot.Width()-p.space())/2, p.Cell)
		plot.Left, plot.Right = plot.Left+side, plot.Right-side
	} else {
		plot.Bottom -= p.onGrid(min(plot.Height()-plot.Width()/ratio, plot.Height()-p.Line), p.Line)
	}
}

func (p *painter) mostYTicks() int {
	rows := p.Plot.Height() / p.Line
	return int(max(min((rows+1)/2, 4+rows/6), min(rows, 3)))
}

// scaleY chooses the y axis's ticks and scale.
func (p *painter) scaleY() []float64 {
	top, bottom, zero := p.Plot.Top, p.Plot.Bottom, p.Plot.Bottom+farOff
	if p.Y.Floor = p.Y.Floor && p.Plot.Height() > 2*p.Line; p.Y.Floor {
		bottom, zero = bottom-p.Line, bottom-p.Line/2
	}
	if p.Cell > 0 && !p.panel.EqualScales && !p.panel.hasField() {
		if s, found := p.Y.onRows(math.Round((bottom-top)/p.Line), p.mostYTicks()); found {
			p.down = newScale(p.Y, bottom-s.rise*p.Line, bottom-(s.rise+s.height)*p.Line, zero)
			return s.ticks
		}
	}
	p.down = newScale(p.Y, bottom, top, zero)
	return p.Y.Ticks(p.mostYTicks())
}

// rule draws a part of the axes, on whole pixels so that it is crisp.
func (p *painter) rule(kind Rule, from, to Point, color themes.Color, opacity float64) {
	width := max(p.Pen/2.6, min(p.Grain, 1))
	if p.Cell > 0 && !p.Coarse {
		width = math.Round(width)
		crisp := func(at Point) Point {
			x, y := min(at.X, p.Plot.Right-width), min(at.Y, p.Plot.Bottom-width)
			return Point{math.Floor(x) + width/2, math.Floor(y) + width/2}
		}
		from, to = crisp(from), crisp(to)
	}
	pieces := [][]Point{{from, to}}
	if kind == EventRule && !p.Coarse {
		pieces = dashes(pieces, 1.5*p.Pen, 2*p.Pen)
	}
	p.Ops = append(p.Ops, Line{pieces, color, width, opacity, kind})
}
