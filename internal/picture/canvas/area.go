package canvas

import (
	"image"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"sgdtui/themes"
)

// Area is a rectangle of a canvas. Coordinates count from its top left corner, and anything drawn
// outside it is dropped.
type Area struct {
	canvas *Canvas
	Bounds image.Rectangle // on the canvas
}

// Width is the number of columns.
func (a Area) Width() int { return a.Bounds.Dx() }

// Height is the number of rows.
func (a Area) Height() int { return a.Bounds.Dy() }

// Size is the columns and the rows.
func (a Area) Size() image.Point { return a.Bounds.Size() }

// Sub is the part of the area that lies in the given rectangle.
func (a Area) Sub(x, y, width, height int) Area {
	corner := a.Bounds.Min.Add(image.Pt(x, y))
	size := image.Pt(max(width, 0), max(height, 0))
	return Area{a.canvas, image.Rectangle{corner, corner.Add(size)}.Intersect(a.Bounds)}
}

// Inset leaves out a margin on every side.
func (a Area) Inset(x, y int) Area { return a.Sub(x, y, a.Width()-2*x, a.Height()-2*y) }

// SplitTop cuts the area below its first rows.
func (a Area) SplitTop(rows int) (top, rest Area) {
	return a.Sub(0, 0, a.Width(), rows), a.Sub(0, rows, a.Width(), a.Height()-rows)
}

// SplitBottom cuts the area above its last rows.
func (a Area) SplitBottom(rows int) (rest, bottom Area) { return a.SplitTop(a.Height() - rows) }

// SplitLeft cuts the area after its first columns, and leaves a gap between the parts.
func (a Area) SplitLeft(columns, gap int) (left, rest Area) {
	return a.Sub(0, 0, columns, a.Height()), a.Sub(columns+gap, 0, a.Width()-columns-gap, a.Height())
}

// Centered is a rectangle of the given size in the middle of the area.
func (a Area) Centered(width, height int) Area {
	width, height = min(width, a.Width()), min(height, a.Height())
	return a.Sub((a.Width()-width)/2, (a.Height()-height)/2, width, height)
}

func (a Area) at(x, y int) *cell {
	if uint(x) >= uint(a.Width()) || uint(y) >= uint(a.Height()) {
		return nil
	}
	return &a.canvas.cells[(a.Bounds.Min.Y+y)*a.canvas.width+a.Bounds.Min.X+x]
}

// Clear blanks the area.
func (a Area) Clear() {
	blank := cell{glyph: ' ', Bg: a.canvas.paper}
	for y := a.Bounds.Min.Y; y < a.Bounds.Max.Y; y++ {
		row := a.canvas.cells[y*a.canvas.width:][a.Bounds.Min.X:a.Bounds.Max.X]
		for x := range row {
			row[x] = blank
		}
	}
}

// Set draws one narrow glyph. A style with no background keeps the cell's.
func (a Area) Set(x, y int, glyph rune, style Style) {
	if c := a.at(x, y); c != nil {
		if style.Bg == 0 {
			style.Bg = c.Bg
		}
		*c = cell{glyph: glyph, Style: style}
	}
}

// Shade sets a cell's background.
func (a Area) Shade(x, y int, color themes.Color) {
	if c := a.at(x, y); c != nil && color != 0 {
		c.Bg = color
	}
}

// ShadeAll sets the background of every cell.
func (a Area) ShadeAll(color themes.Color) {
	for y := range a.Height() {
		for x := range a.Width() {
			a.Shade(x, y, color)
		}
	}
}

// Text draws text, cut to fit the area, and returns the column after it.
func (a Area) Text(x, y int, text string, style Style) int {
	for _, r := range Fit(text, a.Width()-x) {
		width := glyphWidth(r)
		if width == 0 {
			continue
		}
		a.Set(x, y, r, style)
		if c := a.at(x, y); c != nil && width == 2 {
			c.wide = true
			a.Set(x+1, y, 0, style)
		}
		x += width
	}
	return x
}

// TextRight draws text so that it ends before column x, and returns its first column.
func (a Area) TextRight(x, y int, text string, style Style) int {
	from := x - Width(text)
	a.Text(from, y, text, style)
	return from
}

// Wrap breaks text at spaces into lines no wider than width.
func Wrap(text string, width int) []string {
	// ansi.Wrap would break --penalize-bias or 1e-4 at a hyphen, but not at a non-breaking one.
	const unbroken = "\u2011"
	wrapped := ansi.Wrap(strings.ReplaceAll(text, "-", unbroken), max(width, 1), "")
	return strings.Split(strings.ReplaceAll(wrapped, unbroken, "-"), "\n")
}

// Paragraph draws wrapped text from row y down, and returns the row after it.
func (a Area) Paragraph(y int, text string, style Style) int {
	for _, line := range Wrap(text, a.Width()) {
		a.Text(0, y, line, style)
		y++
	}
	return y
}

// Box blanks the area, draws a border with a title round it, and returns the inside.
func (a Area) Box(title string, border, heading Style) Area {
	a.Clear()
	b, right, bottom := lipgloss.RoundedBorder(), a.Width()-1, a.Height()-1
	a.Text(0, 0, b.TopLeft+strings.Repeat(b.Top, max(right-1, 0))+b.TopRight, border)
	a.Text(0, bottom, b.BottomLeft+strings.Repeat(b.Bottom, max(right-1, 0))+b.BottomRight, border)
	for y := 1; y < bottom; y++ {
		a.Text(0, y, b.Left, border)
		a.Text(right, y, b.Right, border)
	}
	a.Sub(2, 0, right-3, 1).Text(0, 0, " "+title+" ", heading)
	return a.Inset(2, 1)
}

// Rows cuts the area into parts of equal height, as near as can be, with a gap between them.
func (a Area) Rows(count, gap int) []Area {
	parts := make([]Area, count)
	for i := range parts {
		top, bottom := i*(a.Height()+gap)/count, (i+1)*(a.Height()+gap)/count-gap
		parts[i] = a.Sub(0, top, a.Width(), bottom-top)
	}
	return parts
}
