package view

import (
	"sgdtui/internal/picture/canvas"
)

// KeyHint is a key and what it does.
type KeyHint struct{ Key, Action string }

// KeyGroup is one block of the help.
type KeyGroup struct {
	Title string
	Keys  []KeyHint
}

// keyLine shows as many hints as fit, and always the last two.
func (d *drawing) keyLine(area canvas.Area) {
	width := func(h KeyHint) int { return canvas.Width(h.Key) + canvas.Width(h.Action) + 3 }
	always, room := max(len(d.Keys)-2, 0), area.Width()+2
	for _, hint := range d.Keys[always:] {
		room -= width(hint)
	}
	x := 0
	for i, hint := range d.Keys {
		if i >= always || x+width(hint) <= room {
			x = area.Text(x, 0, hint.Key, canvas.Strong(d.Theme.Text))
			x = area.Text(x+1, 0, hint.Action, canvas.Ink(d.Theme.Dim)) + 2
		}
	}
}

func (d *drawing) box(screen canvas.Area, width, height int, title string) canvas.Area {
	d.cover(screen.Centered(width+6, height+2))
	return screen.Centered(width+4, height+2).Box(title, canvas.Ink(d.Theme.Accent), canvas.Strong(d.Theme.Text))
}

// help lays the groups out in two columns.
func (d *drawing) help(screen canvas.Area) {
	const columnWidth, keyWidth = 37, 9
	half, spacing := len(d.Help)/2, 0
	if screen.Height() >= MinHeight+2 {
		spacing = 1
	}
	columns, height := [][]KeyGroup{d.Help[:half], d.Help[half:]}, 0
	for _, groups := range columns {
		rows := -spacing
		for _, group := range groups {
			rows += 1 + len(group.Keys) + spacing
		}
		height = max(height, rows)
	}
	inside := d.box(screen, 2*columnWidth+2, height, "Keys · esc closes")
	for i, groups := range columns {
		column, y := inside.Sub(i*(columnWidth+2), 0, columnWidth, height), 0
		for _, group := range groups {
			column.Text(0, y, group.Title, canvas.Strong(d.Theme.Accent))
			for _, hint := range group.Keys {
				y++
				column.Text(0, y, hint.Key, canvas.Strong(d.Theme.Text))
				column.Text(keyWidth+1, y, hint.Action, canvas.Ink(d.Theme.Text.Mix(d.Theme.Dim, 0.5)))
			}
			y += 1 + spacing
		}
	}
}

// about shows lines that may be set in columns, and wraps only those that are too long.
func (d *drawing) about(screen canvas.Area) {
	var lines []string
	width := 0
	for _, paragraph := range d.About {
		for _, line := range canvas.Wrap(paragraph, min(screen.Width()-4, 110)) {
			lines, width = append(lines, line), max(width, canvas.Width(line))
		}
	}
	if room := screen.Height() - 2; len(lines) > room {
		lines = append(lines[:room-1], "… sgdtui inspect prints it all.")
	}
	inside := d.box(screen, max(width, 40), len(lines), "What is being learnt · esc closes")
	for y, line := range lines {
		inside.Text(0, y, line, canvas.Ink(d.Theme.Text))
	}
}
