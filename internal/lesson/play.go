package lesson

import (
	"context"
	"math"
	"time"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
)

// Length is how long a stage plays, unless it names a speed.
const Length = 14 * time.Second

// Open sets the stage's race at its start, with the optimum known so that every row has its gap.
func (s *Stage) Open(ctx context.Context, r *race.Race) error {
	if err := r.Replay(ctx, s.Race); err != nil || r.Lab().Large() {
		return err
	}
	return r.Settle(ctx)
}

// Pace is what a tick gives each lane.
func (s *Stage) Pace() race.Pace {
	if s.EqualWork {
		return race.ByWork
	}
	return race.ByIteration
}

// TicksPerSecond is the stage's own speed, or else the one at which the race that it opened lasts Length.
func (s *Stage) TicksPerSecond(opened *race.Frame) float64 {
	if s.Speed > 0 {
		return s.Speed
	}
	budget, smallest := s.Race.Budget(opened.Lab.Samples()), math.Inf(1)
	for i := range opened.Lanes {
		smallest = min(smallest, opened.Lanes[i].Position[metrics.BatchSize])
	}
	ticks := 0.0
	for i := range opened.Lanes {
		lane := &opened.Lanes[i]
		cost := lane.Settings.EvalsPerIteration(opened.Lab.Train.Shape())
		iterations := min(float64(budget.Iterations), budget.Evals/cost)
		if saved, _ := s.Race.Lane(lane.Number); saved.Reached != nil {
			iterations = min(iterations, float64(*saved.Reached))
		}
		if s.EqualWork {
			iterations *= cost / smallest
		}
		ticks = max(ticks, iterations)
	}
	return max(number.Round(ticks/Length.Seconds(), 2), 1)
}

// Budgeted gives a race the stage's own budget.
func (s *Stage) Budgeted(spec config.Spec) config.Spec {
	spec.Iters, spec.Epochs = s.Race.Iters, s.Race.Epochs
	return spec
}

// RunOn gives a race that has ended the stage's budget once more, so that it has an end to be judged at.
func (s *Stage) RunOn(ctx context.Context, r *race.Race) error {
	before := r.Spec()
	spec := s.Budgeted(before)
	spec.Epochs += before.Epochs
	if spec.Iters != nil && before.Iters != nil {
		spec.Iters = new(*before.Iters + min(*spec.Iters, math.MaxInt64-*before.Iters))
	}
	r.RunOn() // past the end of a replay, too
	return r.Become(ctx, spec)
}
