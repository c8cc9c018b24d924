package view

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/lesson"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/naming"
	"sgdtui/tui/view/charts"
)

// stageHeader stands for the race's header where a stage has no race on show.
func (d *drawing) stageHeader(area canvas.Area, x int) {
	c := d.Caption
	if c.Chart == nil {
		area.Text(x, 0, c.Lesson.Summary, canvas.Ink(d.Theme.Dim))
		return
	}
	name, _, _ := strings.Cut(format.PlainText(c.Chart.Data), ":")
	x = area.Text(x, 0, name, canvas.Strong(d.Theme.Text))
	races := fmt.Sprintf(" · a race for each of %d values of %s", len(c.Sweep.Values), c.Sweep.Label)
	area.Text(x, 0, races, canvas.Ink(d.Theme.Dim))
}

// sweepView gives each quantity a panel, but one for training and validation together.
func (d *drawing) sweepView(body canvas.Area) {
	shown := d.Caption.Chart.Shown
	var panels []*picture.Panel
	for _, quantity := range shown {
		kind, isValidation := strings.CutPrefix(quantity, "val_")
		if !isValidation || !slices.Contains(shown, "train_"+kind) {
			panels = append(panels, d.sweepChart(quantity))
		}
	}
	width := (body.Width() + 2) / len(panels)
	for i, p := range panels {
		d.panel(body.Sub(i*width, 0, width-2, body.Height()), func(area canvas.Area) { d.plot(area, p) })
	}
}

// SweepNames names a sweep's lanes by what differs among them, apart from what is varied.
func (c *Caption) SweepNames() []string {
	identities := make([]naming.Identity, len(c.Chart.Lanes))
	for i, lane := range c.Chart.Lanes {
		identities[i] = naming.IdentityOf(lane.Number, lane.Method.Without(c.Sweep.Vary))
	}
	return naming.Names(identities)
}

func (d *drawing) sweepChart(quantity string) *picture.Panel {
	c := d.Caption
	p := &picture.Panel{X: picture.Axis{Log: true, Label: c.Sweep.Label}, Y: picture.Axis{Log: !c.LinearY}}
	goal := " to a gap of " + format.Number(c.Sweep.Target)
	if c.Sweep.Vary == "target" {
		goal = " to reach the gap"
	}
	switch column, _ := metrics.Named(quantity); quantity {
	case lesson.Work:
		p.Title = "Sample gradients" + goal
	case lesson.Iterations:
		p.Title = "Iterations" + goal
	default:
		p.Title, p.Y.Log = charts.Title(column), p.Y.Log && charts.IsLogarithmic(column)
	}
	if c.Chart.Seeds > 1 {
		p.Note = fmt.Sprintf("median of %d seeds", c.Chart.Seeds)
	}
	kind, isTraining := strings.CutPrefix(quantity, "train_")
	isPaired := isTraining && slices.Contains(c.Chart.Shown, "val_"+kind)
	slots := c.Lesson.Slots(c.Chart.Lanes)
	for i, name := range c.SweepNames() {
		color, marker := d.Theme.Lane(slots[c.Chart.Lanes[i].Number])
		add := func(quantity, label string, stroke picture.Stroke) {
			line := c.Chart.Curves[quantity][i]
			p.Curves = append(p.Curves, picture.Curve{
				X: line.X, Y: line.Y, Color: color, Marker: marker, Label: label, Stroke: stroke,
			})
		}
		if !isPaired {
			add(quantity, name, picture.Solid)
		} else {
			add(quantity, name+", training", picture.Solid)
			add("val_"+kind, name+", validation", picture.Dashed)
		}
	}
	if c.YRange != nil {
		p.SetYRange(*spanOf(c.YRange))
	}
	p.X, p.Y = p.Ranges() // those of the whole sweep, so that the axes stand still
	for i := range p.Curves {
		reveal(p, &p.Curves[i], c.Sweep.Values[:c.Revealed])
	}
	return p
}

// reveal cuts a curve down to the values on show, and marks each of them.
func reveal(p *picture.Panel, curve *picture.Curve, values []float64) {
	count := sort.Search(len(curve.X), func(i int) bool { return !slices.Contains(values, curve.X[i]) })
	curve.X, curve.Y = curve.X[:count], curve.Y[:count]
	dots := picture.Points{Color: curve.Color, Marker: curve.Marker, Size: 0.8}
	for i, x := range curve.X {
		if number.IsFinite(curve.Y[i]) {
			dots.Points = append(dots.Points, picture.Point{X: x, Y: curve.Y[i]})
		}
	}
	p.Add(dots)
}
