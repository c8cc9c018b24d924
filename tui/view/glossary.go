package view

import (
	"slices"

	"sgdtui/internal/picture/canvas"
)

// glossary lays items out in as few lines as hold them.
func glossary(width int, items ...textLine) (lines []textLine) {
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && lines[last].width()+2+item.width() <= width {
			lines[last] = append(append(lines[last], span{text: "  "}), item...)
		} else {
			lines = append(lines, slices.Clone(item))
		}
	}
	return lines
}

// defined is a glossary's items, from symbols and their meanings in turn.
func (d *drawing) defined(pairs ...string) (items []textLine) {
	for pair := range slices.Chunk(pairs, 2) {
		items = append(items, textLine{{pair[0] + " ", canvas.Ink(d.Theme.Text)}, {pair[1], canvas.Ink(d.Theme.Dim)}})
	}
	return items
}

func drawLines(area canvas.Area, lines []textLine) {
	for y, line := range lines {
		line.draw(area, y)
	}
}

// beneath writes lines at the foot of an area, and returns the rest.
func beneath(area canvas.Area, lines []textLine) canvas.Area {
	above, below := area.SplitBottom(len(lines))
	drawLines(below, lines)
	return above
}

// firstFitting is the first wording that is no wider than room, or else the last.
func firstFitting(room int, wordings ...string) string {
	for _, wording := range wordings {
		if canvas.Width(wording) <= room {
			return wording
		}
	}
	return wordings[len(wordings)-1]
}
