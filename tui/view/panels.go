package view

import (
	"image"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/picture/cells"
	"sgdtui/internal/picture/paper"
	"sgdtui/internal/picture/pixels"
	"sgdtui/tui/graphics"
)

// slot is a part of a view that can be enlarged.
type slot struct {
	area canvas.Area
	draw func(canvas.Area)
}

// panel adds a part to the view. draw is called later, with this area or, if the part is enlarged,
// with all of the view's.
func (d *drawing) panel(area canvas.Area, draw func(canvas.Area)) {
	d.slots = append(d.slots, slot{area, draw})
}

// drawPanels draws every part, or the enlarged one over all else.
func (d *drawing) drawPanels(whole canvas.Area) {
	d.layout.Panels = make([]image.Rectangle, len(d.slots))
	enlarged := min(d.Enlarged, len(d.slots))
	for i, s := range d.slots {
		if i+1 == enlarged {
			whole.Clear()
			s.area, d.body = whole, whole
		}
		if enlarged == 0 || i+1 == enlarged {
			d.layout.Panels[i] = s.area.Bounds
			if !s.area.Bounds.Empty() {
				s.draw(s.area)
			}
		}
	}
}

// plot draws a picture in cells, in pixels or for print. It returns the cells that hold the data,
// which in print are none.
func (d *drawing) plot(area canvas.Area, p *picture.Panel) image.Rectangle {
	if d.look.InPrint {
		d.printed = append(d.printed, paper.Placed{Panel: p, Cells: area.Bounds})
		return image.Rectangle{}
	}
	var drawn *picture.Drawing
	var inside image.Rectangle
	if d.Pixels == nil {
		drawn, inside = cells.Draw(area, p, d.Theme)
	} else {
		medium := cells.Medium(d.Theme, d.Pixels.Cell)
		drawn, inside = cells.Lay(area, p, medium)
		cells.Write(area, drawn, medium)
		if !inside.Empty() {
			origin := picture.Point{X: drawn.Plot.Left, Y: drawn.Plot.Top}
			sheet := pixels.Sheet{Origin: origin, Scale: 1, Paper: d.Pixels.Paper, Ink: d.Pixels.Ink}
			paint := func(dst *image.RGBA) { sheet.Paint(dst, drawn.Ops) }
			d.layout.Images = append(d.layout.Images, graphics.Image{Cells: inside, Paint: paint})
		}
	}
	d.layout.Drawings = append(d.layout.Drawings, drawn)
	return inside
}

// plotRace is plot for a chart along the race's x axis, which the cursor and the mouse act on.
func (d *drawing) plotRace(area canvas.Area, p *picture.Panel) {
	p.Cursor = d.Cursor
	if d.isFilmed() {
		p.Y = hold(d, [2]any{p.Title, area.Bounds}, func() picture.Axis {
			_, y := p.Ranges()
			return y
		})
	}
	if inside := d.plot(area, p); !inside.Empty() {
		d.layout.Plots = append(d.layout.Plots, Plot{Bounds: inside, X: p.X})
	}
}

func (s *State) isFilmed() bool { return s.held != nil }

// hold makes a choice. An animation makes each once, for its last frame, and keeps to it.
func hold[T any](d *drawing, key any, choose func() T) T {
	if !d.isFilmed() {
		return choose()
	}
	if _, known := d.held[key]; !known {
		d.held[key] = choose()
	}
	return d.held[key].(T)
}

// cover blanks an area for text that lies over the view.
func (d *drawing) cover(area canvas.Area) {
	area.Clear()
	d.layout.Covered = append(d.layout.Covered, area.Bounds)
}

// notice stands in the middle of a view that has nothing else to show.
func (d *drawing) notice(area canvas.Area, text string) {
	area.Centered(min(canvas.Width(text), 70), 3).Paragraph(0, text, canvas.Ink(d.Theme.Dim))
}
