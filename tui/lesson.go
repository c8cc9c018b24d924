package tui

import (
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	"sgdtui/internal/lesson"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/statement"
	"sgdtui/tui/view"
)

// stageState is what the dashboard keeps of the lesson's stage, beside its caption.
type stageState struct {
	opened    config.Spec // the race as the stage began it
	judged    *race.Frame // that the conclusion is of, or is being sought for
	revealing bool        // a sweep's next value is on its way
}

func (m *Model) changeStage(direction int) {
	switch c := m.Caption; {
	case c == nil:
		m.say("That key turns the pages of a lesson; sgdtui lesson lists them.")
	case c.Number+direction > len(c.Lesson.Stages):
		m.say("That was the last stage. home opens it afresh, and q quits.")
	default:
		m.openStage(max(c.Number+direction, 1))
	}
}

// openStage shows a stage's question, and waits for space.
func (m *Model) openStage(number int) {
	c, w, hooks := view.NewCaption(m.options.Lesson, number), m.worker, m.options.Hooks
	m.Caption, m.stageState, m.Status.Paused, m.Enlarged = c, &stageState{}, true, 0
	if c.Ready {
		return
	}
	var chart *lesson.Chart
	stage, changed := *c.Stage, m.watcher.changedFiles(c.Race)
	m.start(&job{
		doing: "opening the stage",
		run: func(ctx context.Context, r *race.Race) (err error) {
			stage.Race = startedFromDisk(stage.Race, changed)
			if stage.Sweep == nil {
				return stage.Open(ctx, r)
			}
			chart, err = stage.RunSweep(ctx, hooks, func(share float64) { w.report("sweeping", share) })
			return err
		},
		done: func() {
			c.Stage, m.watcher.versions = &stage, nil
			c.Ready, c.Chart = true, chart
			if chart != nil {
				m.tellNotes(chart.Notes)
				return
			}
			m.tellNotes(statement.Of(m.Frame.Lab).Notes)
			m.Arrange(c)
			m.forgetStudies()
			m.stageState.opened, m.undo, m.clock.paced = m.Frame.Spec, nil, true
			m.Status.Speed, m.Status.Pace = cmp.Or(m.options.Speed, c.TicksPerSecond(m.Frame)), c.Pace()
		},
	})
}

// tellNotes passes on what was noticed in a stage's data.
func (m *Model) tellNotes(notes []string) {
	if len(notes) > 0 {
		m.say("Note: " + strings.Join(notes, "; "))
	}
}

// keepLesson moves a sweep on, and keeps the conclusion true of the frame on screen.
func (m *Model) keepLesson() {
	c, s, frame := m.Caption, m.stageState, m.Frame
	switch {
	case m.ShowsSweep():
		m.keepRevealing()
	case c == nil || !m.ShowsRace() || s.judged == frame:
	case !frame.Done || !m.clock.measured:
		showsRange := c.XRange != nil && m.Zoom != nil && *m.Zoom == picture.Span{Min: c.XRange[0], Max: c.XRange[1]}
		if s.judged != nil && showsRange {
			m.Zoom = nil // the race goes on past the stage's range
		}
		c.Conclusion, s.judged = nil, nil
	default:
		c.Conclusion, s.judged = nil, frame
		m.spawn(func() event {
			conclusion, err := c.Conclude(m.ctx, s.opened, frame)
			return func() {
				if err == nil && s.judged == frame {
					c.Conclusion = &conclusion
				}
			}
		})
	}
}

// keepRevealing shows a sweep's values one by one, over the length of a stage.
func (m *Model) keepRevealing() {
	c, s, values := m.Caption, m.stageState, len(m.Caption.Sweep.Values)
	if m.Status.Paused || s.revealing || c.Revealed == values {
		return
	}
	wait := lesson.Length / time.Duration(values-1)
	if c.Revealed == 0 || math.IsInf(m.options.Speed, 1) {
		wait = 0
	}
	s.revealing = true
	m.after(wait, func() {
		s.revealing = false
		if !m.Status.Paused {
			c.Revealed++
		}
		if c.Revealed == values {
			c.Conclusion = &c.Chart.Conclusion
		}
	})
}
