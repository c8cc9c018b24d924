package solvers

import (
	"context"
	"errors"
	"math"
	"slices"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/search"
	"sgdtui/solvers/objective"

	"sgdtui/internal/format"
	"sgdtui/internal/sample"
	"sgdtui/solvers/engine"
)

// A search has at least the effort that pays for fewestTrials, even if they must be cut short.
const (
	fewestTrials = 6
	leastEffort  = 0.125
)

const (
	callWork     = 500             // an iteration's overhead, in multiply-adds
	fewestRows   = 256             // in a shrunk problem, and in a batch that counts as free of noise
	fewestSteps  = 120             // in a trial
	fewestQuiet  = fewestSteps / 8 // a batch without noise shows in so many what a step does
	fewestDear   = 40              // on a network so large that fewestSteps would take more than all the trials may
	fewestSparse = 500             // rare features take this many iterations to show that a step is too large
	trialMarks   = 8               // a trial is measured so often
	// A trial reads so many rows for each one that a mark reads, so measuring is the lesser part.
	rowsPerRead = 16
	mostRuns    = 4 // a trial lasts at most so many times as long as the real run
)

// The real run's step differs from the trials' best.
const (
	noisePower  = 0.25 // it falls as this power of how much longer the run is, since noise then counts for more
	staleFactor = 0.5  // on a network, which may not get over the double noise of a stale table or anchor
)

// trials are short runs that stand for the real one.
type trials struct {
	setup    Setup
	settings Settings
	effort   float64 // that the search can afford
	factor   float64 // from their best step to the real run's
	forNoise float64 // the part of factor that allows for the noise of a longer run
	dear     bool    // they are cut to fewer iterations than fewestSteps
	meter    *Meter
	stepped  bool // some trial has finished an iteration
}

// newTrials stands for a run of so many epochs. All the trials together take about so many
// multiply-adds, whatever the number of samples, and no more than the effort calls for.
func newTrials(setup Setup, settings Settings, epochs, work, effort float64) *trials {
	shape, tuning := setup.Problem.Shape(), settings.method.Tuning
	t := &trials{setup: setup, settings: settings.Without("warmup"), factor: 1, forNoise: 1}
	rows, batch, fewest := shape.Samples, settings.Batch(shape.Samples), float64(fewestSteps)
	if shape.Support != nil {
		fewest = fewestSparse
	}
	if batch > fewestRows {
		fewest = fewestQuiet
		batch = min(batch, max(fewestRows, int(work/fewestTrials/fewest)/shape.RowCost))
		if settings.method.Has("batch") {
			t.settings = t.settings.set("batch", format.Exact(float64(batch)))
		} else if settings.method.Work.Columns == nil {
			rows, shape.Samples = batch, batch
		}
	}
	cost := t.settings.IterationCost(shape, setup.Penalty) + callWork
	affordable := max(work, mostWork) / cost
	t.dear = !shape.IsLinear() && fewest == fewestSteps && affordable < fewest
	if t.dear {
		fewest = max(affordable, fewestDear)
	}
	whole := epochs * float64(shape.Samples) / t.settings.EvalsPerIteration(shape)
	iterations := max(min(whole, work/fewestTrials/cost), min(fewest, mostRuns*whole))
	t.effort = min(max(work/(iterations*cost)/search.RunsPerEffort, leastEffort), effort)

	tooShort := epochs*iterations/whole < min(float64(tuning.Epochs), epochs)
	switch {
	case tooShort && tuning.Stale: // it needs its epochs, so they are made shorter
		rows = min(rows, max(fewestRows, int(iterations)*batch/tuning.Epochs))
		iterations = max(fewest, float64(tuning.Epochs*rows/batch))
		t.factor = float64(rows) / float64(shape.Samples)
	case tooShort: // until its table or anchor is fresh, the method is SGD with up to twice the noise
		t.settings = asSGD(t.settings)
		if !shape.IsLinear() {
			t.factor = staleFactor
		}
	case batch < rows && tuning.Epochs == 0 && settings.Schedule().Kind == engine.Fixed:
		t.forNoise = math.Pow(min(iterations/whole, 1), noisePower)
		t.factor = t.forNoise
	}
	if shrinkable, ok := setup.Problem.(objective.Shrinkable); ok && rows < setup.Problem.Shape().Samples {
		t.setup.Problem = shrinkable.Shrink(rows)
	}
	shape = t.setup.Problem.Shape()
	t.setup.Budget = Epochs(iterations*t.settings.EvalsPerIteration(shape), 1)
	measured := max(fewestRows, int(iterations)*batch/rowsPerRead)
	t.meter = NewMeter(t.setup.Problem, sample.Spread(shape.Samples, measured))
	return t
}

// asSGD keeps the step's schedule, the batch and the sampling.
func asSGD(settings Settings) Settings {
	plain, _ := Parse("sgd")
	for _, o := range plain.method.Options {
		plain = plain.set(o.Name, settings.Text(o.Name))
	}
	return plain
}

func (t *trials) start(step float64, seed int) *Solver {
	setup := t.setup
	setup.Seed += uint64(seed)
	if setup.Starts != nil && seed > 0 {
		setup.Start = setup.Starts(setup.Seed)
	}
	return newSolver(setup, setup.complete(t.settings.set("step", format.Exact(step))))
}

