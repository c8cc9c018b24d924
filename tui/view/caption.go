package view

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sgdtui/internal/lesson/formula"
	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

// captionLines is what a caption may take of the smallest screen, below its title, before it leaves
// out what matters least just then.
const captionLines = 5

// caption takes the top of the body, and returns the rest.
func (d *drawing) caption(body canvas.Area, roomy bool) canvas.Area {
	c, t := d.Caption, d.Theme
	width := body.Width() - 2
	lines := d.captionText(width, max(captionLines, body.Height()/4))
	lines = clipped(lines, body.Height()*2/5, canvas.Ink(t.Dim))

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
	for y, line := range lines {
		line.draw(text, y+1)
	}
	return rest
}

// captionText is as tall before the conclusion as after it, so that the charts stay where they are.
// Past its room, the question does without the suggestion, and the conclusion without the setting.
func (d *drawing) captionText(width, room int) []textLine {
	c, t, colors := d.Caption, d.Theme, d.laneColors()
	set := func(text string, style canvas.Style) []textLine { return withNamesInked(text, width, style, colors) }
	watch, ask := set(c.Watch, canvas.Ink(t.Text)), set(c.Ask, canvas.Strong(t.Text))
	try := set(c.Try, canvas.Ink(t.Accent))
	asking := slices.Concat(watch, ask, try)
	if len(asking) > room {
		asking = slices.Concat(watch, ask)
	}
	answering := func(answer []textLine) []textLine {
		if lines := slices.Concat(watch, answer, try); len(lines) <= room {
			return lines
		}
		return slices.Concat(answer, try)
	}
	lines, height := asking, max(len(asking), len(answering(set(formula.Sketch(c.Happened), canvas.Style{}))))
	if found := c.Conclusion; found != nil && found.Text != "" {
		style := canvas.Strong(t.Text)
		if !found.Holds && !found.Changed && c.Lesson.Submission == "" { // the lesson itself is wrong
			style = canvas.Ink(t.Bad)
		}
		lines = answering(set(found.Text, style))
	}
	return append(lines, make([]textLine, max(height-len(lines), 0))...)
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
		for _, lane := range d.lanes {
			colors[lane.Name] = lane.Color
		}
	}
	return colors
}

// withNamesInked wraps a text, and gives each name in it its colour.
func withNamesInked(text string, width int, style canvas.Style, colors map[string]themes.Color) []textLine {
	const unbroken = "\u00a0"
	names := slices.SortedFunc(maps.Keys(colors), func(a, b string) int { return len(b) - len(a) })
	for _, name := range names {
		text = strings.ReplaceAll(text, name, strings.ReplaceAll(name, " ", unbroken))
	}
	lines := wrapped(text, width, style)
	for y, line := range lines {
		rest := strings.ReplaceAll(line[0].text, unbroken, " ")
		lines[y] = nil
		for rest != "" {
			_, letter := utf8.DecodeRuneInString(rest)
			next := span{cmp.Or(word.FindString(rest), rest[:letter]), style}
			if at := slices.IndexFunc(names, func(name string) bool { return startsWithWords(rest, name) }); at >= 0 {
				next.text, next.style.Fg = names[at], colors[names[at]]
			}
			lines[y], rest = lines[y].with(next), rest[len(next.text):]
		}
	}
	return lines
}

// word matches the word that a text starts with. A hyphen is part of one, as in sgd-ds.
var word = regexp.MustCompile(`^[\pL\pN-]+`)

func startsWithWords(text, words string) bool {
	after, found := strings.CutPrefix(text, words)
	return found && words != "" && !word.MatchString(after)
}

// with joins a span to the last if they look alike, so that no accent is parted from its letter.
func (l textLine) with(next span) textLine {
	if last := len(l) - 1; last >= 0 && l[last].style == next.style {
		l[last].text += next.text
		return l
	}
	return append(l, next)
}
