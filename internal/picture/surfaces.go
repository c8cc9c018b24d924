package picture

import (
	"cmp"
	"math"

	"sgdtui/themes"
)

// Contours shades a surface in bands of equal height, the lowest brightest, and draws the lines
// between them. Its grid is at least 2 by 2.
type Contours struct {
	Grid
	Heights []float64
	Levels  int // usually 12
	Color   themes.Color
}

func (s Contours) paint(p *painter) {
	all, count := SpanOf(s.Heights...), float64(cmp.Or(s.Levels, 12))
	if !(all.Length() > 0) {
		return
	}
	washed := !p.Coarse || p.Theme.Washes
	if !washed { // as many lines of dots would hide the paths
		count = math.Ceil(count / 2)
	}
	levels := make([]float64, len(s.Heights))
	for i, h := range s.Heights {
		levels[i] = count - 1e-9 // the top, and whatever is not a number, lies in the last band
		if h < all.Max {
			levels[i] = count * max(h-all.Min, 0) / all.Length()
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
	s.shade(p, false, s.tint)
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

// tint interpolates each nearby class's lead, so that a border falls between the grid's points.
func (s Regions) tint(across, down float64) (themes.Color, float64) {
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
}
