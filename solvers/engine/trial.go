package engine

import (
	"cmp"
	"context"
	"errors"
	"math"

	"sgdtui/internal/kernel/number"
	"sgdtui/solvers/internal/ladder"
	"sgdtui/solvers/objective"
)

// An automatic step should suit a run of usualEpochs, and its trials are that long where they can be.
// Together they may take freeWork multiply-adds, which nobody notices, and a share of such a run.
const (
	usualEpochs  = 30
	freeWork     = 3e8
	shareOfARun  = 0.2
	mostWork     = 4e9
	trialsInAll  = 5   // about what a search takes, in whole trials
	callWork     = 300 // an iteration's overhead
	fewestRows   = 256 // in a shrunk problem
	fewestSteps  = 120
	fewestSparse = 500 // rare features take this many iterations to show that a step is too large
)

// trial is a short run that stands for the real one.
type trial struct {
	setup    Setup
	settings Settings
	factor   float64 // from its best step to the real run's
	meter    *Meter
}

// newTrial sizes a trial so that its cost is bounded, whatever the number of samples.
func newTrial(setup Setup, settings Settings) *trial {
	shape, tuning := setup.Problem.Shape(), settings.method.Tuning
	t := &trial{setup: setup, settings: settings.Without("warmup"), factor: 1}
	rows, batch := shape.Samples, settings.Batch(shape.Samples)
	cost := func() float64 { return IterationCost(shape, setup.Penalty, t.settings) + callWork }
	usual := func() float64 { return usualEpochs * float64(shape.Samples) / EvalsPerIteration(shape, t.settings) }
	work, fewest := min(freeWork+shareOfARun*usual()*cost(), mostWork)/trialsInAll, float64(fewestSteps)
	if tuning.Stale { // its best steps swing for many epochs, and a short trial would reject them
		work = mostWork / trialsInAll
	}
	if shape.Support != nil {
		fewest = fewestSparse
	}
	if batch > fewestRows { // such a batch has little noise, and shows in a few iterations what a step does
		fewest, batch = fewestSteps/8, min(batch, max(fewestRows, int(work)/(fewestSteps/8*shape.RowCost)))
		if settings.method.Has("batch") {
			t.settings = t.settings.set("batch", FormatNumber(float64(batch)))
		} else if settings.method.Work.Columns == nil {
			rows, shape.Samples = batch, batch
		}
	}
	iterations := max(min(usual(), work/cost()), min(fewest, 4*usual()))
	epochs := usualEpochs * iterations / usual()

	switch tooShort := epochs < float64(tuning.Epochs); {
	case tooShort && tuning.Stale:
		rows = min(rows, max(fewestRows, int(iterations)*batch/tuning.Epochs))
		iterations, t.factor = max(fewest, float64(tuning.Epochs*rows/batch)), float64(rows)/float64(shape.Samples)
	case tooShort: // until its table or anchor is fresh, the method is SGD with up to twice the noise
		if t.settings = asSGD(t.settings); !shape.IsLinear() {
			t.factor = 0.5 // a network may not get over that
		}
	case batch < rows && tuning.Epochs == 0 && settings.Schedule().Kind == Fixed: // noise calls for a smaller step in a longer run
		t.factor = math.Pow(min(epochs/usualEpochs, 1), 0.25)
	}
	if shrinkable, ok := setup.Problem.(objective.Shrinkable); ok && rows < setup.Problem.Shape().Samples {
		t.setup.Problem = shrinkable.Shrink(rows)
	}
	t.setup.Seed, t.setup.Budget = 0, Epochs(iterations*EvalsPerIteration(t.setup.Problem.Shape(), t.settings), 1)
	t.meter = NewMeter(t.setup.Problem, SpreadRows(t.setup.Problem.Shape().Samples, max(fewestRows, int(iterations)*batch/8)))
	return t
}

// plainSGD is the method whose scale every search starts from.
var plainSGD = &Method{Name: "sgd", ID: "sgd", Options: BatchOptions(Fixed), Start: func(*Iteration) Rule { return Descending{} }}

func asSGD(settings Settings) Settings {
	plain := plainSGD.Defaults()
	for _, o := range plainSGD.Options {
		plain = plain.set(o.Name, settings.Text(o.Name))
	}
	return plain.set("sampling", settings.Text("sampling"))
}

