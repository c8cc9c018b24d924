package terminaltest

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
)

// placement is an image on the screen.
type placement struct {
	id, number int // kitty's ids of the image and of the placement; 0 for none
	pixels     *image.RGBA
	origin     image.Point          // its first cell
	cells      map[image.Point]bool // those that still show it
}

// Pixels is where cells lie.
func (e *Emulator) Pixels(cells image.Rectangle) image.Rectangle {
	corner := func(at image.Point) image.Point {
		return image.Pt(int(float64(at.X)*e.Cell.X), int(float64(at.Y)*e.Cell.Y))
	}
	return image.Rectangle{corner(cells.Min), corner(cells.Max)}
}

// part is the pixels of the placement's image that lie in a cell.
func (e *Emulator) part(p *placement, cell image.Point) image.Rectangle {
	return e.Pixels(image.Rect(0, 0, 1, 1).Add(cell.Sub(p.origin)))
}

// Picture is all the pixels on show. It is transparent elsewhere.
func (e *Emulator) Picture() *image.RGBA {
	shown := image.NewRGBA(e.Pixels(e.Text.Bounds()))
	for _, p := range e.placements {
		corner := e.Pixels(image.Rectangle{Min: p.origin}).Min
		for cell := range p.cells {
			part := e.part(p, cell)
			draw.Draw(shown, part.Add(corner), p.pixels, part.Min, draw.Over)
		}
	}
	return shown
}

// Stored is the bytes of kitty's images that the terminal holds.
func (e *Emulator) Stored() (size int) {
	for _, bytes := range e.stored {
		size += bytes
	}
	return size
}

// place shows an image, and returns the cells that it takes. It must fill them, to within a pixel.
func (e *Emulator) place(p *placement) (image.Rectangle, error) {
	size := p.pixels.Rect.Size()
	count := image.Pt(int(math.Ceil(float64(size.X)/e.Cell.X)), int(math.Ceil(float64(size.Y)/e.Cell.Y)))
	if e.Pixels(image.Rectangle{Max: count}).Size() != size {
		return image.Rectangle{}, fmt.Errorf("an image of %v pixels does not fill cells of %v", size, e.Cell)
	}
	p.cells = map[image.Point]bool{}
	for i := range count.X * count.Y {
		cell := p.origin.Add(image.Pt(i%count.X, i/count.X))
		p.cells[cell] = true
		corner := e.part(p, cell).Min
		opaque := p.pixels.RGBAAt(corner.X, corner.Y).A != 0
		if e.CellsNameImages || e.Protocol == "sixel" && (opaque || e.SixelsFloat) {
			e.hide(cell, func(*placement) bool { return true })
		}
	}
	e.placements = slices.DeleteFunc(e.placements, func(p *placement) bool { return len(p.cells) == 0 })
	e.placements = append(e.placements, p)
	return image.Rectangle{Max: count}.Add(p.origin), nil
}

// hide takes some placements out of a cell.
func (e *Emulator) hide(cell image.Point, goes func(*placement) bool) {
	for _, p := range e.placements {
		if goes(p) {
			delete(p.cells, cell)
		}
	}
}

// isErasedByText reports whether the placement leaves a cell that is written to.
func (e *Emulator) isErasedByText(p *placement) bool {
	return e.Protocol == "sixel" && !e.SixelsFloat || e.CellsNameImages || e.TextErases && p.number == 0
}

func (e *Emulator) remove(goes func(*placement) bool) {
	if !e.CellsNameImages {
		e.placements = slices.DeleteFunc(e.placements, goes)
		return
	}
	for _, p := range e.placements {
		if goes(p) {
			p.id = 0
			draw.Draw(p.pixels, p.pixels.Rect, image.NewUniform(color.Gray{0x80}), image.Point{}, draw.Src)
		}
	}
}

// erase is what erasing the screen does to images. Most terminals leave kitty's to be deleted.
func (e *Emulator) erase() {
	if e.Protocol == "sixel" || e.CellsNameImages || e.EraseDeletes {
		e.placements = nil
	}
	if e.EraseDeletes {
		clear(e.stored)
	}
}
