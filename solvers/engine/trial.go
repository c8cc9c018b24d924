package engine

import (
	"context"
	"math"
	"slices"

	"sgdtui/internal/kernel/parallel"
	"sgdtui/solvers/objective"
)

// The size of one short run, in multiply-adds and iterations.
const (
	trialWork           = 1e8
	minTrialIterations  = 120
	maxTrialIterations  = 3000
	minSparseIterations = 500  // rare features take this long to show that a step is too large
	minTrialRows        = 256  // in a shrunk problem
	judgedRows          = 1024 // on which a run's objective is measured
	usualEpochs         = 30   // the length of run that a step should suit
)

// trial compares steps guess·2ʲ by short runs.
type trial struct {
	setup      Setup
	settings   Settings
	iterations int
	meter      *Meter
	guess      float64
	atStart    float64         // the score of standing still
	scores     map[int]float64 // by j; lower is better
}

// triedStep finds a step by trial, at a cost that does not grow with the number of samples.
func triedStep(ctx context.Context, setup Setup, settings Settings) (float64, error) {
	shape, m := setup.Problem.Shape(), settings.method
	rows, batch, factor := shape.Samples, settings.Batch(shape.Samples), 1.0
	least := minTrialIterations
	if affordable := max(minTrialRows, int(trialWork)/(minTrialIterations*shape.RowCost)); batch > affordable {
		batch, least = affordable, minTrialIterations/4
		if m.Has("batch") {
			settings = settings.set("batch", FormatNumber(float64(batch)))
		} else {
			rows = batch
		}
	}
	iterations := min(max(int(trialWork)/(batch*shape.RowCost), least), maxTrialIterations)
	if cost := IterationCost(shape, setup.Penalty, settings); shape.Support != nil {
		iterations = min(iterations, max(int(trialWork/cost), minSparseIterations))
	}

	tooShort := iterations*batch < m.Tuning.Epochs*rows
	switch {
	case tooShort && m.Tuning.Stale:
		rows = min(rows, max(minTrialRows, iterations*batch/m.Tuning.Epochs))
		iterations, factor = max(least, m.Tuning.Epochs*rows/batch), float64(rows)/float64(shape.Samples)
	case tooShort:
		// Until its table or anchor is fresh the method is SGD with up to twice the noise.
		settings, factor = asSGD(settings), 0.5
	case m.Scheme == GrowingBatch:
		settings = asSGD(settings)
	}
	if shrinkable, ok := setup.Problem.(objective.Shrinkable); ok && rows < shape.Samples {
		setup.Problem = shrinkable.Shrink(rows)
	}

	setup.Seed = 0
	t := &trial{setup: setup, settings: settings.Without("warmup"), iterations: iterations, scores: map[int]float64{}}
	t.meter = NewMeter(setup.Problem, SpreadRows(setup.Problem.Shape().Samples, judgedRows))
	step, err := t.search(ctx)
	return factor * step, err
}

func asSGD(settings Settings) Settings {
	plain, _ := Parse("sgd")
	for _, o := range plain.method.Options {
		plain = plain.set(o.Name, settings.Text(o.Name))
	}
	return plain
}

func (t *trial) search(ctx context.Context) (float64, error) {
	if err := t.prepare(ctx); err != nil {
		return 0, err
	}
	// A coarse ladder, extended for as long as an end of it is best or nothing on it descends.
	low, high := -4, 2
	for range 16 {
		var ladder []int
		for j := low; j <= high; j += 2 {
			ladder = append(ladder, j)
		}
		if err := t.run(ctx, ladder...); err != nil {
			return 0, err
		}
		if best := t.best(); best == low || !(t.scores[best] < t.atStart) {
			low -= 4
		} else if best == high {
			high += 4
		} else {
			break
		}
	}
	if !(t.scores[t.best()] < t.atStart) {
		return t.step(-4), nil // the start is already as good as a short run gets
	}
	if err := t.run(ctx, t.best()-1, t.best()+1); err != nil {
		return 0, err
	}
	// A step at the edge of a cliff falls off it on another seed, or later on.
	best := t.best()
	if !(t.atStart-t.scores[best+1] > (t.atStart-t.scores[best])*3/4) {
		best--
	}
	if _, convex := objective.ConstantsOf(t.setup.Problem); convex {
		return t.step(best), nil
	}
	return t.cautious(ctx, best)
}

