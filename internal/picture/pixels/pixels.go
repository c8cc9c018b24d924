// Package pixels draws a picture's lines and tints in an image, smoothly. Words are left to the
// terminal, or to the printer.
package pixels

import (
	"cmp"
	"image"
	"math"
	"sync"

	"sgdtui/internal/picture"
	"sgdtui/themes"
)

// Sheet says how a drawing lies on an image.
type Sheet struct {
	Origin     picture.Point // the drawing's point that lies at the image's top left
	Scale      float64       // pixels to a unit of the drawing
	Paper, Ink themes.Color  // of the background, and of what has no colour
}

// painter holds the buffers that painting needs.
type painter struct {
	Sheet
	dst      *image.RGBA
	coverage picture.Coverage
	mask     []uint8 // of the line in hand; all 0 between lines
	touched  []int32 // the places in mask that are not 0
}

var painters = sync.Pool{New: func() any { return new(painter) }}

// Paint draws over an opaque image whose bounds start at (0, 0).
func (s Sheet) Paint(dst *image.RGBA, ops []picture.Op) {
	p := painters.Get().(*painter)
	p.Sheet, p.dst = s, dst
	if size := dst.Stride / 4 * dst.Rect.Dy(); len(p.mask) < size {
		p.mask = make([]uint8, size)
	}
	p.paint(ops)
	p.dst = nil
	painters.Put(p)
}

func (p *painter) paint(ops []picture.Op) {
	for _, op := range ops {
		switch op := op.(type) {
		case picture.Line:
			p.line(op)
		case picture.Area:
			p.fill(op)
		case picture.Dot:
			p.paint(op.Plain(p.Paper))
		case picture.Shading:
			p.shade(op)
		}
	}
}

// ink is a colour with an opacity from 0 to 256.
type ink struct{ r, g, b, opacity int32 }

func (p *painter) ink(color themes.Color, opacity float64) ink {
	r, g, b := cmp.Or(color, p.Ink).Channels()
	return ink{int32(r), int32(g), int32(b), int32(256*opacity + 0.5)}
}

// blend lays the ink on a pixel, of which it covers so many 255ths.
func (k ink) blend(pixel []uint8, covered uint8) {
	share := k.opacity * (int32(covered) + int32(covered>>7))
	r, g, b := int32(pixel[0]), int32(pixel[1]), int32(pixel[2])
	pixel[0], pixel[1], pixel[2] = uint8(r+(k.r-r)*share>>16), uint8(g+(k.g-g)*share>>16), uint8(b+(k.b-b)*share>>16)
}

func (p *painter) place(at picture.Point) (x, y float64) {
	return (at.X - p.Origin.X) * p.Scale, (at.Y - p.Origin.Y) * p.Scale
}

func (p *painter) fill(area picture.Area) {
	mask, ink := p.coverage.Of(area.Outline, p.Origin, p.Scale, p.Scale), p.ink(area.Color, area.Opacity)
	within := mask.Rect.Intersect(p.dst.Rect)
	for y := within.Min.Y; y < within.Max.Y; y++ {
		row := p.dst.Pix[p.dst.PixOffset(within.Min.X, y):]
		for x, covered := range mask.Pix[mask.PixOffset(within.Min.X, y):][:within.Dx()] {
			if covered != 0 {
				ink.blend(row[4*x:], covered)
			}
		}
	}
}

// shade asks for one colour for each square of four pixels: shadings are soft, or have lines along
// their edges.
func (p *painter) shade(s picture.Shading) {
	left, top := p.place(picture.Point{X: s.Box.Left, Y: s.Box.Top})
	width, height := s.Box.Width()*p.Scale, s.Box.Height()*p.Scale
	within := image.Rect(int(math.Round(left)), int(math.Round(top)), int(math.Round(left+width)), int(math.Round(top+height))).Intersect(p.dst.Rect)
	for y := within.Min.Y; y < within.Max.Y; y += 2 {
		down := min((float64(y+1)-top)/height, 1)
		for x := within.Min.X; x < within.Max.X; x += 2 {
			ink := p.ink(s.At(min((float64(x+1)-left)/width, 1), down))
			for row := y; row < min(y+2, within.Max.Y); row++ {
				pixel := p.dst.Pix[p.dst.PixOffset(x, row):]
				if ink.blend(pixel, 255); x+1 < within.Max.X {
					ink.blend(pixel[4:], 255)
				}
			}
		}
	}
}
