package sweep

import (
	"context"
	"math"
	"sync"

	"gonum.org/v1/gonum/stat"

	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/race"
	"sgdtui/solvers"
)

// The size of Tune's search. It is counted in work, never in time, so that the answer is the same
// on every machine.
const (
	quickWork       = 6e8 // multiply-adds for one step size, over all its seeds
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
		lab: lab, seed: spec.Seed, budget: budgetOf(lab, withEpochs(lab, spec)), progress: progress,
		meter: solvers.NewMeter(lab.Train, solvers.SpreadRows(lab.Samples(), quickRows)),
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
	budget budget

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
	// The search starts from the automatic step, so its answer does not depend on the present one.
	automatic, err := t.lab.Resolve(ctx, present.Without("step"))
	if err != nil {
		return present, err
	}
	limit, seeds, err := t.afford(ctx, lane, automatic)
	if err != nil || seeds == 0 {
		return automatic, err
	}
	steps := newLadder(automatic.Number("step"), firstSteps)
	for round := 0; ; round++ {
		rungs := steps.untried()
		losses := make([][2]float64, len(rungs)*seeds)
		err := parallel.Each(len(losses), func(i int) (err error) {
			defer t.report(index, 1/float64((firstSteps+stepsPerRound)*seeds))
			losses[i][0], losses[i][1], err = t.try(ctx, lane, withStep(automatic, rungs[i/seeds].step), t.seed+int64(i%seeds), limit)
			return err
		})
		if err != nil {
			return present, err
		}
		for i, loss := range losses {
			rungs[i/seeds].score.add(loss[0], loss[1])
		}
		if !steps.onEdge() || round == maxWidenings {
			return withStep(automatic, steps.best().step), nil
		}
		steps.grow()
	}
}

// withStep is for a method that has a step, and a step from a ladder, so it cannot fail.
func withStep(settings solvers.Settings, step float64) solvers.Settings {
	settings, _ = settings.With("step", solvers.FormatNumber(step))
	return settings
}

// afford says how long each run may be, and on how many seeds: 0 if runs would be too short to
// tell anything. Only running shows what a method's passes over the data cost, so it tries one.
func (t *tuner) afford(ctx context.Context, lane race.Lane, settings solvers.Settings) (budget, int, error) {
	evals := quickWork / float64(t.lab.Train.Shape().RowCost)
	if t.lab.IterationCost(settings)*fewestIterations > quickWork {
		return budget{}, 0, nil
	}
	limit := budget{min(t.budget.iterations, quickIterations), min(t.budget.evals, evals)}
	probe, err := startRun(ctx, t.lab, lane, settings, t.seed)
	if err == nil {
		err = probe.advance(ctx, limit)
	}
	if err != nil || probe.Evals() >= evals && probe.iterations < fewestIterations {
		return limit, 0, err
	}
	if t.lab.Problem.WeightsIn != "" {
		return limit, 1, nil // the file may hold a start for no other seed
	}
	return limit, int(min(max(evals/max(probe.Evals(), 1), 1), quickSeeds)), nil
}

// try gives the mean objective near the end of a run, which is steadier than the last one, and
// the objective early in it.
func (t *tuner) try(ctx context.Context, lane race.Lane, settings solvers.Settings, seed int64, limit budget) (late, early float64, _ error) {
	r, err := startRun(ctx, t.lab, lane, settings, seed)
	if err != nil {
		return 0, 0, err
	}
	var objectives []float64
	for _, share := range []float64{0.125, 0.8, 0.9, 1} {
		if err := r.advance(ctx, limit.times(share)); err != nil || r.Diverged() {
			return math.Inf(1), math.Inf(1), err
		}
		m, err := t.meter.Measure(ctx, r.Solver)
		if err != nil {
			return 0, 0, err
		}
		objectives = append(objectives, m.Objective)
	}
	return stat.Mean(objectives[1:], nil), objectives[0], nil
}
