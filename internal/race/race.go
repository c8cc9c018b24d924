// Package race runs several methods on one problem, as a [config.Spec] describes them. Since the numbers
// depend on nothing else, replay, undo, rewind and fork are one operation, [Race.Become].
package race

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/theory/optimum"
	"sgdtui/solvers"
)

// Race is a Spec being run. One goroutine may use it at a time.
type Race struct {
	hooks labs.Hooks
	lab   *labs.Lab
	best  *optimum.Result // the optimum that the runs measure against
	spec  config.Spec     // its lanes are stale; see Spec
	lanes []*lane
	saved checkpoints

	stopConverged bool
	// moving is held while solvers step or lanes are replaced, for the sake of [Frame.Solver].
	moving sync.Mutex

	measuring time.Duration // how long the last frame's measurements took
	measured  time.Time     // when they ended
}

// lane is a Lane with a run for each seed.
type lane struct {
	config.Lane
	stretches  []config.Stretch
	runs       []*run
	stop       int64   // where a replay ends
	allowance  float64 // the work that pacing by equal work has granted
	summarizer metrics.Summarizer
}

func (l *lane) iteration() int64 {
	furthest := int64(0)
	for _, r := range l.runs {
		furthest = max(furthest, r.iteration())
	}
	return furthest
}

// failed reports whether every run that got furthest was stopped there by its method's error.
func (l *lane) failed() bool {
	furthest := l.iteration()
	return !slices.ContainsFunc(l.runs, func(r *run) bool { return r.iteration() == furthest && r.solver.Fault() == nil })
}

// New returns a race with no lanes yet. Call Become or Replay next, and Close at the end.
func New(hooks labs.Hooks) *Race { return &Race{hooks: hooks} }

// Close stops the race's background work.
func (race *Race) Close() {
	if race.lab != nil {
		race.lab.Close()
	}
}

// Lab is the problem being raced on; nil until Become or Replay has succeeded.
func (race *Race) Lab() *labs.Lab { return race.lab }

// Spec is the race as it stands: every automatic value resolved, and every lane's Reached set.
func (race *Race) Spec() config.Spec {
	spec := race.spec
	spec.Lanes = make([]config.Lane, len(race.lanes))
	for i, l := range race.lanes {
		spec.Lanes[i] = l.Lane
		spec.Lanes[i].Reached = new(l.iteration())
		spec.Lanes[i].Failed = l.failed()
	}
	return spec
}

// Replay starts a new race from iteration 0. A lane that says how far it got stops there.
func (race *Race) Replay(ctx context.Context, spec config.Spec) error {
	if err := race.become(ctx, spec.WithLanes(func(l *config.Lane) { l.Reached = nil })); err != nil {
		return err
	}
	for i, lane := range spec.Lanes {
		if lane.Reached != nil {
			if race.lanes[i].stop = *lane.Reached; lane.Failed && *lane.Reached < math.MaxInt64 {
				race.lanes[i].stop++
			}
		}
	}
	return nil
}

// Become makes the race what spec says, with each lane at its Reached iteration. It reuses the
// present runs and checkpoints where they lead there, and replays the rest. If it fails or ctx ends,
// the race is as it was.
func (race *Race) Become(ctx context.Context, spec config.Spec) error {
	spec.LastLane = max(spec.LastLane, race.spec.LastLane) // even an undone lane's number stays used
	return race.become(ctx, spec)
}

func (race *Race) become(ctx context.Context, spec config.Spec) error {
	lab, spec, err := labs.PrepareFrom(ctx, race.lab, spec, race.hooks)
	if err != nil {
		return err
	}
	if lab != race.lab {
		// Most optima take a moment, and waiting saves measuring the first rows twice.
		brief, cancel := context.WithTimeout(ctx, 250*time.Millisecond)
		_, _ = lab.Optimum(brief)
		cancel()
	}
	race.moving.Lock()
	defer race.moving.Unlock()
	best := lab.KnownOptimum()
	lanes, err := race.build(ctx, origin{lab: lab, best: best}, spec)
	if err != nil {
		if lab != race.lab {
			lab.Close()
		}
		return err
	}

	live := map[*run]bool{}
	for _, l := range lanes {
		for _, r := range l.runs {
			live[r], r.mostRows = true, labs.RowsKept(spec)
			if err := r.applyEdits(l.Edits); err != nil {
				return err
			}
		}
	}
	for _, l := range race.lanes {
		for _, r := range l.runs {
			if !live[r] {
				race.saved.keep(r)
			}
		}
	}
	race.saved.forget(origin{lab: lab, best: best})
	if lab != race.lab {
		race.Close()
	}
	race.lab, race.best, race.spec, race.lanes = lab, best, spec, lanes
	return nil
}

