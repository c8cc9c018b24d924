// Package race runs several methods on one problem, as a [config.Spec] describes them. Since the numbers
// depend on nothing else, replay, undo, rewind and fork are one operation, [Race.Become].
package race

import (
	"slices"
	"sync"
	"time"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/theory/optimum"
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
	return !slices.ContainsFunc(l.runs,
		func(r *run) bool { return r.iteration() == furthest && r.solver.Fault() == nil })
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

func (race *Race) lane(number int) *lane {
	if at := slices.IndexFunc(race.lanes, func(l *lane) bool { return l.Number == number }); at >= 0 {
		return race.lanes[at]
	}
	return nil
}
