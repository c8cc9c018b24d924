package cells

import (
	"cmp"
	"image"
	"math"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

// wash tints half a cell. Opacities are rounded, as each new colour costs an escape sequence.
func (r *renderer) wash(x, half int, color themes.Color, opacity float64) {
	const steps = 32
	opacity = math.Round(opacity*steps) / steps
	if !(opacity > 0) {
		return
	}
	under := r.washAt(x, half)
	*under = cmp.Or(*under, r.theme.Paper).Mix(cmp.Or(color, r.theme.Text), opacity)
}

func (r *renderer) washAt(x, half int) *themes.Color {
	if r.washes == nil {
		r.washes = make([]themes.Color, 2*len(r.dots))
	}
	return &r.washes[half*r.area.Width()+x]
}

// pixel colours half a cell of an image, which lies on black where the terminal's own paper is not known.
func (r *renderer) pixel(x, half int, color themes.Color, opacity float64) {
	paper := r.theme.Paper
	if r.theme.Text == 0 {
		paper = themes.RGB(0)
	}
	*r.washAt(x, half) = paper.Mix(cmp.Or(color, themes.RGB(0xffffff)), opacity)
}

// fill tints each half cell by the share of it that the area covers, which keeps the edges soft.
func (r *renderer) fill(area picture.Area) {
	mask := r.coverage.Of(area.Outline, picture.Point{}, 1.0/dotsAcross, 2.0/dotsDown)
	within := mask.Rect.Intersect(image.Rect(0, 0, r.area.Width(), 2*r.area.Height()))
	for y := within.Min.Y; y < within.Max.Y; y++ {
		for x := within.Min.X; x < within.Max.X; x++ {
			if covered := mask.AlphaAt(x, y).A; covered > 0 {
				r.wash(x, y, area.Color, area.Opacity*float64(covered)/255)
			}
		}
	}
}

// shade stipples where the theme has no tints. An image keeps its shades even then, if there is any colour.
func (r *renderer) shade(s picture.Shading) {
	switch {
	case r.theme.Washes:
		sample(s, dotsAcross, dotsDown/2, r.wash)
	case s.Detailed && r.theme.Monochrome():
		sample(s, 1, 1, r.dither)
	case s.Detailed:
		sample(s, dotsAcross, dotsDown/2, r.pixel)
	default:
		sample(s, dotsAcross, dotsDown/2, r.stipple)
	}
}

// sample reads a shading at the middle of each block of so many dots.
func sample(s picture.Shading, width, height float64, visit func(x, y int, color themes.Color, opacity float64)) {
	blocks := cellsOf(s.Box, width, height)
	for y := range blocks.Dy() {
		for x := range blocks.Dx() {
			color, opacity := s.At((float64(x)+0.5)/float64(blocks.Dx()), (float64(y)+0.5)/float64(blocks.Dy()))
			visit(blocks.Min.X+x, blocks.Min.Y+y, color, opacity)
		}
	}
}

func (r *renderer) stipple(x, half int, color themes.Color, opacity float64) {
	if half%2 == 0 && opacity > [4]float64{0.1, 0.5, 0.7, 0.3}[x%2+half&2] {
		r.area.Set(x, half/2, '·', canvas.Ink(r.theme.Tint(color, 0.7)))
	}
}

// bayer is the order in which the dots of a square are set as its tint grows.
var bayer = [4][4]float64{{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}}

// dither squares the opacity, since a few dots already look bright.
func (r *renderer) dither(x, y int, color themes.Color, opacity float64) {
	if 16*opacity*opacity > bayer[y%4][x%4]+0.5 {
		r.pending = append(r.pending, image.Pt(x, y))
		r.stamp(color, solid)
	}
}

func (r *renderer) flushWashes() {
	width, paper := r.area.Width(), r.theme.Paper
	for i := range len(r.washes) / 2 {
		x, y := i%width, i/width
		upper, lower := r.washes[2*y*width+x], r.washes[(2*y+1)*width+x]
		glyph, _ := r.area.At(x, y)
		switch {
		case upper == lower:
			r.area.Shade(x, y, upper)
		case glyph != ' ' && glyph != '┈':
			r.area.Shade(x, y, cmp.Or(upper, paper).Mix(cmp.Or(lower, paper), 0.5))
		case upper == 0:
			r.area.Set(x, y, '▄', canvas.Ink(lower))
		default:
			r.area.Set(x, y, '▀', canvas.Style{Fg: upper, Bg: lower})
		}
	}
}
