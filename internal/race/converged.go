package race

import (
	"math"

	"sgdtui/internal/race/metrics"
)

// StopConverged makes a run rest once its gap has fallen as far as can be measured. An edit, or
// RunOn, lets it go on. It changes no number, only where a lane stands.
func (race *Race) StopConverged(stop bool) { race.stopConverged = stop }

// mayRest reports whether nothing that is still to come keeps a converged run of the lane going.
func (race *Race) mayRest(l *lane, r *run) bool {
	return race.stopConverged && l.stop == math.MaxInt64 && len(r.applied) == len(l.Edits)
}

// finished reports whether the run will not move unless the race is changed.
func (race *Race) finished(l *lane, r *run) bool {
	return r.solver.Reached(race.end(l)) || r.converged && race.mayRest(l, r)
}

// noteConvergence looks at the row that is due. A run that is edited at the optimum has not
// converged until it has left and come back, so that the edit shows.
func (r *run) noteConvergence() {
	const rounding = 64 * 0x1p-52
	gap := r.now[metrics.Gap]
	atFloor := r.best != nil && gap >= 0 && gap <= max(r.best.Precision, rounding*math.Abs(r.best.Value))
	r.converged = atFloor && r.wasAbove
	r.wasAbove = r.wasAbove || !atFloor
}
