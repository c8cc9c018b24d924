package chart

import (
	"math"

	ntcanvas "github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

// Dots draws on an area at two by four braille dots to a cell. A cell has one colour, so equally
// rough curves that share cells take turns with it. A rougher one gives way: it covers many cells,
// and would hide the smooth one.
type Dots struct {
	area  canvas.Area
	cells []dotCell
	pen   pen
}

type dotCell struct {
	pattern uint8
	solid   bool
	rank    int   // of its owner
	sharers uint8 // how many solid lines pass
	owner   uint8 // the last line to pass
	color   themes.Color
}

type pen struct {
	id     uint8
	color  themes.Color
	stroke Stroke
	rank   int // the lowest takes a cell
}

// dotBits is each dot's bit in a braille character, by column and row.
var dotBits = func() (bits [2][4]uint8) {
	for x := range bits {
		for y := range bits[x] {
			grid := runes.NewPatternDotsGrid(2, 4)
			grid.Set(x, y)
			bits[x][y] = uint8(grid.BraillePatterns()[0][0] - runes.BrailleBlockOffset)
		}
	}
	return bits
}()

// NewDots starts an empty drawing. Flush puts it on the area.
func NewDots(area canvas.Area) *Dots {
	return &Dots{area: area, cells: make([]dotCell, area.Width()*area.Height())}
}

// Size is the number of dots across and down.
func (d *Dots) Size() (width, height int) { return 2 * d.area.Width(), 4 * d.area.Height() }

// Begin starts a new curve.
func (d *Dots) Begin(color themes.Color, stroke Stroke) {
	d.pen = pen{id: d.pen.id%255 + 1, color: color, stroke: stroke}
	if stroke != Solid {
		d.pen.rank = 100 * int(stroke)
	}
}

// roughen says how many dots the curve jitters by, from one column to the next.
func (d *Dots) roughen(jitter float64, favoured bool) {
	for ; jitter > 0.7 && d.pen.rank%100 < 3; jitter /= 3 {
		d.pen.rank++
	}
	if favoured && d.pen.rank%100 > 1 {
		d.pen.rank--
	}
}

// Set draws one dot, unless the stroke has a gap there.
func (d *Dots) Set(x, y int) {
	width, height := d.Size()
	if uint(x) >= uint(width) || uint(y) >= uint(height) ||
		d.pen.stroke == Dotted && (x%2 == 1 || (x/2+y)%2 == 1 && d.isSet(x, y-1)) || d.pen.stroke == Dashed && x%6 >= 4 {
		return
	}
	c := &d.cells[y/4*d.area.Width()+x/2]
	solid := d.pen.stroke == Solid
	if c.pattern != 0 && c.rank < d.pen.rank {
		return
	}
	if c.owner != d.pen.id {
		if c.pattern == 0 || d.pen.rank < c.rank {
			*c = dotCell{solid: solid, rank: d.pen.rank}
		}
		// Of n lines in a cell, the newest takes one column in n.
		if c.sharers++; !solid || (x/2+y/4)%int(max(c.sharers, 1)) == 0 {
			c.color = d.pen.color
		}
		c.owner = d.pen.id
	}
	c.pattern |= dotBits[x%2][y%4]
}

func (d *Dots) isSet(x, y int) bool {
	return y >= 0 && d.cells[y/4*d.area.Width()+x/2].pattern&dotBits[x%2][y%4] != 0
}

// Segment draws the part of a straight line that lies in the area.
func (d *Dots) Segment(x0, y0, x1, y1 float64) {
	width, height := d.Size()
	from, to, dx, dy := 0.0, 1.0, x1-x0, y1-y0
	for _, side := range [2][3]float64{{x0, dx, float64(width)}, {y0, dy, float64(height)}} {
		start, run, size := side[0], side[1], side[2]
		if start < -0.5 || start > size-0.5 || start+run < -0.5 || start+run > size-0.5 {
			enter, leave := (-0.5-start)/run, (size-0.5-start)/run
			from, to = max(from, min(enter, leave)), min(to, max(enter, leave))
		}
	}
	if !(from <= to) || math.IsNaN(dx+dy) {
		return
	}
	at := func(t float64) ntcanvas.Point {
		return ntcanvas.Point{X: int(math.Floor(x0 + t*dx + 0.5)), Y: int(math.Floor(y0 + t*dy + 0.5))}
	}
	a, b := at(from), at(to)
	if a.X < b.X-1 || a.X > b.X+1 {
		for _, p := range graph.GetLinePoints(a, b) {
			d.Set(p.X, p.Y)
		}
		return
	}
	// Nearly every segment of a thinned curve is this steep, and needs no list of points.
	if a.Y > b.Y {
		a, b = b, a
	}
	d.Set(a.X, a.Y)
	for y := a.Y; y <= b.Y; y++ {
		if 2*y < a.Y+b.Y {
			d.Set(a.X, y)
		} else {
			d.Set(b.X, y)
		}
	}
}

// Flush draws the dots over whatever the area holds.
func (d *Dots) Flush() {
	width := d.area.Width()
	for i, c := range d.cells {
		if c.pattern != 0 {
			d.area.Set(i%width, i/width, runes.BrailleBlockOffset+rune(c.pattern), canvas.Style{Fg: c.color, Bold: c.solid})
		}
	}
}
