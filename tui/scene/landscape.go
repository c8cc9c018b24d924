package scene

import (
	"context"
	"math"
	"slices"

	"sgdtui/data"
	"sgdtui/internal/kernel"
	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/sample"
)

// Path is where one lane has been, from its start to where it stands.
type Path struct {
	Lane int
	X, Y []float64
}

// Landscape is the objective on the plane in which the lanes have moved most, with their paths
// projected on it.
type Landscape struct {
	X, Y      Span
	Paths     []Path
	Explained float64 // the plane's share of the paths' variance
	// Heights is the objective at Side×Side points that span the picture, row by row from the top.
	Side    int
	Heights []float64
	Levels  []float64 // the same, on the scale whose even steps are to be drawn
}

// landscapeWork is the multiply-adds that one picture's contours may take.
const landscapeWork = 3e8

// NewLandscape returns nil if ctx ends.
func NewLandscape(ctx context.Context, frame *race.Frame) *Landscape {
	shape := frame.Lab.Train.Shape()
	visited := &data.Set{Features: shape.Dim}
	l := &Landscape{}
	var lengths []int
	for _, lane := range frame.Lanes {
		length := 0
		for _, w := range healthyPoints(lane) {
			visited.Dense, visited.Targets, length = append(visited.Dense, w...), append(visited.Targets, 0), length+1
		}
		l.Paths, lengths = append(l.Paths, Path{Lane: lane.Number}), append(lengths, length)
	}
	if visited.Rows() == 0 {
		return nil
	}
	points := newCloud(visited)
	plane := points.principal(ctx, 2)
	var coordinates [2][]float64
	for i, direction := range plane {
		// Keep the start on the left and at the bottom, so that the picture does not flip.
		if points.along(direction)[0] > 0 {
			kernel.ScaleTo(direction, -1, direction)
		}
		coordinates[i] = points.along(direction)
	}
	xs, ys := coordinates[0], coordinates[1]
	total := kernel.Dot(visited.Dense, visited.Dense) - float64(visited.Rows())*kernel.Dot(points.mean, points.mean)
	l.X, l.Y, l.Explained = spanOf(xs, 0.15), spanOf(ys, 0.2), min((kernel.Dot(xs, xs)+kernel.Dot(ys, ys))/total, 1)
	for i, length := range lengths {
		l.Paths[i].X, l.Paths[i].Y, xs, ys = xs[:length], ys[:length], xs[length:], ys[length:]
	}
	if l.survey(ctx, frame.Lab, points.mean, plane); ctx.Err() != nil {
		return nil
	}
	return l
}

// healthyPoints is a lane's trail and present weights, up to where they blow up.
func healthyPoints(lane race.LaneFrame) [][]float64 {
	var points [][]float64
	for _, waypoint := range lane.Trail {
		points = append(points, waypoint.Weights)
	}
	points = append(points, lane.Runs[0].Weights)
	limit := math.Inf(1)
	if lane.Runs[0].Now[metrics.Diverged] == 1 {
		limit = 100 * (1 + kernel.Dot(points[0], points[0]))
	}
	for i, w := range points {
		if !(kernel.Dot(w, w) < min(limit, 1e100)) {
			return points[:i]
		}
	}
	return points
}

func (l *Landscape) survey(ctx context.Context, lab *labs.Lab, origin []float64, plane [][]float64) {
	shape := lab.Train.Shape()
	rows := sample.Spread(shape.Samples, min(max(landscapeWork/(900*shape.RowCost), 48), 200))
	if lab.Problem.IsFunction() {
		rows = rowsFor(lab) // the noise of some rows would tilt it
	}
	l.Side = min(max(int(math.Sqrt(landscapeWork/float64(len(rows)*shape.RowCost+4*shape.Dim))), 9), 30)
	w := slices.Clone(origin)
	for i := 0; i < l.Side*l.Side && ctx.Err() == nil; i++ {
		x, y := gridPoint(l.X, l.Y, l.Side, i)
		kernel.Combine(w, 1, origin, x, plane[0])
		kernel.AddScaled(w, y, plane[1])
		l.Heights = append(l.Heights, objectiveAt(lab, w, rows))
	}
	l.Levels = slices.Clone(l.Heights)
	if lab.File() != nil { // it may be negative
		evenHeights(l.Levels)
		return
	}
	for i, h := range l.Heights {
		l.Levels[i] = math.Log(h + 1e-300)
	}
}
