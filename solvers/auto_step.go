package solvers

import (
	"cmp"
	"context"
	"errors"
	"math"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/search"
	"sgdtui/solvers/objective"

	"sgdtui/internal/format"
)

// An automatic step should suit a run of usualEpochs. Its trials may take freeWork multiply-adds, which
// nobody notices, and a share of such a run. Those that a user asks for with [Tune] may take tuningWork.
const (
	usualEpochs  = 30
	freeWork     = 3e8
	shareOfARun  = 0.2
	mostWork     = 4e9
	tuningWork   = 1.6e10
	autoEffort   = 0.6
	tuningEffort = 1
)

// The best step lies near a cliff, off which another seed or a longer run would fall. The margin below it is
// wider on a network, whose curvature grows as it learns.
const convexMargin, networkMargin = math.Sqrt2, 2

// autoStep is the best step of some trials, less a margin.
func autoStep(ctx context.Context, setup Setup, settings Settings) (float64, error) {
	shape, tuning := setup.Problem.Shape(), settings.method.Tuning
	iterations := usualEpochs * float64(shape.Samples) / settings.EvalsPerIteration(shape)
	work := min(freeWork+shareOfARun*iterations*settings.IterationCost(shape, setup.Penalty), mostWork)
	if tuning.Stale { // its best steps swing for many epochs, and a short trial would reject them
		work = mostWork
	}
	setup.Seed = 0
	t := newTrials(setup, settings, usualEpochs, work, autoEffort)
	runs := int(t.effort * search.RunsPerEffort)
	if tuning.Keep && tuning.Guess > 0 {
		twice, err := t.halveUntilSafe(ctx, 2*tuning.Guess, runs, t.whole)
		return twice / 2, err
	}
	steps, err := t.search(ctx, setup.guess(settings), nil)
	if err != nil {
		return 0, err
	}
	best := min(steps.Best().Step, steps.Cliff()/2)
	// Some seeds go wrong at once where others do not, and short runs can afford to try many.
	if !tuning.Stale && !t.dear {
		best, err = t.halveUntilSafe(ctx, best, 2*runs, t.opening)
	}
	margin := convexMargin
	if _, convex := objective.ConstantsOf(setup.Problem); !convex {
		margin = networkMargin
	}
	// A network's noise falls as it fits, so what is allowed for noise can serve as the margin.
	if shape.Parts != nil && !shape.IsLinear() {
		margin = max(margin*t.forNoise, 1)
	}
	return max(t.factor*best/margin, setup.theoremStep(settings)), err
}

// Tune returns the settings with the step that does best over the setup's budget, on its seed and the
// next two. Where that is dear, shorter runs stand in. Progress, which may be nil, hears the share done.
func Tune(ctx context.Context, setup Setup, settings Settings, progress func(share float64)) (Settings, error) {
	if err := setup.check(settings); err != nil || !settings.method.Has("step") {
		return settings, err
	}
	shape := setup.Problem.Shape()
	epochs := setup.iterations(settings) * settings.EvalsPerIteration(shape) / float64(shape.Samples)
	t := newTrials(setup, settings, cmp.Or(epochs, usualEpochs), tuningWork, tuningEffort)
	steps, err := t.search(ctx, setup.guess(settings), progress)
	if errors.Is(err, errHopeless) {
		return settings, nil
	}
	if err != nil {
		return settings, err
	}
	return settings.set("step", format.Exact(number.Round(t.factor*steps.Best().Step, 3))), nil
}

// guess is where a search for the settings' step sets out; 0 if nothing is known.
func (setup Setup) guess(settings Settings) float64 {
	const pastTheorem = 4 // theorems allow for the worst curvature anywhere, and about this multiple is best
	return cmp.Or(pastTheorem*setup.theoremStep(settings), settings.method.Tuning.Guess)
}

// theoremStep is the step that theory calls safe; 0 where it gives none.
func (setup Setup) theoremStep(settings Settings) float64 {
	tuning, samples := settings.method.Tuning, setup.Problem.Shape().Samples
	c, known := setup.Constants(settings)
	// The theorems for tables and anchors assume draws with replacement.
	if !known || tuning.SafeStep == nil || tuning.Epochs > 0 && !settings.Sampling(setup.Sampling).Replaces() {
		return 0
	}
	seen := Smoothness{L: c.L, BatchL: c.L}
	if b := settings.Batch(samples); b < samples {
		seen.BatchL, seen.NoiseL = c.L+(c.LMax-c.L)/float64(b), c.LMax/float64(b)
	}
	if step := tuning.SafeStep(seen, settings); number.IsFinite(step) {
		return step
	}
	return 0
}
