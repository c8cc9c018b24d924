package picture

import (
	"slices"

	"sgdtui/themes"
)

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

func (p *painter) showsX(x float64) bool { return p.Plot.holds(Point{p.across.place(x), p.Plot.Top}) }

// visibleMarks has the last of the marks at each place, the latest first.
func (p *painter) visibleMarks() (marks []Mark) {
	seen := map[int]bool{}
	for _, mark := range slices.Backward(p.panel.Marks) {
		if place := int(p.across.place(mark.X) / p.space()); p.showsX(mark.X) && !seen[place] {
			seen[place] = true
			marks = append(marks, mark)
		}
	}
	return marks
}

// markLabels gives each label the highest line that has room, in the top quarter of the plot. One that
// finds none is left out.
func (p *painter) markLabels() {
	for _, mark := range p.visibleMarks() {
		x := p.across.place(mark.X)
		text := Text{At: Point{x + p.space(), p.Plot.Top + p.Line/2}, Text: mark.Label, Color: mark.Color}
		if text.At.X+p.Width(mark.Label) > p.Plot.Right {
			text.At.X, text.Align = x-p.space(), Right
		}
		for ; mark.Label != "" && text.At.Y < p.Plot.Top+p.Plot.Height()/4; text.At.Y += p.Line {
			if p.claim(text) {
				break
			}
		}
	}
}
