package solvers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"sgdtui/internal/kernel/number"

	"sgdtui/solvers/engine"
)

// Tuning says how a method's automatic values are found. The zero value suits a method whose step
// behaves as SGD's does.
type Tuning struct {
	// SafeStep is the step that theory gives on a smooth convex problem, or NaN where it gives none.
	SafeStep func(Smoothness, Settings) float64
	// Complete fills in the method's own automatic options, once the step is known.
	Complete func(Facts, Settings) Settings

	Guess  float64 // where the search for a step starts, if that does not scale as SGD's does
	Keep   bool    // the guess is the method's usual step, and stands wherever it is safe
	Epochs int     // how many epochs a trial needs to show how the method behaves
	Stale  bool    // its dynamics run on epochs, so the step scales as 1/n
}

// Smoothness is the curvature that a batch of b sees, in expectation.
type Smoothness struct {
	L      float64
	BatchL float64 // L + (Lₘ − L)/b
	NoiseL float64 // Lₘ/b, the part that sampling adds
}

// Facts are what an automatic option may depend on.
type Facts struct {
	Shape
	Constants // all 0 unless the problem is smooth and convex
	// Iterations is about how many the run will have; 0 if that is not known.
	Iterations float64
}

func (setup Setup) facts(settings Settings) Facts {
	f := Facts{Shape: setup.Problem.Shape(), Iterations: setup.iterations(settings)}
	f.Constants, _ = setup.Constants(settings)
	return f
}

func (setup Setup) iterations(settings Settings) float64 {
	if !setup.Budget.isFinite() {
		return 0
	}
	shape, budget := setup.Problem.Shape(), setup.Budget.limits()
	evals := budget.Evals
	count := evals / settings.EvalsPerIteration(shape)
	if bought := settings.method.Work.Iterations; bought != nil && number.IsFinite(evals) {
		count = bought(float64(shape.Samples), float64(settings.Batch(shape.Samples)), evals, settings)
	}
	return min(float64(budget.Iterations), math.Ceil(count))
}

const (
	// untriedStep stands in where no trial can run.
	untriedStep = 0.01
	// leastTau iterations, or an epoch, let a run get going before its step starts to fall.
	leastTau = 1000
)

// Resolve checks that the settings suit the setup, and replaces every "auto" by a number.
// The result does not depend on the setup's seed.
//
// The step is a little below the best of some short runs, and well below any that failed. Where the
// problem is smooth and convex and the method has a theorem, it is never below the theorem's.
func Resolve(ctx context.Context, setup Setup, settings Settings) (Settings, error) {
	if err := setup.check(settings); err != nil {
		return settings, err
	}
	if settings.Text("step") == engine.Theory {
		name := settings.method.Name
		return settings, fmt.Errorf("%s: step=theory must be replaced by the theorem's step first", name)
	}
	if settings.Text("step") == engine.Auto {
		step, err := autoStep(ctx, setup, settings)
		if errors.Is(err, errHopeless) {
			step = cmp.Or(settings.method.Tuning.Guess, untriedStep) // the run will meet the fault too, and say so
		} else if err != nil {
			return settings, err
		}
		settings = settings.OrNumber("step", twoDigits(step))
	}
	return setup.complete(settings), nil
}

// complete resolves all that is left once the step is known.
func (setup Setup) complete(settings Settings) Settings {
	isAuto := func(o Option) bool { return !o.AnyText && settings.Text(o.Name) == engine.Auto }
	if !slices.ContainsFunc(settings.method.Options, isAuto) {
		return settings
	}
	if complete := settings.method.Tuning.Complete; complete != nil {
		settings = complete(setup.facts(settings), settings)
	}
	if all := setup.iterations(settings); all > 0 && settings.Schedule().Kind == engine.Cosine {
		return settings.OrNumber("tau", all)
	}
	samples := setup.Problem.Shape().Samples
	return settings.OrNumber("tau", max(leastTau, twoDigits(float64(samples/settings.Batch(samples)))))
}

// twoDigits rounds x ≥ 0 down to two significant digits, so that a safe step stays safe and is
// easy to cite.
func twoDigits(x float64) float64 {
	text := strconv.FormatFloat(x, 'e', 12, 64) // d.dddddddddddde±dd
	if len(text) < 15 {
		return x
	}
	rounded, _ := strconv.ParseFloat(text[:3]+text[14:], 64)
	return rounded
}
