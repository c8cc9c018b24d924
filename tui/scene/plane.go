package scene

import (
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

// planeWork is the rows that the contours may read.
const planeWork = 4e7

// rowWork is about the multiply-adds of such a row, in a model of two parameters.
const rowWork = 50

// Plane is a problem of two parameters.
type Plane struct {
	Lab    *labs.Lab
	X, Y   Span
	Tracks []Track
	// Heights is the root of F less its least value, so that a quadratic's contours are evenly spaced; of
	// a problem file, it is whatever does the same. It has Side×Side points that span the picture, row by row from the top.
	Side    int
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
	isOutside := func(t Track) bool { return !p.X.holds(t.Points[0].X) || !p.Y.holds(t.Points[0].Y) }
	if steady && hadPaths && !slices.ContainsFunc(p.Tracks, isOutside) {
		return p
	}
	fixed := p.places()
	for _, at := range []*picture.Point{p.Optimum, p.Free} {
		if at != nil {
			fixed = append(fixed, *at)
		}
	}
	if p.Optimum != nil {
		reach := 3 * math.Hypot(fixed[len(fixed)-1].X, fixed[len(fixed)-1].Y)
		if !slices.ContainsFunc(p.Constraint, func(at picture.Point) bool { return math.Hypot(at.X, at.Y) > reach }) {
			fixed = append(fixed, p.Constraint...)
		}
	}
	x, y := held(fixed, p.Tracks)
	if p.Lab.File() != nil || steady { // a file's shape round the paths is to be seen, and a hand needs room
		air := 0.15 * max((x.Max-x.Min)/aspect, y.Max-y.Min)
		x, y = Span{x.Min - air, x.Max + air}, Span{y.Min - air, y.Max + air}
	}
	step := stepFor(max((x.Max-x.Min)/2, y.Max-y.Min))
	x, y = x.rounded(step), y.rounded(step)
	half := max(y.Max-y.Min, (x.Max-x.Min)/aspect) / 2
	if x, y = x.widened(aspect*half), y.widened(half); x != p.X || y != p.Y {
		p.X, p.Y = x, y
		p.survey(ctx)
	}
	if ctx.Err() != nil {
		return nil
	}
	return p
}

func (s Span) holds(v float64) bool { return v > s.Min && v < s.Max }

// widened reaches so far each way from the span's middle.
func (s Span) widened(half float64) Span { return Span{s.At(0.5) - half, s.At(0.5) + half} }

func (p *Plane) survey(ctx context.Context) {
	all := rowsFor(p.Lab)
	rows, finest := float64(len(all)), 80
	if p.Lab.File() != nil {
		rows, finest = passCost(p.Lab)/rowWork, 140 // its valleys may be narrow
	}
	p.Side = min(max(int(math.Sqrt(planeWork/rows)), 20), finest)
	p.Heights = make([]float64, p.Side*p.Side)
	for i := 0; i < len(p.Heights) && ctx.Err() == nil; i++ {
		x, y := gridPoint(p.X, p.Y, p.Side, i)
		p.Heights[i] = smoothAt(p.Lab, []float64{x, y}, all)
	}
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
		p.Constraint = outline(picture.Point{}, 1e4*penalty.Strength, func(w []float64) bool {
			clipped := slices.Clone(w)
			penalty.Confine(clipped, &shape)
			return slices.Equal(w, clipped)
		})
	}
	if p.solved == nil || p.solved.Stated {
		return
	}
	best := p.solved.Weights
	if p.Optimum = (&picture.Point{X: best[0], Y: best[1]}); penalty.Kind == objective.NoPenalty {
		return
	}
	if level := penalty.Value(best, &shape); level > 0 {
		p.Constraint = outline(picture.Point{}, 1e4*kernel.Norm(best), func(w []float64) bool { return penalty.Value(w, &shape) <= level })
	}
	free, err := optimum.Solve(ctx, p.Lab.Network(), objective.Penalty{})
	if err != nil || !free.Unique {
		return
	}
	p.Free = &picture.Point{X: free.Weights[0], Y: free.Weights[1]}
	all := sample.Spread(shape.Samples, shape.Samples)
	if level := smoothAt(p.Lab, best, all); level > free.Value+free.Precision && len(all)*rays*rayRounds < 10*planeWork {
		apart := math.Hypot(p.Free.X-best[0], p.Free.Y-best[1])
		p.Touching = outline(*p.Free, 1e3*apart, func(w []float64) bool { return smoothAt(p.Lab, w, all) <= level })
	}
}

// An outline is found along so many rays. They meet the corners of a box and of a diamond.
const (
	rays      = 160
	rayRounds = 32
)

// outline goes round a convex set that holds centre, and is cut off at reach.
func outline(centre picture.Point, reach float64, inside func(w []float64) bool) []picture.Point {
	points := make([]picture.Point, rays+1)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / rays)
		r := bisect(0, reach, rayRounds, func(r float64) bool { return inside([]float64{centre.X + r*cos, centre.Y + r*sin}) })
		points[i] = picture.Point{X: centre.X + r*cos, Y: centre.Y + r*sin}
	}
	return points
}
