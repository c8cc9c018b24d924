package tui

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
	"sgdtui/solvers/objective"
	"sgdtui/tui/view"
)

// change is a step from the present race to another.
type change struct {
	name string // for the message when it is undone
	spec config.Spec
	// plan works the spec out, if that takes time.
	plan         func(context.Context) (config.Spec, error)
	leavesGhosts bool                       // the present curves stay as ghosts
	versions     map[string]*solvers.Method // of the method files, if it changes them
	// then runs the race on once it has changed, in place of what a lesson would do.
	then    func(context.Context, *race.Race) error
	repeats bool // it is undone together with those of its name just before it
	done    func()
	failed  func(error)
}

type undoStep struct {
	name     string
	spec     config.Spec
	selected int
	versions map[string]*solvers.Method
}

const mostUndoSteps = 200

// become makes a change that u can undo.
func (m *Model) become(c change) {
	before, lab, ghosts := undoStep{c.name, m.Frame.Spec, m.Selected, m.watcher.versions}, m.Frame.Lab, m.ghosts()
	stage := m.Caption
	if c.versions == nil {
		c.versions = m.watcher.versions
	}
	m.start(&job{
		doing: "making " + c.name, failed: c.failed,
		run: func(ctx context.Context, r *race.Race) (err error) {
			spec := c.spec
			if c.plan != nil {
				if spec, err = c.plan(ctx); err != nil {
					return err
				}
			}
			if c.leavesGhosts { // a fresh race, whatever space did to the last
				r.StopConverged(m.options.Lesson == nil)
			}
			if c.leavesGhosts && stage != nil {
				spec = stage.Budgeted(spec)
			}
			switch err := r.Become(ctx, withVersions(spec, c.versions)); {
			case err != nil:
				return err
			case c.then != nil:
				return c.then(ctx, r)
			case stage == nil || !r.Done():
				return nil
			}
			return stage.RunOn(ctx, r) // so that a change made after the end shows its effect
		},
		done: func() {
			if last := len(m.undo) - 1; !c.repeats || last < 0 || m.undo[last].name != c.name {
				m.undo = append(m.undo[max(len(m.undo)-mostUndoSteps+1, 0):], before)
			}
			m.watcher.versions = c.versions
			if c.leavesGhosts && m.Frame.Lab == lab {
				m.Ghosts, m.Zoom, m.Cursor = ghosts, nil, nil
			}
			c.done()
		},
	})
}

// undoLast returns the whole race to the moment before the last change.
func (m *Model) undoLast() {
	if len(m.undo) == 0 {
		m.say("There is nothing to undo.")
		return
	}
	last := m.undo[len(m.undo)-1]
	m.start(&job{
		doing: "undoing " + last.name,
		run:   func(ctx context.Context, r *race.Race) error { return r.Become(ctx, last.spec) },
		done: func() {
			m.undo, m.Selected, m.Ghosts = m.undo[:len(m.undo)-1], last.selected, nil
			m.watcher.versions = last.versions
			m.say("Back to the moment before " + last.name + ".")
		},
	})
}

func (m *Model) restart() {
	m.become(change{name: "the restart", spec: m.Frame.Spec.Restarted(), leavesGhosts: true, done: func() {
		m.say("Restarted. The dim curves are the race before; esc clears them.")
	}})
}

func (m *Model) changeSeed(direction int) {
	spec := m.Frame.Spec.Restarted()
	spec.Seed += int64(direction)
	m.become(change{name: "the change of seed", spec: spec, leavesGhosts: true, done: func() {
		m.say(fmt.Sprintf("Seed %d. The dim curves are the race before; esc clears them.", spec.Seed))
	}})
}

func (m *Model) nextPenalty() {
	lab := m.Frame.Lab
	spec := lab.Reopened(m.Frame.Spec.Restarted())
	refusing := func(kind objective.PenaltyKind) (lanes []string) {
		for _, lane := range spec.Lanes {
			if method := lane.Method.Method(); method.CheckPenalty(solvers.Penalty{Kind: kind}) != nil {
				lanes = append(lanes, fmt.Sprintf("lane %d (%s)", lane.Number, method.Name))
			}
		}
		return lanes
	}
	kind := cycle(objective.PenaltyKinds(), spec.Penalty.Kind, 1)
	if kind == solvers.NoPenalty && refusing(kind) != nil {
		kind = solvers.L1
	}
	if lanes := refusing(kind); lanes != nil {
		m.complain("A penalty cannot be taken by " + strings.Join(lanes, ", ") + ". Change the method with m, or remove the lane with x.")
		return
	}
	m.become(change{
		name: "the change of penalty",
		plan: func(ctx context.Context) (_ config.Spec, err error) {
			spec.Penalty, err = lab.PenaltyFor(ctx, kind)
			return spec, err
		},
		done: func() {
			m.say("Restarted with the penalty " + m.Frame.Spec.Penalty.String() + " and l2=" + format.Number(*m.Frame.Spec.L2) + ".")
		},
	})
}