// build makes the lanes of spec without changing any run in use.
func (race *Race) build(ctx context.Context, shared origin, spec config.Spec) ([]*lane, error) {
	type job struct {
		lane   *lane
		at     int
		origin origin
		source *run
	}
	var jobs []job
	var total, done atomic.Int64
	lanes, budget := make([]*lane, len(spec.Lanes)), spec.Budget(shared.lab.Samples())
	for i, wanted := range spec.Lanes {
		l := &lane{Lane: wanted, stretches: wanted.Stretches(), runs: make([]*run, spec.Seeds), stop: math.MaxInt64}
		lanes[i] = l
		shared.lab.AdmitLogs(l.stretches)
		old, kept := race.lane(wanted.Number), 0
		for at := range l.runs {
			from := shared
			from.method, from.seed = wanted.Method.String(), spec.Seed+int64(at)
			if spec.WeightsIn != "" {
				from.weightsOf = wanted.StartLane()
			}
			to := budget.And(solvers.Iterations(wanted.Iteration()))
			if old != nil && at < len(old.runs) && old.runs[at].leadsTo(from, wanted.Edits, to.Iterations) && old.runs[at].solver.Reached(to) {
				l.runs[at] = old.runs[at]
				kept++
				continue
			}
			source := race.nearest(from, wanted.Edits, to, at == 0)
			jobs = append(jobs, job{l, at, from, source})
			total.Add(to.Iterations)
		}
		if old != nil && kept == len(l.runs) && kept == len(old.runs) {
			l.summarizer, l.allowance = old.summarizer, old.allowance
			if slices.Equal(old.Edits, l.Edits) {
				l.stop = old.stop
			}
		}
	}
	return lanes, parallel.Each(len(jobs), func(i int) (err error) {
		j := jobs[i]
		var r *run
		if j.source != nil {
			r = j.source.clone()
		} else if r, err = newRun(ctx, j.origin, j.lane.Lane); err != nil {
			return err
		}
		j.lane.runs[j.at], r.keepsTrail, r.mostRows = r, j.at == 0, labs.RowsKept(spec)
		to := budget.And(solvers.Iterations(j.lane.Iteration()))
		done.Add(r.iteration())
		for stride := max(to.Iterations/200, 1); !r.solver.Reached(to) && err == nil; {
			from := r.iteration()
			err = r.advance(ctx, j.lane.Edits, to.And(solvers.Iterations(from+stride)), nil)
			race.saved.offer(r)
			race.hooks.Tell("replaying", float64(done.Add(r.iteration()-from))/float64(total.Load()))
		}
		return err
	})
}

func (race *Race) lane(number int) *lane {
	if at := slices.IndexFunc(race.lanes, func(l *lane) bool { return l.Number == number }); at >= 0 {
		return race.lanes[at]
	}
	return nil
}

// nearest finds the furthest run, live or saved, that leads to the one wanted; nil if none does.
func (race *Race) nearest(from origin, edits []config.Edit, to solvers.Budget, keepsTrail bool) (best *run) {
	consider := func(runs []*run) {
		for _, r := range runs {
			if (best == nil || r.iteration() > best.iteration()) && (r.keepsTrail || !keepsTrail) && r.leadsTo(from, edits, to.Iterations) {
				best = r
			}
		}
	}
	for _, l := range race.lanes {
		consider(l.runs)
	}
	consider(race.saved.runs)
	return best
}

// Stale reports whether the optimum has been found since the runs began. Refresh then fills in
// the gaps of the rows already recorded.
func (race *Race) Stale() bool { return race.lab.KnownOptimum() != race.best }

// Refresh replays the race to where it stands, against the optimum as known now.
func (race *Race) Refresh(ctx context.Context) error {
	before := race.lanes
	if err := race.Become(ctx, race.Spec()); err != nil {
		return err
	}
	for i, l := range race.lanes {
		l.stop = before[i].stop
	}
	return nil
}
