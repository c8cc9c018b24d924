package race

import (
	"math"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
)

// Which iterations get a row is decided by counts alone, so that every replay has the same rows.
// Without record-every or record-epochs, measuring may cost a run freeMeasuring multiply-adds, spread
// evenly on a log scale, and after that measuringShare of its own work.
const (
	freeMeasuring  = 6e8
	measuringShare = 0.45
	// A density of d gives a row each time that the iterations have grown by 1/d, and so about
	// rowsPerDensity·d rows in a race of the usual length.
	rowsPerDensity = 7
	leastDensity   = 0.5
	mostDensity    = 200
	// Where rows are dearest, the first ones are still this share of the usual gap apart.
	firstGapShare = 1.0 / 32
	// The variance makes a row cost so many times as much.
	varianceCost = 1.5
	// mostDearDensity is for rows so dear that even the least density is not free.
	mostDearDensity = 12
)

// isDue reports whether the present iteration gets a row.
func (r *run) isDue() bool { return r.solver.Reached(r.due) }

// nextDue is where the row after the present one falls.
func (r *run) nextDue() solvers.Budget {
	done, problem := r.iteration(), &r.lab.Problem
	if every := problem.RecordEvery; every > 0 {
		return solvers.Iterations(done + every - done%every)
	}
	if every := problem.RecordEpochs; every > 0 {
		// The first multiple that Epochs, which allows for rounding, does not count as reached.
		passed := math.Floor(r.solver.Evals() / solvers.Epochs(every, r.lab.Samples()).Evals)
		due := solvers.Epochs((passed+1)*every, r.lab.Samples())
		due.Evals = max(due.Evals, math.Nextafter(r.solver.Evals(), math.Inf(1)))
		return due
	}
	grown := float64(r.solver.BatchSize()) / float64(r.solver.Settings().Batch(r.lab.Samples()))
	cost := r.lab.RecordingCost()
	if number.IsAbsent(r.now[metrics.GradVariance]) || r.solver.BatchSize() == r.lab.Samples() {
		cost /= varianceCost // there is no variance to take
	}
	gap := recordingGap(done-r.lastEdit, cost, r.iterationCost*max(grown, 1))
	// A cycle's end is where SVRG's theorem speaks, and the foot of its sawtooth.
	if left := int64(r.solver.CycleLeft()); left > 0 {
		gap = min(gap, left)
	}
	return solvers.Iterations(done + gap)
}

// recordingGap is the number of iterations until the next row, when since iterations have passed
// since the start or the last edit and a row costs so much.
func recordingGap(since int64, cost, iterationCost float64) int64 {
	density := max(freeMeasuring/rowsPerDensity/cost, leastDensity)
	free, earned := float64(since)/density, math.Ceil(cost/measuringShare/iterationCost)
	least := since / mostDensity
	if density == leastDensity {
		free = max(free, earned*firstGapShare) // the first few iterations are not worth a row each
		least = since / mostDearDensity
	}
	return max(int64(min(free, earned)), least, 1)
}
