package picture

import (
	"cmp"
	"math"
	"slices"

	"sgdtui/internal/kernel/number"
	"sgdtui/themes"
)

// Grid is a rectangle of the data, with values at even steps over it, row by row from the top.
// Its first and last rows and columns lie on the edges, except in a [Heat] of tiles.
type Grid struct {
	Min, Max      Point
	Columns, Rows int
}

// At is the place of value i.
func (g Grid) At(i int) Point {
	across, down := float64(i%g.Columns)/float64(g.Columns-1), float64(i/g.Columns)/float64(g.Rows-1)
	return Point{g.Min.X + across*(g.Max.X-g.Min.X), g.Max.Y - down*(g.Max.Y-g.Min.Y)}
}

func (g Grid) extent(visit func(Point)) { visit(g.Min); visit(g.Max) }

func (g Grid) box(p *painter) Box {
	low, high := p.Place(g.Min), p.Place(g.Max)
	return Box{low.X, high.Y, high.X, low.Y}
}

// around gives the four values that surround shares of the grid's width and height, and their weights.
func (g Grid) around(across, down float64) (corners [4]int, weights [4]float64) {
	x, y := across*float64(g.Columns-1), down*float64(g.Rows-1)
	column, row := min(int(x), g.Columns-2), min(int(y), g.Rows-2)
	x, y = x-float64(column), y-float64(row)
	i := row*g.Columns + column
	return [4]int{i, i + 1, i + g.Columns, i + g.Columns + 1}, [4]float64{(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y}
}

func (g Grid) interpolate(values []float64, across, down float64) float64 {
	at, w := g.around(across, down)
	return w[0]*values[at[0]] + w[1]*values[at[1]] + w[2]*values[at[2]] + w[3]*values[at[3]]
}

// shade tints the part of the grid that lies in the plot.
func (g Grid) shade(p *painter, detailed bool, at func(across, down float64) (themes.Color, float64)) {
	whole := g.box(p)
	part := Box{max(whole.Left, p.Plot.Left), max(whole.Top, p.Plot.Top), min(whole.Right, p.Plot.Right), min(whole.Bottom, p.Plot.Bottom)}
	if !(part.Width() > 0 && part.Height() > 0) {
		return
	}
	left, top := (part.Left-whole.Left)/whole.Width(), (part.Top-whole.Top)/whole.Height()
	width, height := part.Width()/whole.Width(), part.Height()/whole.Height()
	p.Ops = append(p.Ops, Shading{part, func(across, down float64) (themes.Color, float64) { return at(left+across*width, top+down*height) }, detailed})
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
				found = append(found, p.Place(between(g.At(ring[side]), g.At(ring[side+1]), share)))
			}
		}
		for k := 1; k < len(found); k += len(found)/4 + 1 {
			pieces = append(pieces, p.Plot.clipLine(found[k-1:k+1])...)
		}
	}
	return pieces
}

// Contours shades a surface in bands of equal height, the lowest brightest, and draws the lines
// between them. Its grid is at least 2 by 2.
type Contours struct {
	Grid
	Heights []float64
	Levels  int // usually 12
	Color   themes.Color
}

func (s Contours) paint(p *painter) {
	all, count := emptySpan(), float64(cmp.Or(s.Levels, 12))
	for _, h := range s.Heights {
		all.add(h)
	}
	if !(all.low < all.high) {
		return
	}
	washed := !p.Coarse || p.Theme.Washes
	if !washed {
		count = math.Ceil(count / 2)
	}
	levels := make([]float64, len(s.Heights))
	for i, h := range s.Heights {
		if levels[i] = count - 1e-9; h < all.high {
			levels[i] = count * max(h-all.low, 0) / (all.high - all.low)
		}
	}
	if washed {
		s.shade(p, false, func(across, down float64) (themes.Color, float64) {
			depth := 1 - math.Floor(s.interpolate(levels, across, down))/count
			return s.Color, 0.02 + 0.36*depth*(0.4+0.6*depth)
		})
	}
	if p.Coarse && washed {
		return // dots would be taken for paths
	}
	var pieces [][]Point
	for level := 1.0; level < count; level++ {
		pieces = append(pieces, s.borders(p, func(i, j int) float64 {
			if (levels[i] < level) == (levels[j] < level) {
				return math.NaN()
			}
			return (level - levels[i]) / (levels[j] - levels[i])
		})...)
	}
	p.stroke(pieces, s.Color, Solid, 0.4, 0.35)
}

// Regions tints each place with the colour of the class that wins there, the more the larger its
// lead, and draws the borders. Its grid is at least 2 by 2.
type Regions struct {
	Grid
	Class  []int
	Lead   []float64 // over the next class: 0 on a border, and from about 1 a clear one
	Colors []themes.Color
}

