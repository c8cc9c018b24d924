package sweep

import (
	"context"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/solvers"
)

// Tune is a quick sweep of steps. For each lane it returns the present settings, with the step that
// reached the lowest objective from the start, in the race's budget. Progress hears the share done.
func Tune(
	ctx context.Context, lab *labs.Lab, spec config.Spec, progress func(share float64),
) ([]solvers.Settings, error) {
	budget := withEpochs(lab, spec).Budget(lab.Samples())
	tuned := make([]solvers.Settings, len(spec.Lanes))
	for i, lane := range spec.Lanes {
		report := func(share float64) { progress((float64(i) + share) / float64(len(spec.Lanes))) }
		setup, err := setupFor(lab, lane, spec.Seed, budget)
		if err != nil {
			return nil, err
		}
		if tuned[i], err = solvers.Tune(ctx, setup, lane.Present(), report); err != nil {
			return nil, err
		}
		report(1)
	}
	return tuned, nil
}
