// Package pixels draws a picture's lines and tints in an image, smoothly. Words are left to the
// terminal, or to the printer.
package pixels

import (
	"cmp"
	"image"
	"math"

	"sgdtui/internal/picture"
	"sgdtui/themes"
)

// Sheet says how a drawing lies on an image.
type Sheet struct {
	Origin     picture.Point // the drawing's point that lies at the image's top left
	Scale      float64       // pixels to a unit of the drawing
	Paper, Ink themes.Color  // of the background, and of what has no colour
}

type painter struct {
	Sheet
	dst      *image.RGBA
	coverage picture.Coverage
	mask     []uint8 // of the line in hand; all 0 between lines
	touched  []int32 // the places in mask that are not 0
}

// Paint draws over an opaque image whose bounds start at (0, 0).
func (s Sheet) Paint(dst *image.RGBA, ops []picture.Op) {
	p := painter{Sheet: s, dst: dst, mask: make([]uint8, dst.Stride/4*dst.Rect.Dy())}
	p.paint(ops)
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
	pixel[0] = uint8(r + (k.r-r)*share>>16)
	pixel[1] = uint8(g + (k.g-g)*share>>16)
	pixel[2] = uint8(b + (k.b-b)*share>>16)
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

// shade asks for a colour at the corners of blocks, and inside one only where they differ. Even then
// it asks once for four pixels: shadings are soft, or have lines along their edges.
func (p *painter) shade(s picture.Shading) {
	const block = 6
	left, top := p.place(picture.Point{X: s.Box.Left, Y: s.Box.Top})
	width, height := s.Box.Width()*p.Scale, s.Box.Height()*p.Scale
	round := func(x float64) int { return int(math.Round(x)) }
	within := image.Rect(round(left), round(top), round(left+width), round(top+height)).Intersect(p.dst.Rect)
	at := func(x, y int) ink {
		return p.ink(s.At(min(max((float64(x)-left)/width, 0), 1), min(max((float64(y)-top)/height, 0), 1)))
	}
	corners := func(row []ink, y int) []ink {
		for x := within.Min.X; x < within.Max.X+block; x += block {
			row = append(row, at(x, y))
		}
		return row
	}
	above, below := []ink(nil), corners(nil, within.Min.Y)
	for y := within.Min.Y; y < within.Max.Y; y += block {
		above, below = below, corners(above[:0], y+block)
		for i, x := 0, within.Min.X; x < within.Max.X; i, x = i+1, x+block {
			if k := above[i]; !s.Detailed && k.like(above[i+1]) && k.like(below[i]) && k.like(below[i+1]) {
				p.tint(image.Rect(x, y, x+block, y+block).Intersect(within), k)
				continue
			}
			for part := range block * block / 4 {
				x, y := x+part%(block/2)*2, y+part/(block/2)*2
				p.tint(image.Rect(x, y, x+2, y+2).Intersect(within), at(x+1, y+1))
			}
		}
	}
}

func (k ink) like(other ink) bool {
	difference := k.opacity - other.opacity
	return k.r == other.r && k.g == other.g && k.b == other.b && difference >= -1 && difference <= 1
}

func (p *painter) tint(r image.Rectangle, k ink) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for row := p.dst.Pix[p.dst.PixOffset(r.Min.X, y):][:4*r.Dx()]; len(row) >= 4; row = row[4:] {
			k.blend(row, 255)
		}
	}
}
