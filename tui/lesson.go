package tui

import (
	"cmp"
	"context"

	"sgdtui/internal/lesson"
	"sgdtui/internal/race"
	"sgdtui/tui/view"
)

func (m *Model) changeStage(direction int) {
	switch to := m.stage + direction; {
	case m.options.Lesson == nil:
		m.say("That key turns the pages of a lesson; sgdtui lesson lists them.")
	case to >= len(m.options.Lesson.Stages):
		m.say("That was the last stage. Every key still works, and q quits.")
	default:
		m.openStage(max(to, 0))
	}
}

func (m *Model) openStage(index int) {
	l := m.options.Lesson
	stage, t := &l.Stages[index], m.track
	caption := &view.Caption{
		Lesson: l.Name, Title: stage.Title, Stage: index + 1, Stages: len(l.Stages),
		Watch: stage.Watch, Try: stage.Try, Happened: stage.Happened, Waiting: true,
	}
	m.stage, m.Caption = index, caption
	var swept *lesson.Chart
	m.start(&job{
		doing: "opening the stage",
		run: func(ctx context.Context, r *race.Race) (err error) {
			if stage.Sweep == nil {
				return r.Replay(ctx, stage.Race)
			}
			swept, err = stage.RunSweep(ctx, func(share float64) { t.report("sweeping", share) })
			return err
		},
		done: func() {
			caption.Waiting = false
			if swept != nil {
				caption.Chart, caption.Finished = sweepChart(swept), true
			} else {
				caption.Finished = m.Frame.Done
				m.setStage(stage)
			}
		},
	})
}

// setStage shows a stage's race as the lesson asks.
func (m *Model) setStage(stage *lesson.Stage) {
	page, _ := view.PageNamed(stage.View) // a stage that names none gets the first
	m.turnTo(page)
	m.forgetInsights()
	m.Column, m.X, m.LogX, m.LinearY = columnNamed(stage.Column), columnNamed(stage.X), stage.LogX, false
	m.Ghosts, m.Zoom, m.Cursor, m.undo = nil, nil, nil, nil
	m.Selected, m.AllSelected, m.Slots = m.Frame.Lanes[0].Number, false, map[int]int{}
	m.assignSlots()
	m.Status.Speed, m.Status.Pace = cmp.Or(m.options.Speed, stage.Speed, suitedSpeed(m.Frame)), race.ByIteration
	if m.clock.paced = true; stage.EqualWork {
		m.Status.Pace = race.ByWork
	}
}

func columnNamed(name string) race.Column {
	for c := range race.NumColumns {
		if c.String() == name {
			return c
		}
	}
	return view.Automatic
}

func sweepChart(swept *lesson.Chart) *view.SweepChart {
	shown := &view.SweepChart{XLabel: swept.XLabel, YLabel: swept.YLabel}
	for _, line := range swept.Lines {
		shown.Names, shown.Lines = append(shown.Names, line.Name), append(shown.Lines, view.Series{X: line.X, Y: line.Y})
	}
	return shown
}
