// Package picture says what to draw, in the data's coordinates. A [Panel] is the description, and
// [Panel.Draw] turns it into plain lines, areas and text for a [Medium]. Ranges, ticks, thinning and
// the places of labels are decided here, once; the packages below only put ink on cells, pixels or
// paper. It knows nothing of races.
package picture

import (
	"math"

	"sgdtui/themes"
)

// Panel is everything in one pair of axes. It must not change once it has been drawn.
type Panel struct {
	Title, Note string
	Keys        []Key // a legend, after the title
	X, Y        Axis  // one with no range takes that of the contents
	Shapes      []Shape
	Curves      []Curve // over the shapes; the last lies on top
	Marks       []Mark
	Cursor      *float64
	// Smooth, if above 0, draws only the curves' trends, over so many 160ths of the x axis on each side.
	Smooth int
	// Raw draws a noisy curve boldly as it is, with no trend.
	Raw bool
	// Unnamed ends the curves with their markers alone, where another panel has their labels.
	Unnamed bool
	// Keyed leaves every label to a legend outside the panel.
	Keyed bool
	// Bare leaves out the axes, for a diagram.
	Bare bool
	// EqualScales makes a unit as long on one axis as on the other, so that circles are round.
	EqualScales bool
}

// Add puts shapes on top of the others.
func (p *Panel) Add(shapes ...Shape) { p.Shapes = append(p.Shapes, shapes...) }

// AddKey puts an entry at the end of the legend.
func (p *Panel) AddKey(symbol, text string, color themes.Color) {
	p.Keys = append(p.Keys, Key{symbol, text, color})
}

// Key is an entry of a legend.
type Key struct {
	Symbol, Text string
	Color        themes.Color
}

// Point is a place: in the data for a [Panel], and on the medium for a [Drawing].
type Point struct{ X, Y float64 }

// Towards is the point a share of the way to another.
func (p Point) Towards(to Point, share float64) Point {
	return Point{p.X + share*(to.X-p.X), p.Y + share*(to.Y-p.Y)}
}

// Distance is the length of the straight line to another point.
func (p Point) Distance(to Point) float64 { return math.Hypot(to.X-p.X, to.Y-p.Y) }

// Series is points in order of x. Tip, if set, is one more after them. A y that is
// number.Absent is passed over; any other that is not finite breaks the line, and is marked.
type Series struct {
	X, Y []float64
	Tip  *Point
}

// Curve is a quantity against x. One too noisy to read is drawn faintly, under its trend.
type Curve struct {
	Series
	Low, High *Series // the edges of a band round it, if any
	Color     themes.Color
	Marker    rune   // drawn at its end; 0 for none
	Label     string // after the marker or, if there is none, on the curve
	Stroke    Stroke
	// Steps says that a value holds until the next one, as a setting does.
	Steps bool
	// Guide is for a bound, a floor or a memory: it has no say in the ranges.
	Guide bool
	// Wild says that the curve is running away, so that the y axis must not follow it up.
	Wild bool
}

// Stroke is how a line is drawn.
type Stroke int

// The strokes.
const (
	Solid Stroke = iota
	Dashed
	Dotted
	Faint // unbroken, and behind all others
)

// Mark is an event at one x.
type Mark struct {
	X     float64
	Color themes.Color
	Label string
}
