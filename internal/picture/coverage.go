package picture

import (
	"image"
	"image/draw"
	"math"
	"slices"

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
	xs, ys, scaled := SpanOf(), SpanOf(), make([]Point, len(outline))
	for i, at := range outline {
		scaled[i] = Point{(at.X - origin.X) * across, (at.Y - origin.Y) * down}
		xs.Add(scaled[i].X)
		ys.Add(scaled[i].Y)
	}
	bounds := image.Rect(int(math.Floor(xs.Min)), int(math.Floor(ys.Min)), int(xs.Max)+2, int(ys.Max)+2)
	c.rasterizer.Reset(bounds.Dx(), bounds.Dy())
	c.rasterizer.DrawOp = draw.Src
	moveTo := c.rasterizer.MoveTo
	for _, at := range scaled {
		moveTo(float32(at.X-float64(bounds.Min.X)), float32(at.Y-float64(bounds.Min.Y)))
		moveTo = c.rasterizer.LineTo
	}
	c.rasterizer.ClosePath()
	size := bounds.Dx() * bounds.Dy()
	c.mask.Pix = slices.Grow(c.mask.Pix[:0], size)[:size]
	c.mask.Stride, c.mask.Rect = bounds.Dx(), c.rasterizer.Bounds() // the rasterizer is fast only from (0, 0)
	c.rasterizer.Draw(&c.mask, c.mask.Rect, image.Opaque, image.Point{})
	c.mask.Rect = bounds
	return &c.mask
}
