package picture

import (
	"math"
	"slices"

	"sgdtui/themes"
)

// Grid is a rectangle of the data, with values at even steps over it, row by row from the top.
// Its first and last rows and columns lie on the edges, except in an [Image] or a [Heat] of tiles.
type Grid struct {
	X, Y          Span
	Columns, Rows int
}

// Len is the number of values.
func (g Grid) Len() int { return g.Columns * g.Rows }

// At is the place of value i.
func (g Grid) At(i int) Point {
	across, down := float64(i%g.Columns)/float64(g.Columns-1), float64(i/g.Columns)/float64(g.Rows-1)
	return Point{g.X.At(across), g.Y.At(1 - down)}
}

// field is a shape on a grid.
type field interface{ box(p *painter) Box }

// hasField reports whether a field fills the plot, so that it needs no grid lines and no room to spare.
func (p *Panel) hasField() bool {
	return slices.ContainsFunc(p.Shapes, func(s Shape) bool {
		_, isField := s.(field)
		return isField
	})
}

func (g Grid) box(p *painter) Box {
	return Box{p.across.place(g.X.Min), p.down.place(g.Y.Max), p.across.place(g.X.Max), p.down.place(g.Y.Min)}
}

// around gives the four values that surround shares of the grid's width and height, and their weights.
func (g Grid) around(across, down float64) (corners [4]int, weights [4]float64) {
	x, y := across*float64(g.Columns-1), down*float64(g.Rows-1)
	column, row := min(int(x), g.Columns-2), min(int(y), g.Rows-2)
	x, y = x-float64(column), y-float64(row)
	i := row*g.Columns + column
	corners = [4]int{i, i + 1, i + g.Columns, i + g.Columns + 1}
	return corners, [4]float64{(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y}
}

func (g Grid) interpolate(values []float64, across, down float64) float64 {
	at, w := g.around(across, down)
	return w[0]*values[at[0]] + w[1]*values[at[1]] + w[2]*values[at[2]] + w[3]*values[at[3]]
}

// tileAt is the index of the tile at shares of the grid's width and height.
func (g Grid) tileAt(across, down float64) int {
	return min(int(down*float64(g.Rows)), g.Rows-1)*g.Columns + min(int(across*float64(g.Columns)), g.Columns-1)
}

// coarsened has no more tiles than fit on the medium at the least size.
func (g Grid) coarsened(p *painter, least Point) Grid {
	box := g.box(p)
	g.Columns = min(g.Columns, max(int(box.Width()/least.X+slack), 1))
	g.Rows = min(g.Rows, max(int(box.Height()/least.Y+slack), 1))
	return g
}

// shade tints the part of the grid that lies in the plot.
func (g Grid) shade(p *painter, detailed bool, at func(across, down float64) (themes.Color, float64)) {
	whole := g.box(p)
	part := whole.intersection(p.Plot)
	if !(part.Width() > 0 && part.Height() > 0) {
		return
	}
	left, top := (part.Left-whole.Left)/whole.Width(), (part.Top-whole.Top)/whole.Height()
	width, height := part.Width()/whole.Width(), part.Height()/whole.Height()
	inPart := func(across, down float64) (themes.Color, float64) { return at(left+across*width, top+down*height) }
	p.Ops = append(p.Ops, Shading{part, inPart, detailed})
}

// borders is the lines that part the grid's values. crossing says how far from value i to value j
// one passes, or NaN.
func (g Grid) borders(p *painter, crossing func(i, j int) float64) (pieces [][]Point) {
	var found []Point
	for i := range g.Columns * (g.Rows - 1) {
		if i%g.Columns == g.Columns-1 {
			continue
		}
		found = found[:0]
		ring := [5]int{i, i + 1, i + g.Columns + 1, i + g.Columns, i}
		for side := range 4 {
			if share := crossing(ring[side], ring[side+1]); !math.IsNaN(share) {
				found = append(found, p.Place(g.At(ring[side]).Towards(g.At(ring[side+1]), share)))
			}
		}
		// Four crossings are two lines, and fewer are one.
		for k := 1; k < len(found); k += len(found)/4 + 1 {
			pieces = append(pieces, p.Plot.clipLine(found[k-1:k+1])...)
		}
	}
	return pieces
}
