package picture

import (
	"math"

	"sgdtui/themes"
)

// Op is one piece of ink: a [Line], [Area], [Dot], [Shading], [Tiles] or [Text]. Later ones lie on
// top. In all of them the zero colour is that of plain text.
type Op interface{ op() }

// Line is open polylines with round ends and joins.
type Line struct {
	Pieces  [][]Point
	Color   themes.Color
	Width   float64
	Opacity float64
	Rule    Rule
}

// Rule says that a line is a level or upright part of the axes, which cells have glyphs for.
type Rule int

// The rules.
const (
	NoRule Rule = iota
	GridRule
	AxisRule
	TickRule
	EventRule
	CursorRule
)

// Area is a filled polygon.
type Area struct {
	Outline []Point
	Color   themes.Color
	Opacity float64
}

// Dot is a marker or, with no Marker, a speck.
type Dot struct {
	At      Point
	Radius  float64
	Marker  rune
	Color   themes.Color
	Opacity float64
}

// Shading tints a box. At takes shares of its width and height, from the top left.
type Shading struct {
	Box Box
	At  func(across, down float64) (color themes.Color, opacity float64)
	// Detailed says that it may change abruptly anywhere, as small tiles and an image's pixels do.
	Detailed bool
}

// Tiles is a heat map with at most a value to a cell. Only a coarse medium gets it.
type Tiles struct {
	Box                Box
	Columns, Rows      int
	Values             []float64 // opacities, row by row from the top, with the values' signs; NaN for no tile
	Negative, Positive themes.Color
}

// Text is one line of words.
type Text struct {
	At    Point // half way up the line
	Align Align
	Text  string
	Color themes.Color
	Bold  bool
	// Columns, in print, asks for letters of equal width that fill so much of the line.
	Columns float64
	// Backed says that it may lie over other ink.
	Backed bool
	// Upright, in print, turns it about its place to read upwards.
	Upright bool
}

// Align is the share of a text's width that lies to the left of its place.
type Align float64

// The alignments.
const (
	Left   Align = 0
	Middle Align = 0.5
	Right  Align = 1
)

func (Line) op()    {}
func (Area) op()    {}
func (Dot) op()     {}
func (Shading) op() {}
func (Tiles) op()   {}
func (Text) op()    {}

// Plain turns a dot into lines and areas, with a rim of the paper's colour that keeps its shape clear.
func (d Dot) Plain(paper themes.Color) []Op {
	arm, width := 0.85*d.Radius, 0.55*d.Radius
	strokes := func(dx, dy float64) []Op {
		x, y := d.At.X, d.At.Y
		pieces := [][]Point{{{x - dx, y - dy}, {x + dx, y + dy}}, {{x - dy, y + dx}, {x + dy, y - dx}}}
		return []Op{
			Line{Pieces: pieces, Color: paper, Width: 1.7 * width, Opacity: 0.8 * d.Opacity},
			Line{Pieces: pieces, Color: d.Color, Width: width, Opacity: d.Opacity},
		}
	}
	corners, turn, size, notch := 16, 0.0, 1.0, 1.0
	switch d.Marker {
	case '×':
		return strokes(arm, arm)
	case '+':
		return strokes(1.3*arm, 0)
	case '▲', '△':
		corners, size = 3, 1.35
	case '■', '□':
		corners, turn, size = 4, 0.125, 1.25
	case '◆', '◇':
		corners, size = 4, 1.3
	case '★':
		corners, size, notch = 10, 1.6, 0.45
	}
	polygon := func(radius float64, color themes.Color, opacity float64) Op {
		outline := make([]Point, corners)
		for i := range outline {
			sin, cos := math.Sincos(2 * math.Pi * (turn + float64(i)/float64(corners)))
			reach := radius * size * []float64{1, notch}[i%2]
			outline[i] = Point{d.At.X + reach*sin, d.At.Y - reach*cos}
		}
		return Area{outline, color, opacity * d.Opacity}
	}
	switch d.Marker {
	case 0:
		return []Op{polygon(d.Radius, d.Color, 1)}
	case '○', '△', '□', '◇':
		return []Op{polygon(1.05*d.Radius, d.Color, 1), polygon(0.58*d.Radius, paper, 1)}
	}
	return []Op{polygon(1.25*d.Radius, paper, 0.8), polygon(d.Radius, d.Color, 1)}
}
