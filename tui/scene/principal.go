package scene

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"sgdtui/data"
	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/eigen"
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

// principal returns orthonormal directions in which the points spread most.
// A direction in which they do not spread at all is zero.
func (c cloud) principal(ctx context.Context, count int) (directions [][]float64) {
	const (
		work     = 1e8   // multiply-adds, to find one direction
		rounding = 1e-18 // a variance of this share of the greatest is no spread
	)
	leaveOutFound := func(v []float64) {
		for _, direction := range directions {
			removeAlong(v, direction)
		}
	}
	scatter := eigen.Matrix{Size: c.Features, Times: func(dst, v []float64) {
		copy(dst, v)
		leaveOutFound(dst)
		coordinates := c.along(dst)
		clear(dst)
		for i, coordinate := range coordinates {
			c.addRow(dst, coordinate, i) // the coordinates sum to 0, so the mean drops out
		}
		leaveOutFound(dst)
	}}
	products, greatest := min(max(work/(c.Stored()+c.Features), 4), 20), 0.0
	for range count {
		// One more product leaves nothing of the directions that the points do not take.
		v := make([]float64, c.Features)
		scatter.Times(v, scatter.Leading(ctx, products).Vector(ctx))
		spread := kernel.Norm(v)
		greatest = max(greatest, spread)
		if spread > rounding*greatest {
			kernel.ScaleTo(v, 1/spread, v)
		} else {
			clear(v)
		}
		directions = append(directions, v)
	}
	return directions
}

func difference(a, b []float64) []float64 { return floats.SubTo(make([]float64, len(a)), a, b) }

// removeAlong takes out of v its part along a direction of length 1.
func removeAlong(v, direction []float64) { kernel.AddScaled(v, -kernel.Dot(v, direction), direction) }

// unit is v at length 1, or else zeros.
func unit(v []float64) []float64 {
	u := make([]float64, len(v))
	if length := kernel.Norm(v); length > 0 && !math.IsInf(1/length, 0) {
		kernel.ScaleTo(u, 1/length, v)
	}
	return u
}
