package view

import (
	"cmp"
	"slices"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race/metrics"
	"sgdtui/tui/view/charts"
	"sgdtui/tui/view/styled"
)

// Limits on the lanes' panels.
const (
	mostLanePanels  = 8
	mostAbreast     = 4
	narrowLanePanel = 28 // four narrower ones make two rows, if each can have lowLanePanel
	lowLanePanel    = 9
	mostMinorCharts = 2 // under a lane's main one
	lowestMinor     = 5
)

// comparison is what the lanes' panels share.
type comparison struct {
	*drawing
	main   metrics.Column
	minors []metrics.Column // the most telling last
	axes   map[metrics.Column]picture.Axis
}

func (d *drawing) sideBySide(body canvas.Area) {
	first := d.LaneIndex() / mostLanePanels * mostLanePanels
	count := min(mostLanePanels, len(d.look.Lanes)-first)
	across := min(count, mostAbreast)
	if count == 4 && body.Width() < 4*narrowLanePanel && body.Height() >= 2*lowLanePanel {
		across = 2
	} else if count == 5 || count == 6 {
		across = 3
	}
	width, height := (body.Width()+1)/across, body.Height()/((count+across-1)/across)

	c := comparison{d, d.MainColumn(), d.sideColumns(4), map[metrics.Column]picture.Axis{}}
	if c.main == metrics.TrainLoss { // the two losses share a chart here, where there is room to tell them apart
		isValidation := func(c metrics.Column) bool { return c == metrics.ValLoss }
		c.minors = slices.DeleteFunc(slices.Clone(c.minors), isValidation)
	}
	for i := range count {
		namesX := i == count-1 || d.Enlarged != 0 || d.look.InPrint
		d.panel(body.Sub(i%across*width, i/across*height, width-1, height), func(area canvas.Area) {
			c.lanePanel(area, first+i, namesX)
		})
	}
}

func (c comparison) lanePanel(area canvas.Area, at int, namesX bool) {
	lane := c.look.Lanes[at]
	fitting := min(len(c.minors), mostMinorCharts, max(area.Height()/sideChartHeight-1, 0))
	minors := c.minors[len(c.minors)-fitting:]
	main, below := area.SplitBottom(len(minors) * max(area.Height()/4, lowestMinor))
	title, main := main.SplitTop(1)
	c.laneTitle(title, at)

	p := c.laneChart(c.main, lane)
	c.addGhosts(p, c.main, lane.Number)
	p.Title, p.Note = "", ""
	if !namesX {
		p.X.Label = ""
	}
	c.plotRace(main, p)
	for i, part := range below.Rows(len(minors), 0) {
		p := quiet(c.laneChart(minors[i], lane))
		p.Title, p.Note = "", p.Title
		c.plotRace(part, p)
	}
}

func (c comparison) laneTitle(area canvas.Area, at int) {
	lane := c.look.Lanes[at]
	style := canvas.Style{Fg: lane.Color, Bold: true, Reverse: c.isMarked(lane.Number)}
	x := area.Text(0, 0, string(lane.Marker)+" "+c.namesWithin(area.Width() - 2)[at], style)
	add := func(wordings ...string) {
		if text := styled.FirstFitting(area.Width()-x-2, append(wordings, "")...); text != "" {
			x = area.Text(x+2, 0, text, canvas.Ink(c.Theme.Dim))
		}
	}
	name := c.Frame.Lab.Logs().Name(c.main)
	add(cmp.Or(charts.Title(c.main), name), name)
	if c.showsValidation(c.main) {
		add("╌╌ validation", "╌ val.")
	}
}

// laneChart has all of one lane's past, on the axis that would hold every lane's.
func (c comparison) laneChart(y metrics.Column, lane charts.Lane) *picture.Panel {
	if _, known := c.axes[y]; !known {
		_, c.axes[y] = c.withValidation(y, c.look.Lanes).Ranges()
	}
	lane.From = 0
	p := c.withValidation(y, []charts.Lane{lane})
	p.Y, p.Unnamed = c.axes[y], true
	return p
}

func (c comparison) showsValidation(y metrics.Column) bool {
	return y == metrics.TrainLoss && c.Has(metrics.ValLoss)
}

// withValidation is a chart on which the training loss has the validation loss beside it.
func (c comparison) withValidation(y metrics.Column, lanes []charts.Lane) *picture.Panel {
	p := c.chart(y, lanes)
	if !c.showsValidation(y) {
		return p
	}
	for _, lane := range lanes {
		curve := picture.Curve{Color: c.Theme.Dim, Stroke: picture.Dashed, Wild: lane.Wild}
		curve.Series = charts.Series(&lane.Median, c.x, metrics.ValLoss, 0)
		p.Curves = append(p.Curves, curve)
	}
	return p
}
