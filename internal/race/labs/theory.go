package labs

import (
	"context"
	"slices"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/theory"
)

func (lab *Lab) theoryProblem() theory.Problem {
	return theory.Problem{
		Train: lab.Train, Penalty: lab.Problem.Penalty, Sampling: lab.Problem.Sampling, Start: lab.typicalStart(),
	}
}

// Constants works out what the theorems need to know of the problem, once. It waits for the
// optimum, and fails only if ctx ends.
func (lab *Lab) Constants(ctx context.Context) (*theory.Constants, error) {
	if known := lab.constants.Load(); known != nil {
		return known, nil
	}
	problem := lab.theoryProblem()
	problem.Optimum, problem.NoOptimum = lab.Optimum(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	constants, err := problem.Constants(ctx,
		func(share float64) { lab.hooks.Tell("finding the theorems' constants", share) })
	if err == nil {
		lab.constants.Store(constants)
	}
	return constants, err
}

// Bounds gives the theorem's bound for a row, and the name of the quantity that it bounds, which is
// empty where there is no bound. It must be shown each run's rows in order.
type Bounds func(*metrics.Record) (bound float64, of string)

// A network's estimated bounds are worth freePilot multiply-adds, and a share of the race's work.
const (
	freePilot  = 4e8
	pilotShare = 0.25
)

// Bounds returns nil where no lane of the race can have a bound, and on a network where estimating
// the constants would cost too much beside the race.
func (lab *Lab) Bounds(ctx context.Context, spec config.Spec) (Bounds, error) {
	problem, stretches, wanted := lab.theoryProblem(), map[int][]config.Stretch{}, false
	for _, lane := range spec.Lanes {
		stretches[lane.Number] = lane.AsMeant(lane.Stretches())
		wanted = wanted || slices.ContainsFunc(stretches[lane.Number],
			func(s config.Stretch) bool { return problem.MayBound(s.Settings) })
	}
	affordable := lab.constants.Load() != nil ||
		problem.PilotCost() <= freePilot+pilotShare*spec.Work(lab.Train.Shape())
	if !wanted || !affordable || lab.Convex() && lab.Problem.NoGap {
		return nil, nil
	}
	constants, err := lab.Constants(ctx)
	if err != nil {
		return nil, err
	}
	type run struct {
		lane int
		seed int64
	}
	followers := map[run]*theory.Follower{}
	return func(r *metrics.Record) (float64, string) {
		f := followers[run{r.Lane, r.Seed}]
		if f == nil {
			f = constants.Follow(stretches[r.Lane])
			followers[run{r.Lane, r.Seed}] = f
		}
		return f.Bound(r.Row.Point())
	}, nil
}
