package scene

import (
	"cmp"
	"context"
	"math"
	"slices"

	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/solvers"
	"sgdtui/solvers/objective"
)

const (
	shownSamples = 9
	linePoints   = 160
)

// Track is where a lane's first seed has been, in a problem of one or two parameters. With one, y is
// the iteration.
type Track struct {
	Lane   int
	Points []picture.Point
	Wild   bool
}

func tracksOf(frame *race.Frame) (tracks []Track) {
	for _, lane := range frame.Lanes {
		track := Track{Lane: lane.Number, Wild: lane.Runs[0].Now[race.Diverged] == 1}
		for i, w := range healthyPoints(lane) {
			at := picture.Point{X: w[0], Y: lane.Runs[0].Now[race.Iteration]}
			if len(w) > 1 {
				at.Y = w[1]
			} else if i < len(lane.Trail) {
				at.Y = float64(lane.Trail[i].Iteration)
			}
			track.Points = append(track.Points, at)
		}
		if len(track.Points) > 0 {
			tracks = append(tracks, track)
		}
	}
	return tracks
}

// held is the span, on each axis, of the places that a picture must hold: some fixed ones, and the
// tracks for as long as they stay near those, so that a lane that runs away leaves by the edge.
func held(fixed []picture.Point, tracks []Track) (x, y Span) {
	var xs, ys []float64
	add := func(at picture.Point) { xs, ys = append(xs, at.X), append(ys, at.Y) }
	for _, track := range tracks {
		add(track.Points[0])
	}
	reach := math.Inf(1)
	for _, at := range fixed {
		add(at)
	}
	if len(fixed) > 0 {
		reach = 2 * math.Hypot(slices.Max(xs)-slices.Min(xs), slices.Max(ys)-slices.Min(ys))
	}
	for _, track := range tracks {
		for _, at := range track.Points {
			if !track.Wild && (reach == 0 || math.Hypot(at.X-xs[0], at.Y-ys[0]) <= reach) {
				add(at)
			}
		}
	}
	if xs == nil {
		add(picture.Point{})
	}
	return Span{slices.Min(xs), slices.Max(xs)}, Span{slices.Min(ys), slices.Max(ys)}
}

// rounded widens a span by a margin, and then to multiples of a step, so that it seldom moves.
func (s Span) rounded(step float64) Span {
	return Span{step * math.Floor(s.Min/step-0.6), step * math.Ceil(s.Max/step+0.6)}
}

// stepFor is a power of 2 near a sixteenth of a length.
func stepFor(length float64) float64 {
	if !(length > 1e-100) {
		return 1
	}
	return math.Exp2(math.Round(math.Log2(length / 16)))
}

// Line is a problem of one parameter. Each sample's term has the l2 term and the penalty in it, so
// that P is their mean.
type Line struct {
	Lab     *race.Lab
	W       Span
	Mean    []picture.Point
	Samples [][]picture.Point // of a few, spread evenly by their minimisers from the least to the greatest
	// Confusion spans the samples' minimisers. Outside it all their slopes agree. An end may be infinite.
	Confusion Span
	Optimum   *picture.Point // nil if it is not known
	Tracks    []Track
	Iterates  []picture.Point // the end of each track, on the mean

	// Batch is the mean of the terms that the selected lane draws next; nil if that is not shown.
	Batch     []picture.Point
	BatchRows []int32

	rows []int32 // of Samples
}

