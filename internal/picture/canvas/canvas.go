// Package canvas is a grid of styled terminal cells. It is cheap to fill, and renders with one
// escape sequence for each run of equal cells.
package canvas

import (
	"image"
	"strings"
	"unicode"

	"github.com/charmbracelet/lipgloss"
	"github.com/mattn/go-runewidth"

	"sgdtui/themes"
)

// Style is how a cell looks.
type Style struct {
	Fg, Bg        themes.Color
	Bold, Reverse bool
}

// Ink is plain text in a colour.
func Ink(c themes.Color) Style { return Style{Fg: c} }

// Strong is bold text in a colour.
func Strong(c themes.Color) Style { return Style{Fg: c, Bold: true} }

type cell struct {
	glyph rune // 0 for the second half of a wide one
	wide  bool
	Style
}

// Canvas holds the cells of a screen.
type Canvas struct {
	width, height int
	cells         []cell
	paper         themes.Color

	renderer *lipgloss.Renderer
	escapes  map[Style][2]string // what goes before and after text
	size     int                 // of the last rendering
}

// New returns an empty canvas that renders with the colours that the renderer's terminal has.
func New(renderer *lipgloss.Renderer) *Canvas {
	return &Canvas{renderer: renderer, escapes: map[Style][2]string{}}
}

// Reset blanks the canvas at a new size, and returns all of it.
func (c *Canvas) Reset(width, height int, theme *themes.Theme) Area {
	c.width, c.height, c.paper = max(width, 0), max(height, 0), 0
	if theme.Paint {
		c.paper = theme.Paper
	}
	if size := c.width * c.height; size > cap(c.cells) {
		c.cells = make([]cell, size)
	} else {
		c.cells = c.cells[:size]
	}
	all := Area{c, image.Rect(0, 0, c.width, c.height)}
	all.Clear()
	return all
}

// String renders the canvas as lines of exactly its width.
func (c *Canvas) String() string {
	var out strings.Builder
	out.Grow(c.size + c.size/8)
	for y := range c.height {
		if y > 0 {
			out.WriteByte('\n')
		}
		row := c.cells[y*c.width : (y+1)*c.width]
		current, closing := Style{}, ""
		for x := range row {
			cell := &row[x]
			// A blank shows only its background, so it need not break a run.
			if cell.Style != current && (cell.glyph != ' ' || cell.Bg != current.Bg || cell.Reverse || current.Reverse) {
				escapes := c.escapesOf(cell.Style)
				out.WriteString(closing)
				out.WriteString(escapes[0])
				current, closing = cell.Style, escapes[1]
			}
			switch {
			case cell.glyph == 0 && x > 0 && row[x-1].wide:
			case cell.glyph == 0, cell.wide && (x+1 == len(row) || row[x+1].glyph != 0):
				out.WriteByte(' ') // something covered the other half
			default:
				out.WriteRune(cell.glyph)
			}
		}
		out.WriteString(closing)
	}
	c.size = out.Len()
	return out.String()
}

func (c *Canvas) escapesOf(s Style) [2]string {
	escapes, known := c.escapes[s]
	if known {
		return escapes
	}
	style := c.renderer.NewStyle().Bold(s.Bold).Reverse(s.Reverse)
	if s.Fg != 0 {
		style = style.Foreground(terminalColor(s.Fg))
	}
	if s.Bg != 0 {
		style = style.Background(terminalColor(s.Bg))
	}
	escapes[0], escapes[1], _ = strings.Cut(style.Render("#"), "#")
	if len(c.escapes) > 1<<14 {
		clear(c.escapes)
	}
	c.escapes[s] = escapes
	return escapes
}

// widths ignores the locale, which would make every line-drawing character two columns wide.
var widths = &runewidth.Condition{StrictEmojiNeutral: true}

// glyphWidth is 0 for anything that is not a visible character, so no text can steer the terminal.
func glyphWidth(r rune) int {
	switch {
	case r >= ' ' && r < 0x7f:
		return 1
	case !unicode.IsGraphic(r) || unicode.IsMark(r):
		return 0
	}
	return widths.RuneWidth(r)
}

// Width is the number of columns that text takes.
func Width(text string) int {
	width := 0
	for _, r := range text {
		width += glyphWidth(r)
	}
	return width
}

// Fit cuts text to a width, ending it with an ellipsis if anything is lost.
func Fit(text string, width int) string {
	if Width(text) <= width {
		return text
	}
	for i, r := range text {
		if width -= glyphWidth(r); width < 1 {
			return text[:i] + "…"
		}
	}
	return text
}
