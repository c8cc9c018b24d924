package graphics

import (
	"bytes"
	"image"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"sgdtui/internal/picture/canvas"
)

// cell is a character and the escape sequences that style it.
type cell struct {
	glyph string // empty for the second half of a wide one
	style string
}

var (
	blank = cell{glyph: " "}
	// underImage is a blank that an image covers. In many terminals, writing to it would erase the pixels.
	underImage = cell{glyph: " ", style: ansi.ResetStyle}
	unknown    = cell{glyph: "\x00"}
)

// grid is a screen of text.
type grid struct {
	width int
	cells []cell
}

func (g *grid) at(p image.Point) *cell { return &g.cells[p.Y*g.width+p.X] }

// parse fills the grid from lines of styled text.
func (g *grid) parse(text string, size image.Point) {
	g.width, g.cells = size.X, slices.Grow(g.cells[:0], size.X*size.Y)
	for range size.Y {
		var line, style string
		line, text, _ = strings.Cut(text, "\n")
		end := len(g.cells) + size.X
		for line != "" && len(g.cells) < end {
			if line[0] == ansi.ESC {
				sequence := line[:max(strings.IndexByte(line, 'm'), 0)+1]
				style += sequence
				if sequence == ansi.ResetStyle {
					style = ""
				}
				line = line[len(sequence):]
				continue
			}
			_, n := utf8.DecodeRuneInString(line)
			g.cells = append(g.cells, cell{line[:n], style})
			if canvas.Width(line[:n]) == 2 && len(g.cells) < end {
				g.cells = append(g.cells, cell{"", style})
			}
			line = line[n:]
		}
		for len(g.cells) < end {
			g.cells = append(g.cells, blank)
		}
	}
}

// catchUp writes the cells in which the other grid differs, and takes them over.
func (g *grid) catchUp(out *bytes.Buffer, other *grid) {
	cursor, style := -1, ""
	for i, c := range other.cells {
		if c == g.cells[i] {
			continue
		}
		before := g.cells[i]
		g.cells[i] = c
		if c.glyph == "" || c == underImage && before.glyph == " " {
			continue
		}
		if cursor != i || i%g.width == 0 {
			moveTo(out, image.Pt(i%g.width, i/g.width))
		}
		if c.style != style {
			style = c.style
			out.WriteString(ansi.ResetStyle)
			out.WriteString(style)
		}
		out.WriteString(c.glyph)
		cursor = i + 1
	}
	if style != "" {
		out.WriteString(ansi.ResetStyle)
	}
}

// invalidate has the text in a rectangle written again.
func (g *grid) invalidate(cells image.Rectangle) {
	for at := range points(cells) {
		if c := g.at(at); *c != underImage {
			if c.glyph == "" { // half of a wide glyph cannot be written alone
				*g.at(at.Sub(image.Pt(1, 0))) = unknown
			}
			*c = unknown
		}
	}
}

func moveTo(out *bytes.Buffer, at image.Point) { out.WriteString(ansi.CursorPosition(at.X+1, at.Y+1)) }

func points(r image.Rectangle) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}
