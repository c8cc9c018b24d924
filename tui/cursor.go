package tui

import (
	"math"

	"sgdtui/internal/picture"
	"sgdtui/tui/scene"
	"sgdtui/tui/view"
)

const zoomFactor = 1.5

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
	switch {
	case m.MovesStart():
		m.nudgeStart(m.withRepeats(cells, "right", "left"), 0)
	case m.PicksUnit():
		m.PickUnit(cells)
	case m.Page == view.ProximalPage && m.Cursor == nil:
		m.Unit += cells
	case m.PicksImage():
		m.Image += cells
	case m.Page == view.ModelPage:
		m.Slice.Turn += cells
	case m.Cursor == nil:
		m.toggleCursor()
	default:
		m.moveCursor(cells)
	}
}

// jumpCells is how far an arrow goes with shift.
const jumpCells = 10

func (m *Model) jumpSideways(direction int) { m.sideways(jumpCells * direction) }

func (m *Model) moveCursor(cells int) {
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
func (m *Model) zoom(axis picture.Axis, about float64, direction int) {
	size := math.Pow(zoomFactor, -float64(direction))
	m.setWindow(axis, about*(1-size), about*(1-size)+size)
}

// setWindow shows the part between two shares of an axis. It slides that back inside the race, and
// follows the race again once the window would hold all of it.
func (m *Model) setWindow(axis picture.Axis, from, to float64) {
	before := m.Zoom
	m.Zoom = nil
	whole := m.XAxis()
	from, to = whole.Share(axis.At(from)), whole.Share(axis.At(to))
	switch size := to - from; {
	case !(size > 1e-9):
		m.Zoom = before
	case size < 1:
		from = min(max(from, 0), 1-size)
		m.Zoom = &picture.Span{Min: whole.At(from), Max: whole.At(from + size)}
	}
}

func (m *Model) unzoom() { m.Zoom = nil }
