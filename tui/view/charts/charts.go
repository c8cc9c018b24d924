// Package charts makes panels of a race's measurements. The dashboard and the figures of CSV files
// both come through it, and so agree.
package charts

import (
	"math"
	"slices"
	"sort"

	"sgdtui/internal/picture"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/themes"
)

// Columns lists those that a chart can show.
var Columns = []metrics.Column{
	metrics.TrainLoss, metrics.Gap, metrics.Objective, metrics.ValLoss, metrics.ValAccuracy, metrics.TrainAccuracy,
	metrics.GradNorm, metrics.GradVariance, metrics.GradBias, metrics.Distance, metrics.StepSize, metrics.BatchSize,
	metrics.Nonzeros, metrics.ValRMSE, metrics.TrainRMSE,
}

var titles = map[metrics.Column]string{
	metrics.TrainLoss: "Loss", metrics.ValLoss: "Validation loss",
	metrics.Gap: "Gap P(w) − P*", metrics.Objective: "Objective", metrics.Distance: "Distance ‖w − w*‖²",
	metrics.TrainAccuracy: "Training accuracy", metrics.ValAccuracy: "Validation accuracy",
	metrics.TrainRMSE: "Training RMSE", metrics.ValRMSE: "Validation RMSE",
	metrics.GradNorm: "Gradient norm", metrics.GradVariance: "Gradient variance", metrics.GradBias: "Gradient bias",
	metrics.StepSize: "Step size α", metrics.BatchSize: "Batch size b", metrics.Nonzeros: "Non-zero parameters",
}

// ColumnsWith is Columns, and those that methods log.
func ColumnsWith(logs metrics.Logs) []metrics.Column { return slices.Concat(Columns, logs.Columns()) }

// Title names a column for people. A logged one has only the name that [metrics.Logs] gives.
func Title(c metrics.Column) string { return titles[c] }

// IsLogarithmic reports whether the column is best seen on a log axis.
func IsLogarithmic(c metrics.Column) bool { return !isShare(c) && c != metrics.Nonzeros }

func isShare(c metrics.Column) bool { return c == metrics.TrainAccuracy || c == metrics.ValAccuracy }

// IsLoss reports whether the column is in the units of the loss, which a problem file may make negative.
func IsLoss(c metrics.Column) bool {
	return c == metrics.TrainLoss || c == metrics.ValLoss || c == metrics.Objective || c == metrics.Gap
}

func isSetting(c metrics.Column) bool { return c == metrics.StepSize || c == metrics.BatchSize }

// Lane is what a chart needs to know of one.
type Lane struct {
	*metrics.Summary
	Number int
	Name   string
	Color  themes.Color
	Marker rune
	Seeds  int
	Wild   bool
	// From is the iteration up to which it repeats an earlier lane, as a fork does. That part is
	// left to the earlier one.
	From  int64
	Edits []config.Edit
}

// Series is one column of a curve against another, from an iteration on.
func Series(curve *metrics.Curve, x, y metrics.Column, from int64) picture.Series {
	first := sort.SearchFloat64s(curve.Rows[metrics.Iteration], float64(from))
	tip := &picture.Point{X: curve.Now[x], Y: curve.Now[y]}
	return picture.Series{X: curve.Rows[x][first:], Y: curve.Rows[y][first:], Tip: tip}
}

// Curve draws a series as the lane's.
func (l *Lane) Curve(series picture.Series) picture.Curve {
	return picture.Curve{Series: series, Color: l.Color, Marker: l.Marker, Label: l.Name, Wild: l.Wild}
}

// Bound is a theorem's bound on the curve of that colour.
func Bound(series picture.Series, color themes.Color) picture.Curve {
	return picture.Curve{Series: series, Color: color, Label: "bound", Stroke: picture.Dashed, Guide: true}
}

// Level is a labelled line across a chart.
func Level(x picture.Span, y float64, label string) picture.Curve {
	return picture.Curve{X: []float64{x.Min, x.Max}, Y: []float64{y, y}, Label: label, Stroke: picture.Dotted}
}

// Panel charts a column for the lanes, the last on top: each one's median, with a band between its
// quartiles, and its edits.
func Panel(x metrics.Column, axis picture.Axis, y metrics.Column, logs metrics.Logs, lanes []Lane) *picture.Panel {
	p := &picture.Panel{Title: titles[y], X: axis, Y: picture.Axis{Log: IsLogarithmic(y), Percent: isShare(y)}}
	if y.IsLogged() {
		p.Title = logs.Name(y)
		p.Y.Log = !slices.ContainsFunc(lanes, func(l Lane) bool { return ever(&l.Low, y, isOffLogScale) })
	}
	if IsLoss(y) && slices.ContainsFunc(lanes, func(l Lane) bool { return turnsNegative(&l.Low, y) }) {
		p.Y.Log = false
	}
	for i := range lanes {
		lane := &lanes[i]
		curve := lane.Curve(Series(&lane.Median, x, y, lane.From))
		curve.Steps = isSetting(y)
		curve.Wild = lane.Wild && (p.Y.Log || IsLoss(y)) && !isSetting(y)
		if lane.Seeds > 1 && y != metrics.StepSize {
			curve.Low, curve.High = new(Series(&lane.Low, x, y, lane.From)), new(Series(&lane.High, x, y, lane.From))
			for _, edge := range []*picture.Series{curve.Low, curve.High} {
				edge.X, edge.Tip.X = curve.X, curve.Tip.X
			}
		}
		p.Curves = append(p.Curves, curve)
		p.Marks = append(p.Marks, lane.Marks(x)...)
	}
	return p
}

// turnsNegative reports whether the column falls below 0 by more than the rounding of its first value.
func turnsNegative(curve *metrics.Curve, c metrics.Column) bool {
	values, rounding := curve.Rows[c], 0.0
	if len(values) > 0 {
		rounding = 1e-13 * math.Abs(values[0])
	}
	return ever(curve, c, func(v float64) bool { return v < -rounding })
}

// ever reports whether any of a column's values passes a test.
func ever(curve *metrics.Curve, c metrics.Column, passes func(float64) bool) bool {
	return passes(curve.Now[c]) || slices.ContainsFunc(curve.Rows[c], passes)
}

func isOffLogScale(v float64) bool { return v <= 0 }

// Marks are the latest of the lane's edits; more would fill the chart.
func (l *Lane) Marks(x metrics.Column) (marks []picture.Mark) {
	const most = 200
	rows := &l.Median.Rows
	for _, edit := range l.Edits[max(len(l.Edits)-most, 0):] {
		if edit.Iteration < l.From {
			continue
		}
		at := l.Median.Now[x]
		if row := sort.SearchFloat64s(rows[metrics.Iteration], float64(edit.Iteration)); row < rows.Len() {
			at = rows[x][row]
		}
		marks = append(marks, picture.Mark{X: at, Color: l.Color, Label: shortChange(edit.Change)})
	}
	return marks
}

// wildGrowth is how many times its start an objective must reach for its lane to be blowing up.
const wildGrowth = 30

// IsWild reports whether a lane has diverged, or is on its way.
func IsWild(s *metrics.Summary) bool {
	past, now := s.Median.Rows[metrics.Objective], s.Median.Now
	return now[metrics.Diverged] == 1 || len(past) > 0 && past[0] > 0 && !(now[metrics.Objective] <= wildGrowth*past[0])
}
