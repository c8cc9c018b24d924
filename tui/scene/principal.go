// Package scene works out the pictures of a model: its decision boundary, its predictions, and the
// lanes' paths over the objective's contours. It knows nothing of screens.
package scene

import (
	"context"
	"math"
	"math/rand/v2"

	"sgdtui/data"
	"sgdtui/internal/kernel"
)

// cloud is points in a space of any dimension, as the rows of a set.
type cloud struct {
	*data.Set
	mean []float64
}

func newCloud(set *data.Set) cloud {
	c := cloud{set, make([]float64, set.Features)}
	for i := range set.Rows() {
		c.addRow(c.mean, 1/float64(set.Rows()), i)
	}
	return c
}

func (c cloud) addRow(dst []float64, s float64, i int) {
	if c.Sparse == nil {
		kernel.AddScaled(dst, s, c.Row(i))
		return
	}
	index, value := c.Sparse.Row(i)
	kernel.SparseAddOuter(dst, s, index, value, []float64{1})
}

// along is every point's coordinate in a direction, measured from the mean.
func (c cloud) along(direction []float64) []float64 {
	coordinates, origin := make([]float64, c.Rows()), kernel.Dot(c.mean, direction)
	for i := range coordinates {
		if c.Sparse == nil {
			coordinates[i] = kernel.Dot(c.Row(i), direction)
		} else {
			index, value := c.Sparse.Row(i)
			kernel.SparseAffine(coordinates[i:i+1], 1, index, value, direction, nil)
		}
		coordinates[i] -= origin
	}
	return coordinates
}

// principal returns orthonormal directions in which the points spread most, by power iteration.
// A direction in which they do not spread at all is zero.
func (c cloud) principal(ctx context.Context, count int) [][]float64 {
	rounds := min(max(2e8/(c.Stored()+c.Features), 4), 40)
	random := rand.New(rand.NewPCG(1, 2))
	var directions [][]float64
	for range count {
		v := make([]float64, c.Features)
		for j := range v {
			v[j] = random.NormFloat64()
		}
		for round := 0; round < rounds && ctx.Err() == nil; round++ {
			coordinates := c.along(v)
			clear(v)
			for i, coordinate := range coordinates {
				c.addRow(v, coordinate, i) // the coordinates sum to 0, so the mean drops out
			}
			before := kernel.Norm(v)
			for _, earlier := range directions {
				kernel.AddScaled(v, -kernel.Dot(v, earlier), earlier)
			}
			if length := kernel.Norm(v); length > 1e-9*before {
				kernel.ScaleTo(v, 1/length, v)
			} else {
				clear(v)
			}
		}
		directions = append(directions, v)
	}
	return directions
}

// Span is a range of one coordinate.
type Span struct{ Min, Max float64 }

// At is the value that lies a share of the way along.
func (s Span) At(share float64) float64 { return s.Min + share*(s.Max-s.Min) }

// gridPoint is point i of side×side that reach from edge to edge of two spans, row by row from the top.
func gridPoint(xs, ys Span, side, i int) (x, y float64) {
	return xs.At(float64(i%side) / float64(side-1)), ys.At(1 - float64(i/side)/float64(side-1))
}

// spanOf holds the values with a margin, as a share of their range, on each side.
func spanOf(values []float64, margin float64) Span {
	s := Span{math.Inf(1), math.Inf(-1)}
	for _, v := range values {
		if math.Abs(v) < 1e150 {
			s = Span{min(s.Min, v), max(s.Max, v)}
		}
	}
	if s.Min > s.Max {
		return Span{-1, 1}
	}
	air := margin * (s.Max - s.Min)
	if air <= 1e-12*math.Abs(s.Max) {
		air = max(math.Abs(s.Max), 1)
	}
	return Span{s.Min - air, s.Max + air}
}
