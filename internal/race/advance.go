package race

import (
	"context"
	"math"
	"slices"

	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
)

// Pace says what one tick gives each lane. It never changes a number.
type Pace int

// The paces.
const (
	ByIteration Pace = iota // one iteration
	ByWork                  // the gradient evaluations of the smallest batch of the lanes still running
)

// eachRun calls job for every run, on all cores.
func (race *Race) eachRun(job func(*lane, *run) error) error {
	race.moving.Lock()
	defer race.moving.Unlock()
	seeds := race.spec.Seeds
	return parallel.Each(len(race.lanes)*seeds, func(i int) error {
		l := race.lanes[i/seeds]
		return job(l, l.runs[i%seeds])
	})
}

func (race *Race) budget() solvers.Budget { return race.spec.Budget(race.lab.Samples()) }

// end is where the lane's runs stop for good.
func (race *Race) end(l *lane) solvers.Budget {
	return race.budget().And(solvers.Iterations(l.stop))
}

// Advance runs the given number of ticks. If ctx ends first, every run stands at a whole iteration.
func (race *Race) Advance(ctx context.Context, ticks int64, pace Pace) error {
	limits := make(map[*lane]solvers.Budget, len(race.lanes))
	grant := float64(ticks) * race.smallestBatch()
	for _, l := range race.lanes {
		to := solvers.Iterations(l.iteration() + ticks)
		if pace == ByWork {
			// A lane that has stood still, converged or failed, goes on from where it is.
			if l.allowance == 0 || !slices.ContainsFunc(l.runs, func(r *run) bool { return !race.finished(l, r) }) {
				l.allowance = l.leastWork()
			}
			l.allowance += grant
			to = solvers.Budget{Iterations: math.MaxInt64, Evals: l.allowance}
		} else {
			l.allowance = 0
		}
		limits[l] = to.And(race.end(l))
	}
	return race.eachRun(func(l *lane, r *run) error {
		defer race.saved.offer(r)
		return r.advance(ctx, l.Edits, limits[l], func() bool { return race.mayRest(l, r) })
	})
}

func (race *Race) smallestBatch() float64 {
	smallest := race.lab.Samples()
	for _, l := range race.lanes {
		if at := slices.IndexFunc(l.runs, func(r *run) bool { return !race.finished(l, r) }); at >= 0 {
			smallest = min(smallest, l.runs[at].solver.BatchSize())
		}
	}
	return float64(smallest)
}

func (l *lane) leastWork() float64 {
	least, most := math.Inf(1), 0.0
	for _, r := range l.runs {
		most = max(most, r.solver.Evals())
		if !r.solver.Diverged() && r.solver.Fault() == nil {
			least = min(least, r.solver.Evals())
		}
	}
	return min(least, most)
}

// Finish runs the race to its end.
func (race *Race) Finish(ctx context.Context) (*Frame, error) {
	for !race.Done() {
		if err := race.Advance(ctx, math.MaxInt32, ByIteration); err != nil {
			return nil, err
		}
	}
	return race.Frame(ctx, true)
}

// Done reports whether every run has overflowed, failed, come to rest, or reached its budget or
// the end of its replay.
func (race *Race) Done() bool {
	for _, l := range race.lanes {
		for _, r := range l.runs {
			if !race.finished(l, r) {
				return false
			}
		}
	}
	return true
}

// RunOn lifts the budget and the ends of a replay, and lets converged lanes go on.
func (race *Race) RunOn() {
	race.spec.Iters, race.spec.Epochs, race.stopConverged = nil, 0, false
	for _, l := range race.lanes {
		l.stop, l.summarizer = math.MaxInt64, metrics.Summarizer{}
	}
}
