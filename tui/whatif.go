package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/solvers"
	"sgdtui/solvers/objective"
)

func (m *Model) restart() {
	m.makeChange(change{name: "the restart", spec: m.Frame.Spec.Restarted(), leavesGhosts: true, done: func() {
		m.say("Restarted. The dim curves are the race before; esc clears them.")
	}})
}

func (m *Model) changeSeed(direction int) {
	spec := m.Frame.Spec.Restarted()
	spec.Seed += int64(direction)
	m.makeChange(change{name: "the change of seed", spec: spec, leavesGhosts: true, done: func() {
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
		m.complain("A penalty cannot be taken by " + strings.Join(lanes, ", ") +
			". Change the method with m, or remove the lane with x.")
		return
	}
	m.makeChange(change{
		name: "the change of penalty",
		plan: func(ctx context.Context) (_ config.Spec, err error) {
			spec.Penalty, err = lab.PenaltyFor(ctx, kind)
			return spec, err
		},
		done: func() {
			l2 := format.Number(*m.Frame.Spec.L2)
			m.say("Restarted with the penalty " + m.Frame.Spec.Penalty.String() + " and l2=" + l2 + ".")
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
		runsIt := func(lane race.LaneFrame) bool { return lane.Settings.Method() == method }
		return !method.NeedsPenalty && !slices.ContainsFunc(m.Frame.Lanes, runsIt)
	})
	spec := m.Frame.Spec.Added(withMethod(m.Lane().Settings, methods[max(fresh, 0)]))
	m.makeChange(change{name: "the new lane", spec: spec, done: func() {
		m.selectNewest()
		m.say(fmt.Sprintf("Lane %d starts from iteration 0. m changes its method; r restarts all lanes level.",
			m.Selected))
	}})
}

func (m *Model) forkLane() {
	parent := m.Selected
	m.makeChange(change{name: "the fork", spec: m.Frame.Spec.Forked(parent), done: func() {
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
	m.makeChange(change{name: "the removal", spec: m.Frame.Spec.Removed(number), done: func() {
		m.AllSelected = false
		m.say(fmt.Sprintf("Lane %d removed. u undoes it.", number))
	}})
}
