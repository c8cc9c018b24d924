package tui

import (
	"image"
	"math"
	"testing"

	tea "charm.land/bubbletea/v2"

	"sgdtui/tui/view"
)

func middleOf(cells image.Rectangle, button tea.MouseButton) tea.Mouse {
	at := cells.Min.Add(cells.Size().Div(2))
	return tea.Mouse{X: at.X, Y: at.Y, Button: button}
}

func TestAClickChoosesALaneOrAView(t *testing.T) {
	d := paused(t, "demo", "sgd:step=1", "sgd:step=2")
	d.render()
	d.send(tea.MouseClickMsg(middleOf(d.layout.Lanes[2], tea.MouseLeft)))
	equal(t, "the selected lane", d.Selected, 2)
	d.send(tea.MouseClickMsg(middleOf(d.layout.Tabs[view.ModelPage], tea.MouseLeft)))
	equal(t, "the view", d.Page, view.ModelPage)
}

func TestTheMouseZoomsPansAndPlacesTheCursor(t *testing.T) {
	d := paused(t, "demo", "sgd:step=1")
	d.tick(300)
	d.render()
	chart, whole := d.layout.Plots[0].Bounds, d.XAxis()
	d.send(tea.MouseWheelMsg(middleOf(chart, tea.MouseWheelUp)))
	if d.Zoom == nil {
		t.Fatal("the wheel did not zoom in")
	}
	zoomed := *d.Zoom
	equal(t, "the percentage in view", math.Round(100*(whole.Share(zoomed.Max)-whole.Share(zoomed.Min))), 67)

	d.render()
	mouse := middleOf(chart, tea.MouseLeft)
	d.send(tea.MouseClickMsg(mouse))
	mouse.X += 3
	d.send(tea.MouseMotionMsg(mouse))
	d.send(tea.MouseReleaseMsg(mouse))
	equal(t, "a drag to the right shows earlier iterations", d.Zoom.Min < zoomed.Min, true)
	equal(t, "the cursor after a drag", d.Cursor, nil)

	d.send(tea.MouseClickMsg(mouse))
	d.send(tea.MouseReleaseMsg(mouse))
	equal(t, "a click places the cursor", d.Cursor != nil, true)
	d.send(tea.MouseClickMsg(middleOf(chart, tea.MouseRight)))
	equal(t, "a right click closes both", d.Cursor == nil && d.Zoom == nil, true)
}
