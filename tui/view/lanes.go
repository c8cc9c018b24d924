package view

import (
	"cmp"
	"slices"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race/metrics"
	"sgdtui/tui/view/charts"
)

// SideBySide gives each lane a panel. Every panel has the same axes.
const SideBySide Page = 10

func init() {
	register(page{Page: SideBySide, name: "lanes", title: "Side by side", draw: (*drawing).sideBySide})
}

const mostLanePanels = 8

func (d *drawing) sideBySide(body canvas.Area) {
	first := d.LaneIndex() / mostLanePanels * mostLanePanels
	count := min(mostLanePanels, len(d.lanes)-first)
	across := min(count, 4)
	if count == 4 && body.Width() < 4*28 && body.Height() >= 18 {
		across = 2
	} else if count == 5 || count == 6 {
		across = 3
	}
	width, height := (body.Width()+1)/across, body.Height()/((count+across-1)/across)

	columns := append([]metrics.Column{d.MainColumn()}, d.sideColumns(4)...)
	if columns[0] == metrics.TrainLoss { // the two losses share a chart here, where there is room to tell them apart
		columns = slices.DeleteFunc(columns, func(c metrics.Column) bool { return c == metrics.ValLoss })
	}
	shared := map[metrics.Column]picture.Axis{}
	chart := func(y metrics.Column, lane charts.Lane) *picture.Panel {
		if _, known := shared[y]; !known {
			_, shared[y] = d.withValidation(y, d.lanes).Ranges()
		}
		lane.From = 0
		p := d.withValidation(y, []charts.Lane{lane})
		p.Y, p.Unnamed = shared[y], true
		return p
	}
	for i := range count {
		lane, frame := d.lanes[first+i], &d.Frame.Lanes[first+i]
		d.panel(body.Sub(i%across*width, i/across*height, width-1, height), func(area canvas.Area) {
			fitting := min(len(columns)-1, 2, max(area.Height()/sideChartHeight-1, 0))
			minors := columns[len(columns)-fitting:] // the most telling are last
			main, below := area.SplitBottom(len(minors) * max(area.Height()/4, 5))
			p := chart(columns[0], lane)
			d.addGhosts(p, columns[0], frame.Number)
			if p.Title, p.Note = "", ""; i < count-1 && d.Enlarged == 0 && !d.printing {
				p.X.Label = ""
			}
			title, main := main.SplitTop(1)
			heading := string(lane.Marker) + " " + d.namesWithin(title.Width() - 2)[first+i]
			x := title.Text(0, 0, heading, canvas.Style{Fg: lane.Color, Bold: true, Reverse: d.isSelected(frame) && !d.printing})
			add := func(wordings ...string) { // the first that fits
				if at := slices.IndexFunc(wordings, func(text string) bool { return x+2+canvas.Width(text) <= title.Width() }); at >= 0 {
					x = title.Text(x+2, 0, wordings[at], canvas.Ink(d.Theme.Dim))
				}
			}
			name := d.Frame.Lab.Logs().Name(columns[0])
			if add(cmp.Or(charts.Title(columns[0]), name), name); d.showsValidation(columns[0]) {
				add("╌╌ validation", "╌ val.")
			}
			d.plotRace(main, p)
			for j, part := range below.Rows(len(minors), 0) {
				p := quiet(chart(minors[j], lane))
				p.Title, p.Note = "", p.Title
				d.plotRace(part, p)
			}
		})
	}
}

func (d *drawing) showsValidation(y metrics.Column) bool {
	return y == metrics.TrainLoss && d.Has(metrics.ValLoss)
}

// withValidation is a chart on which the training loss has the validation loss beside it.
func (d *drawing) withValidation(y metrics.Column, lanes []charts.Lane) *picture.Panel {
	p := d.chart(y, lanes)
	for i := 0; i < len(lanes) && d.showsValidation(y); i++ {
		series := charts.Series(&lanes[i].Median, d.x, metrics.ValLoss, 0)
		p.Curves = append(p.Curves, picture.Curve{Series: series, Color: d.Theme.Dim, Stroke: picture.Dashed, Wild: lanes[i].Wild})
	}
	return p
}
