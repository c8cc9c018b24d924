package tui

import (
	"time"

	"sgdtui/internal/race"
	"sgdtui/tui/view"
)

// insight is the state of one of a view's studies, which run beside the race and off the screen's
// goroutine, and only while they are on view.
type insight struct {
	busy   bool
	frame  *race.Frame // that it shows
	detail any         // and whatever else it depends on
	rested time.Time   // while the race runs, it is not redone before this
}

func (m *Model) keepInsightsFresh() {
	if m.facts.Size.X < view.MinWidth || m.facts.Size.Y < view.MinHeight {
		return
	}
	for _, study := range m.Studies() {
		if m.insights[study.Name] == nil {
			m.insights[study.Name] = &insight{}
		}
		m.refresh(m.insights[study.Name], study)
	}
}

// refresh redoes a study that is out of date.
func (m *Model) refresh(in *insight, study view.Study) {
	frame, racing := m.Frame, !m.Status.Paused && !m.Frame.Done
	if in.busy || in.detail == study.Detail && (in.frame == frame || racing && time.Now().Before(in.rested)) {
		return
	}
	in.busy, in.frame, in.detail = true, frame, study.Detail
	m.spawn(func() event {
		began := time.Now()
		show := study.Run(m.ctx)
		rest := max(9*time.Since(began), 2*frameTime) // a tenth of a core at most
		return func() {
			in.busy, in.rested = false, time.Now().Add(min(rest, 3*time.Second))
			if m.insights[study.Name] == in {
				show(&m.State)
			}
		}
	})
}

// forgetInsights drops what the studies found, and what those under way will find.
func (m *Model) forgetInsights() {
	m.Forget()
	clear(m.insights)
}
