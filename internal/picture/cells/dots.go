package cells

import (
	"image"
	"math"
	"math/bits"

	ntcanvas "github.com/NimbleMarkets/ntcharts/v2/canvas"
	"github.com/NimbleMarkets/ntcharts/v2/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

// dotCell is the braille in a cell. It has one colour, so weaker ink gives way to stronger, and
// solid lines that run together take turns.
type dotCell struct {
	glyph   rune
	color   themes.Color
	rank    rank
	sharers uint8
}

type rank uint8

const (
	faint rank = iota + 1
	broken
	solid
	marker
)

func rankOf(opacity float64) rank {
	switch {
	case opacity >= 1:
		return solid
	case opacity > 0.5:
		return broken
	}
	return faint
}

// ink is stronger than the opacity asks, as dots cover little of a cell.
func (r *renderer) ink(color themes.Color, opacity float64) themes.Color {
	return r.theme.Tint(color, min(0.1+opacity, 1))
}

func (r *renderer) line(line picture.Line) {
	for _, piece := range line.Pieces {
		from := r.dotAt(piece[0])
		r.pending = append(r.pending, from)
		for _, at := range piece[1:] {
			to := r.dotAt(at)
			r.segment(from, to)
			from = to
		}
	}
	if line.Width > thickLine {
		r.thicken()
	}
	r.stamp(r.ink(line.Color, line.Opacity), rankOf(line.Opacity))
}

// thickLine is the width above which a line is two dots thick.
const thickLine = 1.15

// thicken doubles the pending dots within their own cells, since other lines may need the next ones.
func (r *renderer) thicken() {
	thin := r.pending
	r.pending = make([]image.Point, 0, 2*len(thin))
	for i, dot := range thin {
		beside := image.Pt(dot.X, dot.Y+[dotsDown]int{1, 1, 1, -1}[dot.Y%dotsDown])
		if i > 0 && thin[i-1].X == dot.X && thin[i-1].Y != dot.Y {
			beside = image.Pt(dot.X^1, dot.Y)
		}
		r.pending = append(r.pending, dot, beside)
	}
}

// dotAt puts the plot's right and bottom edges in its last dots.
func (r *renderer) dotAt(at picture.Point) image.Point {
	x, y := max(int(at.X), r.plot.Min.X), max(int(at.Y), r.plot.Min.Y)
	return image.Pt(min(x, r.plot.Max.X-1), min(y, r.plot.Max.Y-1))
}

func (r *renderer) segment(a, b image.Point) {
	if a == b {
		return
	}
	if a.X < b.X-1 || a.X > b.X+1 {
		r.pending = append(r.pending, graph.GetLinePoints(a, b)...)
		return
	}
	// Nearly every segment of a thinned curve is this steep, and needs no list of points.
	r.pending = append(r.pending, b)
	if a.Y > b.Y {
		a, b = b, a
	}
	for y := a.Y + 1; y < b.Y; y++ {
		if 2*y < a.Y+b.Y {
			r.pending = append(r.pending, image.Pt(a.X, y))
		} else {
			r.pending = append(r.pending, image.Pt(b.X, y))
		}
	}
}

// A braille grid may have so many dots, and so many more for each that is set.
const leastGrid, gridPerDot = 96, 3

// stamp turns the pending dots into braille. A grid costs as much as it has cells, so each stretch
// of a line gets one that is just large enough.
func (r *renderer) stamp(color themes.Color, strength rank) {
	for dots := r.pending; len(dots) > 0; {
		bounds, count := image.Rectangle{dots[0], dots[0]}, 0
		for _, dot := range dots {
			grown := image.Rectangle{
				Min: image.Pt(min(bounds.Min.X, dot.X), min(bounds.Min.Y, dot.Y)),
				Max: image.Pt(max(bounds.Max.X, dot.X), max(bounds.Max.Y, dot.Y)),
			}
			if grown.Dx()*grown.Dy() > leastGrid+gridPerDot*count {
				break
			}
			bounds, count = grown, count+1
		}
		left, top := bounds.Min.X/dotsAcross, bounds.Min.Y/dotsDown
		grid := graph.NewBrailleGrid(bounds.Max.X/dotsAcross-left+1, bounds.Max.Y/dotsDown-top+1, 0, 1, 0, 1)
		for _, dot := range dots[:count] {
			grid.Set(ntcanvas.Point{X: dot.X - left*dotsAcross, Y: dot.Y - top*dotsDown})
		}
		for y, row := range grid.BraillePatterns() {
			for x, pattern := range row {
				if pattern != runes.BrailleBlockOffset {
					r.merge(left+x, top+y, dotCell{pattern, color, strength, 1})
				}
			}
		}
		dots = dots[count:]
	}
	r.pending = r.pending[:0]
}

func (r *renderer) merge(x, y int, next dotCell) {
	switch c := &r.dots[y*r.area.Width()+x]; {
	case next.rank > c.rank || next.rank == marker:
		*c = next
	case next.rank == c.rank:
		lead := bits.OnesCount32(uint32(next.glyph)) - bits.OnesCount32(uint32(c.glyph))
		c.glyph |= next.glyph
		if c.color == next.color {
			return
		}
		// Of n lines that run through a cell, the newest takes one stretch in n. One that has two dots
		// more than the rest takes it anyway, and one that only grazes another does not.
		const stretch = 3
		c.sharers = min(c.sharers+1, math.MaxUint8-1)
		hasTurn, grazes := x/stretch%int(c.sharers) == 0, lead < -1 && c.sharers <= 2
		if lead > 1 || hasTurn && !grazes {
			c.color = next.color
		}
	}
}

func (r *renderer) dot(dot picture.Dot) {
	at, color := r.dotAt(dot.At), r.ink(dot.Color, dot.Opacity)
	if dot.Marker == 0 {
		r.pending = append(r.pending, at)
		r.stamp(color, rankOf(dot.Opacity))
	} else {
		r.merge(at.X/dotsAcross, at.Y/dotsDown, dotCell{glyph: dot.Marker, color: color, rank: marker})
	}
}

func (r *renderer) flushDots() {
	width := r.area.Width()
	for i, c := range r.dots {
		// Without colour, faint ink would be as strong as any, so it is thinned instead.
		if c.rank == faint && r.theme.Monochrome() {
			c.glyph &^= 0b1101_1110
		}
		if c.rank != 0 && c.glyph != runes.BrailleBlockOffset {
			r.area.Set(i%width, i/width, c.glyph, canvas.Style{Fg: c.color, Bold: c.rank >= solid})
		}
	}
}
