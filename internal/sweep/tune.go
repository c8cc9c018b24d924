package sweep

import (
	"context"
	"sync"

	"gonum.org/v1/gonum/stat"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/race"
	"sgdtui/internal/sweep/search"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// The size of Tune's search. It is counted in work, never in time, so that the answer is the same
// on every machine.
const (
	quickEffort     = 1
	quickWork       = 4e8 // multiply-adds for one step size, over all its seeds
	quickIterations = 20_000
	quickSeeds      = 3
	quickRows       = 2000 // on which the objective is measured
	// A run that cannot afford this many iterations says less than the automatic step does.
	fewestIterations = 50
)

// Tune is a quick sweep of steps. For each lane it returns the present settings, with the step
// that reached the lowest objective from the start. Runs last for the race's budget, or less where
// that is dear; where even short runs are too dear, the step is the automatic one. Progress, which
// may be nil, hears the share done.
func Tune(ctx context.Context, lab *race.Lab, spec race.Spec, progress func(share float64)) ([]solvers.Settings, error) {
	t := &tuner{
		lab: lab, seed: spec.Seed, budget: withEpochs(lab, spec).Budget(lab.Samples()), progress: progress,
		meter: solvers.NewMeter(lab.Train, engine.SpreadRows(lab.Samples(), quickRows)),
		done:  make([]float64, len(spec.Lanes)),
	}
	tuned := make([]solvers.Settings, len(spec.Lanes))
	for i, lane := range spec.Lanes {
		var err error
		if tuned[i], err = t.tune(ctx, i, lane); err != nil {
			return nil, err
		}
		t.report(i, 1)
	}
	return tuned, nil
}

type tuner struct {
	lab    *race.Lab
	meter  *solvers.Meter
	seed   int64
	budget solvers.Budget

	mu       sync.Mutex
	done     []float64 // by lane
	progress func(share float64)
}

// report adds to a lane's share done.
func (t *tuner) report(lane int, more float64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done[lane] = min(t.done[lane]+more, 1)
	if t.progress != nil {
		t.progress((float64(lane) + t.done[lane]) / float64(len(t.done)))
	}
}

func (t *tuner) tune(ctx context.Context, index int, lane race.Lane) (solvers.Settings, error) {
	present := lane.Present()
	if !present.Method().Has("step") {
		return present, nil
	}
	// Options that follow from the step keep their values, so the answer does not depend on the present one.
	automatic, err := t.lab.ResolveFor(ctx, present.Without("step"), t.budget)
	if err != nil {
		return present, err
	}
	setup, err := setupFor(t.lab, lane, t.seed, t.budget)
	if err != nil {
		return present, err
	}
	limit, seeds, err := t.afford(ctx, setup, automatic)
	if err != nil || seeds == 0 {
		return automatic, err
	}
	start, err := startingObjective(ctx, t.meter, setup)
	if err != nil {
		return present, err
	}
	steps, rounds := search.New(search.Space{Variants: 1, Schedules: 1, Seeds: seeds, Effort: quickEffort, Start: start}), search.Rounds()
	for _, round := range rounds {
		runs, length := steps.Plan(round), limit
		if round.Short {
			length = partOf(limit, search.ScoutShare)
		}
		curves := make([]search.Curve, len(runs))
		err := parallel.Each(len(runs), func(i int) (err error) {
			defer t.report(index, 1/float64(len(rounds)*len(runs)))
			curves[i], err = t.try(ctx, lane, withStep(automatic, runs[i].Step), t.seed+int64(runs[i].Seed), length, round.Short)
			return err
		})
		if err != nil {
			return present, err
		}
		for i, run := range runs {
			run.Record(curves[i])
		}
	}
	return withStep(automatic, steps.Best().Step), nil
}

// afford says how long each run may be, and on how many seeds: 0 if runs would be too short to
// tell anything, or the method stops with an error. Only running shows what a method's passes over the data cost, so it tries one.
func (t *tuner) afford(ctx context.Context, setup solvers.Setup, settings solvers.Settings) (solvers.Budget, int, error) {
	evals := quickWork / float64(t.lab.Train.Shape().RowCost)
	limit := t.budget.And(solvers.Budget{Iterations: quickIterations, Evals: evals})
	if t.lab.IterationCost(settings)*fewestIterations > quickWork {
		return limit, 0, nil
	}
	probe, err := solvers.New(ctx, setup, settings)
	if err == nil {
		err = probe.Run(ctx, limit)
	}
	if err != nil || probe.Fault() != nil || probe.Evals() >= evals && probe.Iterations() < fewestIterations {
		return limit, 0, err
	}
	if t.lab.Problem.WeightsIn != "" {
		return limit, 1, nil // the file may hold a start for no other seed
	}
	return limit, int(min(max(evals/max(probe.Evals(), 1), 1), quickSeeds)), nil
}

// try gives the objective early in a run, and its mean near the end, which is steadier than the
// last one. A scout is measured only at its end.
func (t *tuner) try(ctx context.Context, lane race.Lane, settings solvers.Settings, seed int64, limit solvers.Budget, scout bool) (search.Curve, error) {
	setup, err := setupFor(t.lab, lane, seed, t.budget)
	if err != nil {
		return nil, err
	}
	solver, err := solvers.New(ctx, setup, settings)
	if err != nil {
		return nil, err
	}
	shares := []float64{0.125, 0.8, 0.9, 1}
	if scout {
		shares = []float64{1}
	}
	var objectives []float64
	for _, share := range shares {
		if err := solver.Run(ctx, partOf(limit, share)); err != nil || solver.Diverged() || solver.Fault() != nil {
			return nil, err
		}
		m, err := t.meter.Measure(ctx, solver)
		if err != nil || !number.IsFinite(m.Objective) {
			return nil, err
		}
		objectives = append(objectives, m.Objective)
	}
	if scout {
		return objectives, nil
	}
	return search.Curve{objectives[0], stat.Mean(objectives[1:], nil)}, nil
}
