package theory

import (
	"context"
	"slices"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
)

// follower applies a lane's theorems to its rows, which it must be shown in order. Each stretch
// starts its theorem again from the row at its edit.
type follower struct {
	constants *Constants
	problem   race.Problem
	ahead     []race.Stretch

	claim *claim
	from  float64
}

// bound reports false where there is none.
func (f *follower) bound(row *race.Row) (float64, bool) {
	iteration := row[race.Iteration]
	for len(f.ahead) > 0 && float64(f.ahead[0].From) <= iteration {
		start := *row
		if f.from = float64(f.ahead[0].From); f.from < iteration { // the edit's own row was thinned away
			start[race.Gap], start[race.Distance], start[race.Objective] = number.Absent(), number.Absent(), number.Absent()
		}
		f.claim, f.ahead = apply(f.constants, f.problem, f.ahead[0], start), f.ahead[1:]
	}
	value, ok := f.claim.at(iteration - f.from)
	if ok && f.claim.quantity == gap {
		value = max(value, f.constants.Optimum.Precision) // as the gap itself is
	}
	return value, ok
}

// NewBounds returns a function that gives each record's bound and the name of what it bounds, which
// is empty where there is no bound. It must be shown each run's records in order. The function is
// nil if no lane can have a bound.
func NewBounds(ctx context.Context, lab *race.Lab, spec race.Spec) (func(*race.Record) (float64, string), error) {
	stretches, wanted := map[int][]race.Stretch{}, false
	for _, lane := range spec.Lanes {
		stretches[lane.Number] = lane.Stretches()
		wanted = wanted || slices.ContainsFunc(stretches[lane.Number], func(stretch race.Stretch) bool {
			t := choose(&situation{Constants: &Constants{}, Stretch: stretch, problem: lab.Problem})
			return t != nil && (lab.Train.Convex() || t == &nonconvex)
		})
	}
	// The constants take a few passes, which a race that cannot use them is spared.
	if !wanted || !isSmooth(lab) || lab.Train.Convex() && lab.Problem.NoGap {
		return nil, nil
	}
	constants, err := ConstantsOf(ctx, lab)
	if err != nil {
		return nil, err
	}
	type run struct {
		lane int
		seed int64
	}
	followers := map[run]*follower{}
	return func(r *race.Record) (float64, string) {
		f := followers[run{r.Lane, r.Seed}]
		if f == nil {
			f = &follower{constants: constants, problem: lab.Problem, ahead: stretches[r.Lane]}
			followers[run{r.Lane, r.Seed}] = f
		}
		if value, ok := f.bound(&r.Row); ok {
			return value, f.claim.quantity.name
		}
		return 0, ""
	}, nil
}
