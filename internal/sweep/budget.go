package sweep

import (
	"cmp"
	"context"
	"math"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// partOf is a share of the budget, from 0 to 1.
func partOf(b solvers.Budget, share float64) solvers.Budget {
	endless := solvers.Endless()
	if b.Iterations != endless.Iterations && share < 1 {
		b.Iterations = int64(math.Ceil(float64(b.Iterations) * share))
	}
	if b.Evals != endless.Evals {
		b.Evals *= share
	}
	return b
}

// withEpochs gives a race that has no budget the data set's, in epochs: iterations differ in cost
// from method to method, so only a budget of work is fair.
func withEpochs(lab *labs.Lab, spec config.Spec) config.Spec {
	if spec.Iters != nil || spec.Epochs != 0 {
		return spec
	}
	spec = spec.Unbounded().WithBudget()
	if spec.Iters != nil {
		batch := min(cmp.Or(spec.Batch, engine.DefaultBatch), int64(lab.Samples()))
		spec.Iters, spec.Epochs = nil, number.Round(float64(*spec.Iters*batch)/float64(lab.Samples()), 3)
	}
	return spec
}

// setupFor is where a lane's run of the given length starts.
func setupFor(lab *labs.Lab, lane config.Lane, seed int64, budget solvers.Budget) (solvers.Setup, error) {
	setup, err := lab.Setup(lane, seed)
	setup.Budget = budget
	return setup, err
}

// startingObjective is the objective before any iteration, which no method changes.
func startingObjective(ctx context.Context, lab *labs.Lab, setup solvers.Setup) (float64, error) {
	solver, err := solvers.New(ctx, setup, cheapSettings())
	if err != nil {
		return 0, err
	}
	start, err := lab.Losses(ctx, solver, false)
	return start[metrics.Objective], err
}

// cheapSettings suit every problem, and cost nothing to prepare.
func cheapSettings() solvers.Settings {
	settings, _ := solvers.Parse("sgd:step=1")
	return settings
}
