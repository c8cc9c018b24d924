package tui

import (
	"time"

	"sgdtui/internal/race"
	"sgdtui/tui/view"
)

const (
	// restFactor is how many times its own length a study rests, which holds it to a tenth of a core.
	restFactor = 9
	// A study is redone at no more than every other frame, and a slow one still moves.
	shortestRest, longestRest = 2 * frameTime, 3 * time.Second
)

// studyState is the state of one of a view's studies, which run beside the race and off the screen's
// goroutine, and only while they are on view.
type studyState struct {
	busy   bool
	frame  *race.Frame // that it shows
	detail any         // and whatever else it depends on
	rested time.Time   // while the race runs, it is not redone before this
}

func (m *Model) keepStudiesFresh() {
	if m.facts.Size.X < view.MinWidth || m.facts.Size.Y < view.MinHeight {
		return
	}
	for _, study := range m.Studies() {
		if m.studies[study.Kind] == nil {
			m.studies[study.Kind] = &studyState{}
		}
		m.refresh(m.studies[study.Kind], study)
	}
}

func (m *Model) refresh(state *studyState, study view.Study) {
	frame, racing := m.Frame, !m.Status.Paused && !m.Frame.Done
	resting := racing && time.Now().Before(state.rested)
	if state.busy || state.detail == study.Detail && (state.frame == frame || resting) {
		return
	}
	state.busy, state.frame, state.detail = true, frame, study.Detail
	m.spawn(func() event {
		began := time.Now()
		show := study.Run(m.ctx)
		rest := min(max(restFactor*time.Since(began), shortestRest), longestRest)
		return func() {
			state.busy, state.rested = false, time.Now().Add(rest)
			if m.studies[study.Kind] == state {
				show(&m.State)
			}
		}
	})
}

// forgetStudies drops what the studies found, and what those under way will find.
func (m *Model) forgetStudies() {
	m.Forget()
	clear(m.studies)
}
