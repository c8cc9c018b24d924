package view

import (
	"context"
	"math"
	"slices"
	"sort"
	"time"

	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/picture/paper"
	"sgdtui/internal/race"
	"sgdtui/internal/race/metrics"
)

// An animation has so many frames, and rests on the last.
const (
	filmFrames = 100
	frameTime  = 80 * time.Millisecond
	restTime   = 3 * time.Second
	// slowStart is the power by which time runs on a linear axis, since most happens early.
	slowStart = 1.7
)

// Film plays the race from its start to the state's frame, which r must have made, as the dashboard
// would show it. The axes stay as they are at the end. progress gets the share that is done.
func (s *State) Film(
	ctx context.Context, r *race.Race, format Format, progress func(share float64),
) (*paper.Animation, error) {
	s = s.Copy()
	end, axis := s.Frame, s.XAxis()
	_, last := s.Extent()
	s.X, s.Column, s.Zoom, s.held = s.XColumn(), s.MainColumn(), &axis.Span, map[any]any{}
	compose := func(d *drawing, all canvas.Area) canvas.Area {
		header, body := all.SplitTop(2)
		if format.Title == "" {
			d.header(header)
		}
		header.Text(0, 0, format.Title, canvas.Strong(s.Theme.Text))
		d.withTable(body)
		return all
	}
	final, err := s.print(ctx, format, compose)
	if err != nil {
		return nil, err
	}
	var film paper.Animation
	for i := range filmFrames {
		share := float64(i) / filmFrames
		progress(share)
		if !axis.Log {
			share = math.Pow(share, slowStart)
		}
		s.Frame, err = frameAt(ctx, r, end, s.X, axis.At(share*min(axis.Share(last), 1)))
		if err != nil {
			return nil, err
		}
		page, err := s.print(ctx, format, compose)
		if err != nil {
			return nil, err
		}
		if err := film.Add(page, frameTime); err != nil {
			return nil, err
		}
	}
	return &film, film.Add(final, restTime)
}

// frameAt takes the race back from its end to a place on the x axis.
func frameAt(ctx context.Context, r *race.Race, end *race.Frame, x metrics.Column, at float64) (*race.Frame, error) {
	spec := end.Spec
	spec.Lanes = slices.Clone(spec.Lanes)
	for i := range spec.Lanes {
		spec.Lanes[i].Reached = new(iterationAt(&end.Lanes[i].Median, x, at))
	}
	if err := r.Become(ctx, spec); err != nil {
		return nil, err
	}
	return r.Frame(ctx, true)
}

// iterationAt is how far a curve had come at a place on the x axis.
func iterationAt(curve *metrics.Curve, x metrics.Column, at float64) int64 {
	after := sort.SearchFloat64s(curve.Rows[x], at)
	from, to := metrics.Row{}, curve.Now
	if after > 0 {
		from = curve.Rows.Row(after - 1)
	}
	if after < curve.Rows.Len() {
		to = curve.Rows.Row(after)
	}
	if !(at < to[x]) {
		return int64(to[metrics.Iteration])
	}
	first, last := from[metrics.Iteration], to[metrics.Iteration]
	return int64(first + (last-first)*(at-from[x])/(to[x]-from[x]))
}
