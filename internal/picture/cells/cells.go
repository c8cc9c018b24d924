// Package cells draws a picture in a terminal's cells: lines in braille dots, and tints as
// backgrounds.
package cells

import (
	"image"
	"math"
	"strings"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

// A cell has so many dots.
const dotsAcross, dotsDown = 2, 4

// Draw fills the area with the panel, and returns the cells of its plot, on the canvas.
func Draw(area canvas.Area, panel *picture.Panel, theme *themes.Theme) (*picture.Drawing, image.Rectangle) {
	medium := Medium(theme, picture.Point{X: dotsAcross, Y: dotsDown})
	medium.Pen, medium.Coarse = 1, true
	drawing, plot := Lay(area, panel, medium)
	r := &renderer{area: area, theme: theme, plot: cellsOf(drawing.Plot, 1, 1)}
	r.dots = make([]dotCell, area.Width()*area.Height())
	for _, op := range drawing.Ops {
		switch op := op.(type) {
		case picture.Line:
			if op.Rule == picture.NoRule {
				r.line(op)
			} else {
				r.rule(op)
			}
		case picture.Area:
			r.fill(op)
		case picture.Shading:
			r.shade(op)
		case picture.Tiles:
			r.tiles(op)
		case picture.Dot:
			r.dot(op)
		}
	}
	r.flushDots()
	r.flushWashes()
	Write(area, drawing, medium)
	return drawing, plot
}

// Medium is a terminal with cells of the given size.
func Medium(theme *themes.Theme, cell picture.Point) picture.Medium {
	return picture.Medium{
		Theme: theme, Line: cell.Y, Cell: cell.X, Pen: max(0.15*cell.Y, 2), Grain: 1,
		Width: func(text string) float64 { return cell.X * float64(canvas.Width(text)) },
	}
}

// Lay lays the panel out over the area, and returns the cells of its plot, on the canvas.
func Lay(area canvas.Area, panel *picture.Panel, m picture.Medium) (*picture.Drawing, image.Rectangle) {
	d := panel.Draw(picture.Box{Right: m.Cell * float64(area.Width()), Bottom: m.Line * float64(area.Height())}, m)
	return d, cellsOf(d.Plot, m.Cell, m.Line).Add(area.Bounds.Min)
}

func cellsOf(b picture.Box, width, height float64) image.Rectangle {
	round := func(x float64) int { return int(math.Round(x)) }
	return image.Rect(round(b.Left/width), round(b.Top/height), round(b.Right/width), round(b.Bottom/height))
}

// Write draws only the words of a drawing. Over pixels a cell with a letter is a hole in the image,
// so there they bring the shading that lies under them.
func Write(area canvas.Area, d *picture.Drawing, m picture.Medium) {
	var shadings []picture.Shading
	for _, op := range d.Ops {
		switch op := op.(type) {
		case picture.Shading:
			shadings = append(shadings, op)
		case picture.Text:
			x, y := int(math.Round((op.At.X-float64(op.Align)*m.Width(op.Text))/m.Cell)), int(op.At.Y/m.Line)
			if op.Backed && !m.Coarse {
				op.Text = strings.ReplaceAll(op.Text, " ", "\u00a0") // a space would let a line through
			}
			end := area.Text(x, y, op.Text, canvas.Style{Fg: op.Color, Bold: op.Bold})
			for ; x < end && !m.Coarse; x++ {
				for _, s := range shadings {
					across := ((float64(x)+0.5)*m.Cell - s.Box.Left) / s.Box.Width()
					down := (op.At.Y - s.Box.Top) / s.Box.Height()
					if across >= 0 && across <= 1 && down >= 0 && down <= 1 {
						area.Shade(x, y, m.Theme.Wash(s.At(across, down)))
					}
				}
			}
		}
	}
}

// renderer gathers a panel's dots and tints, which reach the cells together at the end.
type renderer struct {
	area     canvas.Area
	theme    *themes.Theme
	plot     image.Rectangle // in dots
	dots     []dotCell
	pending  []image.Point // the dots of the line in hand
	coverage picture.Coverage
	washes   []themes.Color // two to a cell, one above the other; nil until there is one
}
