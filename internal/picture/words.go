package picture

import "slices"

// boldWidth is how much wider bold letters are in print.
const boldWidth = 1.14

// shortened ends a text with an ellipsis if it is wider than room.
func (m *Medium) shortened(text string, room float64) string {
	if m.Width(text) <= room+slack {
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
	if text.Bold && p.inPrint() {
		width *= boldWidth
	}
	return text.At.X + float64(1-text.Align)*width
}

// movedIn is words moved sideways, and cut if need be, to lie in the plot.
func (p *painter) movedIn(text Text) Text {
	text.Text = p.shortened(text.Text, p.Plot.Width())
	width := p.Width(text.Text)
	text.At.X = Span{p.Plot.Left, p.Plot.Right - width}.Clamp(text.At.X - float64(text.Align)*width)
	text.Align, text.Backed = Left, true
	return text
}

// claim writes words in the plot, unless others are there.
func (p *painter) claim(text Text) bool {
	text = p.movedIn(text)
	box := p.boxOf(text)
	if !p.Plot.holds(text.At) || slices.ContainsFunc(p.taken, box.overlaps) {
		return false
	}
	p.write(text)
	p.taken = append(p.taken, box)
	return true
}

// boxOf has half a space on each side of the words.
func (p *painter) boxOf(text Text) Box {
	width := p.Width(text.Text)
	left := text.At.X - float64(text.Align)*width
	return Box{left - p.space()/2, text.At.Y - p.Line/2, left + width + p.space()/2, text.At.Y + p.Line/2}
}

// touching tells the words that reach into a box.
func (p *painter) touching(box Box) func(Text) bool {
	return func(text Text) bool { return p.boxOf(text).overlaps(box) }
}

// onRow is the middle of the line of text nearest to a height in the plot.
func (p *painter) onRow(y float64) float64 {
	if p.inPrint() {
		return p.Plot.down().Clamp(y)
	}
	below := Span{0, p.Plot.Height() - p.Line/2}.Clamp(y - p.Plot.Top)
	return p.Plot.Top + p.onGrid(below, p.Line) + p.Line/2
}
