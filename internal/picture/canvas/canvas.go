// Package canvas is a grid of styled terminal cells. It is cheap to fill, and renders with one
// escape sequence for each run of equal cells.
package canvas

import (
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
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

	colors  colorprofile.Profile
	escapes map[Style]string // what goes before text
}

// New returns an empty canvas that renders with the colours that a terminal has.
func New(colors colorprofile.Profile) *Canvas {
	return &Canvas{colors: colors, escapes: map[Style]string{}}
}

// Reset blanks the canvas at a new size, and returns all of it.
func (c *Canvas) Reset(width, height int, theme *themes.Theme) Area {
	c.width, c.height, c.paper = max(width, 0), max(height, 0), 0
	if theme.Paint {
		c.paper = theme.Paper
	}
	c.cells = slices.Grow(c.cells[:0], c.width*c.height)[:c.width*c.height]
	all := Area{c, image.Rect(0, 0, c.width, c.height)}
	all.Clear()
	return all
}

// String renders the canvas as lines of exactly its width.
func (c *Canvas) String() string {
	var out strings.Builder
	for y := range c.height {
		if y > 0 {
			out.WriteByte('\n')
		}
		row := c.cells[y*c.width : (y+1)*c.width]
		current, closing := Style{}, ""
		for x := range row {
			cell := &row[x]
			// A blank shows only its background, so it need not break a run.
			isBlank := cell.glyph == ' ' && !cell.Reverse && !current.Reverse
			if cell.Style != current && (!isBlank || cell.Bg != current.Bg) {
				opening := c.escapeOf(cell.Style)
				out.WriteString(closing)
				out.WriteString(opening)
				current, closing = cell.Style, ""
				if opening != "" {
					closing = ansi.ResetStyle
				}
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
	return out.String()
}

// mostEscapes bounds the cache of escape sequences, since washes can mix any colour.
const mostEscapes = 1 << 14

// escapeOf is the sequence that turns a style on. It is empty if the terminal would show nothing of the style.
func (c *Canvas) escapeOf(s Style) string {
	escape, known := c.escapes[s]
	if known || c.colors <= colorprofile.NoTTY {
		return escape
	}
	var style ansi.Style
	if s.Bold {
		style = style.Bold()
	}
	if s.Reverse {
		style = style.Reverse(true)
	}
	if ink := terminalColor(s.Fg, c.colors); ink != nil {
		style = style.ForegroundColor(ink)
	}
	if paper := terminalColor(s.Bg, c.colors); paper != nil {
		style = style.BackgroundColor(paper)
	}
	if len(style) > 0 {
		escape = style.String()
	}
	if len(c.escapes) > mostEscapes {
		clear(c.escapes)
	}
	c.escapes[s] = escape
	return escape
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
		width -= glyphWidth(r)
		if width < 1 {
			return text[:i] + "…"
		}
	}
	return text
}
