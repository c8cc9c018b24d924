package scene

import (
	"context"
	"math"
	"slices"

	"sgdtui/data"
	"sgdtui/internal/kernel"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/sample"
)

// Landscape is the objective on the plane in which the lanes have moved most, with their paths
// projected on it.
type Landscape struct {
	picture.Grid
	Heights   []float64 // of the objective
	Levels    []float64 // the same, on the scale whose even steps are to be drawn
	Tracks    []Track
	Explained float64 // the plane's share of the paths' variance
}

// A landscape takes landscapeWork multiply-adds. It saves first on the rows that it reads, and then on its grid.
const (
	landscapeWork        = 3e8
	finestLandscape      = 30
	fewestRows, mostRows = 48, 200
)

// NewLandscape returns nil if ctx ends.
func NewLandscape(ctx context.Context, frame *race.Frame) *Landscape {
	visited := &data.Set{Features: frame.Lab.Train.Shape().Dim}
	var lengths []int
	for _, lane := range frame.Lanes {
		path := healthyPoints(lane)
		for _, w := range path {
			visited.Dense = append(visited.Dense, w...)
			visited.Targets = append(visited.Targets, 0)
		}
		lengths = append(lengths, len(path))
	}
	if visited.Rows() == 0 {
		return nil
	}
	points := newCloud(visited)
	plane := points.principal(ctx, 2)
	for _, direction := range plane {
		// Keep the start on the left and at the bottom, so that the picture does not flip.
		if points.along(direction)[0] > 0 {
			kernel.ScaleTo(direction, -1, direction)
		}
	}
	xs, ys := points.along(plane[0]), points.along(plane[1])
	total := kernel.Dot(visited.Dense, visited.Dense) - float64(visited.Rows())*kernel.Dot(points.mean, points.mean)
	l := &Landscape{X: spanWithAir(xs, 0.15), Y: spanWithAir(ys, 0.2)}
	l.Explained = min((kernel.Dot(xs, xs)+kernel.Dot(ys, ys))/total, 1)
	for i, length := range lengths {
		track := Track{Lane: frame.Lanes[i].Number}
		for k := range length {
			track.Points = append(track.Points, picture.Point{X: xs[k], Y: ys[k]})
		}
		if length > 0 {
			l.Tracks = append(l.Tracks, track)
		}
		xs, ys = xs[length:], ys[length:]
	}
	l.survey(ctx, frame.Lab, points.mean, plane)
	if ctx.Err() != nil {
		return nil
	}
	return l
}

func (l *Landscape) survey(ctx context.Context, lab *labs.Lab, origin []float64, plane [][]float64) {
	shape := lab.Train.Shape()
	affordable := landscapeWork / (finestLandscape * finestLandscape * shape.RowCost)
	rows := sample.Spread(shape.Samples, min(max(affordable, fewestRows), mostRows))
	if lab.Problem.IsFunction() {
		rows = rowsFor(lab) // the noise of some rows would tilt it
	}
	side := int(math.Sqrt(landscapeWork / float64(len(rows)*shape.RowCost+4*shape.Dim)))
	l.Grid = squareGrid(l.X, l.Y, min(max(side, coarsestGrid), finestLandscape))
	w := make([]float64, len(origin))
	l.Heights = heightsOver(ctx, l.Grid, func(at picture.Point) float64 {
		kernel.Combine(w, 1, origin, at.X, plane[0])
		kernel.AddScaled(w, at.Y, plane[1])
		return objectiveAt(lab, w, rows)
	})
	l.Levels = slices.Clone(l.Heights)
	if lab.File() != nil { // it may be negative
		evenHeights(l.Levels)
		return
	}
	for i, h := range l.Heights {
		l.Levels[i] = math.Log(h + 1e-300)
	}
}
