package labs

import (
	"sgdtui/data"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/network"
	"sgdtui/solvers/objective"
	"sgdtui/solvers/problems"
)

// Subject is all that a race needs of a loss on some rows. Whatever else there is to know of one,
// a view asks for, and does without where there is no answer.
type Subject interface {
	objective.Problem
	objective.Scorer
	// Set is the rows; nil for a function with no data.
	Set() *data.Set
}

// Network is the model on the training rows; nil if the objective has none.
func (lab *Lab) Network() *network.Problem {
	model, _ := lab.Train.(*network.Problem)
	return model
}

// Convex reports whether the objective is known to be convex.
func (lab *Lab) Convex() bool {
	known, ok := lab.Train.(interface{ Convex() bool })
	return ok && known.Convex()
}

// Layers says how the weights are arranged. Those of no network are the inputs of one unit.
func (lab *Lab) Layers() []network.Layer {
	if layered, ok := lab.Train.(interface{ Layers() []network.Layer }); ok {
		return layered.Layers()
	}
	return []network.Layer{{Inputs: lab.Train.Shape().Dim, Units: 1}}
}

// Samples is n, the number of training rows.
func (lab *Lab) Samples() int { return lab.Train.Shape().Samples }

// Classifies reports whether scores count right answers.
func (lab *Lab) Classifies() bool { return lab.Network() != nil && lab.Train.Set().Classes != nil }

// CheckMetric refuses to choose by a column that the problem does not have.
func (lab *Lab) CheckMetric(name string) error {
	switch metric, named := metrics.Named(name); {
	case named && metric != metrics.Objective && lab.Val == nil:
		return config.Wrongf("the metric %s needs validation rows: give --validation 0.2 or --val-data FILE",
			metric)
	case metric == metrics.ValAccuracy && !lab.Classifies():
		return config.Wrongf("the metric %s needs a model with classes: choose %s", metric, metrics.ValLoss)
	}
	return nil
}

// File is the problem file on the training rows; nil if the objective is a model.
func (lab *Lab) File() *problems.Problem {
	file, _ := lab.Train.(*problems.Problem)
	return file
}

// Noise is the root of the mean of ‖ξᵢ‖² in a function with no data, and 0 for any other objective.
func (lab *Lab) Noise() float64 { return lab.noise }
