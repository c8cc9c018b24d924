package scene

import (
	"cmp"
	"context"
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/sample"
	"sgdtui/internal/theory/optimum"
	"sgdtui/solvers/objective"
)

const (
	// planeWork is the rows that the contours may read, each of about rowWork multiply-adds.
	planeWork, rowWork = 4e7, 50
	// Limits on the side of their grid. A problem file's valleys may be narrow.
	coarsestPlane, finestPlane, finestOfFile = 20, 80, 140
)

// Plane is a problem of two parameters.
type Plane struct {
	Lab    *labs.Lab
	Tracks []Track
	picture.Grid
	// Heights is the root of F less its least value, so that a quadratic's contours are evenly spaced. Of
	// a problem file, it is whatever does the same.
	Heights []float64

	Optimum *picture.Point // of P; nil if it is not known
	// With a penalty, Free minimises F alone, and is nil if nothing does. Constraint is the box, or
	// else where the penalty is as large as at the optimum. Touching is F's contour through the optimum.
	Free                 *picture.Point
	Constraint, Touching []picture.Point

	Terrain // of a problem file, whose optimum nothing solves for

	solved *optimum.Result
}

// NewPlane is aspect times as wide as high. It reuses what it can of the one before, which may be
// nil, and if steady keeps its ranges while they hold the start. It returns nil if ctx ends.
func NewPlane(ctx context.Context, frame *race.Frame, aspect float64, steady bool, before *Plane) *Plane {
	p := &Plane{Lab: frame.Lab, solved: frame.Optimum}
	if before != nil && before.Lab.SameObjective(p.Lab) && (before.solved == nil) == (p.solved == nil) {
		*p = *before
		p.Lab = frame.Lab
	} else {
		p.findLandmarks(ctx)
		if p.Lab.File() != nil {
			p.Terrain = explore(ctx, frame)
		}
	}
	hadPaths := slices.ContainsFunc(p.Tracks, func(t Track) bool { return len(t.Points) > 2 }) // that the ranges fit
	p.Tracks = tracksOf(frame)
	isOutside := func(t Track) bool { return !p.X.Holds(t.Points[0].X) || !p.Y.Holds(t.Points[0].Y) }
	if steady && hadPaths && !slices.ContainsFunc(p.Tracks, isOutside) {
		return p
	}
	x, y := held(p.landmarks(), p.Tracks)
	if p.Lab.File() != nil || steady { // a file's shape round the paths is to be seen, and a hand needs room
		air := 0.15 * max(x.Length()/aspect, y.Length())
		x, y = x.Padded(air), y.Padded(air)
	}
	size := max(x.Length()/2, y.Length())
	x, y = rounded(x, size), rounded(y, size)
	height := max(y.Length(), x.Length()/aspect)
	x, y = x.Resized(aspect*height), y.Resized(height)
	if x != p.X || y != p.Y {
		p.survey(ctx, x, y)
	}
	if ctx.Err() != nil {
		return nil
	}
	return p
}

// widestConstraint is how many times as far from 0 as the minimiser a constraint may reach, and be shown whole.
const widestConstraint = 3

// landmarks are the places that the picture must hold.
func (p *Plane) landmarks() []picture.Point {
	places := p.places()
	if p.Optimum == nil {
		return places
	}
	minimiser := *cmp.Or(p.Free, p.Optimum)
	places = append(places, *p.Optimum, minimiser)
	isFar := func(at picture.Point) bool {
		return math.Hypot(at.X, at.Y) > widestConstraint*math.Hypot(minimiser.X, minimiser.Y)
	}
	if slices.ContainsFunc(p.Constraint, isFar) {
		return places
	}
	return append(places, p.Constraint...)
}

func (p *Plane) survey(ctx context.Context, x, y picture.Span) {
	all := rowsFor(p.Lab)
	rows, finest := float64(len(all)), finestPlane
	if p.Lab.File() != nil {
		rows, finest = passCost(p.Lab)/rowWork, finestOfFile
	}
	p.Grid = squareGrid(x, y, min(max(int(math.Sqrt(planeWork/rows)), coarsestPlane), finest))
	p.Heights = heightsOver(ctx, p.Grid, func(at picture.Point) float64 {
		return smoothAt(p.Lab, []float64{at.X, at.Y}, all)
	})
	if p.Lab.File() != nil {
		evenHeights(p.Heights)
		return
	}
	least := slices.Min(p.Heights)
	for i, h := range p.Heights {
		p.Heights[i] = math.Sqrt(h - least)
	}
}

func (p *Plane) findLandmarks(ctx context.Context) {
	shape, penalty := p.Lab.Train.Shape(), p.Lab.Problem.Penalty
	if penalty.Kind == objective.Box {
		far := 1e4 * penalty.Strength // where a weight that the box leaves free is cut off
		for _, corner := range [][]float64{{far, far}, {-far, far}, {-far, -far}, {far, -far}, {far, far}} {
			penalty.Confine(corner, &shape)
			p.Constraint = append(p.Constraint, placeOf(corner, 0))
		}
	}
	if p.solved == nil || p.solved.Stated {
		return
	}
	best := p.solved.Weights
	p.Optimum = new(placeOf(best, 0))
	if penalty.Kind == objective.NoPenalty {
		return
	}
	if level := penalty.Value(best, &shape); level > 0 {
		p.Constraint = outline(picture.Point{}, 1e4*kernel.Norm(best), func(w []float64) bool {
			return penalty.Value(w, &shape) <= level
		})
	}
	free, err := optimum.Solve(ctx, p.Lab.Network(), objective.Penalty{})
	if err != nil || !free.Unique {
		return
	}
	p.Free = new(placeOf(free.Weights, 0))
	all := sample.Spread(shape.Samples, shape.Samples)
	level, isAffordable := smoothAt(p.Lab, best, all), len(all)*rays*rayRounds < 10*planeWork
	if level > free.Value+free.Precision && isAffordable {
		p.Touching = outline(*p.Free, 1e3*p.Free.Distance(*p.Optimum), func(w []float64) bool {
			return smoothAt(p.Lab, w, all) <= level
		})
	}
}

// An outline is found along so many rays. They meet the corners of a diamond.
const (
	rays      = 160
	rayRounds = 32
)

// outline goes round a convex set that holds centre, and is cut off at reach.
func outline(centre picture.Point, reach float64, inside func(w []float64) bool) []picture.Point {
	points := make([]picture.Point, rays+1)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / rays)
		onRay := func(r float64) []float64 { return []float64{centre.X + r*cos, centre.Y + r*sin} }
		r := bisect(0, reach, rayRounds, func(r float64) bool { return inside(onRay(r)) })
		points[i] = placeOf(onRay(r), 0)
	}
	return points
}
