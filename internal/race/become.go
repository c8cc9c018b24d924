package race

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"sgdtui/internal/kernel/parallel"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/solvers"
)

// Replay starts a new race from iteration 0. A lane that says how far it got stops there.
func (race *Race) Replay(ctx context.Context, spec config.Spec) error {
	if err := race.become(ctx, spec.WithLanes(func(l *config.Lane) { l.Reached = nil })); err != nil {
		return err
	}
	for i, lane := range spec.Lanes {
		if lane.Reached == nil {
			continue
		}
		race.lanes[i].stop = *lane.Reached
		if lane.Failed && *lane.Reached < math.MaxInt64 {
			race.lanes[i].stop++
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

// optimumWait is how long a new problem waits for its optimum. Most are found by then, so the first frame has its gaps.
const optimumWait = 250 * time.Millisecond

func (race *Race) become(ctx context.Context, spec config.Spec) error {
	lab, spec, err := labs.PrepareFrom(ctx, race.lab, spec, race.hooks)
	if err != nil {
		return err
	}
	if lab != race.lab {
		brief, cancel := context.WithTimeout(ctx, optimumWait)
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
			live[r] = true
			r.mostRows = labs.RowsKept(spec)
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

// replay is a run that is to be brought to where its lane stands.
type replay struct {
	lane   *lane
	seed   int // its place among the lane's runs
	origin origin
	source *run // the nearest one on the way; nil if it starts afresh
	to     solvers.Budget
}

// build makes the lanes of spec without changing any run in use.
func (race *Race) build(ctx context.Context, shared origin, spec config.Spec) ([]*lane, error) {
	var replays []replay
	lanes, budget := make([]*lane, len(spec.Lanes)), spec.Budget(shared.lab.Samples())
	for i, wanted := range spec.Lanes {
		l := &lane{Lane: wanted, stretches: wanted.Stretches(), runs: make([]*run, spec.Seeds), stop: math.MaxInt64}
		lanes[i] = l
		shared.lab.AdmitLogs(l.stretches)
		old, kept := race.lane(wanted.Number), 0
		to := budget.And(solvers.Iterations(wanted.Iteration()))
		for at := range l.runs {
			from := shared
			from.method, from.seed = wanted.Method.String(), spec.Seed+int64(at)
			if spec.WeightsIn != "" {
				from.weightsOf = wanted.StartLane()
			}
			if old != nil && at < len(old.runs) && old.runs[at].standsAt(from, wanted.Edits, to) {
				l.runs[at] = old.runs[at]
				kept++
				continue
			}
			replays = append(replays, replay{l, at, from, race.nearest(from, wanted.Edits, to, at == 0), to})
		}
		if old != nil && kept == len(l.runs) && kept == len(old.runs) {
			l.summarizer, l.allowance = old.summarizer, old.allowance
			if slices.Equal(old.Edits, l.Edits) {
				l.stop = old.stop
			}
		}
	}
	return lanes, race.runReplays(ctx, replays, labs.RowsKept(spec))
}

// runReplays puts each run in its lane, and reports progress and offers checkpoints on the way.
func (race *Race) runReplays(ctx context.Context, replays []replay, mostRows int) error {
	const reports = 200 // for each run
	var total int64
	for _, p := range replays {
		total += p.to.Iterations
	}
	var done atomic.Int64
	return parallel.Each(len(replays), func(i int) (err error) {
		p := replays[i]
		var r *run
		if p.source != nil {
			r = p.source.clone()
		} else if r, err = newRun(ctx, p.origin, p.lane.Lane); err != nil {
			return err
		}
		r.keepsTrail, r.mostRows = p.seed == 0, mostRows
		p.lane.runs[p.seed] = r
		done.Add(r.iteration())
		stride := max(p.to.Iterations/reports, 1)
		for err == nil && !r.solver.Reached(p.to) {
			from := r.iteration()
			err = r.advance(ctx, p.lane.Edits, p.to.And(solvers.Iterations(from+stride)), nil)
			race.saved.offer(r)
			race.hooks.Tell("replaying", float64(done.Add(r.iteration()-from))/float64(total))
		}
		return err
	})
}

// nearest finds the furthest run, live or saved, that leads to the one wanted; nil if none does.
func (race *Race) nearest(from origin, edits []config.Edit, to solvers.Budget, keepsTrail bool) (best *run) {
	consider := func(runs []*run) {
		for _, r := range runs {
			further := best == nil || r.iteration() > best.iteration()
			if further && (r.keepsTrail || !keepsTrail) && r.leadsTo(from, edits, to.Iterations) {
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

// Refresh replays the race to where it stands, against the optimum as known now. That fills
// in the gaps of the rows already recorded.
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
