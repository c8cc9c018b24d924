package tui

import (
	"time"

	"sgdtui/internal/race"
	"sgdtui/internal/theory"
	"sgdtui/tui/scene"
	"sgdtui/tui/view"
)

// insight is a picture that is worked out from a frame, beside the race and off the screen's
// goroutine, and only while it is on view.
type insight struct {
	busy   bool
	frame  *race.Frame // that it shows
	detail any         // and whatever else it depends on
	rested time.Time   // while the race runs, it is not redone before this
}

// refresh redoes an insight that is out of date. The event that work returns puts it on the screen.
func (m *Model) refresh(in *insight, detail any, work func(*race.Frame) event) {
	frame, racing := m.Frame, !m.Status.Paused && !m.Frame.Done
	if in.busy || in.detail == detail && (in.frame == frame || racing && time.Now().Before(in.rested)) {
		return
	}
	in.busy, in.frame, in.detail = true, frame, detail
	m.spawn(func() event {
		began := time.Now()
		show := work(frame)
		rest := max(9*time.Since(began), 2*frameTime) // a tenth of a core at most
		return func() {
			in.busy, in.rested = false, time.Now().Add(min(rest, 3*time.Second))
			if m.Frame.Lab == frame.Lab {
				show()
			}
		}
	})
}

func (m *Model) keepInsightsFresh() {
	switch {
	case m.Frame == nil || m.width < view.MinWidth || m.height < view.MinHeight:
	case m.Page == view.ModelPage && !m.FullScreen:
		m.refreshBoundary()
		m.refresh(&m.landscape, m.Frame.Lab, func(frame *race.Frame) event {
			landscape := scene.NewLandscape(m.ctx, frame)
			return func() { m.Landscape = landscape }
		})
	case m.Page == view.TheoryPage:
		m.refresh(&m.theory, m.Frame.Lab, func(frame *race.Frame) event {
			shown := &view.Theory{}
			constants, err := theory.ConstantsOf(m.ctx, frame.Lab)
			if err == nil {
				shown.Constants = constants.Items()
				shown.Verdicts, err = theory.Explain(m.ctx, frame)
			}
			if err != nil {
				shown.Trouble = sentence(err)
			}
			return func() { m.Theory = shown }
		})
	}
}

func (m *Model) refreshBoundary() {
	type detail struct {
		lab           *race.Lab
		lane          int
		slice         scene.Slice
		width, height int
	}
	d, space, weights := detail{m.Frame.Lab, m.Selected, m.slice, min(m.width/2, 160), min(2*m.height, 160)}, m.space, m.Lane().Runs[0].Weights
	m.refresh(&m.boundary, d, func(frame *race.Frame) event {
		if space == nil || space.Lab != frame.Lab {
			space = scene.NewSpace(m.ctx, frame.Lab)
		}
		boundary, err := space.Boundary(weights, d.slice, d.width, d.height)
		return func() {
			if m.space, m.Boundary = space, boundary; err != nil {
				m.Boundary = nil
				m.complain(sentence(err))
			}
		}
	})
}