// NewLine reuses what it can of the one before, which may be nil. It returns nil if ctx ends.
func NewLine(ctx context.Context, frame *race.Frame, batch []int32, before *Line) *Line {
	lab := frame.Lab
	l := &Line{Lab: lab}
	if before != nil && before.Lab == lab {
		*l = *before
	} else if l.findMinimisers(ctx); ctx.Err() != nil {
		return nil
	}
	on := func(w float64) picture.Point { return picture.Point{X: w, Y: objectiveAt(lab, []float64{w}, nil)} }
	var fixed []picture.Point
	if frame.Optimum != nil {
		l.Optimum = new(on(frame.Optimum.Weights[0]))
		fixed = append(fixed, picture.Point{X: l.Optimum.X})
	}
	l.Tracks, l.Iterates = tracksOf(frame), nil
	flat := slices.Clone(l.Tracks)
	for i, track := range l.Tracks {
		l.Iterates, flat[i].Points = append(l.Iterates, on(track.Points[len(track.Points)-1].X)), nil
		for _, at := range track.Points {
			flat[i].Points = append(flat[i].Points, picture.Point{X: at.X})
		}
	}
	// A sample whose x is nearly 0 has its minimiser far away, and must not set the range.
	near, _ := held(fixed, flat)
	for _, end := range []float64{l.Confusion.Min, l.Confusion.Max} {
		if width := near.Max - near.Min; math.Abs(end-near.At(0.5)) < 4*max(width, 1) {
			fixed = append(fixed, picture.Point{X: end})
		}
	}
	span, _ := held(fixed, flat)
	if len(fixed) > 0 { // room for the far side of the valley
		span = Span{min(span.Min, fixed[0].X-0.5*(span.Max-fixed[0].X)), max(span.Max, fixed[0].X+0.5*(fixed[0].X-span.Min))}
	}
	if span = span.rounded(stepFor(span.Max - span.Min)); span != l.W {
		l.W, l.Samples = span, nil
		l.Mean = l.curve(solvers.SpreadRows(lab.Samples(), lab.Samples()))
		for _, row := range l.rows {
			l.Samples = append(l.Samples, l.curve([]int32{row}))
		}
	}
	if l.Batch, l.BatchRows = nil, batch; batch != nil {
		l.Batch = l.curve(batch)
	}
	return l
}

func (l *Line) curve(rows []int32) []picture.Point {
	points := make([]picture.Point, linePoints+1)
	for i := range points {
		w := l.W.At(float64(i) / linePoints)
		points[i] = picture.Point{X: w, Y: objectiveAt(l.Lab, []float64{w}, rows)}
	}
	return points
}

// farthest is beyond any minimiser that a picture could show.
const farthest = 1e9

// findMinimisers bisects each sample's slope. A term that is flat has no say.
func (l *Line) findMinimisers(ctx context.Context) {
	shape, grads, penalty := l.Lab.Train.Shape(), l.Lab.Train.NewGradients(), l.Lab.Problem.Penalty
	w, step, row := make([]float64, 1), make([]float64, 1), make([]int32, 1)
	// pull is the move of a proximal step, which has the sign of the way to the minimiser.
	pull := func(from float64) float64 {
		w[0] = from
		shape.RidgeGradient(step, w)
		grads.Eval(objective.Plain(w), row)
		grads.AddTo(objective.Plain(step), 1)
		if step[0] = -step[0]; penalty.Kind == objective.NoPenalty {
			return step[0]
		}
		step[0] += from
		penalty.Prox(step, 1, &shape)
		return step[0] - from
	}
	minimisers, rows := make([]float64, shape.Samples), []int32(nil)
	for i := 0; i < shape.Samples && ctx.Err() == nil; i++ {
		row[0] = int32(i)
		left, right := pull(-farthest) > 0, pull(farthest) < 0
		switch {
		case left && right:
			minimisers[i] = bisect(-farthest, farthest, 70, func(w float64) bool { return pull(w) > 0 })
		case left || !right && pull(0) > 0:
			minimisers[i] = math.Inf(1)
		case right || pull(0) < 0:
			minimisers[i] = math.Inf(-1)
		default:
			continue
		}
		rows = append(rows, row[0])
	}
	if l.Confusion = (Span{math.NaN(), math.NaN()}); len(rows) == 0 {
		return
	}
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(minimisers[a], minimisers[b]) })
	l.Confusion = Span{minimisers[rows[0]], minimisers[rows[len(rows)-1]]}
	count := min(len(rows), shownSamples)
	for i := range count {
		l.rows = append(l.rows, rows[i*(len(rows)-1)/max(count-1, 1)])
	}
}

// bisect finds where something that holds at from stops holding, on the way to to.
func bisect(from, to float64, rounds int, holds func(float64) bool) float64 {
	for range rounds {
		if middle := (from + to) / 2; holds(middle) {
			from = middle
		} else {
			to = middle
		}
	}
	return (from + to) / 2
}