func (s Regions) paint(p *painter) {
	s.shade(p, false, func(across, down float64) (themes.Color, float64) {
		corners, weights := s.around(across, down)
		winner, best := -1, -0.1
		for _, candidate := range corners {
			class, lead := s.Class[candidate], 0.0
			if class == winner {
				continue
			}
			for k, i := range corners {
				if s.Class[i] == class {
					lead += weights[k] * s.Lead[i]
				} else {
					lead -= weights[k] * s.Lead[i]
				}
			}
			if lead > best {
				winner, best = class, lead
			}
		}
		if winner < 0 { // where three meet
			return 0, 0
		}
		return s.Colors[winner%len(s.Colors)], 0.06 + 0.26*best/math.Sqrt(1+best*best)
	})
	if p.Coarse && p.Theme.Washes {
		return
	}
	p.stroke(s.borders(p, func(i, j int) float64 {
		if s.Class[i] == s.Class[j] {
			return math.NaN()
		}
		return (s.Lead[i] + 1e-300) / (s.Lead[i] + s.Lead[j] + 2e-300)
	}), p.Theme.Text, Solid, 0.6, 0.85)
}

// Heat shows signed values in the theme's two colours for signs.
type Heat struct {
	Grid
	Values []float64 // one that is number.Absent leaves its tile empty
	// Scale is the size of a value that gets full colour; 0 takes the largest.
	Scale float64
	// Smooth blends the values, as samples of a surface. Otherwise each is a tile, an exact zero is
	// marked, and where tiles would be too small to see, one shows the largest of several.
	Smooth bool
	// Image has tiles touch, and tints them in proportion, with no mark for a zero.
	Image bool
}

func (s Heat) paint(p *painter) {
	scale := s.Scale
	for _, v := range s.Values {
		if s.Scale == 0 && v-v == 0 {
			scale = max(scale, math.Abs(v))
		}
	}
	negative, positive := p.Theme.Negative, p.Theme.Positive
	tint := func(signed float64) (themes.Color, float64) {
		if signed < 0 {
			return negative, -signed
		} else if math.IsNaN(signed) {
			return 0, 0
		}
		return positive, signed
	}
	if s.Smooth {
		s.shade(p, false, func(across, down float64) (themes.Color, float64) {
			return tint(0.85 * min(max(s.interpolate(s.Values, across, down)/scale, -1), 1))
		})
		return
	}
	box, least := s.box(p), Point{2 * p.Grain, 2 * p.Grain}
	if p.Coarse {
		least = Point{p.Cell, p.Line}
	}
	columns, rows := min(s.Columns, max(int(box.Width()/least.X+1e-6), 1)), min(s.Rows, max(int(box.Height()/least.Y+1e-6), 1))
	tile, values := Point{box.Width() / float64(columns), box.Height() / float64(rows)}, s.pooled(columns, rows)
	roomy := !p.Coarse && !s.Image && min(tile.X, tile.Y) > 0.4*p.Line
	var marks []Op
	for i, v := range values {
		middle := Point{box.Left + (float64(i%columns)+0.5)*tile.X, box.Top + (float64(i/columns)+0.5)*tile.Y}
		switch values[i] = 0; {
		case number.IsAbsent(v):
			values[i] = v
		case v-v != 0:
			marks = append(marks, Dot{middle, min(0.25*p.Line, tile.X/2), '×', p.Theme.Bad, 1})
		case s.Image:
			values[i] = math.Copysign(0.06+0.94*min(math.Abs(v)/max(scale, math.SmallestNonzeroFloat64), 1), v)
		case v != 0:
			values[i] = math.Copysign(0.14+0.76*math.Sqrt(min(math.Abs(v)/scale, 1)), v)
		case roomy:
			marks = append(marks, Dot{middle, 0.1 * p.Line, 0, p.Theme.Dim, 1})
		}
	}
	switch {
	case p.Coarse:
		p.Ops = append(p.Ops, Tiles{box, columns, rows, values, negative, positive})
	case roomy:
		gap := 0.06 * p.Line
		for i, v := range values {
			left, top := box.Left+float64(i%columns)*tile.X+gap, box.Top+float64(i/columns)*tile.Y+gap
			color, opacity := tint(v)
			p.fill(Rectangle(Point{left, top}, Point{left + tile.X - 2*gap, top + tile.Y - 2*gap}, 0).Points, color, opacity)
		}
	default:
		s.shade(p, true, func(across, down float64) (themes.Color, float64) {
			return tint(values[min(int(down*float64(rows)), rows-1)*columns+min(int(across*float64(columns)), columns-1)])
		})
	}
	p.Ops = append(p.Ops, marks...)
}

// pooled shrinks the values to a smaller grid, keeping the largest of each part, or a NaN.
func (s Heat) pooled(columns, rows int) []float64 {
	pooled, places := slices.Repeat([]float64{number.Absent()}, columns*rows), make([]int, s.Columns)
	for x := range places {
		places[x] = x * columns / s.Columns
	}
	for y := range s.Rows {
		row := pooled[y*rows/s.Rows*columns:]
		for x, v := range s.Values[y*s.Columns:][:s.Columns] {
			if kept := &row[places[x]]; number.IsAbsent(*kept) || !(math.Abs(v) <= math.Abs(*kept)) && !math.IsNaN(*kept) && !number.IsAbsent(v) {
				*kept = v
			}
		}
	}
	return pooled
}

// hasField reports whether a field fills the plot, so that it needs no grid and no room to spare.
func (p *Panel) hasField() bool {
	return slices.ContainsFunc(p.Shapes, func(s Shape) bool { _, field := s.(interface{ At(int) Point }); return field })
}
