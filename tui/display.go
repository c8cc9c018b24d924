package tui

import (
	"slices"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/statement"
	"sgdtui/tui/view"
)

// cycle is the item so many places after the current one, going round.
func cycle[T comparable](items []T, current T, by int) T {
	return items[number.Wrap(slices.Index(items, current)+by, len(items))]
}

func (m *Model) selectNumber(index int) {
	if _, ok := m.Frame.Spec.Lane(index + 1); ok {
		m.Selected, m.AllSelected = index+1, false
	} else {
		m.say("No lane has that number. Tab reaches every lane, and n adds one.")
	}
}

func (m *Model) selectNext(direction int) {
	lanes := m.Frame.Lanes
	m.Selected, m.AllSelected = lanes[(m.LaneIndex()+direction+len(lanes))%len(lanes)].Number, false
}

func (m *Model) selectAll() { m.AllSelected = !m.AllSelected }

func (m *Model) changePage(direction int) {
	m.turnTo(cycle(m.Pages(), m.Page, direction))
}

func (m *Model) turnTo(page view.Page) {
	m.Page, m.Enlarged, m.YRange = page, 0, nil
	if m.Page == view.ModelPage {
		m.Cursor = nil // the arrows are needed for the slice
	}
}

// enlarge gives the whole view to its next or previous panel. Past the last, all show again.
func (m *Model) enlarge(direction int) {
	m.render() // keys may outrun the frames, and the panels are known by drawing them
	stops := len(m.layout.Panels) + 1
	m.Enlarged = (min(m.Enlarged, stops-1) + direction + stops) % stops
}

func (m *Model) changeColumn(direction int) {
	m.Column, m.YRange = cycle(m.Charted(), m.MainColumn(), direction), nil
}

func (m *Model) nextX() {
	before := m.XColumn()
	m.X = cycle([]metrics.Column{metrics.Iteration, metrics.Epochs, metrics.Seconds}, before, 1)
	m.keepAxis(before)
}

func (m *Model) toggleLogX() { m.LogX, m.Zoom = !m.LogX, nil }

func (m *Model) toggleLogY() { m.LinearY = !m.LinearY }

// nextSmoothing goes round the trend, each strength of smoothing, and the values as they are.
func (m *Model) nextSmoothing() {
	if m.Raw {
		m.Raw, m.Smoothing = false, 0
	} else {
		m.Smoothing = (m.Smoothing + 1) % len(view.SmoothingRadii)
		m.Raw = m.Smoothing == 0
	}
	if m.Raw {
		m.say("No smoothing, and no trend.")
	} else {
		m.say([]string{"A noisy curve has a bold trend over it.", "Light smoothing.", "Strong smoothing."}[m.Smoothing])
	}
}

func (m *Model) closeSomething() {
	switch {
	case m.Box != view.NoBox:
		m.Box = view.NoBox
	case m.Cursor != nil || m.Zoom != nil:
		m.Cursor, m.Zoom = nil, nil
	case m.Enlarged != 0:
		m.Enlarged = 0
	case m.AllSelected:
		m.AllSelected = false
	default:
		m.Ghosts = nil
	}
}

// toggling opens a box, or closes it if it is open.
func toggling(box view.Box) func(*Model) {
	return func(m *Model) {
		if m.Box == box {
			m.Box = view.NoBox
		} else {
			m.Box = box
		}
		if m.Box == view.AboutBox {
			m.About = statement.Of(m.Frame.Lab).Lines()
		}
	}
}
