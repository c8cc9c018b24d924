package config

import (
	"math"
	"slices"

	"sgdtui/solvers"
)

// WithBudget gives a race that has no end the data set's budget.
func (s Spec) WithBudget() Spec {
	open := len(s.Lanes) == 0 || slices.ContainsFunc(s.Lanes, func(l Lane) bool { return l.Reached == nil })
	if p := s.preset(); open && s.Iters == nil && s.Epochs == 0 {
		s.Epochs = p.epochs
		if p.iters > 0 {
			s.Iters = &p.iters
		}
	}
	return s
}

// Budget is where each of the race's runs stops, on a set of so many training rows.
func (s Spec) Budget(samples int) solvers.Budget {
	budget := solvers.Endless()
	if s.Iters != nil {
		budget.Iterations = *s.Iters
	}
	if s.Epochs > 0 {
		budget = budget.And(solvers.Epochs(s.Epochs, samples))
	}
	return budget
}

// passes is about how many passes over the rows all the lanes and seeds make together, up to the
// budget or to where a saved race got. It is infinite for a race with no end.
func (s Spec) passes(samples int) (total float64) {
	for _, lane := range s.Lanes {
		budget, settings := s.Budget(samples), lane.Method
		if lane.Iteration() > 0 {
			budget = budget.And(solvers.Iterations(lane.Iteration()))
		}
		if budget == solvers.Endless() {
			return math.Inf(1)
		}
		if defaulted, err := s.WithStepAndBatch(settings); err == nil {
			settings = defaulted
		}
		total += min(budget.Evals, float64(budget.Iterations)*float64(settings.Batch(samples)))
	}
	return total * float64(s.Seeds) / float64(samples)
}

// Work is about how many multiply-adds the race takes.
func (s Spec) Work(shape solvers.Shape) float64 {
	return s.passes(shape.Samples) * float64(shape.Samples) * float64(shape.RowCost)
}

// WithQuickOptimum lets the search for the optimum take no more passes over the rows than the race itself.
// A replay keeps the search that it had.
func (s Spec) WithQuickOptimum() Spec {
	s.gapWithinRace = !slices.ContainsFunc(s.Lanes, func(l Lane) bool { return l.Reached != nil })
	return s
}

// WithGapEpochs writes out what [Spec.WithQuickOptimum] asked for, now that the problem is known.
func (s Spec) WithGapEpochs(samples int, convex bool) Spec {
	passes := s.passes(samples)
	if s.gapWithinRace && convex && s.GapEpochs == 0 && !math.IsInf(passes, 0) {
		s.GapEpochs = math.Ceil(max(passes, 1))
	}
	s.gapWithinRace = false
	return s
}
