package picture

import (
	"math"

	"sgdtui/themes"
)

// Medium is what a panel is drawn on, in its own units: dots, pixels or points.
type Medium struct {
	Theme *themes.Theme
	Line  float64 // the height of a line of text
	// Cell is the width of a terminal's cell, to which text and plots keep. It is 0 in print.
	Cell  float64
	Width func(text string) float64
	Pen   float64 // the width of a curve
	Grain float64 // the least distance that shows
	// Coarse says that a cell holds one glyph in one colour, so that an axis takes a cell's width.
	Coarse bool
	// Captioned says that notes outside the panels explain their ink.
	Captioned bool
}

func (m *Medium) inPrint() bool  { return m.Cell == 0 }
func (m *Medium) inPixels() bool { return m.Cell > 0 && !m.Coarse }

// space is the width of a gap between words.
func (m *Medium) space() float64 { return max(m.Cell, 0.4*m.Line) }

// onGrid rounds a length down to whole cells of a terminal.
func (m *Medium) onGrid(length, cell float64) float64 {
	if m.inPrint() {
		return length
	}
	return cell * math.Floor(length/cell+1e-9)
}

// Box is a rectangle on a medium, where y runs down.
type Box struct{ Left, Top, Right, Bottom float64 }

// Width is the distance across.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height is the distance down.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// Corners go round the box.
func (b Box) Corners() []Point {
	return []Point{{b.Left, b.Top}, {b.Right, b.Top}, {b.Right, b.Bottom}, {b.Left, b.Bottom}}
}

func (b Box) across() Span { return Span{b.Left, b.Right} }
func (b Box) down() Span   { return Span{b.Top, b.Bottom} }

// slack is a length that is only rounding.
const slack = 1e-6

func (b Box) holds(p Point) bool {
	return p.X >= b.Left-slack && p.X <= b.Right+slack && p.Y >= b.Top-slack && p.Y <= b.Bottom+slack
}

func (b Box) overlaps(o Box) bool {
	return b.Left+slack < o.Right && o.Left+slack < b.Right && b.Top+slack < o.Bottom && o.Top+slack < b.Bottom
}

func (b Box) intersection(o Box) Box {
	return Box{max(b.Left, o.Left), max(b.Top, o.Top), min(b.Right, o.Right), min(b.Bottom, o.Bottom)}
}

// Drawing is a panel as a medium will show it.
type Drawing struct {
	X, Y Axis
	Plot Box // where the data goes; empty if there was no room
	Ops  []Op

	across, down scale
}

// Place is where a point of the data lies on the medium.
func (d *Drawing) Place(at Point) Point { return Point{d.across.place(at.X), d.down.place(at.Y)} }

// farOff is beyond any medium, yet not more than arithmetic can bear.
const farOff = 1e7

// scale maps an axis to a stretch of the medium.
type scale struct {
	log            bool
	origin, factor float64 // of scaled values
	start          float64 // where the axis's Min lies
	zero           float64 // where a log axis puts what is not above 0
}

func newScale(a Axis, from, to, zero float64) scale {
	origin := a.scaled(a.Min)
	return scale{a.Log, origin, (to - from) / (a.scaled(a.Max) - origin), from, zero}
}

func (s *scale) place(v float64) float64 {
	if s.log {
		if v <= 0 {
			return s.zero
		}
		v = math.Log(v) * math.Log10E
	}
	return s.start + min(max((v-s.origin)*s.factor, -farOff), farOff)
}
