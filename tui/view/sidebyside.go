package view

import (
	"fmt"

	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/tui/chart"
)

// The least room for a panel, and the height from which it holds all three charts.
const (
	panelWidth      = 19
	panelHeight     = 6
	tallPanelHeight = 17
	mostPanels      = 8
)

// sideBySide gives each lane a panel. Every panel has the same axes.
func (d *drawing) sideBySide(body canvas.Area) {
	first := d.LaneIndex() / mostPanels * mostPanels
	shown := d.Frame.Lanes[first:min(first+mostPanels, len(d.Frame.Lanes))]
	columns := min(len(shown), 4)
	if len(shown) == 4 && body.Width() < 4*28 {
		columns = 2
	} else if len(shown) == 5 || len(shown) == 6 {
		columns = 3
	}
	rows := (len(shown) + columns - 1) / columns
	width, height := max((body.Width()+1)/columns, panelWidth), max(body.Height()/rows, panelHeight-1)

	// Each lane is thinned once for its panel; the shared range comes from a coarser pass.
	all := d.lanes()
	shared := []chart.Axis{d.mainChart(all, body).FitY()}
	if height >= tallPanelHeight {
		shared = append(shared, d.minorChart(race.StepSize, all).FitY(), d.minorChart(race.GradVariance, all).FitY())
	}
	for i := range shown {
		d.panel(body.Sub(i%columns*width, i/columns*height, width-1, height), &shown[i], shared, i == len(shown)-1)
	}
}

func (d *drawing) panel(area canvas.Area, lane *race.LaneFrame, shared []chart.Axis, last bool) {
	only := []*race.LaneFrame{lane}
	main := d.mainChart(only, area)
	main.Y, main.LabelWidth, main.Note, main.Title = shared[0], 0, "", ""
	if !last {
		main.X.Label = ""
	}
	if len(shared) > 1 {
		minor := max(area.Height()/4, 5)
		for i, y := range []race.Column{race.GradVariance, race.StepSize} {
			var part canvas.Area
			area, part = area.SplitBottom(minor)
			c := d.minorChart(y, only)
			c.Y, c.Title, c.Note = shared[2-i], "", ""
			d.plot(part, c)
			part.Text(0, 0, titles[y], canvas.Ink(d.Theme.Dim))
		}
	}
	d.plot(area, main)
	color, marker := d.look(lane.Number)
	name := canvas.Style{Fg: color, Bold: true, Reverse: d.isSelected(lane)}
	x := area.Text(0, 0, fmt.Sprintf("%c %d %s", marker, lane.Number, lane.Settings.Method().Name), name)
	area.Text(x+2, 0, titles[d.MainColumn()], canvas.Ink(d.Theme.Dim))
}
