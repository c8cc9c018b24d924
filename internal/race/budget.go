package race

import (
	"math"

	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// Budget is where each of the race's runs stops, on a set of so many training rows.
func (s Spec) Budget(samples int) solvers.Budget {
	budget := engine.Endless()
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
		if budget == engine.Endless() {
			return math.Inf(1)
		}
		if defaulted, err := s.withDefaults(settings); err == nil {
			settings = defaulted
		}
		total += min(budget.Evals, float64(budget.Iterations)*float64(settings.Batch(samples)))
	}
	return total * float64(s.Seeds) / float64(samples)
}

// work is the same in multiply-adds.
func (s Spec) work(shape solvers.Shape) float64 {
	return s.passes(shape.Samples) * float64(shape.Samples) * float64(shape.RowCost)
}

// footprint is about how many bytes the race holds at most: its solvers, their reported weights,
// their rows and the summaries of those, the trails and the checkpoints.
func (s Spec) footprint(shape solvers.Shape) int64 {
	// Rows count three times: while they are thinned, a frame still holds the old ones, as does garbage.
	weights, rows := 8*int64(shape.Dim), 3*int64(s.rowsKept()*rowBytes)
	bytes := int64(checkpointBytes)
	for _, lane := range s.Lanes {
		solver := int64(0)
		for _, stretch := range lane.Stretches() {
			solver = max(solver, engine.Footprint(shape, stretch.Settings))
		}
		bytes += (solver+weights+rows)*int64(s.Seeds) + 4*rows + int64(mostWaypoints(shape.Dim))*weights
	}
	return bytes
}

// rowsKept is how many rows each run may hold, so that all of them together stay near historyBytes.
func (s Spec) rowsKept() int {
	return min(max(historyBytes/rowBytes/max(len(s.Lanes)*s.Seeds, 1), leastRows), MaxRows)
}
