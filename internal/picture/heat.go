package picture

import (
	"math"
	"slices"

	"sgdtui/internal/kernel/number"
	"sgdtui/themes"
)

// Heat shows signed values in the theme's two colours for signs.
type Heat struct {
	Grid
	Values []float64 // one that is number.Absent leaves its tile empty
	// Scale is the size of a value that gets full colour; 0 takes the largest.
	Scale float64
	// Smooth blends the values, as samples of a surface. Otherwise each is a tile, an exact zero is
	// marked, and where tiles would be too small to see, one shows the largest of several.
	Smooth bool
}

// signedInk is the colour and the opacity that show a value between −1 and 1.
func signedInk(value float64, positive, negative themes.Color) (themes.Color, float64) {
	switch {
	case math.IsNaN(value):
		return 0, 0
	case value < 0:
		return negative, -value
	}
	return positive, value
}

func (s Heat) paint(p *painter) {
	if s.Scale == 0 {
		all := SpanOf(s.Values...)
		s.Scale = max(-all.Min, all.Max)
	}
	if !s.Smooth {
		s.paintTiles(p)
		return
	}
	s.shade(p, false, func(across, down float64) (themes.Color, float64) {
		value := Span{-1, 1}.Clamp(s.interpolate(s.Values, across, down) / s.Scale)
		return signedInk(0.85*value, p.Theme.Positive, p.Theme.Negative)
	})
}

func (s Heat) paintTiles(p *painter) {
	t, box, least := p.Theme, s.box(p), Point{2 * p.Grain, 2 * p.Grain}
	if p.Coarse {
		least = Point{p.Cell, p.Line}
	}
	shown := s.coarsened(p, least)
	width, height := box.Width()/float64(shown.Columns), box.Height()/float64(shown.Rows)
	apart := !p.Coarse && min(width, height) > 0.4*p.Line // there is room for a gap round each tile
	values := s.pooled(shown)
	var marks []Op
	for i, v := range values {
		if number.IsAbsent(v) {
			continue
		}
		column, row := float64(i%shown.Columns), float64(i/shown.Columns)
		middle := Point{box.Left + (column+0.5)*width, box.Top + (row+0.5)*height}
		values[i] = 0
		switch {
		case !number.IsFinite(v):
			marks = append(marks, Dot{middle, min(markerRadius*p.Line, width/2), '×', t.Bad, 1})
		case v != 0: // even the least must not pass for 0
			values[i] = math.Copysign(0.14+0.76*math.Sqrt(min(math.Abs(v)/s.Scale, 1)), v)
		case apart:
			marks = append(marks, Dot{middle, 0.1 * p.Line, 0, t.Dim, 1})
		}
	}
	switch {
	case p.Coarse:
		p.Ops = append(p.Ops, Tiles{box, shown.Columns, shown.Rows, values, t.Negative, t.Positive})
	case apart:
		gap := 0.06 * p.Line
		for i, v := range values {
			left, top := box.Left+float64(i%shown.Columns)*width+gap, box.Top+float64(i/shown.Columns)*height+gap
			color, opacity := signedInk(v, t.Positive, t.Negative)
			p.fill(Box{left, top, left + width - 2*gap, top + height - 2*gap}.Corners(), color, opacity)
		}
	default:
		s.shade(p, true, func(across, down float64) (themes.Color, float64) {
			return signedInk(values[shown.tileAt(across, down)], t.Positive, t.Negative)
		})
	}
	p.Ops = append(p.Ops, marks...)
}

// pooled shrinks the values to a smaller grid, keeping the largest of each part, or a NaN.
func (s Heat) pooled(to Grid) []float64 {
	pooled, places := slices.Repeat([]float64{number.Absent()}, to.Len()), make([]int, s.Columns)
	for x := range places {
		places[x] = x * to.Columns / s.Columns
	}
	for y := range s.Rows {
		row := pooled[y*to.Rows/s.Rows*to.Columns:]
		for x, v := range s.Values[y*s.Columns:][:s.Columns] {
			kept := &row[places[x]]
			if math.Abs(v) > math.Abs(*kept) || number.IsAbsent(*kept) || math.IsNaN(v) && !number.IsAbsent(v) {
				*kept = v
			}
		}
	}
	return pooled
}

// Image is pixels that touch. Where they would be too small to see, one shows the mean of several.
type Image struct {
	Grid
	Values []float64 // from −1 to 1; a negative one has the theme's colour for those
	Color  themes.Color
}

// imageBacking is the opacity of a pixel of 0, so that an image's edges show.
const imageBacking = 0.1

func (s Image) paint(p *painter) {
	least := Point{2 * p.Grain, 2 * p.Grain}
	if p.Coarse && p.Theme.Monochrome() { // single dots
		least = Point{p.Grain, p.Grain}
	}
	shown := s.coarsened(p, least)
	sums, counts := make([]float64, shown.Len()), make([]float64, shown.Len())
	for i, v := range s.Values {
		at := shown.tileAt((float64(i%s.Columns)+0.5)/float64(s.Columns), (float64(i/s.Columns)+0.5)/float64(s.Rows))
		sums[at] += v
		counts[at]++
	}
	s.shade(p, true, func(across, down float64) (themes.Color, float64) {
		at := shown.tileAt(across, down)
		color, opacity := signedInk(sums[at]/counts[at], s.Color, p.Theme.Negative)
		return color, imageBacking + (1-imageBacking)*opacity
	})
}
