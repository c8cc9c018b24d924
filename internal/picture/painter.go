package picture

import (
	"math"

	"sgdtui/themes"
)

// How much of the paper the lesser inks let through.
const (
	bandOpacity  = 0.18
	noiseOpacity = 0.36
	faintOpacity = 0.3
)

// markerRadius is that of a marker of the usual size, in lines.
const markerRadius = 0.25

// A terminal's plot of more than usualRows is looked at from further away, so its pen grows, by at most thickestPen.
const usualRows, thickestPen = 14, 1.4

// painter is one drawing in the making.
type painter struct {
	*Drawing
	Medium
	panel *Panel
	box   Box
	words []Text // they go over all other ink
	taken []Box  // by words in the plot
	named bool   // the curves' labels are at their ends
}

// Draw lays the panel out in a box: its title and legend, the plot, and the axes' labels.
func (p *Panel) Draw(box Box, m Medium) *Drawing {
	x, y, surveys := p.fit()
	pt := &painter{Drawing: &Drawing{X: x, Y: y}, Medium: m, panel: p, box: box}
	if xTicks, yTicks, fits := pt.layOut(); fits {
		if !p.Bare {
			pt.axes(xTicks, yTicks)
		}
		if !m.inPrint() {
			pt.Pen *= Span{1, thickestPen}.Clamp(math.Sqrt(pt.Plot.Height() / m.Line / usualRows))
		}
		for _, shape := range p.Shapes {
			shape.paint(pt)
		}
		pt.curves(surveys)
	} else {
		pt.Plot = Box{}
	}
	for _, text := range pt.words {
		pt.Ops = append(pt.Ops, text)
	}
	return pt.Drawing
}

// stroke draws lines with a weight, where 1 is a curve's.
func (p *painter) stroke(pieces [][]Point, color themes.Color, stroke Stroke, weight, opacity float64) {
	if len(pieces) == 0 {
		return
	}
	line, unit := Line{Pieces: pieces, Color: color, Width: weight * p.Pen, Opacity: opacity}, p.Pen
	if p.Coarse { // dashes of whole dots are even
		unit = 1
	}
	switch stroke {
	case Faint:
		line.Width, line.Opacity = 0.7*line.Width, faintOpacity*opacity
	case Dashed:
		line.Pieces, line.Width, line.Opacity = dashes(pieces, 3.2*unit, 2.8*unit), 0.7*line.Width, 0.95*opacity
	case Dotted:
		line.Pieces, line.Width, line.Opacity = dashes(pieces, 0.01*unit, 1.99*unit), 0.8*line.Width, 0.8*opacity
	}
	p.Ops = append(p.Ops, line)
}

// fill tints a polygon. Cells with no tints get those of its edges that lie in the plot.
func (p *painter) fill(outline []Point, color themes.Color, opacity float64) {
	if p.Coarse && !p.Theme.Washes {
		p.outline(outline, color, 0, min(2*opacity, 1))
		return
	}
	if clipped := p.Plot.clipPolygon(outline); len(clipped) > 2 {
		p.Ops = append(p.Ops, Area{clipped, color, opacity})
	}
}

func (p *painter) outline(polygon []Point, color themes.Color, weight, opacity float64) {
	if len(polygon) > 0 {
		p.stroke(p.Plot.clipLine(append(polygon, polygon[0])), color, Solid, weight, opacity)
	}
}

// dot draws a marker with a size, where 1 is that of a curve's, if it lies in the plot.
func (p *painter) dot(at Point, marker rune, color themes.Color, size, opacity float64) {
	if p.Plot.holds(at) {
		p.Ops = append(p.Ops, Dot{at, markerRadius * p.Line * size, marker, color, opacity})
	}
}

// rule draws a part of the axes, on whole pixels so that it is crisp.
func (p *painter) rule(kind Rule, from, to Point, color themes.Color, opacity float64) {
	width := max(p.Pen/2.6, min(p.Grain, 1))
	if p.inPixels() {
		width = math.Round(width)
		crisp := func(at Point) Point {
			x, y := min(at.X, p.Plot.Right-width), min(at.Y, p.Plot.Bottom-width)
			return Point{math.Floor(x) + width/2, math.Floor(y) + width/2}
		}
		from, to = crisp(from), crisp(to)
	}
	pieces := [][]Point{{from, to}}
	if kind == EventRule && !p.Coarse {
		pieces = dashes(pieces, 1.5*p.Pen, 2*p.Pen)
	}
	p.Ops = append(p.Ops, Line{pieces, color, width, opacity, kind})
}
