package tui

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/statement"
	"sgdtui/tui/view"
)

func (m *Model) open() {
	spec, resume := m.options.Spec, m.options.Resume
	var stale string
	m.start(&job{
		doing: "opening the race",
		run: func(ctx context.Context, r *race.Race) error {
			r.StopConverged(true)
			stale = staleFiles(spec)
			if resume {
				return r.Become(ctx, spec)
			}
			return r.Replay(ctx, spec)
		},
		done: func() {
			text := stale + " " + m.Message.Text
			if resume {
				text = "This is where the race stopped. Space runs on." + text
			}
			m.say(strings.TrimSpace(text))
		},
	})
}

// showFrame puts a new frame on the screen. changed says that more than ticks led to it.
func (m *Model) showFrame(frame *race.Frame, changed bool) {
	before, place := m.Frame, 0
	if before != nil {
		place = m.LaneIndex()
		axis := m.XColumn()
		defer m.keepAxis(axis)
	}
	m.Frame, m.clock.measured = frame, changed
	if _, ok := frame.Spec.Lane(m.Selected); !ok {
		m.Selected = frame.Lanes[min(place, len(frame.Lanes)-1)].Number
	}
	m.assignSlots()
	m.suitPace()
	m.keepSaved(changed)
	switch {
	case before == nil:
		m.beginProblem(frame.Lab, true)
		return
	case before.Lab == frame.Lab:
	case before.Lab.SameObjective(frame.Lab): // the pictures still hold
		m.Ghosts = nil
		m.awaitOptimum(frame.Lab)
	default:
		m.beginProblem(frame.Lab, before.Lab.Report.Name != frame.Lab.Report.Name)
	}
	if !changed {
		m.tellNews(before)
	}
}

// tellNews says what has befallen the lanes since an earlier frame.
func (m *Model) tellNews(before *race.Frame) {
	const (
		diverged = "Lane %d diverged with a step of %s. Select it, and b rewinds it with a smaller step."
		failed   = "Lane %d has failed: it ended above its start. Try it with a smaller step."
	)
	var trouble, news []string
	for i := range m.Frame.Lanes {
		lane, was := &m.Frame.Lanes[i], &before.Lanes[i]
		switch {
		case lane.Diverged > 0 && was.Diverged == 0:
			step := format.Number(lane.Position[metrics.StepSize])
			trouble = append(trouble, fmt.Sprintf(diverged, lane.Number, step))
		case lane.Failed() > was.Failed() && lane.AboveStart > 0:
			trouble = append(trouble, fmt.Sprintf(failed, lane.Number))
		case lane.Converged && lane.Done && !was.Done && m.Caption == nil:
			work := format.Number(lane.Position[metrics.Epochs]) + " epochs"
			if m.Frame.Lab.Problem.IsFunction() {
				work = format.Counted(int(lane.Iteration()), "iteration")
			}
			news = append(news, fmt.Sprintf("Lane %d has converged after %s, and stops.", lane.Number, work))
		}
	}
	if m.Frame.Done && !before.Done && m.Caption == nil {
		news = append(news, "The race has reached its end. Space runs on; r restarts.")
	}
	if trouble != nil {
		m.complain(strings.Join(trouble, " "))
	} else if news != nil && !m.Message.Trouble && (m.Message.Text == "" || m.Frame.Done) { // the table says it too
		m.say(strings.TrimSpace(strings.Join(news, " ") + " " + m.Message.Text))
	}
}

// tellFaults says why lanes have stopped since an earlier frame, which may be nil.
func (m *Model) tellFaults(before *race.Frame) {
	for _, lane := range m.Frame.Lanes {
		told := func(was race.LaneFrame) bool {
			return was.Number == lane.Number && was.Fault != nil && was.Settings.Method() == lane.Settings.Method()
		}
		if lane.Fault != nil && (before == nil || !slices.ContainsFunc(before.Lanes, told)) {
			advice := "m changes its method."
			if lane.Settings.Method().IsFile() {
				advice = "It goes on when the file is saved."
			}
			why := withFullStop(errorText(lane.Fault))
			m.complain(fmt.Sprintf("Lane %d has stopped: %s %s", lane.Number, why, advice))
			return
		}
	}
}

// keepAxis drops a zoom and a cursor that were placed on another x axis.
func (m *Model) keepAxis(before metrics.Column) {
	if m.XColumn() != before {
		m.Zoom, m.Cursor = nil, nil
	}
}

func (m *Model) beginProblem(lab *labs.Lab, newData bool) {
	m.Ghosts, m.Zoom, m.Cursor = nil, nil, nil
	m.forgetStudies()
	if m.Status.Speed == 0 || newData && !m.clock.chosen && m.options.Speed == 0 {
		m.Status.Speed = suitedSpeed(m.Frame)
	}
	problem := statement.Of(lab)
	if m.options.Lesson == nil && (lab.Problem.IsFile() || len(problem.Notes) > 0) {
		m.say(summary(problem))
	}
	m.About = problem.Lines()
	first := view.FirstPage(lab)
	if newData && first != view.Overview || !slices.Contains(m.Pages(), m.Page) {
		m.turnTo(first)
	}
	m.awaitOptimum(lab)
}

func (m *Model) awaitOptimum(lab *labs.Lab) {
	if lab.Solving() {
		m.spawn(func() event {
			_, _ = lab.Optimum(m.ctx)
			return func() {} // wakes keepPace, which sees that the frame is stale
		})
	}
}

// summary fits a statement into a message. The key A shows all of it.
func summary(problem statement.Statement) string {
	text := "Learning: " + problem.Brief() + ". A says more; o changes it."
	if len(problem.Notes) > 0 {
		text += " Note: " + strings.Join(problem.Notes, "; ")
	}
	return text
}

// assignSlots gives each lane a colour that it keeps for as long as it is in the race.
func (m *Model) assignSlots() {
	maps.DeleteFunc(m.Slots, func(number, _ int) bool {
		_, present := m.Frame.Spec.Lane(number)
		return !present
	})
	for _, lane := range m.Frame.Lanes {
		if _, has := m.Slots[lane.Number]; has {
			continue
		}
		slot, taken := 0, slices.Collect(maps.Values(m.Slots))
		for slices.Contains(taken, slot) {
			slot++
		}
		m.Slots[lane.Number] = slot
	}
}

// ghosts are the frame's curves, to stay on the charts after a restart. A race that has not begun
// passes on the ghosts it has.
func (m *Model) ghosts() []view.Ghost {
	var ghosts []view.Ghost
	for _, lane := range m.Frame.Lanes {
		if lane.Median.Rows.Len() > 0 {
			ghosts = append(ghosts, view.Ghost{Lane: lane.Number, Slot: m.Slots[lane.Number], Curve: lane.Median})
		}
	}
	if ghosts == nil {
		return m.Ghosts
	}
	return ghosts
}
