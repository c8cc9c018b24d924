package picture

import (
	"cmp"
	"math"

	"sgdtui/themes"
)

// Shape is a thing at a place in the data: a [Path], [Points], [Region], [Disc] or [Label], or one
// of the fields [Contours], [Regions] and [Heat]. Later shapes lie on top. In all of them a weight,
// size or opacity of 0 is the usual one.
type Shape interface {
	// extent visits the points that an axis with no range must hold.
	extent(visit func(Point))
	paint(p *painter)
}

// Path is a line through points in any order. A NaN breaks it.
type Path struct {
	Points  []Point
	Color   themes.Color
	Stroke  Stroke
	Weight  float64 // 1 is a curve's
	Opacity float64
	Arrow   bool // ends in a head
}

func (s Path) extent(visit func(Point)) { visitAll(s.Points, visit) }

func (s Path) paint(p *painter) {
	line, weight, opacity := p.placeAll(s.Points), cmp.Or(s.Weight, 1), cmp.Or(s.Opacity, 1)
	var head []Point
	if n := len(line); s.Arrow && n > 1 {
		from, tip := line[n-2], line[n-1]
		if length := math.Hypot(tip.X-from.X, tip.Y-from.Y); length > 0 {
			base := between(tip, from, min(max(4.5*weight*p.Pen, 0.6*p.Line)/length, 0.6))
			dx, dy := 0.45*(tip.X-base.X), 0.45*(tip.Y-base.Y)
			head = []Point{{base.X - dy, base.Y + dx}, tip, {base.X + dy, base.Y - dx}}
			if !p.Coarse {
				line[n-1] = base
			}
		}
	}
	p.stroke(p.Plot.clipLine(line), s.Color, s.Stroke, weight, opacity)
	if p.Coarse {
		p.stroke(p.Plot.clipLine(head), s.Color, Solid, weight, opacity)
	} else {
		p.fill(head, s.Color, opacity)
	}
}

// Points is markers or, with no Marker, specks, as in a cloud.
type Points struct {
	Points  []Point
	Color   themes.Color
	Marker  rune    // one of ● ▲ ■ ◆ ○ △ □ ◇ × + ★
	Size    float64 // 1 is the usual
	Opacity float64
}

func (s Points) extent(visit func(Point)) { visitAll(s.Points, visit) }

func (s Points) paint(p *painter) {
	size := cmp.Or(s.Size, 1)
	if s.Marker == 0 {
		size *= 0.5
	}
	for _, at := range s.Points {
		p.dot(p.Place(at), s.Marker, s.Color, size, cmp.Or(s.Opacity, 1))
	}
}

// Region is a tinted polygon.
type Region struct {
	Points   []Point
	Color    themes.Color
	Opacity  float64 // usually a band's
	Outlined bool
}

// Rectangle is the region between two corners.
func Rectangle(from, to Point, color themes.Color) Region {
	return Region{Points: []Point{from, {to.X, from.Y}, to, {from.X, to.Y}}, Color: color}
}

func (s Region) extent(visit func(Point)) { visitAll(s.Points, visit) }

func (s Region) paint(p *painter) {
	outline := p.placeAll(s.Points)
	p.fill(outline, s.Color, cmp.Or(s.Opacity, bandOpacity))
	if s.Outlined && len(outline) > 0 {
		p.stroke(p.Plot.clipLine(append(outline, outline[0])), s.Color, Solid, 0.6, 1)
	}
}

// Disc is a tinted circle, with its radius in the data's units. It is round under EqualScales.
type Disc struct {
	At       Point
	Radius   float64
	Color    themes.Color
	Opacity  float64 // usually a band's
	Outlined bool
}

// Rim is points round the disc, of which the last is the first again.
func (s Disc) Rim() []Point {
	points := make([]Point, 49)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(points)-1))
		points[i] = Point{s.At.X + s.Radius*cos, s.At.Y + s.Radius*sin}
	}
	return points
}

func (s Disc) region() Region { return Region{s.Rim(), s.Color, s.Opacity, s.Outlined} }

func (s Disc) extent(visit func(Point)) { s.region().extent(visit) }
func (s Disc) paint(p *painter)         { s.region().paint(p) }

// Label is words at a place. It gives way to an earlier label that is there.
type Label struct {
	At    Point
	Text  string
	Color themes.Color
	Align Align
	Bold  bool
	// Offset moves it by so many letters to the right and lines up.
	Offset Point
}

func (s Label) extent(visit func(Point)) { visit(s.At) }

func (s Label) paint(p *painter) {
	if at := p.Place(s.At); p.Plot.holds(at) {
		y := min(max(at.Y-s.Offset.Y*p.Line, p.Plot.Top+p.Line/2), p.Plot.Bottom-p.Line/2)
		p.claim(Text{At: Point{at.X + s.Offset.X*p.space(), p.onRow(y)}, Align: s.Align, Text: s.Text, Color: s.Color, Bold: s.Bold})
	}
}

func visitAll(points []Point, visit func(Point)) {
	for _, at := range points {
		visit(at)
	}
}

func (p *painter) placeAll(points []Point) []Point {
	placed := make([]Point, len(points), len(points)+1)
	for i, at := range points {
		placed[i] = p.Place(at)
	}
	return placed
}