// scorer runs a trial that has been started.
type scorer func(context.Context, *Solver) (search.Score, error)

func (t *trials) scout(ctx context.Context, s *Solver) (search.Score, error) {
	end, err := t.objectiveAt(ctx, s, search.ScoutShare)
	if !number.IsFinite(end) {
		return nil, err
	}
	return search.Score{end}, err
}

// opening runs to the first mark, and fails if it is above its start there.
func (t *trials) opening(ctx context.Context, s *Solver) (search.Score, error) {
	atStart, err := t.meter.Objective(ctx, s)
	if err != nil {
		return nil, err
	}
	end, err := t.objectiveAt(ctx, s, 1.0/trialMarks)
	if !(end <= atStart) {
		return nil, err
	}
	return search.Score{end}, err
}

// whole gives the objective near the end, and then at the earlier marks. It fails if it is above its
// start at any mark of its second half, where a real run might have ended. A trial that the method's own
// error stops counts as far as it got: to pass over it would hide the error behind a worse step.
func (t *trials) whole(ctx context.Context, s *Solver) (search.Score, error) {
	atStart, err := t.meter.Objective(ctx, s)
	if err != nil {
		return nil, err
	}
	score := make(search.Score, trialMarks)
	for mark := 1; mark <= trialMarks; mark++ {
		value, err := t.objectiveAt(ctx, s, float64(mark)/trialMarks)
		if err != nil || !number.IsFinite(value) || value > atStart && 2*mark >= trialMarks {
			return nil, err
		}
		score[trialMarks-mark] = value
	}
	score[0] = (score[0] + score[1]) / 2 // which is steadier than the last alone
	return score, nil
}

// objectiveAt runs to a share of the trial's work. It also takes that share of a few iterations, since
// one with a full pass may use up much of the work.
func (t *trials) objectiveAt(ctx context.Context, s *Solver, share float64) (float64, error) {
	const fewest = 8
	work := Budget{Evals: share * t.setup.Budget.Evals}
	err := s.Advance(ctx, Iterations(int64(max(fewest*share, fewest/2))))
	if err == nil {
		err = s.Advance(ctx, work)
	}
	if limited, ok := errors.AsType[limitFault](s.fault); ok && limited.AtLimit() {
		err = errHopeless
	}
	if err != nil || s.Diverged() {
		return math.Inf(1), err
	}
	return t.meter.Objective(ctx, s)
}

// limitFault is a fault that may come from a limit on a step's work or memory. Such a one is too
// dear to meet again for each step tried.
type limitFault interface {
	error
	AtLimit() bool
}

// errHopeless ends a search whose trials meet a limit, or an error before any has taken a step.
var errHopeless = errors.New("the trials cannot run")

// search runs the step search to its end. Progress, which may be nil, hears the share done.
func (t *trials) search(ctx context.Context, guess float64, progress func(share float64)) (*search.Search, error) {
	atStart, err := t.meter.Objective(ctx, t.start(1, 0))
	if err != nil {
		return nil, err
	}
	space := search.Space{
		Variants: 1, Schedules: 1, Seeds: t.seeds(), Effort: t.effort, Guess: guess / t.factor, Start: atStart,
	}
	steps := search.New(space)
	for round := steps.Next(); round.Runs != nil; round = steps.Next() {
		if progress != nil {
			progress(round.Done)
		}
		score := t.whole
		if round.Runs[0].Scout {
			score = t.scout
		}
		scores, err := t.runAll(ctx, round.Runs, score)
		if err != nil {
			return nil, err
		}
		for i, run := range round.Runs {
			run.Record(scores[i])
		}
	}
	return steps, nil
}

// seeds is how many the search can afford to compare steps on.
func (t *trials) seeds() int {
	if t.effort == leastEffort {
		return 2
	}
	return 3
}

// halveUntilSafe halves a step until it fails on none of so many seeds.
func (t *trials) halveUntilSafe(ctx context.Context, step float64, seeds int, score scorer) (float64, error) {
	const mostHalvings = 10
	for range mostHalvings {
		runs := make([]search.Run, seeds)
		for seed := range runs {
			runs[seed] = search.Run{Rung: &search.Rung{Step: step}, Seed: seed}
		}
		scores, err := t.runAll(ctx, runs, score)
		if err != nil || !slices.ContainsFunc(scores, search.Score.Failed) {
			return step, err
		}
		step /= 2
	}
	return step, nil
}

func (t *trials) runAll(ctx context.Context, runs []search.Run, score scorer) ([]search.Score, error) {
	scores, faults := make([]search.Score, len(runs)), make([]error, len(runs))
	stepped := make([]bool, len(runs))
	err := parallel.Each(len(runs), func(i int) (err error) {
		s := t.start(runs[i].Step, runs[i].Seed)
		scores[i], err = score(ctx, s)
		faults[i], stepped[i] = s.fault, s.Iterations() > 0
		return err
	})
	t.stepped = t.stepped || slices.Contains(stepped, true)
	if err == nil && !t.stepped && !slices.Contains(faults, nil) {
		return nil, errHopeless
	}
	for i, run := range runs {
		if faults[i] != nil && !run.Scout && !scores[i].Failed() && t.setup.TrialFault != nil {
			t.setup.TrialFault(run.Step, faults[i])
		}
	}
	return scores, err
}
