package sweep

import (
	"cmp"
	"context"
	"math"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
	"sgdtui/solvers"
)

// budget is where a run stops: at an iteration or at an amount of work, whichever comes first.
type budget struct{ iterations, evals float64 }

func budgetOf(lab *race.Lab, spec race.Spec) budget {
	if spec.Iters != nil {
		return budget{float64(*spec.Iters), math.Inf(1)}
	}
	return budget{math.Inf(1), spec.Epochs * float64(lab.Samples())}
}

func (b budget) times(share float64) budget { return budget{b.iterations * share, b.evals * share} }

// withEpochs gives a race that has no budget the data set's, in epochs: iterations differ in cost
// from method to method, so only a budget of work is fair.
func withEpochs(lab *race.Lab, spec race.Spec) race.Spec {
	if spec.Iters != nil || spec.Epochs != 0 {
		return spec
	}
	if spec = spec.Unbounded().WithBudget(); spec.Iters != nil {
		batch := min(cmp.Or(spec.Batch, solvers.DefaultBatch), int64(lab.Samples()))
		spec.Iters, spec.Epochs = nil, number.Round(float64(*spec.Iters*batch)/float64(lab.Samples()), 3)
	}
	return spec
}

// run is a solver with its count of iterations.
type run struct {
	*solvers.Solver
	iterations int64
	stride     int64 // iterations between looks at the context
}

func startRun(ctx context.Context, lab *race.Lab, lane race.Lane, settings solvers.Settings, seed int64) (*run, error) {
	setup, err := lab.Setup(lane, seed)
	if err != nil {
		return nil, err
	}
	solver, err := solvers.New(ctx, setup, settings)
	return &run{Solver: solver, stride: int64(1e5/lab.IterationCost(settings)) + 1}, err
}

// advance stops where a race with this budget would.
func (r *run) advance(ctx context.Context, to budget) error {
	for untilLook := int64(0); float64(r.iterations) < to.iterations && r.Evals() < to.evals && !r.Diverged(); untilLook-- {
		if untilLook == 0 {
			if err := ctx.Err(); err != nil {
				return err
			}
			untilLook = r.stride
		}
		if err := r.Step(ctx); err != nil {
			return err
		}
		r.iterations++
	}
	return nil
}
