// Package dialog draws what tells of the keys, and the boxes that open over a view.
package dialog

import (
	"fmt"

	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
	"sgdtui/tui/view/styled"
)

// KeyHint is a key and what it does.
type KeyHint struct{ Key, Action string }

// KeyGroup is one block of the help.
type KeyGroup struct {
	Title string
	Keys  []KeyHint
}

// KeyLine shows as many hints as fit, and always the last two.
func KeyLine(area canvas.Area, t *themes.Theme, hints []KeyHint) {
	width := func(h KeyHint) int { return canvas.Width(h.Key) + canvas.Width(h.Action) + 3 }
	always, room := max(len(hints)-2, 0), area.Width()+2
	for _, hint := range hints[always:] {
		room -= width(hint)
	}
	x := 0
	for i, hint := range hints {
		if i >= always || x+width(hint) <= room {
			x = area.Text(x, 0, hint.Key, canvas.Strong(t.Text))
			x = area.Text(x+1, 0, hint.Action, canvas.Ink(t.Dim)) + 2
		}
	}
}

// Screen is where a box opens.
type Screen struct {
	canvas.Area
	Theme *themes.Theme
	Cover func(canvas.Area) // blanks what lies under the box
}

// Open draws a box in the middle, and returns its inside, which has the given size.
func (s Screen) Open(width, height int, title string) canvas.Area {
	s.Cover(s.Centered(width+6, height+2))
	return s.Centered(width+4, height+2).Box(title, canvas.Ink(s.Theme.Accent), canvas.Strong(s.Theme.Text))
}

// Help lays the groups out in two columns, with a row between groups if the screen is roomy.
func (s Screen) Help(help []KeyGroup, roomy bool) {
	const columnWidth, keyWidth = 37, 10
	t := s.Theme
	set := func(groups []KeyGroup) (lines []styled.Line) {
		for i, group := range groups {
			if roomy && i > 0 {
				lines = append(lines, nil)
			}
			lines = append(lines, styled.Line{styled.Strong(group.Title, t.Accent)})
			for _, hint := range group.Keys {
				key := styled.Strong(fmt.Sprintf("%-*s", keyWidth, hint.Key), t.Text)
				lines = append(lines, styled.Line{key, styled.Ink(hint.Action, t.Text.Mix(t.Dim, 0.5))})
			}
		}
		return lines
	}
	first, second := set(help[:len(help)/2]), set(help[len(help)/2:])
	left, right := s.Open(2*columnWidth+2, max(len(first), len(second)), "Keys · esc closes").SplitLeft(columnWidth, 2)
	styled.Draw(left, first...)
	styled.Draw(right, second...)
}

// About shows lines that may be set in columns, and wraps only those that are too long.
func (s Screen) About(paragraphs []string) {
	var lines []string
	width := 0
	for _, paragraph := range paragraphs {
		for _, line := range canvas.Wrap(paragraph, min(s.Width()-4, 110)) {
			lines, width = append(lines, line), max(width, canvas.Width(line))
		}
	}
	if room := s.Height() - 2; len(lines) > room {
		lines = append(lines[:room-1], "… sgdtui inspect prints it all.")
	}
	inside := s.Open(max(width, 40), len(lines), "What is being learnt · esc closes")
	for y, line := range lines {
		inside.Text(0, y, line, canvas.Ink(s.Theme.Text))
	}
}
