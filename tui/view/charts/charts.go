// Package charts makes panels of a race's measurements. The dashboard and the figures of CSV files
// both come through it, and so agree.
package charts

import (
	"math"
	"slices"
	"sort"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/themes"
)

// Columns lists those that a chart can show.
var Columns = []metrics.Column{
	metrics.TrainLoss, metrics.Gap, metrics.Objective, metrics.ValLoss, metrics.ValAccuracy, metrics.TrainAccuracy, metrics.GradNorm,
	metrics.GradVariance, metrics.GradBias, metrics.Distance, metrics.StepSize, metrics.BatchSize, metrics.Nonzeros, metrics.ValRMSE, metrics.TrainRMSE,
}

var titles = map[metrics.Column]string{
	metrics.TrainLoss: "Loss", metrics.Gap: "Gap P(w) − P*", metrics.Objective: "Objective", metrics.ValLoss: "Validation loss",
	metrics.ValAccuracy: "Validation accuracy", metrics.TrainAccuracy: "Training accuracy", metrics.GradNorm: "Gradient norm",
	metrics.GradVariance: "Gradient variance", metrics.GradBias: "Gradient bias", metrics.Distance: "Distance ‖w − w*‖²",
	metrics.StepSize: "Step size α", metrics.BatchSize: "Batch size b", metrics.Nonzeros: "Non-zero parameters",
	metrics.ValRMSE: "Validation RMSE", metrics.TrainRMSE: "Training RMSE",
}

// ColumnsWith is Columns, and those that methods log.
func ColumnsWith(logs metrics.Logs) []metrics.Column { return slices.Concat(Columns, logs.Columns()) }

// Title names a column for people. A logged one has only the name that [metrics.Logs] gives.
func Title(c metrics.Column) string { return titles[c] }

// IsLogarithmic reports whether the column is best seen on a log axis.
func IsLogarithmic(c metrics.Column) bool { return !isShare(c) && c != metrics.Nonzeros }

func isShare(c metrics.Column) bool { return c == metrics.TrainAccuracy || c == metrics.ValAccuracy }

// isLoss reports whether the column is one that a problem file may make negative.
func isLoss(c metrics.Column) bool {
	return c == metrics.TrainLoss || c == metrics.ValLoss || c == metrics.Objective || c == metrics.Gap
}

func isSetting(c metrics.Column) bool { return c == metrics.StepSize || c == metrics.BatchSize }

// Lane is what a chart needs to know of one.
type Lane struct {
	*metrics.Summary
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
	return picture.Series{X: curve.Rows[x][first:], Y: curve.Rows[y][first:], Tip: &picture.Point{X: curve.Now[x], Y: curve.Now[y]}}
}

// Panel charts a column for the lanes, the last on top: each one's median, with a band between its
// quartiles, and its edits.
func Panel(x metrics.Column, axis picture.Axis, y metrics.Column, logs metrics.Logs, lanes []Lane) *picture.Panel {
	p := &picture.Panel{Title: titles[y], X: axis, Y: picture.Axis{Log: IsLogarithmic(y), Percent: isShare(y)}}
	if y.IsLogged() {
		p.Title, p.Y.Log = logs.Name(y), !slices.ContainsFunc(lanes, func(l Lane) bool { return reachesZero(&l.Low, y) })
	}
	if isLoss(y) && slices.ContainsFunc(lanes, func(l Lane) bool { return turnsNegative(&l.Low, y) }) {
		p.Y.Log = false
	}
	for i := range lanes {
		lane := &lanes[i]
		curve := picture.Curve{
			Series: Series(&lane.Median, x, y, lane.From), Color: lane.Color, Marker: lane.Marker, Label: lane.Name,
			Steps: isSetting(y), Wild: lane.Wild && (p.Y.Log || isLoss(y)) && !isSetting(y),
		}
		if lane.Seeds > 1 && y != metrics.StepSize {
			curve.Low, curve.High = new(Series(&lane.Low, x, y, lane.From)), new(Series(&lane.High, x, y, lane.From))
			for _, edge := range []*picture.Series{curve.Low, curve.High} {
				edge.X, edge.Tip.X = curve.X, curve.Tip.X
			}
		}
		p.Curves, p.Marks = append(p.Curves, curve), append(p.Marks, lane.Marks(x)...)
	}
	return p
}

// turnsNegative reports whether the column falls below 0 by more than the rounding of its first value.
func turnsNegative(curve *metrics.Curve, c metrics.Column) bool {
	values, rounding := curve.Rows[c], 0.0
	if len(values) > 0 {
		rounding = 1e-13 * math.Abs(values[0])
	}
	return curve.Now[c] < -rounding || slices.ContainsFunc(values, func(v float64) bool { return v < -rounding })
}

// reachesZero reports whether the column has a value that a log axis cannot show.
func reachesZero(curve *metrics.Curve, c metrics.Column) bool {
	return curve.Now[c] <= 0 || slices.ContainsFunc(curve.Rows[c], func(v float64) bool { return v <= 0 })
}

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

// IsWild reports whether a lane has diverged, or is on its way.
func IsWild(s *metrics.Summary) bool {
	start := s.Median.Rows[metrics.Objective]
	return s.Median.Now[metrics.Diverged] == 1 || len(start) > 0 && start[0] > 0 && !(s.Median.Now[metrics.Objective] <= 30*start[0])
}

// Has reports whether the lane has a value for the column.
func Has(s *metrics.Summary, c metrics.Column) bool {
	return !number.IsAbsent(s.Median.Now[c]) || slices.ContainsFunc(s.Median.Rows[c], func(v float64) bool { return !number.IsAbsent(v) })
}

// Extent is the first x above 0 that any of the lanes has, and how far the furthest has come.
func Extent(x metrics.Column, lanes ...*metrics.Summary) (first, last float64) {
	for _, lane := range lanes {
		last = max(last, lane.Median.Now[x])
		if xs := lane.Median.Rows[x]; len(xs) > 1 && xs[1] > 0 && (first == 0 || xs[1] < first) {
			first = xs[1]
		}
	}
	if first == 0 {
		first = min(last, 1)
	}
	return first, last
}

// XAxis holds the lanes, and ends on a round number.
func XAxis(x metrics.Column, log bool, lanes ...*metrics.Summary) picture.Axis {
	axis := picture.Axis{Log: log, Label: x.String()}
	if x == metrics.GradEvals {
		axis.Label = "gradient evaluations"
	}
	first, last := Extent(x, lanes...)
	switch {
	case last == 0 && log:
		axis.Min, axis.Max = 1, 10
	case log:
		axis.Min, axis.Max = first, picture.RoundUp(max(last, 10*first))
	case x == metrics.Iteration:
		axis.Max = picture.RoundUp(max(last, 10))
	case x == metrics.Epochs: // a budget's last iteration may pass it by a little
		axis.Max = max(picture.RoundUp(last/1.02), last)
	default:
		axis.Max = picture.RoundUp(last)
	}
	return axis
}
