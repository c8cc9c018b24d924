package scene

import (
	"cmp"
	"context"
	"math"
	"slices"

	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/sample"
	"sgdtui/solvers/objective"
)

const (
	shownSamples = 9
	linePoints   = 160
)

// Line is a problem of one parameter. Each sample's term has the l2 term and the penalty in it, so
// that P is their mean.
type Line struct {
	Lab   *labs.Lab
	Whole Section
	Close *Section // of the region of confusion; nil unless that is a small part of the whole
	// Confusion spans the samples' minimisers. Outside it all their slopes agree. An end may be
	// infinite, and it is empty if no sample has one.
	Confusion picture.Span
	Optimum   *picture.Point // nil if it is not known
	Tracks    []Track
	Iterates  map[int]picture.Point // the end of each lane's track, on the mean

	Terrain // of a problem file, which has no Optimum and no Confusion

	Minimisers []float64 // of the samples that are shown
	rows       []int32
}

// Section is the terms over a stretch of w.
type Section struct {
	W       picture.Span
	Mean    []picture.Point
	Samples [][]picture.Point // of a few, spread evenly by their minimisers from the least to the greatest
	Batch   []picture.Point   // the weighted mean of the terms that are drawn next; nil if that is not shown
}

// NewLine shows the given batch, if any. It reuses what it can of the one before, which may be nil.
// If steady, it keeps that one's range while it holds the start. It returns nil if ctx ends.
func NewLine(ctx context.Context, frame *race.Frame, batch objective.Batch, steady bool, before *Line) *Line {
	lab := frame.Lab
	l := &Line{Lab: lab}
	switch {
	case before != nil && before.Lab.SameObjective(lab):
		*l = *before
		l.Lab = lab
	case lab.File() != nil: // its terms may each have many minima
		l.Terrain, l.Confusion = explore(ctx, frame), picture.SpanOf()
		if len(rowsFor(lab)) > 1 {
			l.rows = sample.Spread(lab.Samples(), shownSamples)
		}
	default:
		l.findMinimisers(ctx)
	}
	if ctx.Err() != nil {
		return nil
	}
	on := func(w float64) picture.Point { return picture.Point{X: w, Y: objectiveAt(lab, []float64{w}, nil)} }
	if best := optimumOf(frame); best != nil {
		l.Optimum = new(on(best[0]))
	}
	l.Tracks, l.Iterates = tracksOf(frame), map[int]picture.Point{}
	for _, track := range l.Tracks {
		l.Iterates[track.Lane] = on(track.End().X)
	}
	wanted := l.wanted()
	shown := rounded(wanted, wanted.Length())
	isOutside := func(t Track) bool { return !l.Whole.W.Holds(t.Points[0].X) }
	if steady && l.Whole.Mean != nil && !slices.ContainsFunc(l.Tracks, isOutside) {
		shown = l.Whole.W
	}
	l.Whole = l.section(shown, batch, &l.Whole)
	if width := l.Confusion.Length(); width > 1e-9 && width < wanted.Length()/2 {
		l.Close = new(l.section(l.Confusion.Resized(closeUpWidth*width), batch, l.Close))
	} else {
		l.Close = nil
	}
	return l
}

// How much of w is shown, in lengths of what must be.
const (
	closeUpWidth = 1.6
	wellsWidth   = 1.24 // with room for the far side of every well
	farSide      = 0.3  // of a valley, against the side that the lanes come down
	// A sample whose x is nearly 0 has its minimiser further off than this, and must not set the range.
	farthestShown = 4
)

// wanted is the stretch of w that holds the tracks and the minima.
func (l *Line) wanted() picture.Span {
	fixed := l.places()
	if l.Optimum != nil {
		fixed = append(fixed, picture.Point{X: l.Optimum.X})
	}
	flat := make([]Track, len(l.Tracks)) // without their iterations
	for i, track := range l.Tracks {
		flat[i].Wild = track.Wild
		for _, at := range slices.Concat(track.Points, track.Iterates) {
			flat[i].Points = append(flat[i].Points, picture.Point{X: at.X})
		}
	}
	near, _ := held(fixed, flat)
	for _, end := range []float64{l.Confusion.Min, l.Confusion.Max} {
		if math.Abs(end-near.At(0.5)) < farthestShown*max(near.Length(), 1) {
			fixed = append(fixed, picture.Point{X: end})
		}
	}
	w, _ := held(fixed, flat)
	if l.Lab.File() != nil {
		return w.Resized(wellsWidth * w.Length())
	}
	if len(fixed) > 0 {
		floor := fixed[0].X
		w.Add(floor-farSide*(w.Max-floor), floor+farSide*(floor-w.Min))
	}
	return w
}

func (l *Line) section(w picture.Span, batch objective.Batch, before *Section) Section {
	curve := func(terms objective.Batch) []picture.Point {
		points := make([]picture.Point, linePoints+1)
		for i := range points {
			x := w.At(float64(i) / linePoints)
			points[i] = picture.Point{X: x, Y: batchObjectiveAt(l.Lab, []float64{x}, terms)}
		}
		return points
	}
	s := Section{W: w}
	if before != nil && before.W == w {
		s.Mean, s.Samples = before.Mean, before.Samples
	} else {
		s.Mean = curve(objective.Batch{Rows: rowsFor(l.Lab)})
		for _, row := range l.rows {
			s.Samples = append(s.Samples, curve(objective.Batch{Rows: []int32{row}}))
		}
	}
	if batch.Rows != nil && len(l.rows) > 0 {
		s.Batch = curve(batch)
	}
	return s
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
		if penalty.Kind == objective.NoPenalty {
			return -step[0]
		}
		step[0] = from - step[0]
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
	if len(rows) == 0 {
		l.Confusion = picture.SpanOf()
		return
	}
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(minimisers[a], minimisers[b]) })
	l.Confusion = picture.Span{Min: minimisers[rows[0]], Max: minimisers[rows[len(rows)-1]]}
	count := min(len(rows), shownSamples)
	for i := range count {
		row := rows[i*(len(rows)-1)/max(count-1, 1)]
		l.rows, l.Minimisers = append(l.rows, row), append(l.Minimisers, minimisers[row])
	}
}
