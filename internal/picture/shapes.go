package picture

import (
	"cmp"
	"math"
	"slices"

	"sgdtui/themes"
)

// Shape is a thing at a place in the data: a [Path], [Points], [Region], [Label] or [Tag], or one
// of the fields [Contours], [Regions], [Heat] and [Image]. Later shapes lie on top. In all of them a
// weight, size or opacity of 0 is the usual one.
type Shape interface{ paint(p *painter) }

// Path is a line through points in any order. A NaN breaks it.
type Path struct {
	Points  []Point
	Color   themes.Color
	Stroke  Stroke
	Weight  float64 // 1 is a curve's
	Opacity float64
	Arrow   bool // ends in a head
}

// Level is the ends of a line that runs across at a height.
func Level(x Span, y float64) []Point { return []Point{{x.Min, y}, {x.Max, y}} }

// Upright is the ends of a line that runs up at one x.
func Upright(x float64, y Span) []Point { return []Point{{x, y.Min}, {x, y.Max}} }

// Circle is points round one, of which the last is the first again. It is round under EqualScales.
func Circle(centre Point, radius float64) []Point {
	const sides = 48
	points := make([]Point, sides+1)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		points[i] = Point{centre.X + radius*cos, centre.Y + radius*sin}
	}
	return points
}

// Rectangle is the corners of one.
func Rectangle(x, y Span) []Point { return Box{x.Min, y.Min, x.Max, y.Max}.Corners() }

func (s Path) paint(p *painter) {
	line, weight, opacity := p.placeAll(s.Points), cmp.Or(s.Weight, 1), cmp.Or(s.Opacity, 1)
	var head []Point
	if last := len(line) - 1; s.Arrow && last > 0 && line[last-1].Distance(line[last]) > 0 {
		from, tip := line[last-1], line[last]
		length := max(4.5*weight*p.Pen, 0.6*p.Line)
		base := tip.Towards(from, min(length/from.Distance(tip), 0.6)) // a short arrow keeps some shaft
		dx, dy := 0.45*(tip.X-base.X), 0.45*(tip.Y-base.Y)
		head = []Point{{base.X - dy, base.Y + dx}, tip, {base.X + dy, base.Y - dx}}
		if !p.Coarse { // the line's round end would blunt a filled head
			line[last] = base
		}
	}
	p.stroke(p.Plot.clipLine(line), s.Color, s.Stroke, weight, opacity)
	if p.Coarse {
		p.stroke(p.Plot.clipLine(head), s.Color, Solid, weight, opacity)
	} else {
		p.fill(head, s.Color, opacity)
	}
}

// Points is markers or, with no Marker, specks, as in a cloud. An axis with no range holds them.
type Points struct {
	Points  []Point
	Color   themes.Color
	Marker  rune    // one of ● ▲ ■ ◆ ○ △ □ ◇ × + ★
	Size    float64 // 1 is the usual
	Opacity float64
}

// Marker is one at a place.
func Marker(at Point, marker rune, color themes.Color, size float64) Points {
	return Points{Points: []Point{at}, Marker: marker, Color: color, Size: size}
}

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
	Opacity  float64
	Outlined bool
}

func (s Region) paint(p *painter) {
	outline := p.placeAll(s.Points)
	p.fill(outline, s.Color, cmp.Or(s.Opacity, bandOpacity))
	if s.Outlined {
		p.outline(outline, s.Color, 0.6, 1)
	}
}

// Label is words at a place. It gives way to an earlier label that is there.
type Label struct {
	At    Point
	Text  string
	Color themes.Color
	Align Align
	Bold  bool
	// Right and Up move it by so many letters and lines.
	Right, Up float64
}

// Centred is plain words with their middle at a place.
func Centred(x, y float64, text string, color themes.Color) Label {
	return Label{At: Point{x, y}, Text: text, Color: color, Align: Middle}
}

func (s Label) paint(p *painter) {
	at := p.Place(s.At)
	if !p.Plot.holds(at) {
		return
	}
	y := p.Plot.down().Padded(-p.Line / 2).Clamp(at.Y - s.Up*p.Line)
	at = Point{at.X + s.Right*p.space(), p.onRow(y)}
	p.claim(Text{At: at, Align: s.Align, Text: s.Text, Color: s.Color, Bold: s.Bold})
}

// Tag is a bold name for a point. It stands on the side where it covers the least of what is already drawn.
type Tag struct {
	At    Point
	Text  string
	Color themes.Color
}

// tagSides are in letters to the right and lines up, the best first.
var tagSides = []Point{{1.5, 0}, {-1.5, 0}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}, {0, 1}, {0, -1}, {0, 2}, {0, -2}}

func (s Tag) paint(p *painter) {
	at := p.Place(s.At)
	if !p.Plot.holds(at) {
		return
	}
	best, least := Text{}, math.MaxInt
	for _, side := range tagSides {
		text := Text{Align: Align(1-cmp.Compare(side.X, 0)) / 2, Text: s.Text, Color: s.Color, Bold: true}
		text.At = Point{at.X + side.X*p.space(), p.onRow(at.Y - side.Y*p.Line)}
		box := p.boxOf(p.movedIn(text))
		hasRoom := !box.holds(at) && !slices.ContainsFunc(p.taken, box.overlaps)
		if covered := p.inkIn(box); hasRoom && covered < least {
			best, least = text, covered
		}
	}
	if best.Text != "" {
		p.claim(best)
	}
}

// inkIn counts the markers and the strong lines that reach into a box.
func (p *painter) inkIn(box Box) (count int) {
	crosses := func(piece []Point) bool { return box.clipLine(piece) != nil }
	for _, op := range p.Ops {
		switch op := op.(type) {
		case Dot:
			if op.Marker != 0 && box.holds(op.At) {
				count++
			}
		case Line:
			if op.Rule == NoRule && op.Opacity > 0.5 && slices.ContainsFunc(op.Pieces, crosses) {
				count++
			}
		}
	}
	return count
}

func (p *painter) placeAll(points []Point) []Point {
	placed := make([]Point, len(points), len(points)+1)
	for i, at := range points {
		placed[i] = p.Place(at)
	}
	return placed
}
