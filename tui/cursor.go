package tui

import (
	"image"
	"math"

	tea "charm.land/bubbletea/v2"

	"sgdtui/tui/scene"
	"sgdtui/tui/view"
)

const zoomFactor = 1.5

// drag is a press of the mouse on a chart.
type drag struct {
	plot   view.Plot // with no bounds when the button is up
	column int
	moved  bool
	plane  view.Plane // or else on this, where it holds the start
}

func (m *Model) toggleCursor() {
	if m.Cursor != nil {
		m.Cursor = nil
		return
	}
	if m.Page == view.ModelPage {
		m.turnTo(view.Overview)
	}
	axis := m.XAxis()
	_, last := m.Extent()
	m.placeCursor(axis.At(0.75 * min(axis.Share(last), 1)))
}

// placeCursor keeps the cursor on the race.
func (m *Model) placeCursor(x float64) {
	first, last := m.Extent()
	if !m.LogX {
		first = 0
	}
	m.Cursor = new(min(max(x, first), last))
}

func (m *Model) sideways(cells int) {
	if m.MovesStart() {
		m.nudgeStart(m.withRepeats(cells, "right", "left"), 0)
		return
	}
	if m.PicksUnit() {
		m.PickUnit(cells)
		return
	}
	if m.Page == view.ProximalPage && m.Cursor == nil {
		m.Unit += cells
		return
	}
	if m.PicksImage() {
		m.Image += cells
		return
	}
	if m.Page == view.ModelPage {
		m.Slice.Turn += cells
		return
	}
	if m.Cursor == nil {
		m.toggleCursor()
		return
	}
	axis, width := m.XAxis(), 60
	if len(m.layout.Plots) > 0 {
		width = max(m.layout.Plots[0].Bounds.Dx(), 1)
	}
	m.placeCursor(axis.At(axis.Share(*m.Cursor) + float64(cells)/float64(width)))
	// A cursor that leaves the window takes it along.
	if share := axis.Share(*m.Cursor); m.Zoom != nil && (share < 0 || share > 1) {
		shift := share - min(max(share, 0), 1)
		m.setWindow(axis, shift, 1+shift)
	}
}

func (m *Model) upOrDown(direction int) {
	switch {
	case m.Cursor != nil:
		axis := m.XAxis()
		m.zoom(axis, min(max(axis.Share(*m.Cursor), 0), 1), direction)
	case m.MovesStart():
		m.nudgeStart(0, m.withRepeats(direction, "up", "down"))
	case m.Page == view.ModelPage:
		m.Slice.Depth = min(max(m.Slice.Depth+direction, -scene.SliceSteps), scene.SliceSteps)
	default:
		m.selectNext(-direction)
	}
}

// zoom goes in or out, holding still the point at a share of the axis.
func (m *Model) zoom(axis view.Axis, about float64, direction int) {
	size := math.Pow(zoomFactor, -float64(direction))
	m.setWindow(axis, about*(1-size), about*(1-size)+size)
}

// setWindow shows the part between two shares of an axis. It slides that back inside the race, and
// follows the race again once the window would hold all of it.
func (m *Model) setWindow(axis view.Axis, from, to float64) {
	before := m.Zoom
	m.Zoom = nil
	whole := m.XAxis()
	from, to = whole.Share(axis.At(from)), whole.Share(axis.At(to))
	switch size := to - from; {
	case !(size > 1e-9):
		m.Zoom = before
	case size < 1:
		from = min(max(from, 0), 1-size)
		m.Zoom = &view.Window{Min: whole.At(from), Max: whole.At(from + size)}
	}
}

func (m *Model) unzoom() { m.Zoom = nil }

func (m *Model) mouse(msg tea.MouseMsg) {
	if !m.ShowsRace() || m.form != nil || m.showsBox() {
		return
	}
	m.keepViewsToExport()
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
				m.pressOn(plot, mouse)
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
	if !held.Bounds.Empty() && (m.drag.moved || at.X != m.drag.column) {
		m.drag.moved = true
		m.pan(held.X, float64(m.drag.column-at.X)/float64(held.Bounds.Dx()))
	}
}

// release places the cursor after a click on a chart that did not become a drag.
func (m *Model) release() {
	if held := m.drag.plot; !held.Bounds.Empty() && !m.drag.moved {
		m.placeCursor(held.XAt(m.drag.column))
	}
	m.drag = drag{}
}

func (m *Model) pan(axis view.Axis, shift float64) {
	if m.Zoom != nil {
		m.setWindow(axis, shift, 1+shift)
	}
}

func (m *Model) pressOn(plot view.Plot, mouse tea.Mouse) {
	axis, share := m.XAxis(), plot.X.Share(plot.XAt(mouse.X))
	switch mouse.Button {
	case tea.MouseLeft:
		m.drag = drag{plot: plot, column: mouse.X}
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
