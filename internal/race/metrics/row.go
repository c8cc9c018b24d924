// Package metrics holds what is recorded of a run: rows, their history, and their summary over seeds.
package metrics

import (
	"fmt"
	"math"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/theory"
)

// Column is one recorded quantity.
type Column int

// The columns. The first three are the possible x axes.
const (
	Iteration Column = iota
	Epochs
	Seconds
	GradEvals
	StepSize
	BatchSize
	Objective
	TrainLoss
	ValLoss
	TrainAccuracy
	ValAccuracy
	GradNorm
	GradVariance
	GradBias
	Gap
	Distance  // ‖w − w*‖²
	TrainRMSE // the root of the mean squared error, in the target's own units
	ValRMSE
	Nonzeros
	Estimated       // 1 if the row was measured on a subsample, else 0
	Diverged        // 1 if the objective is not finite or has grown by many decades, else 0
	AboveStart      // 1 if the objective is above the run's first, else 0. A run that ends so has failed
	VarianceSampled // 1 if GradVariance comes from a few batches, 0 if it is exact
	Logged          // the first of those that methods fill; see [Logs]

	NumColumns = Logged + MostLogs
)

var columnNames = [NumColumns]string{
	"iteration", "epochs", "seconds", "grad_evals", "step_size", "batch_size", "objective", "train_loss", "val_loss",
	"train_accuracy", "val_accuracy", "grad_norm", "grad_variance", "grad_bias", "gap", "distance",
	"train_rmse", "val_rmse", "nonzeros", "estimated", "diverged",
	"above_start", "variance_sampled",
}

// String is the column's name in a CSV file.
func (c Column) String() string { return columnNames[c] }

// Named finds a measured column by that name. If there is none, the column is −1.
func Named(name string) (Column, bool) {
	at := slices.Index(columnNames[:Estimated], name)
	return Column(at), at >= 0
}

// CheckMetric refuses the name of any column but those by which runs can be chosen.
func CheckMetric(name string) error {
	if c, _ := Named(name); c != Objective && c != ValLoss && c != ValAccuracy {
		return fmt.Errorf("the metric cannot be %q: it takes %s, %s or %s", name, Objective, ValLoss, ValAccuracy)
	}
	return nil
}

// Format shows one of the column's values in the form that suits it.
func (c Column) Format(x float64) string {
	switch c {
	case TrainAccuracy, ValAccuracy:
		return format.Percent(x)
	case Iteration, GradEvals, BatchSize, Nonzeros:
		return format.Count(x)
	}
	return format.Number(x)
}

// InColumn is Format for a table, in which the losses of one column all show four digits.
func (c Column) InColumn(x float64) string {
	switch c {
	case Objective, TrainLoss, ValLoss, TrainRMSE, ValRMSE:
		return format.Padded(x, 4)
	}
	return c.Format(x)
}

// Row is a run's state after some iterations.
type Row [NumColumns]float64

// AbsentRow is a row with nothing measured.
func AbsentRow() (row Row) {
	for c := range row {
		row[c] = number.Absent()
	}
	return row
}

// Flag is how a row holds a yes or a no.
func Flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

// Record is a row with what identifies it.
type Record struct {
	Lane   int
	Seed   int64
	Method string
	Label  string // the user's name for the lane; may be empty
	Event  string
	Row    Row
}

// SecondsCaveat goes with any comparison of methods by their seconds.
const SecondsCaveat = "Seconds compare implementations: " +
	"a method file can take over 100 times as long as the same method in Go."

// EndedAbove is the event on the last row of a run that ends above its start.
const EndedAbove = "diverged: ended above its start"

// AboveItsStart reports whether an objective is above a run's first, by more than rounding. A run that
// ends so has failed: it would have been better not to run it.
func AboveItsStart(objective, start float64) bool { return objective > start+1e-12*math.Abs(start) }

// Point is what the theorems need of a row.
func (r *Row) Point() theory.Point {
	return theory.Point{
		Iteration: r[Iteration], Epochs: r[Epochs], Seconds: r[Seconds],
		Objective: r[Objective], Gap: r[Gap], Distance: r[Distance],
	}
}
