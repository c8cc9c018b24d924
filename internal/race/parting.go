package race

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/race/config"
	"sgdtui/solvers"
)

// Parting is where a lane first leaves another.
type Parting struct {
	Iteration int64
	Share     float64 // the distance between their weights, over the length of the longer
}

// FindParting runs two lanes again on the first seed, as far as the reference has come, and compares
// their reported weights after every iteration, recorded or not. It gives nil if they never differ
// by more than the tolerance.
func (f *Frame) FindParting(
	ctx context.Context, lane, reference config.Lane, tolerance float64,
) (_ *Parting, err error) {
	lanes := [2]config.Lane{lane, reference}
	var runs [2]*run
	for i := range runs {
		if runs[i], err = newRun(ctx, origin{lab: f.Lab, seed: f.Spec.Seed}, lanes[i]); err != nil {
			return nil, err
		}
	}
	var weights [2][]float64
	for k := int64(1); k <= reference.Iteration(); k++ {
		for i, r := range runs {
			if err := r.applyEdits(lanes[i].Edits); err != nil {
				return nil, err
			}
			if err := r.solver.Advance(ctx, solvers.Iterations(k)); err != nil {
				return nil, err
			}
			weights[i] = r.solver.Weights(weights[i])
		}
		distance := floats.Distance(weights[0], weights[1], 2)
		share := distance / max(floats.Norm(weights[0], 2), floats.Norm(weights[1], 2))
		if distance != 0 && !(share <= tolerance) {
			return &Parting{k, share}, nil
		}
	}
	return nil, nil
}
