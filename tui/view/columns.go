package view

import (
	"math"
	"slices"
	"sort"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
	"sgdtui/tui/view/charts"
)

// Has reports whether any lane records the column.
func (s *State) Has(c metrics.Column) bool {
	if c == metrics.Gap && s.Frame.Lab.Large() {
		return false // only its first and last rows have one
	}
	return slices.ContainsFunc(s.Frame.Lanes, func(l race.LaneFrame) bool { return !number.IsAbsent(l.Median.Now[c]) })
}

// MainColumn is what the main chart shows: the user's choice, else the gap if there is one, else the loss.
func (s *State) MainColumn() metrics.Column {
	switch {
	case s.Column != Automatic && s.Has(s.Column):
		return s.Column
	case s.Has(metrics.Gap):
		return metrics.Gap
	}
	return metrics.TrainLoss
}

// XColumn is the x axis: the user's choice, else epochs if an iteration means different work in
// different lanes.
func (s *State) XColumn() metrics.Column {
	if s.X != Automatic {
		return s.X
	}
	if CostsDiffer(s.Frame) {
		return metrics.Epochs
	}
	return metrics.Iteration
}

// CostsDiffer reports whether an iteration means different work in different lanes.
func CostsDiffer(frame *race.Frame) bool {
	if lab := frame.Lab; lab.Problem.IsFunction() && lab.Noise() == 0 {
		return false // a batch of any size gives the exact gradient
	}
	shape, cheapest, dearest := frame.Lab.Train.Shape(), math.Inf(1), 0.0
	for i := range frame.Lanes {
		for _, settings := range []solvers.Settings{frame.Lanes[i].Method, frame.Lanes[i].Settings} {
			cost := settings.EvalsPerIteration(shape)
			if settings.Method().Scheme == engine.GrowingBatch {
				cost = math.Inf(1)
			}
			cheapest, dearest = min(cheapest, cost), max(dearest, cost)
		}
	}
	return len(frame.Lanes) > 1 && (dearest > 1.001*cheapest || math.IsInf(dearest, 1))
}

func (s *State) summaries() []*metrics.Summary {
	summaries := make([]*metrics.Summary, len(s.Frame.Lanes))
	for i := range summaries {
		summaries[i] = &s.Frame.Lanes[i].Summary
	}
	return summaries
}

// Extent is the first x above 0, and how far the furthest lane has come on the x axis.
func (s *State) Extent() (first, last float64) { return charts.Extent(s.XColumn(), s.summaries()...) }

// XAxis is the x axis that all charts share.
func (s *State) XAxis() picture.Axis {
	axis := charts.XAxis(s.XColumn(), s.LogX, s.summaries()...)
	if s.Zoom != nil {
		axis.Span = *s.Zoom
	}
	return axis
}

// RowAt is the curve's row nearest to a place on the x axis.
func RowAt(curve *metrics.Curve, x metrics.Column, at float64) metrics.Row {
	xs := curve.Rows[x]
	after := sort.SearchFloat64s(xs, at)
	row := curve.Now
	if after < len(xs) {
		row = curve.Rows.Row(after)
	}
	if after > 0 && at-xs[after-1] < row[x]-at {
		return curve.Rows.Row(after - 1)
	}
	return row
}
