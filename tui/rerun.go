package tui

import (
	"context"
	"math"

	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
)

const (
	// rerunWork is the most multiply-adds of a race that is run afresh, to its end, at every touch.
	rerunWork = 3e8
	// usualRows is about the most rows that a run records unless it is told how many.
	usualRows = 1400
	// rowOverhead is what the calls that measure a row cost, in multiply-adds.
	rowOverhead = 1e4
	// blockSpeedUp is about how much faster a pass over the data in blocks is than small batches.
	blockSpeedUp = 8
	// functionRows is about how many rows a function's largest batch costs as much as.
	functionRows = 30
)

// isQuickToRerun reports whether the race can be rerun as fast as a key is pressed.
func isQuickToRerun(lab *labs.Lab, spec config.Spec) bool { return rerunCost(lab, spec) <= rerunWork }

// rerunCost is about the multiply-adds of the whole race. One with no end is taken to its data set's usual
// budget.
func rerunCost(lab *labs.Lab, spec config.Spec) float64 {
	shape, budget, work := lab.Train.Shape(), spec.Restarted().WithBudget().Budget(lab.Samples()), 0.0
	row := rowOverhead
	if !lab.Problem.IsFunction() {
		row += lab.RecordingCost() / blockSpeedUp
	}
	for _, lane := range spec.Lanes {
		settings := lane.Present()
		iterations := min(float64(budget.Iterations), budget.Evals/settings.EvalsPerIteration(shape))
		rows := min(iterations, usualRows)
		if spec.RecordEvery > 0 {
			rows = iterations / float64(spec.RecordEvery)
		}
		cost := lab.IterationCost(settings)
		if lab.Problem.IsFunction() { // which is evaluated once for a whole batch, however large
			cost *= min(1, functionRows/float64(settings.Batch(shape.Samples)))
		}
		work += iterations*cost + rows*row
	}
	return work * float64(spec.Seeds)
}

// rerun starts the race afresh as spec has it and, if it is small, runs all of it at once.
func (m *Model) rerun(name string, spec config.Spec, done func()) {
	spec = spec.Restarted()
	if m.Caption != nil {
		spec = m.Caption.Budgeted(spec)
	}
	small, stops := isQuickToRerun(m.Frame.Lab, spec), m.options.Lesson == nil
	ticks, pace := int64(math.Ceil(usualTicks(m.Frame))), m.Status.Pace
	m.makeChange(change{
		name: name, spec: spec,
		rerun: func(ctx context.Context, r *race.Race) (err error) {
			r.StopConverged(stops)
			switch {
			case !small:
			case spec.Iters != nil || spec.Epochs > 0:
				_, err = r.Finish(ctx)
			default:
				err = r.Advance(ctx, ticks, pace)
			}
			return err
		},
		done: func() {
			m.Steady, m.Ghosts = true, nil
			done()
		},
	})
}
