package graphics

import (
	"bytes"
	"image"
	"image/draw"
	"iter"

	"sgdtui/internal/picture"
	"sgdtui/themes"
)

// panel is an image that keeps its place from frame to frame, so that only its changes are sent.
// Its methods take rectangles of the screen's cells.
type panel struct {
	cells, visible image.Rectangle
	cell           picture.Point
	now, before    *image.RGBA            // opaque, but for the cells that were punched out
	tiles          map[image.Point]uint32 // kitty's images, by their first cell
}

func newPanel(cells, visible image.Rectangle, cell picture.Point) *panel {
	p := &panel{cells: cells, visible: visible, cell: cell, tiles: map[image.Point]uint32{}}
	p.now, p.before = image.NewRGBA(p.pixels(cells)), image.NewRGBA(p.pixels(cells))
	return p
}

// pixels is where cells lie in the panel's image.
func (p *panel) pixels(cells image.Rectangle) image.Rectangle {
	r := cells.Sub(p.cells.Min)
	return image.Rectangle{p.span(r.Min), p.span(r.Max)}
}

// span is the whole pixels that fit in so many cells.
func (p *panel) span(cells image.Point) image.Point {
	return image.Pt(int(float64(cells.X)*p.cell.X), int(float64(cells.Y)*p.cell.Y))
}

// piece is the pixels to send for cells. Where a cell has a fraction of a pixel, that may be one
// fewer than they have: an image that reached into the next cells would take those over.
func (p *panel) piece(cells image.Rectangle) image.Rectangle {
	return image.Rectangle{Max: p.span(cells.Size())}.Add(p.pixels(cells).Min)
}

func (p *panel) repaint(paper themes.Color, paint func(*image.RGBA)) {
	p.now, p.before = p.before, p.now
	draw.Draw(p.now, p.now.Rect, image.NewUniform(paper), image.Point{}, draw.Src)
	paint(p.now)
}

// rows yields the place in Pix of each row of a rectangle of pixels.
func (p *panel) rows(r image.Rectangle) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			from := p.now.PixOffset(r.Min.X, y)
			if !yield(from, from+4*r.Dx()) {
				return
			}
		}
	}
}

// punch makes a cell transparent.
func (p *panel) punch(at image.Point) {
	for from, to := range p.rows(p.pixels(image.Rect(at.X, at.Y, at.X+1, at.Y+1))) {
		clear(p.now.Pix[from:to])
	}
}

func (p *panel) changed(cells image.Rectangle) bool {
	for from, to := range p.rows(p.pixels(cells)) {
		if !bytes.Equal(p.now.Pix[from:to], p.before.Pix[from:to]) {
			return true
		}
	}
	return false
}

// cutInto gives the panel in tiles of a size.
func (p *panel) cutInto(size image.Point) (tiles []image.Rectangle) {
	for y := p.visible.Min.Y; y < p.visible.Max.Y; y += size.Y {
		for x := p.visible.Min.X; x < p.visible.Max.X; x += size.X {
			tiles = append(tiles, image.Rect(x, y, x+size.X, y+size.Y).Intersect(p.visible))
		}
	}
	return tiles
}