// start returns the objective there, and P/E‖gₖ‖². That has the units of SGD's step, so a search
// from it starts near the answer however the data is scaled.
func (t *trial) start(ctx context.Context) (value, step float64, err error) {
	batch := t.settings.Batch(t.setup.Problem.Shape().Samples)
	m, err := t.meter.Measure(ctx, newSolver(t.setup, plainSGD.Defaults().set("batch", FormatNumber(float64(batch)))))
	if step = math.Abs(m.Objective) / (m.Variance + m.GradNorm*m.GradNorm) / 4; !(step > 1e-100 && step < 1e100) {
		step = 1
	}
	return m.Objective, step, err
}

// run takes a step for a share of the trial's length. Its score is the mean objective at the marks,
// in sixteenths of that work, and after it the objective at each of the earlier marks.
func (t *trial) run(ctx context.Context, step, share float64, earlier, marks []int64) (*Solver, ladder.Score, error) {
	s := newSolver(t.setup, t.setup.complete(t.settings.set("step", FormatNumber(step))))
	score, w := make(ladder.Score, 1+len(earlier)), s.it.NewVector()
	for i, mark := range append(earlier, marks...) {
		work := Budget{math.MaxInt64, share * t.setup.Budget.Evals * float64(mark) / 16}
		if err := cmp.Or(s.Run(ctx, Iterations(mark/2)), s.Run(ctx, work)); err != nil || s.Diverged() || s.fault != nil {
			return s, nil, err
		}
		value, err := t.meter.Value(ctx, s.Weights(w))
		if value += t.setup.Penalty.Value(w, s.it.shape); err != nil || !number.IsFinite(value) {
			return s, nil, err
		}
		if i < len(earlier) {
			score[len(earlier)-i] = value
		} else {
			score[0] += value / float64(len(marks))
		}
	}
	return s, score, nil
}

// limitFault is a fault that may come from a limit on a step's work or memory. Such a one is too
// dear to meet again for each step tried.
type limitFault interface {
	error
	AtLimit() bool
}

var errAtLimit = errors.New("a trial ran into a limit")

// search returns the best step for the real run. safe is the theorem's, or 0 if there is none.
func (t *trial) search(ctx context.Context, safe float64) (float64, error) {
	atStart, natural, err := t.start(ctx)
	if err != nil {
		return 0, err
	}
	guess := cmp.Or(safe/t.factor, t.settings.method.Tuning.Guess, natural)
	step := func(rung int) float64 { return math.Ldexp(guess, rung) }
	runs := func(share float64, earlier []int64, marks ...int64) *ladder.Ladder {
		return ladder.New(atStart, func(rung int) (ladder.Score, error) {
			s, score, err := t.run(ctx, step(rung), share, earlier, marks)
			if limited, ok := errors.AsType[limitFault](s.fault); ok && limited.AtLimit() {
				return nil, errAtLimit
			}
			return score, err
		})
	}
	from := 2 // theorems allow for the worst curvature anywhere, and about four times their step is best
	if safe == 0 {
		coarse := runs(1.0/8, nil, 12, 16)
		// On badly scaled data a fixed guess may lie on a plateau, far above the steps that learn.
		below := min(0, int(math.Log2(natural/guess))/2*2)
		if err := coarse.Bracket(below-4, 2); err != nil || !coarse.Descends() {
			return t.factor * step(-4), err // the start is already as good as a short run gets
		}
		if coarse.IsFlat() { // the method ignores its step
			return guess, nil
		}
		from = coarse.Best()
	}
	fine := runs(1, []int64{3, 8}, 14, 15, 16)
	if t.settings.method.Tuning.Stale { // past the steps that swing lie others that swing fast enough to settle
		err = fine.Try(from+1, from+2, from+3)
	}
	if err := cmp.Or(err, fine.Climb(from)); err != nil || !fine.Descends() {
		return t.factor * step(from-4), err
	}
	// The best step lies near a cliff, off which another seed or a longer run would fall.
	best, margin := fine.Best(), math.Sqrt2
	if _, convex := objective.ConstantsOf(t.setup.Problem); !convex {
		// A network's curvature grows for long after a trial has ended, so the step is halved while that costs little.
		for least, lowest := fine.Score(best).End(), best-2; best > lowest; best-- {
			if err := fine.Try(best - 1); err != nil {
				return 0, err
			} else if fine.Score(best-1).End()-least > 0.1*min(math.Abs(least), atStart-least) {
				break
			}
		}
		if t.settings.method.Scheme == TableCorrected { // past the stable step its noise feeds on itself, and is SGD's again
			margin = 2
		}
	}
	return t.factor * step(best) / margin, nil
}
