package scene

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
	"sgdtui/solvers"
)

// The search for minima takes up to descentSteps from each start, if a pass costs no more than
// dearestSurvey multiply-adds, and keeps the lowest mostMinima.
const (
	descentSteps  = 200
	dearestSurvey = 1e6
	mostMinima    = 6
)

// Distances, in units of the start's size: beyond which a descent has run away, and within which it has come back.
const farthestMinimum, samePlace = 5, 1e-3

// Minimum is a place that lies lower than those around it. With one weight, Y is 0.
type Minimum struct {
	picture.Point
	Value float64
	Least bool // it has the least value that the problem's file states
}

// Terrain is what descents find of an objective in one or two weights that may have any shape.
type Terrain struct {
	Minima []Minimum       // the lowest first; there may be others
	way    []picture.Point // down from the lanes' start
}

// places are those that a picture should hold.
func (t Terrain) places() (places []picture.Point) {
	for _, minimum := range t.Minima {
		places = append(places, minimum.Point)
	}
	return append(places, t.way...)
}

// explore descends from the lanes' start, and from a grid of places as far from 0. It leaves out any
// penalty, so it then marks no minima.
func explore(ctx context.Context, frame *race.Frame) (t Terrain) {
	lab, shape := frame.Lab, frame.Lab.Train.Shape()
	setup, err := lab.Setup(frame.Lanes[0].Lane, frame.Spec.Seed)
	if err != nil || passCost(lab) > dearestSurvey {
		return t
	}
	size := max(floats.Norm(setup.Start, math.Inf(1)), 1)
	isFar := func(w []float64) bool { return !(floats.Norm(w, math.Inf(1)) <= farthestMinimum*size) }
	for i, start := range append([][]float64{setup.Start}, gridOfStarts(shape.Dim, size)...) {
		way := descend(ctx, lab, start)
		for k := 0; i == 0 && k < len(way) && !isFar(way[k]); k++ {
			t.way = append(t.way, placeOf(way[k], 0))
		}
		end, near := way[len(way)-1], samePlace*size
		isKnown := func(m Minimum) bool { return m.Distance(placeOf(end, 0)) < 10*near }
		if lab.Problem.Penalty.Kind != solvers.NoPenalty || isFar(end) || slices.ContainsFunc(t.Minima, isKnown) {
			continue
		}
		if value := smoothAt(lab, end, nil); isHollow(ctx, lab, end, value, near) {
			least := frame.Optimum != nil && math.Abs(value-frame.Optimum.Value) <= 1e-6*max(math.Abs(value), 1e-2)
			t.Minima = append(t.Minima, Minimum{placeOf(end, 0), value, least})
		}
	}
	slices.SortStableFunc(t.Minima, func(a, b Minimum) int { return cmp.Compare(a.Value, b.Value) })
	t.Minima = t.Minima[:min(len(t.Minima), mostMinima)]
	return t
}

// gridOfStarts keeps off the axes and the diagonals, where a symmetric function has its ridges.
func gridOfStarts(dim int, size float64) (starts [][]float64) {
	for _, x := range []float64{-1.1, -0.3, 0.4, 1.2} {
		if dim == 1 {
			starts = append(starts, []float64{size * x})
			continue
		}
		for _, y := range []float64{-0.9, 0.2, 1} {
			starts = append(starts, []float64{size * x, size * y})
		}
	}
	return starts
}

// descend gives the start, and the iterates of L-BFGS until they stand still.
func descend(ctx context.Context, lab *labs.Lab, start []float64) [][]float64 {
	way := [][]float64{start}
	settings, _ := solvers.Parse("lbfgs")
	s, err := solvers.New(ctx, solvers.Setup{Problem: lab.Train, Start: start}, settings)
	for k := int64(1); err == nil && k <= descentSteps; k++ {
		err = s.Advance(ctx, solvers.Iterations(k))
		w := s.Weights(nil)
		if s.Diverged() || slices.Equal(w, way[len(way)-1]) {
			break
		}
		way = append(way, w)
	}
	return way
}

// isHollow reports whether descents from all round w come back to it. Comparing values alone would
// take the floor of any narrow valley for a minimum.
func isHollow(ctx context.Context, lab *labs.Lab, w []float64, value, near float64) bool {
	for _, offset := range [][]float64{{10, 3}, {-3, 10}, {-8, -7}} {
		beside := slices.Clone(w)
		floats.AddScaled(beside, near, offset[:len(w)])
		way := descend(ctx, lab, beside)
		if !(smoothAt(lab, beside, nil) > value) || !(floats.Distance(way[len(way)-1], w, 2) < near) {
			return false
		}
	}
	return true
}
