package race

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/theory/optimum"
	"sgdtui/solvers"
)

// origin is all that decides a run's numbers, its edits aside.
type origin struct {
	lab       *labs.Lab
	best      *optimum.Result // as known when the run began; its rows' gaps come from it
	method    string
	seed      int64
	weightsOf int
}

// run is one lane on one seed.
//
// The row of the present iteration stays out of the history until the run moves on, because an
// edit made here still changes it. So the history is only ever appended to.
type run struct {
	origin
	solver  *solvers.Solver
	applied []config.Edit
	spent   time.Duration // in the solver
	stopped bool          // by divergence or the budget

	history       metrics.History
	thinned       int
	mostRows      int            // in the history
	due           solvers.Budget // where the next row falls
	lastEdit      int64
	iterationCost float64 // kept, since a method file works it out by running its hints

	keepsTrail           bool
	trail                []Waypoint
	trailStride, skipped int // in rows

	first       float64   // the objective in the first row
	estimatedAt []float64 // the starting weights, if that is an estimate
	start       float64   // the objective before any iteration, as now is judged against it

	now     metrics.Row // the latest measurement
	weights []float64   // where it was taken
	iterate []float64   // see Waypoint
	fresh   bool        // now describes the present state

	converged, wasAbove bool // see noteConvergence

	savedAt time.Duration // spent, at the last checkpoint
}

func (r *run) iteration() int64 { return r.solver.Iterations() }

func newRun(ctx context.Context, from origin, lane config.Lane) (*run, error) {
	setup, err := from.lab.Setup(lane, from.seed)
	if err != nil {
		return nil, err
	}
	solver, err := solvers.New(ctx, setup, lane.Method)
	if err != nil {
		return nil, err
	}
	return &run{origin: from, solver: solver, iterationCost: from.lab.IterationCost(solver.Settings())}, nil
}

func (r *run) clone() *run {
	c := *r
	c.solver, c.history, c.trail = r.solver.Clone(), r.history.Detached(), slices.Clip(r.trail)
	return &c
}

// leadsTo reports whether running on would give the lane's run at the given iteration.
func (r *run) leadsTo(from origin, edits []config.Edit, iteration int64) bool {
	done := len(r.applied)
	// A replay makes an edit before the iteration that would fail, so a run that has tried it is no use.
	if r.solver.Fault() != nil && done < len(edits) && edits[done].Iteration == r.iteration() {
		return false
	}
	if r.origin != from || r.iteration() > iteration || done > len(edits) || !slices.Equal(r.applied, edits[:done]) {
		return false
	}
	return done == len(edits) || edits[done].Iteration >= r.iteration()
}

// standsAt reports whether it is the lane's run at the end of the budget already.
func (r *run) standsAt(from origin, edits []config.Edit, to solvers.Budget) bool {
	return r.leadsTo(from, edits, to.Iterations) && r.solver.Reached(to)
}

// applyEdits makes the edits that fall on the present iteration.
func (r *run) applyEdits(edits []config.Edit) error {
	for done := len(r.applied); done < len(edits); done++ {
		if edits[done].Iteration != r.iteration() || r.solver.Diverged() {
			break
		}
		settings, err := config.ApplyChange(r.solver.Settings(), edits[done].Change)
		if err == nil {
			err = r.solver.Change(context.Background(), settings) // resolved already, so it is quick
		}
		if err != nil {
			return err
		}
		r.applied, r.lastEdit = edits[:done+1], r.iteration()
		r.due, r.iterationCost = solvers.Iterations(r.iteration()), r.lab.IterationCost(r.solver.Settings())
		r.fresh, r.converged, r.wasAbove = false, false, false
	}
	return nil
}

// advance runs to the budget, making the edits and recording the rows that fall on the way. It
// stops sooner at a converged row if rests, which may be nil, then says so. If ctx ends first, the
// run stands at some whole iteration before it.
func (r *run) advance(ctx context.Context, edits []config.Edit, to solvers.Budget, rests func() bool) error {
	resting := func() bool { return r.converged && rests != nil && rests() }
	for {
		if err := r.applyEdits(edits); err != nil || r.solver.Reached(to) || resting() {
			return err
		}
		from, due, recording := r.iteration(), r.due, r.isDue()
		if recording {
			if err := r.measure(ctx, r.needsExactStart() || r.lab.Problem.NamesRows()); err != nil {
				return err
			}
			r.noteConvergence()
			if resting() {
				return nil
			}
			due = r.nextDue()
		}
		stop := to.And(due)
		if len(r.applied) < len(edits) {
			stop = stop.And(solvers.Iterations(edits[len(r.applied)].Iteration))
		}
		began := time.Now()
		err := r.solver.Advance(ctx, stop)
		if r.iteration() > from {
			r.spent, r.fresh = r.spent+time.Since(began), false
			if recording {
				r.due = due
				r.record()
			}
		}
		if err != nil {
			return err
		}
	}
}

// measure brings now up to date. On a large problem it is an estimate unless exact is asked for.
func (r *run) measure(ctx context.Context, exact bool) error {
	if r.fresh && r.now[metrics.Estimated] == metrics.Flag(!exact && r.lab.Estimates()) {
		return nil
	}
	w := r.solver.Weights(nil)
	row, err := r.lab.MeasureAt(ctx, r.solver, w, exact, r.best)
	if err != nil {
		return err
	}
	if err := r.noteStart(ctx, &row, w); err != nil {
		return err
	}
	row[metrics.Iteration], row[metrics.Seconds] = float64(r.iteration()), r.spent.Seconds()
	row[metrics.AboveStart] = metrics.Flag(metrics.AboveItsStart(row[metrics.Objective], r.start))
	r.now, r.weights, r.fresh = row, w, true
	if r.keepsTrail {
		r.iterate = hiddenIterate(ctx, r.solver, w)
	}
	return nil
}

func (r *run) needsExactStart() bool { return r.iteration() == 0 && !r.lab.EstimatesStart() }

// noteStart sets the objective at the start that a new row, taken at w, is judged against. An exact
// row that is anywhere near an estimated start gets the exact one.
func (r *run) noteStart(ctx context.Context, row *metrics.Row, w []float64) (err error) {
	exact := row[metrics.Estimated] == 0
	if r.iteration() == 0 {
		r.first, r.estimatedAt = row[metrics.Objective], nil
		if !exact {
			r.estimatedAt = w
		}
	}
	r.start = r.first
	if exact && r.estimatedAt != nil && row[metrics.Objective] > r.first/2 {
		r.start, err = r.lab.Objective(ctx, r.estimatedAt)
	}
	return err
}

// latest is the latest measurement. At the end of the budget there is no next iteration, so a step
// that has decayed to 0 does not start over.
func (r *run) latest(budget solvers.Budget) metrics.Row {
	row := r.now
	if r.solver.Reached(budget) && r.solver.PeriodOver() {
		row[metrics.StepSize] = 0
	}
	return row
}

// record moves the latest measurement into the history.
func (r *run) record() {
	if r.history.Len() >= r.mostRows-1 {
		r.history = r.history.Thinned(r.mostRows, func(iteration int64) bool {
			_, found := slices.BinarySearchFunc(r.applied, iteration, func(e config.Edit, at int64) int {
				return cmp.Compare(e.Iteration, at)
			})
			return found
		})
		r.thinned++
	}
	r.history.Append(&r.now)
	if r.keepsTrail {
		r.extendTrail()
	}
}