func (m *Model) selectNewest() {
	m.Selected, m.AllSelected = m.Frame.Lanes[len(m.Frame.Lanes)-1].Number, false
}

// addLane adds the first method that is not racing yet.
func (m *Model) addLane() {
	methods := m.usableMethods()
	fresh := slices.IndexFunc(methods, func(method *solvers.Method) bool {
		return !method.NeedsPenalty && !slices.ContainsFunc(m.Frame.Lanes, func(l race.LaneFrame) bool { return l.Settings.Method() == method })
	})
	m.become(change{name: "the new lane", spec: m.Frame.Spec.Added(switched(m.Lane().Settings, methods[max(fresh, 0)])), done: func() {
		m.selectNewest()
		m.say(fmt.Sprintf("Lane %d starts from iteration 0. m changes its method; r restarts all lanes level.", m.Selected))
	}})
}

func (m *Model) forkLane() {
	parent := m.Selected
	m.become(change{name: "the fork", spec: m.Frame.Spec.Forked(parent), done: func() {
		m.selectNewest()
		m.say(fmt.Sprintf("Lane %d is a fork of lane %d. Change one thing, and watch them part.", m.Selected, parent))
	}})
}

func (m *Model) removeLane() {
	if len(m.Frame.Lanes) == 1 {
		m.complain("A race needs one lane.")
		return
	}
	number := m.Selected
	m.become(change{name: "the removal", spec: m.Frame.Spec.Removed(number), done: func() {
		m.AllSelected = false
		m.say(fmt.Sprintf("Lane %d removed. u undoes it.", number))
	}})
}

// rewind takes the race back to the cursor, or else by a quarter, and pauses it. With no cursor,
// a selected lane that has blown up goes back alone.
func (m *Model) rewind() {
	if lane := m.Lane(); m.Cursor == nil && (lane.Diverged > 0 || view.IsWild(lane)) {
		m.rescue(lane)
		return
	}
	spec := m.Frame.Spec
	for i := range m.Frame.Lanes {
		lane := &m.Frame.Lanes[i]
		to := lane.Iteration() * 3 / 4
		if m.Cursor != nil {
			to = int64(view.RowAt(&lane.Median, m.XColumn(), *m.Cursor)[metrics.Iteration])
		}
		spec = spec.Rewound(lane.Number, to)
	}
	m.become(change{name: "the rewind", spec: spec, done: func() {
		m.Status.Paused, m.Cursor, m.Zoom = true, nil, nil
		m.say("Rewound to iteration " + format.Count(m.Lane().Iteration()) + " and paused. Change something, then space.")
	}})
}

// rescue rewinds a lane to its last healthy row. If the settings that failed were in force there,
// it goes on at half their step or the automatic one, whichever is smaller.
func (m *Model) rescue(lane *race.LaneFrame) {
	// A huge step can saturate a network without raising its loss, so no row after the failing
	// settings began is trusted if they failed at once.
	to := lane.Iteration()
	if began := config.StretchAt(lane.Stretches(), to).From; to-began < 100 {
		to = began
	}
	for _, run := range lane.Runs {
		if run.Now[metrics.Diverged] == 1 || lane.Diverged == 0 {
			to = min(to, lastHealthy(&run.Rows))
		}
	}
	spec, lab, failing := m.Frame.Spec.Rewound(lane.Number, to), m.Frame.Lab, lane.Settings
	m.become(change{
		name: "the rewind",
		plan: func(ctx context.Context) (config.Spec, error) {
			rewound, _ := spec.Lane(lane.Number)
			if rewound.Present().String() != failing.String() || !failing.Method().Has("step") {
				return spec, nil
			}
			automatic, err := lab.Resolve(ctx, failing.Without("step"))
			if err != nil {
				return spec, err
			}
			safer, err := failing.With("step", format.Exact(min(failing.Number("step")/2, automatic.Number("step"))))
			return spec.Edited(lane.Number, safer), err
		},
		done: func() {
			m.say(fmt.Sprintf("Lane %d is back at iteration %s, with step %s.", lane.Number, format.Count(to), format.Number(m.Lane().Position[metrics.StepSize])))
		},
	})
}

// lastHealthy is the last iteration at which the objective was within twice its best so far: above it
// by no more than its size.
func lastHealthy(rows *metrics.History) int64 {
	healthy := 0
	for i, lowest := 0, 0.0; i < rows.Len(); i++ {
		objective := rows[metrics.Objective][i]
		if i == 0 || objective < lowest {
			lowest = objective
		}
		if objective <= lowest+math.Abs(lowest) {
			healthy = i
		}
	}
	if rows.Len() == 0 {
		return 0
	}
	return int64(rows[metrics.Iteration][healthy])
}
