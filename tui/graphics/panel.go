package graphics

import (
	"bytes"
	"image"
	"iter"

	"sgdtui/themes"
)

// panel is an image that keeps its place from frame to frame, so that only its changes are sent.
// Its methods take rectangles of the screen's cells.
type panel struct {
	cells, visible image.Rectangle
	cell           image.Point
	now, before    *image.RGBA            // opaque, but for the cells that were punched out
	tiles          map[image.Point]uint32 // kitty's images, by their first cell
}

func newPanel(cells, visible image.Rectangle, cell image.Point) *panel {
	p := &panel{cells: cells, visible: visible, cell: cell, tiles: map[image.Point]uint32{}}
	p.now, p.before = image.NewRGBA(p.pixels(cells)), image.NewRGBA(p.pixels(cells))
	return p
}

// pixels is where cells lie in the panel's image.
func (p *panel) pixels(cells image.Rectangle) image.Rectangle {
	r := cells.Sub(p.cells.Min)
	return image.Rect(r.Min.X*p.cell.X, r.Min.Y*p.cell.Y, r.Max.X*p.cell.X, r.Max.Y*p.cell.Y)
}

func (p *panel) repaint(paper themes.Color, paint func(*image.RGBA)) {
	p.now, p.before = p.before, p.now
	r, g, b := paper.Channels()
	first := p.now.Pix[:copy(p.now.Pix, bytes.Repeat([]byte{byte(r), byte(g), byte(b), 0xff}, p.now.Rect.Dx()))]
	for at := len(first); at < len(p.now.Pix); at += len(first) {
		copy(p.now.Pix[at:], first)
	}
	paint(p.now)
}

// rows yields the place in Pix of each row of pixels in the cells.
func (p *panel) rows(cells image.Rectangle) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		r := p.pixels(cells)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			if from := p.now.PixOffset(r.Min.X, y); !yield(from, from+4*r.Dx()) {
				return
			}
		}
	}
}

// punch makes a cell transparent.
func (p *panel) punch(at image.Point) {
	for from, to := range p.rows(image.Rect(at.X, at.Y, at.X+1, at.Y+1)) {
		clear(p.now.Pix[from:to])
	}
}

func (p *panel) changed(cells image.Rectangle) bool {
	for from, to := range p.rows(cells) {
		if !bytes.Equal(p.now.Pix[from:to], p.before.Pix[from:to]) {
			return true
		}
	}
	return false
}

// cutInto yields the panel in tiles of a size.
func (p *panel) cutInto(size image.Point) iter.Seq[image.Rectangle] {
	return func(yield func(image.Rectangle) bool) {
		for y := p.visible.Min.Y; y < p.visible.Max.Y; y += size.Y {
			for x := p.visible.Min.X; x < p.visible.Max.X; x += size.X {
				if !yield(image.Rect(x, y, x+size.X, y+size.Y).Intersect(p.visible)) {
					return
				}
			}
		}
	}
}
