package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"sgdtui/internal/picture"
	"sgdtui/tui/view"
)

// drag is a press of the mouse on a chart.
type drag struct {
	plot  view.Plot // with no bounds when the button is up
	from  image.Point
	moved bool
	plane view.Plot // or else on this, where it holds the start
}

func (m *Model) mouse(msg tea.MouseMsg) {
	if !m.ShowsRace() || m.form != nil || m.Box != view.NoBox || m.awaitsFigure() {
		return
	}
	mouse := msg.Mouse()
	at := image.Pt(mouse.X, mouse.Y)
	switch msg.(type) {
	case tea.MouseReleaseMsg:
		m.release()
	case tea.MouseMotionMsg:
		m.dragTo(at)
	default:
		if mouse.Button == tea.MouseLeft {
			m.click(at)
		}
		for _, plot := range m.layout.Plots {
			if at.In(plot.Bounds) {
				m.pressOn(plot, at, mouse.Button)
			}
		}
	}
}

// click selects a lane, turns to a view, or takes hold of the start.
func (m *Model) click(at image.Point) {
	for number, row := range m.layout.Lanes {
		if _, present := m.Frame.Spec.Lane(number); present && at.In(row) {
			m.Selected, m.AllSelected = number, false
		}
	}
	for page, tab := range m.layout.Tabs {
		if at.In(tab) {
			m.turnTo(page)
		}
	}
	for _, plane := range m.layout.Planes {
		if at.In(plane.Bounds) && m.showsStart() {
			m.drag = drag{plane: plane}
			m.placeStart(plane.At(at))
		}
	}
}

func (m *Model) dragTo(at image.Point) {
	if at.In(m.drag.plane.Bounds) && m.showsStart() {
		m.placeStart(m.drag.plane.At(at))
	}
	held := m.drag.plot
	if !held.Bounds.Empty() && (m.drag.moved || at.X != m.drag.from.X) {
		m.drag.moved = true
		m.pan(held.X, float64(m.drag.from.X-at.X)/float64(held.Bounds.Dx()))
	}
}

// release places the cursor after a click on a chart that did not become a drag.
func (m *Model) release() {
	if held := m.drag.plot; !held.Bounds.Empty() && !m.drag.moved {
		m.placeCursor(held.At(m.drag.from).X)
	}
	m.drag = drag{}
}

func (m *Model) pan(axis picture.Axis, shift float64) {
	if m.Zoom != nil {
		m.setWindow(axis, shift, 1+shift)
	}
}

func (m *Model) pressOn(plot view.Plot, at image.Point, button tea.MouseButton) {
	axis, share := m.XAxis(), plot.X.Share(plot.At(at).X)
	switch button {
	case tea.MouseLeft:
		m.drag = drag{plot: plot, from: at}
	case tea.MouseWheelUp:
		m.zoom(axis, share, 1)
	case tea.MouseWheelDown:
		m.zoom(axis, share, -1)
	case tea.MouseWheelLeft:
		m.pan(axis, -0.1)
	case tea.MouseWheelRight:
		m.pan(axis, 0.1)
	case tea.MouseRight:
		m.Cursor, m.Zoom = nil, nil
	}
}
