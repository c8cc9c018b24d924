package view

import (
	"strings"

	"sgdtui/internal/picture/canvas"
)

// textLine is a row of text in several styles.
type textLine []span

type span struct {
	text  string
	style canvas.Style
}

func (l textLine) width() (width int) {
	for _, s := range l {
		width += canvas.Width(s.text)
	}
	return width
}

func (l textLine) draw(area canvas.Area, y int) {
	x := 0
	for _, s := range l {
		if x < area.Width() {
			x = area.Text(x, y, s.text, s.style)
		}
	}
}

// indentFor is short on a narrow screen, where every line of text costs the picture a row.
func indentFor(width int) string {
	if width < 100 {
		return " "
	}
	return "    "
}

// wrapped breaks the line between its spans. A span that starts with two
// spaces opens a phrase, and stays with the next.
func (l textLine) wrapped(width int) (lines []textLine) {
	for i, s := range l {
		kept := l[i : i+1]
		if strings.HasPrefix(s.text, "  ") {
			kept = l[i:min(i+2, len(l))]
		}
		if last := len(lines) - 1; last >= 0 && lines[last].width()+kept.width() <= width {
			lines[last] = append(lines[last], s)
		} else {
			lines = append(lines, textLine{{strings.TrimSpace(s.text), s.style}})
		}
	}
	return lines
}

// flow lays items out in as few indented lines as hold them.
func flow(width int, items ...textLine) (lines []textLine) {
	indent := indentFor(width)
	gap := strings.Repeat(" ", max(len(indent)-1, 2))
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && lines[last].width()+len(gap)+item.width() <= width {
			lines[last] = append(append(lines[last], span{text: gap}), item...)
			continue
		}
		if len(item) > 1 && len(indent)+item.width() > width {
			lines, item = append(lines, textLine{{text: indent}, item[0]}), append(textLine{{text: " "}}, item[1:]...)
		}
		lines = append(lines, append(textLine{{text: indent}}, item...))
	}
	return lines
}
