package view

import "sgdtui/internal/picture/canvas"

// sideChartHeight is the least that a chart beside the main one can be read in.
const sideChartHeight = 7

// mainAndSides makes room on the right for so many charts, with a row between them if the view is tall.
func mainAndSides(body canvas.Area, count int) (main canvas.Area, sides []canvas.Area) {
	if count == 0 {
		return body, nil
	}
	main, side := body.SplitLeft(body.Width()*64/100, 2)
	return main, side.Rows(count, body.Height()/(4*sideChartHeight))
}

func (d *drawing) overview(body canvas.Area) {
	lanes, columns := d.stacked(), d.sideColumns(min(max(body.Height()/sideChartHeight, 2), 3))
	main, sides := mainAndSides(body, len(columns))
	d.panel(main, func(area canvas.Area) {
		p := d.chart(d.MainColumn(), lanes)
		d.addGhosts(p, d.MainColumn(), 0)
		d.plotRace(area, p)
	})
	for i, side := range sides {
		d.panel(side, func(area canvas.Area) {
			p := d.chart(columns[i], lanes)
			if d.Enlarged == 0 {
				quiet(p)
			}
			d.plotRace(area, p)
		})
	}
}
