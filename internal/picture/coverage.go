package picture

import (
	"image"
	"image/draw"
	"math"

	"golang.org/x/image/vector"
)

// Coverage finds how much of each square of a grid a polygon covers. It keeps its buffers.
type Coverage struct {
	rasterizer vector.Rasterizer
	mask       image.Alpha
}

// Of measures an outline from an origin, with so many squares to a unit across and down. The mask
// lasts until the next call.
func (c *Coverage) Of(outline []Point, origin Point, across, down float64) *image.Alpha {
	xs, ys := emptySpan(), emptySpan()
	for _, at := range outline {
		xs.add((at.X - origin.X) * across)
		ys.add((at.Y - origin.Y) * down)
	}
	bounds := image.Rect(int(math.Floor(xs.low)), int(math.Floor(ys.low)), int(xs.high)+2, int(ys.high)+2)
	c.rasterizer.Reset(bounds.Dx(), bounds.Dy())
	c.rasterizer.DrawOp = draw.Src
	for i, at := range outline {
		x, y := float32((at.X-origin.X)*across-float64(bounds.Min.X)), float32((at.Y-origin.Y)*down-float64(bounds.Min.Y))
		if i == 0 {
			c.rasterizer.MoveTo(x, y)
		} else {
			c.rasterizer.LineTo(x, y)
		}
	}
	c.rasterizer.ClosePath()
	size := bounds.Dx() * bounds.Dy()
	if cap(c.mask.Pix) < size {
		c.mask.Pix = make([]uint8, size)
	}
	c.mask = image.Alpha{Pix: c.mask.Pix[:size], Stride: bounds.Dx(), Rect: c.rasterizer.Bounds()}
	c.rasterizer.Draw(&c.mask, c.mask.Rect, image.Opaque, image.Point{})
	c.mask.Rect = bounds
	return &c.mask
}
