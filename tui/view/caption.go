package view

import (
	"fmt"
	"slices"

	"sgdtui/internal/lesson/formula"
	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
	"sgdtui/tui/view/styled"
)

// captionLines is what a caption may take of the smallest screen, below its title, before it leaves
// out what matters least just then.
const captionLines = 5

// caption takes the top of the body, and returns the rest.
func (d *drawing) caption(body canvas.Area, roomy bool) canvas.Area {
	c, t := d.Caption, d.Theme
	width := body.Width() - 2
	lines := d.captionText(width, max(captionLines, body.Height()/4))
	lines = styled.Clipped(lines, body.Height()*2/5, t)

	area, rest := body.SplitTop(1 + len(lines))
	if roomy {
		_, rest = rest.SplitTop(1)
	}
	area.ShadeAll(t.Wash(t.Accent, 0.1))
	for y := range area.Height() {
		area.Set(0, y, '▌', canvas.Ink(t.Accent))
	}
	text := area.Sub(2, 0, width, area.Height())
	place := fmt.Sprintf("%s %d/%d", canvas.Fit(c.Lesson.Name, 24), c.Number, len(c.Lesson.Stages))
	end := text.TextRight(width-1, 0, place, canvas.Ink(t.Dim))
	if d.isWaiting() {
		end = text.TextRight(end-2, 0, " space runs it ", canvas.Style{Fg: t.Accent, Bold: true, Reverse: true})
	} else if (c.Conclusion != nil || c.Text != "") && c.Number < len(c.Lesson.Stages) {
		end = text.TextRight(end-2, 0, "pgdown goes on", canvas.Ink(t.Accent))
	}
	text.Sub(0, 0, end-1, 1).Text(0, 0, c.Title, canvas.Strong(t.Accent))
	styled.Draw(text.Sub(0, 1, width, len(lines)), lines...)
	return rest
}

// captionText is as tall before the conclusion as after it, so that the charts stay where they are.
// Past its room, the question does without the suggestion, and the conclusion without the setting.
func (d *drawing) captionText(width, room int) []styled.Line {
	c, t, colors := d.Caption, d.Theme, d.laneColors()
	set := func(p styled.Piece) []styled.Line { return p.WrapInking(width, colors) }
	watch, ask := set(styled.Ink(c.Watch, t.Text)), set(styled.Strong(c.Ask, t.Text))
	try := set(styled.Ink(c.Try, t.Accent))
	asking := slices.Concat(watch, ask, try)
	if len(asking) > room {
		asking = slices.Concat(watch, ask)
	}
	answering := func(answer []styled.Line) []styled.Line {
		if lines := slices.Concat(watch, answer, try); len(lines) <= room {
			return lines
		}
		return slices.Concat(answer, try)
	}
	lines, height := asking, max(len(asking), len(answering(set(styled.Plain(formula.Sketch(c.Happened))))))
	if found := c.Conclusion; found != nil && found.Text != "" {
		answer := styled.Strong(found.Text, t.Text)
		if !found.Holds && !found.Changed && c.Lesson.Submission == "" { // the lesson itself is wrong
			answer.Style = canvas.Ink(t.Bad)
		}
		lines = answering(set(answer))
	}
	return append(lines, make([]styled.Line, max(height-len(lines), 0))...)
}

// laneColors has the colour of each name that the screen gives a lane.
func (d *drawing) laneColors() map[string]themes.Color {
	colors := map[string]themes.Color{}
	if c := d.Caption; d.ShowsSweep() {
		slots := c.Lesson.Slots(c.Chart.Lanes)
		for i, name := range c.SweepNames() {
			colors[name], _ = d.Theme.Lane(slots[c.Chart.Lanes[i].Number])
		}
	} else if d.ShowsRace() {
		for _, lane := range d.look.Lanes {
			colors[lane.Name] = lane.Color
		}
	}
	return colors
}
