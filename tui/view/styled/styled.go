// Package styled sets lines of text in several styles, and fits them to a width.
package styled

import (
	"slices"
	"strings"

	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

// Piece is text in one style.
type Piece struct {
	Text  string
	Style canvas.Style
}

// Plain is text in the terminal's own colour.
func Plain(text string) Piece { return Piece{Text: text} }

// Ink is text in a colour.
func Ink(text string, color themes.Color) Piece { return Piece{text, canvas.Ink(color)} }

// Strong is bold text in a colour.
func Strong(text string, color themes.Color) Piece { return Piece{text, canvas.Strong(color)} }

// Line is a row of text. A nil one is blank.
type Line []Piece

// Width is the number of columns that the line takes.
func (l Line) Width() (width int) {
	for _, piece := range l {
		width += canvas.Width(piece.Text)
	}
	return width
}

// Draw writes lines from the top of an area.
func Draw(area canvas.Area, lines ...Line) {
	for y, line := range lines {
		x := 0
		for _, piece := range line {
			if x < area.Width() {
				x = area.Text(x, y, piece.Text, piece.Style)
			}
		}
	}
}

// Beneath writes lines at the foot of an area, and returns the rest.
func Beneath(area canvas.Area, lines []Line) canvas.Area {
	above, below := area.SplitBottom(len(lines))
	Draw(below, lines...)
	return above
}

// Wrap breaks a piece at its spaces into lines of a width, each after the lead. An empty piece has none.
func (p Piece) Wrap(width int, lead ...Piece) (lines []Line) {
	if p.Text == "" {
		return nil
	}
	for _, text := range canvas.Wrap(p.Text, width-Line(lead).Width()) {
		lines = append(lines, append(slices.Clone(lead), Piece{text, p.Style}))
	}
	return lines
}

// Clipped keeps so many lines, and says so if that loses any.
func Clipped(lines []Line, most int, theme *themes.Theme) []Line {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:max(most-1, 0)], Line{Ink("… a larger terminal shows the rest", theme.Dim)})
}

// Flow lays items out in as few lines as hold them, with so many blanks before each line and between
// items. An item too wide for a line is broken after its first piece.
func Flow(items []Line, width, indent, gap int) (lines []Line) {
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && lines[last].Width()+gap+item.Width() <= width {
			lines[last] = slices.Concat(lines[last], Line{Blank(gap)}, item)
		} else if len(item) > 1 && indent+item.Width() > width {
			lines = append(lines, Line{Blank(indent), item[0]}, append(Line{Blank(indent + 1)}, item[1:]...))
		} else if item != nil {
			lines = append(lines, append(Line{Blank(indent)}, item...))
		}
	}
	return lines
}

// Blank is so many spaces.
func Blank(width int) Piece { return Plain(strings.Repeat(" ", max(width, 0))) }

// FirstFitting is the first wording that is no wider than room, or else the last.
func FirstFitting(room int, wordings ...string) string {
	for _, wording := range wordings {
		if canvas.Width(wording) <= room {
			return wording
		}
	}
	return wordings[len(wordings)-1]
}
