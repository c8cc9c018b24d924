package scene

import (
	"context"
	"errors"
	"time"

	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
	"sgdtui/solvers"
	"sgdtui/solvers/objective"
)

// A cloud has as many estimates as cloudWork multiply-adds pay for, within these limits.
const (
	cloudWork   = 3e8
	mostInCloud = 240
	fewestCloud = 8
	// A method file can be slow in ways that no count foresees. Past this, the clock limits its cloud.
	slowIteration = 25 * time.Millisecond
)

// keptReach is how a step's picture may shrink or grow before it takes a new scale.
var keptReach = picture.Span{Min: 0.6, Max: 1.1}

// Iteration is a lane's next iteration, rehearsed on a copy of its first seed.
type Iteration struct {
	Lab      *labs.Lab
	Lane     int
	Number   int64 // from 1
	Settings solvers.Settings
	Trace    *solvers.Trace // with no Lines if the method has no listing, and without its Cloud

	Alpha         float64 // NaN if the method searches for it
	Batch         int
	Rows          []int32 // the lane's next batch; nil if that is every row
	Evals         float64 // its charge
	Before, After float64 // P at the iterate
	Step          *Step   // nil if the iteration fails, or its numbers are not finite
}

// NewIteration keeps the scale of the one before, which may be nil, for as long as it fits. It
// returns nil if ctx ends or the lane has gone.
func NewIteration(ctx context.Context, frame *race.Frame, lane int, before *Iteration) *Iteration {
	solver := frame.Solver(lane)
	if solver == nil {
		return nil
	}
	lab, shape := frame.Lab, frame.Lab.Train.Shape()
	it := &Iteration{
		Lab: lab, Lane: lane, Number: solver.Iterations() + 1, Settings: solver.Settings(),
		Alpha: solver.StepSize(), Batch: solver.BatchSize(), Rows: NextBatch(ctx, solver).Rows,
	}
	ahead, began := solver.Clone(), time.Now()
	if ahead.Advance(ctx, solvers.Iterations(it.Number)) != nil {
		return nil
	}
	it.Evals = ahead.Evals() - solver.Evals()
	count := affordableCloud(shape, it.Settings, it.Evals)
	if taken := time.Since(began); taken > slowIteration {
		count = min(count, float64(time.Second/taken))
	}
	trace, err := solvers.TraceNext(ctx, solver, int(min(max(count, fewestCloud), mostInCloud)))
	if errors.Is(err, solvers.ErrNoListing) {
		w := solver.Weights(nil)
		trace, err = &solvers.Trace{K: it.Number, W: w, At: w, Next: ahead.Weights(nil)}, nil
	}
	if err != nil {
		return nil
	}
	it.Trace = trace
	if trace.Next != nil {
		it.Before, it.After = objectiveAt(lab, trace.W, nil), objectiveAt(lab, trace.Next, nil)
		it.Step = it.newStep(ctx, solver)
	}
	trace.Cloud = nil
	if ctx.Err() != nil {
		return nil
	}
	if before != nil && before.Lab == lab && before.Step != nil && it.Step != nil {
		if kept := before.Step.Reach; keptReach.Holds(it.Step.Reach / kept) {
			it.Step.Reach = kept
		}
	}
	return it
}

// affordableCloud is how many estimates of so many sample gradients cloudWork pays for.
func affordableCloud(shape objective.Shape, settings solvers.Settings, evals float64) float64 {
	work := evals*float64(shape.RowCost) + 200*float64(shape.Dim) + float64(settings.Footprint(shape))
	return cloudWork / work
}

// NextBatch is the one that a solver will draw next. It has no rows if that takes them all, or the solver is nil.
func NextBatch(ctx context.Context, solver *solvers.Solver) (batch solvers.Batch) {
	if solver == nil {
		return batch
	}
	solver.Inspect(ctx, func(_ solvers.Rule, it *solvers.Iteration) {
		if size := solver.BatchSize(); it.Settings().Method().Has("batch") && size < it.Shape().Samples {
			batch = it.Rehearsal(0).Sample(size) // the rehearsal is dropped, so the rows stay as they are
		}
	})
	return batch
}
