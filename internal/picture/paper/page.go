// Package paper prints pictures: as SVG, PDF and PNG, and in turn as an animated GIF.
package paper

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"slices"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

// Lengths are in points.
const (
	Inch       = 72.0
	Centimeter = Inch / 2.54
)

// lineHeight is in units of the font's size.
const lineHeight = 1.35

// Page is ink on paper of a fixed size.
type Page struct {
	Width, Height float64
	// Drawings are its panels as they were laid out.
	Drawings []*picture.Drawing

	title     string
	captioned bool
	fontSize  float64
	theme     *themes.Theme
	ops       []picture.Op
}

// newPage gives a theme that leaves its colours to the terminal black ink on white.
func newPage(theme *themes.Theme, fontSize float64) *Page {
	paper := theme.Paper
	if theme.Text == 0 {
		paper = themes.RGB(0xffffff)
	}
	return &Page{fontSize: fontSize, theme: theme.On(paper, themes.RGB(0))}
}

func (p *Page) medium() picture.Medium {
	return picture.Medium{
		Theme: p.theme, Line: lineHeight * p.fontSize, Pen: 0.17 * p.fontSize, Grain: p.fontSize / 20,
		Captioned: p.captioned,
		Width:     func(text string) float64 { return sans.width(text) * p.fontSize },
	}
}

func (p *Page) draw(panel *picture.Panel, box picture.Box) {
	drawing := panel.Draw(box, p.medium())
	p.Drawings = append(p.Drawings, drawing)
	p.add(drawing.Ops)
}

func (p *Page) add(ops []picture.Op) {
	for _, op := range ops {
		switch op := op.(type) {
		case picture.Dot:
			p.ops = append(p.ops, op.Plain(p.theme.Paper)...)
		case picture.Text:
			p.write(op)
		default:
			p.ops = append(p.ops, op)
		}
	}
}

// Placed is a panel in some cells of a screen.
type Placed struct {
	Panel *picture.Panel
	Cells image.Rectangle
}

// CellSize is the room that a terminal's cell gets on a page.
func CellSize(fontSize float64) (width, height float64) {
	return mono.width("0") * fontSize, lineHeight * fontSize
}

// Screen prints a terminal's screen: its text where it stands, and its panels in their cells.
func Screen(text canvas.Area, panels []Placed, theme *themes.Theme, fontSize float64) *Page {
	p := newPage(theme, fontSize)
	width, height := CellSize(fontSize)
	box := func(cells image.Rectangle) picture.Box { // inside a margin of half a line
		return picture.Box{
			Left: height/2 + width*float64(cells.Min.X), Top: height * (float64(cells.Min.Y) + 0.5),
			Right: height/2 + width*float64(cells.Max.X), Bottom: height * (float64(cells.Max.Y) + 0.5),
		}
	}
	p.Width, p.Height = width*float64(text.Width())+height, height*float64(text.Height()+1)
	for _, placed := range panels {
		p.draw(placed.Panel, box(placed.Cells.Sub(text.Bounds.Min)))
	}
	for _, run := range text.Runs() {
		b := box(image.Rect(run.X, run.Y, run.X+run.Width, run.Y+1))
		if run.Reverse {
			run.Fg, run.Bg = p.theme.Paper, p.ink(run.Fg)
		}
		if run.Bg != 0 {
			p.ops = append(p.ops, picture.Area{Outline: b.Corners(), Color: run.Bg, Opacity: 1})
		}
		at := picture.Point{X: b.Left, Y: b.Top + height/2}
		p.write(picture.Text{At: at, Text: run.Text, Color: run.Fg, Bold: run.Bold, Columns: b.Width()})
	}
	return p
}

func (p *Page) ink(color themes.Color) themes.Color { return cmp.Or(color, p.theme.Text) }

// Formats are those that [Page.Write] knows.
var Formats = []string{"svg", "pdf", "png"}

// Write prints the page in one of the [Formats].
func (p *Page) Write(w io.Writer, format string) error {
	if !slices.Contains(Formats, format) {
		return fmt.Errorf("unknown format %q; choose svg, pdf or png", format)
	}
	if format == "svg" { // its viewers find fonts of their own for other scripts
		return p.writeSVG(w)
	}
	if err := p.CheckGlyphs(); err != nil {
		return err
	}
	if format == "pdf" {
		return p.writePDF(w)
	}
	return p.writePNG(w)
}
