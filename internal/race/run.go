package race

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"sgdtui/internal/theory/optimum"
	"sgdtui/solvers"
)

// origin is all that decides a run's numbers, its edits aside.
type origin struct {
	lab       *Lab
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
	solver    *solvers.Solver
	applied   []Edit
	iteration int64
	spent     time.Duration // in the solver
	stopped   bool          // by divergence or the budget

	history  History
	thinned  int
	unbound  bool  // someone drains the history, so it is never thinned
	due      int64 // the next iteration to be recorded
	lastEdit int64

	followed             bool // keeps a trail
	trail                []Waypoint
	trailStride, skipped int // in rows

	now     Row       // the latest measurement
	weights []float64 // where it was taken
	fresh   bool      // now describes the present state

	savedAt time.Duration // spent, at the last checkpoint
}

// limit is where a run stops: at an iteration or at an amount of work, whichever comes first.
type limit struct {
	iteration int64
	evals     float64
}

var noLimit = limit{math.MaxInt64, math.Inf(1)}

func (a limit) and(b limit) limit { return limit{min(a.iteration, b.iteration), min(a.evals, b.evals)} }

func (r *run) reached(l limit) bool {
	return r.iteration >= l.iteration || r.solver.Evals() >= l.evals || r.solver.Diverged()
}

func newRun(ctx context.Context, from origin, lane Lane) (*run, error) {
	setup, err := from.lab.Setup(lane, from.seed)
	if err != nil {
		return nil, err
	}
	solver, err := solvers.New(ctx, setup, lane.Method)
	return &run{origin: from, solver: solver}, err
}

func (r *run) clone() *run {
	c := *r
	c.solver, c.history, c.trail = r.solver.Clone(), r.history.detached(), slices.Clip(r.trail)
	return &c
}

// leadsTo reports whether running on would give the lane's run at the given iteration.
func (r *run) leadsTo(from origin, edits []Edit, iteration int64) bool {
	done := len(r.applied)
	return r.origin == from && r.iteration <= iteration && done <= len(edits) && slices.Equal(r.applied, edits[:done]) &&
		(done == len(edits) || edits[done].Iteration >= r.iteration)
}

// applyEdits makes the edits that fall on the present iteration.
func (r *run) applyEdits(edits []Edit) error {
	for done := len(r.applied); done < len(edits) && edits[done].Iteration == r.iteration && !r.solver.Diverged(); done++ {
		settings, err := applyChange(r.solver.Settings(), edits[done].Change)
		if err == nil {
			err = r.solver.Change(context.Background(), settings) // resolved already, so it is quick
		}
		if err != nil {
			return err
		}
		r.applied, r.due, r.lastEdit, r.fresh = edits[:done+1], r.iteration, r.iteration, false
	}
	return nil
}

// advance runs to the limit, making the edits and recording the rows that fall on the way.
// If ctx ends first, the run stands at some whole iteration before it.
func (r *run) advance(ctx context.Context, edits []Edit, to limit) error {
	for {
		if err := r.applyEdits(edits); err != nil || r.reached(to) {
			return err
		}
		cost := r.lab.IterationCost(r.solver.Settings())
		recording := r.iteration == r.due
		if recording {
			if err := r.measure(ctx, r.iteration == 0); err != nil {
				return err
			}
		}
		from, due := r.iteration, r.due
		if recording {
			due += r.recordingGap(cost)
		}
		stop := to.and(limit{due, math.Inf(1)})
		if len(r.applied) < len(edits) {
			stop.iteration = min(stop.iteration, edits[len(r.applied)].Iteration)
		}
		err := r.iterate(ctx, stop, int64(1e5/cost)+1)
		if recording && r.iteration > from {
			r.due = due
			r.record()
		}
		if err != nil {
			return err
		}
	}
}

// recordingGap ends on a cycle's end if one is in reach: that is where SVRG's theorem speaks, and
// the foot of its sawtooth.
func (r *run) recordingGap(iterationCost float64) int64 {
	gap := r.lab.recordingGap(r.iteration, r.iteration-r.lastEdit, iterationCost)
	if left := int64(r.solver.CycleLeft()); left > 0 && r.lab.Problem.RecordEvery == 0 {
		return min(gap, left)
	}
	return gap
}

// iterate is the inner loop. It looks at ctx once in every stride iterations.
func (r *run) iterate(ctx context.Context, to limit, stride int64) error {
	began, from := time.Now(), r.iteration
	defer func() {
		if r.iteration > from {
			r.spent, r.fresh = r.spent+time.Since(began), false
		}
	}()
	for !r.reached(to) {
		if err := ctx.Err(); err != nil {
			return err
		}
		for left := stride; left > 0 && !r.reached(to); left-- {
			if err := r.solver.Step(ctx); err != nil {
				return err
			}
			r.iteration++
		}
	}
	return nil
}

// measure brings now up to date. On a large problem it is an estimate unless exact is asked for.
func (r *run) measure(ctx context.Context, exact bool) error {
	g := r.lab.sampled
	if exact {
		g = r.lab.exact
	}
	if r.fresh && r.now[Estimated] == flag(g.estimated) {
		return nil
	}
	w := r.solver.Weights(nil)
	row, err := r.lab.measure(ctx, r.solver, w, g, r.best)
	if err != nil {
		return err
	}
	row[Iteration], row[Seconds] = float64(r.iteration), r.spent.Seconds()
	r.now, r.weights, r.fresh = row, w, true
	return nil
}

// record moves the latest measurement into the history.
func (r *run) record() {
	if r.history.Len() == MaxRows-1 && !r.unbound {
		r.history = r.history.thinned(func(iteration int64) bool {
			_, found := slices.BinarySearchFunc(r.applied, iteration, func(e Edit, at int64) int { return int(e.Iteration - at) })
			return found
		})
		r.thinned++
	}
	r.history.append(&r.now)
	if r.followed {
		r.extendTrail()
	}
}

// records lists the history and, if asked, the present row after it.
func (r *run) records(dst []Record, l *lane, withNow bool) []Record {
	add := func(row Row) {
		iteration := int64(row[Iteration])
		stretch := StretchAt(l.stretches, iteration)
		var events []string
		switch {
		case stretch.From != iteration || stretch.Change == "":
		case iteration == r.iteration && r.solver.Diverged(): // it overflowed before the edit was made
			stretch = StretchAt(l.stretches, iteration-1)
		default:
			events = append(events, stretch.Change)
		}
		if row[Diverged] == 1 {
			events = append(events, "diverged")
		}
		dst = append(dst, Record{Lane: l.Number, Seed: r.seed, Method: stretch.Settings.Method().Name, Event: strings.Join(events, "; "), Row: row})
	}
	for i := range r.history.Len() {
		add(r.history.Row(i))
	}
	if withNow {
		add(r.now)
	}
	return dst
}
