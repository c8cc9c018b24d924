package labs

import (
	"context"
	"math"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/sample"
	"sgdtui/solvers"
)

// divergedGrowth is how many times the starting objective makes a row diverged.
const divergedGrowth = 1e6

// findCeiling sets the objective above which a row has diverged. A start that is given may
// be at 0, so the model's own start always counts too.
func (lab *Lab) findCeiling(ctx context.Context) error {
	starts := append([][]float64{lab.ownStart}, lab.givenStarts()...)
	idle, _ := solvers.Parse("gd:step=1")
	// A few rows give the objective's decade, unless a regression has rare large targets.
	const fewRows = 256
	meter, highest := solvers.NewMeter(lab.Train, sample.Spread(lab.Samples(), fewRows)), 0.0
	if set := lab.Train.Set(); lab.File() != nil {
		highest = 1 // its own start may lie where the loss happens to pass through 0
	} else if set.Classes == nil {
		highest = kernel.Dot(set.Targets, set.Targets) / float64(2*set.Rows())
	}
	for _, start := range starts {
		s, err := solvers.New(ctx, lab.setup(start, 0), idle)
		if err != nil {
			return err
		}
		m, err := meter.Measure(ctx, s)
		if err != nil {
			return err
		}
		if number.IsFinite(m.Objective) {
			highest = max(highest, math.Abs(m.Objective))
		}
	}
	if highest == 0 {
		highest = 1
	}
	lab.ceiling = divergedGrowth * highest
	return nil
}

// hasDiverged judges an objective alone, so that the verdict does not depend on what was recorded.
func (lab *Lab) hasDiverged(objective float64) bool {
	return !number.IsFinite(objective) || objective > lab.ceiling
}
