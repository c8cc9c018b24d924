package sweep

import (
	"math"
	"slices"

	"sgdtui/internal/kernel/number"
)

// Metric is what settings are chosen and methods ranked by. Within a sweep lower is always better, so an
// accuracy is held as its error rate.
type Metric string

// The metrics, named as their columns are.
const (
	Objective   Metric = "objective"
	ValLoss     Metric = "val_loss"
	ValAccuracy Metric = "val_accuracy"
)

// flipAccuracy converts between a value of the metric and the loss that a sweep holds for it, either way.
func (m Metric) flipAccuracy(x float64) float64 {
	if m == ValAccuracy {
		return number.Round(1-x, 15)
	}
	return x
}

func (r Result) loss(metric Metric) float64 {
	switch metric {
	case ValLoss:
		return r.ValLoss
	case ValAccuracy:
		return infIfNaN(metric.flipAccuracy(r.ValAccuracy))
	}
	return r.Objective
}

func (r Result) curve(metric Metric) []float64 {
	switch metric {
	case ValLoss:
		return r.ValLosses
	case ValAccuracy:
		return r.ValErrors
	}
	return r.Objectives
}

// lowest is the least loss at any checkpoint, or +Inf if the run did not finish.
func (r Result) lowest(metric Metric) float64 {
	if !r.finished() {
		return math.Inf(1)
	}
	return slices.Min(r.curve(metric))
}

// atTarget is one of the run's curves at the first checkpoint that is as low as the target, or +Inf.
// It is NaN if the run did not record that curve.
func (r Result) atTarget(target float64, metric Metric, curve []float64) float64 {
	at := slices.IndexFunc(r.curve(metric), func(loss float64) bool { return loss <= target })
	switch {
	case at < 0 || !r.finished():
		return math.Inf(1)
	case at >= len(curve):
		return math.NaN()
	}
	return curve[at]
}