// cautious allows for a network's curvature, which grows for long after a trial has ended. It
// halves the step, up to twice, while that costs little. SAGA always gets both
// halvings: past the stable step its table's noise feeds on itself, and the variance is SGD's again.
func (t *trial) cautious(ctx context.Context, best int) (float64, error) {
	if m := t.settings.method; m.Work.Table && !m.Tuning.Stale {
		return t.step(t.best() - 2), nil
	}
	if err := t.run(ctx, best-1, best-2); err != nil {
		return 0, err
	}
	enough, chosen := 0.9*(t.atStart-t.scores[t.best()]), best
	for chosen > best-2 && t.atStart-t.scores[chosen-1] >= enough {
		chosen--
	}
	return t.step(chosen), nil
}

// prepare measures the start. For SGD-like steps it guesses P/E‖gₖ‖², which has the units of a
// step, so that the search starts near the answer however the data is scaled.
func (t *trial) prepare(ctx context.Context) error {
	plain, _ := Parse("sgd")
	start, err := t.meter.Measure(ctx, newSolver(t.setup, plain.set("batch", FormatNumber(float64(t.settings.Batch(t.setup.Problem.Shape().Samples))))))
	t.atStart, t.guess = logScore(start.Objective), t.settings.method.Tuning.Guess
	if t.guess == 0 {
		t.guess = start.Objective / (start.Variance + start.GradNorm*start.GradNorm) / 4
	}
	if !(t.guess > 1e-100 && t.guess < 1e100) {
		t.guess = 1
	}
	return err
}

func (t *trial) step(j int) float64 { return math.Ldexp(t.guess, j) }

// best prefers the smaller of two steps that tie.
func (t *trial) best() int {
	best, lowest := math.MaxInt, math.Inf(1)
	for j, score := range t.scores {
		if score < lowest || score == lowest && j < best {
			best, lowest = j, score
		}
	}
	return best
}

func (t *trial) run(ctx context.Context, exponents ...int) error {
	exponents = slices.DeleteFunc(exponents, func(j int) bool { _, done := t.scores[j]; return done })
	scores := make([]float64, len(exponents))
	err := parallel.Each(len(exponents), func(i int) (err error) {
		scores[i], err = t.score(ctx, t.step(exponents[i]))
		return err
	})
	for i, j := range exponents {
		t.scores[j] = scores[i]
	}
	return err
}

// score is the mean log objective at five points of a run, so both speed and steadiness count.
func (t *trial) score(ctx context.Context, step float64) (float64, error) {
	s := newSolver(t.setup, t.setup.complete(t.settings.set("step", FormatNumber(step))))
	eighths := []int64{2, 4, 6, 7, 8}
	total, w, slope := 0.0, s.it.NewVector(), s.it.NewVector()
	for _, eighth := range eighths {
		if err := s.Run(ctx, Iterations(int64(t.iterations)*eighth/8)); err != nil || s.Diverged() || s.fault != nil {
			return math.Inf(1), err
		}
		w = s.Weights(w)
		smooth, err := t.meter.Gradient(ctx, slope, w)
		if err != nil {
			return 0, err
		}
		total += logScore(smooth + s.it.penalty.Value(w, s.it.shape))
	}
	return total / float64(len(eighths)), nil
}

// logScore stops rewarding an objective that is 0 for every purpose, as on separable data.
func logScore(value float64) float64 {
	if math.IsNaN(value) {
		return math.Inf(1)
	}
	return math.Log(value + 1e-12)
}
