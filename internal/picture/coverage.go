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
	mask, tile image.Alpha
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
	resize(&c.mask, bounds)
	// On anything larger the rasterizer turns to floating point, which is many times slower.
	const side = 512
	for y := bounds.Min.Y; y < bounds.Max.Y; y += side {
		for x := bounds.Min.X; x < bounds.Max.X; x += side {
			c.measure(scaled, image.Rect(x, y, x+side, y+side).Intersect(bounds))
		}
	}
	return &c.mask
}

// measure fills one tile of the mask.
func (c *Coverage) measure(outline []Point, tile image.Rectangle) {
	box := Box{float64(tile.Min.X), float64(tile.Min.Y), float64(tile.Max.X), float64(tile.Max.Y)}
	c.rasterizer.Reset(tile.Dx(), tile.Dy())
	c.rasterizer.DrawOp = draw.Src
	for i, at := range box.clipPolygon(outline) {
		x, y := float32(at.X-box.Left), float32(at.Y-box.Top)
		if i == 0 {
			c.rasterizer.MoveTo(x, y)
		} else {
			c.rasterizer.LineTo(x, y)
		}
	}
	c.rasterizer.ClosePath()
	resize(&c.tile, c.rasterizer.Bounds())
	c.rasterizer.Draw(&c.tile, c.tile.Rect, image.Opaque, image.Point{})
	for y := range tile.Dy() {
		copy(c.mask.Pix[c.mask.PixOffset(tile.Min.X, tile.Min.Y+y):], c.tile.Pix[y*c.tile.Stride:][:tile.Dx()])
	}
}

func resize(mask *image.Alpha, bounds image.Rectangle) {
	size := bounds.Dx() * bounds.Dy()
	*mask = image.Alpha{Pix: slices.Grow(mask.Pix[:0], size)[:size], Stride: bounds.Dx(), Rect: bounds}
}
