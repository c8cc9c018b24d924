package view

import (
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/solvers/objective"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/charts"
)

// linePanels draws a problem of one parameter: its terms over its iterates, on one w axis.
func (d *drawing) linePanels(area canvas.Area, l *scene.Line, closeUp bool) {
	var side canvas.Area
	if closeUp = closeUp && l.Close != nil; closeUp {
		area, side = area.SplitLeft(area.Width()*56/100, 2)
	}
	above, below := area.SplitTop(area.Height() * 58 / 100)
	d.panel(above, func(area canvas.Area) { d.plotWeights(area, d.wholeLine(l)) })
	d.panel(below, func(area canvas.Area) { d.plotWeights(area, d.wandering(l)) })
	if closeUp {
		d.panel(side, func(area canvas.Area) { d.plotWeights(area, d.closeUp(l)) })
	}
}

func highest(points []picture.Point) (top float64) {
	for _, at := range points {
		top = max(top, at.Y)
	}
	return top
}

func (d *drawing) wholeLine(l *scene.Line) *picture.Panel {
	t := d.Theme
	bottom, top := 0.0, highest(l.Whole.Mean)
	if l.Lab.File() != nil {
		bottom, top = wells(l)
	}
	p := d.parabolas(l, &l.Whole, bottom, top, "region of confusion")
	p.Title = "The objective"
	if l.Whole.Samples != nil {
		p.Keys = append(p.Keys, picture.Key{Symbol: "━", Text: "mean", Color: t.Text}, picture.Key{Symbol: "─", Text: "samples", Color: t.Dim})
	}
	if l.Whole.Batch != nil {
		p.Keys = append(p.Keys, picture.Key{Symbol: "─", Text: "next", Color: d.selected().Color})
	}
	return p
}

// wells is the heights between which a problem file's curve shows its wells and the lanes' start, and
// leaves its steep ends out.
func wells(l *scene.Line) (bottom, top float64) {
	from, to := math.Inf(1), math.Inf(-1)
	for _, minimum := range l.Minima {
		from, to = min(from, minimum.X), max(to, minimum.X)
	}
	for _, track := range l.Tracks {
		from, to = min(from, track.Points[0].X), max(to, track.Points[0].X)
	}
	bottom, top = math.Inf(1), math.Inf(-1)
	for _, at := range l.Whole.Mean {
		if !number.IsFinite(at.Y) {
			continue
		}
		bottom = min(bottom, at.Y)
		if at.X >= from && at.X <= to || from == to {
			top = max(top, at.Y)
		}
	}
	if math.IsInf(bottom, 0) {
		return 0, 1
	}
	return bottom, top + 0.15*(top-bottom)
}

func (d *drawing) closeUp(l *scene.Line) *picture.Panel {
	p := d.parabolas(l, l.Close, 0, 1.15*highest(l.Close.Mean), "the samples disagree")
	p.Title, p.Keys = "Close up", []picture.Key{{Symbol: "△", Text: "a sample's minimiser", Color: d.Theme.Dim}}
	feet := picture.Points{Marker: '△', Color: d.Theme.Dim, Size: 0.8}
	for i, w := range l.Minimisers {
		if d.showsSample(l, i) {
			feet.Points = append(feet.Points, picture.Point{X: w, Y: p.Y.Min / 2})
		}
	}
	p.Shapes = append(p.Shapes, feet)
	return p
}

// showsSample leaves every other one out of cells, whose dots would run together.
func (d *drawing) showsSample(l *scene.Line, i int) bool {
	return !d.inCells() || i%2 == 0 || i == len(l.Minimisers)-1
}

// landmarks is the region of confusion, with a name if it is given one, and a line at the optimum.
func (d *drawing) landmarks(l *scene.Line, p *picture.Panel, name string) (shapes []picture.Shape) {
	if from, to := max(l.Confusion.Min, p.X.Min), min(l.Confusion.Max, p.X.Max); from < to {
		region := picture.Rectangle(picture.Point{X: from, Y: p.Y.At(-1)}, picture.Point{X: to, Y: p.Y.At(2)}, d.Theme.Dim)
		region.Opacity = 0.2
		shapes = append(shapes, region)
		if name != "" {
			shapes = append(shapes, picture.Label{At: picture.Point{X: (from + to) / 2, Y: p.Y.Max}, Text: name, Color: d.Theme.Text, Align: picture.Middle})
		}
	}
	upright := func(x float64) []picture.Point { return []picture.Point{{X: x, Y: p.Y.At(-1)}, {X: x, Y: p.Y.At(2)}} }
	if l.Optimum != nil {
		shapes = append(shapes, picture.Path{Points: upright(l.Optimum.X), Color: d.Theme.Dim, Stroke: picture.Dashed, Weight: 0.7, Opacity: 0.5})
	}
	for _, minimum := range l.Minima {
		shapes = append(shapes, picture.Path{Points: upright(minimum.X), Color: d.Theme.Dim, Stroke: picture.Dashed, Weight: 0.7, Opacity: 0.5})
	}
	if penalty := l.Lab.Problem.Penalty; penalty.Kind == objective.Box {
		for _, x := range []float64{-penalty.Strength, penalty.Strength} {
			shapes = append(shapes, picture.Path{Points: upright(x), Color: d.Theme.Accent},
				picture.Label{At: picture.Point{X: x, Y: p.Y.At(0.6)}, Text: "box", Color: d.Theme.Accent, Offset: picture.Point{X: 1}})
		}
	}
	return shapes
}

// parabolas is the samples' terms and their mean between two heights, with each lane's iterate on that.
func (d *drawing) parabolas(l *scene.Line, s *scene.Section, bottom, top float64, region string) *picture.Panel {
	if !(top > bottom && top < math.MaxFloat64) {
		top = bottom + 1
	}
	t, p := d.Theme, &picture.Panel{X: axisOf(s.W, "w"), Y: Axis{Min: bottom - 0.07*(top-bottom), Max: top}}
	p.Shapes = d.landmarks(l, p, region)
	for i, sample := range s.Samples {
		if d.showsSample(l, i) {
			p.Shapes = append(p.Shapes, picture.Path{Points: sample, Color: t.Dim, Weight: 0.5, Opacity: 0.5})
		}
	}
	p.Shapes = append(p.Shapes, picture.Path{Points: s.Batch, Color: d.selected().Color, Weight: 0.8, Opacity: 0.95}, picture.Path{Points: s.Mean, Color: t.Text, Weight: 1.2})
	if l.Optimum != nil {
		p.Shapes = append(p.Shapes, picture.Points{Points: []picture.Point{*l.Optimum}, Marker: '★', Color: t.Text, Size: 1.5})
	}
	marks, keys := d.minima(l.Minima, func(m scene.Minimum) (picture.Point, string) {
		return picture.Point{X: m.X, Y: m.Value}, coordinate(m.X, s.W)
	})
	p.Shapes, p.Keys = append(p.Shapes, marks...), keys
	d.eachTrack(l.Tracks, func(i int, lane *charts.Lane) {
		p.Shapes = append(p.Shapes, picture.Points{Points: l.Iterates[i : i+1], Marker: lane.Marker, Color: lane.Color, Size: 1.3})
	})
	return p
}

// wandering is each lane's w, with the iterations running up.
func (d *drawing) wandering(l *scene.Line) *picture.Panel {
	last := 9.0
	for _, track := range l.Tracks {
		last = max(last, track.Points[len(track.Points)-1].Y)
	}
	p := &picture.Panel{X: axisOf(l.Whole.W, "w"), Y: Axis{Max: picture.RoundUp(1.05 * last)}, Title: "Iteration",
		Keys: d.laneKeys(l.Tracks)}
	if l.Optimum != nil && !d.asksFirst() {
		p.Keys = append(p.Keys, picture.Key{Symbol: "★", Text: "optimum " + format.Number(l.Optimum.X), Color: d.Theme.Text})
	}
	p.Shapes = d.landmarks(l, p, "")
	d.eachTrack(l.Tracks, func(i int, lane *charts.Lane) {
		points := l.Tracks[i].Points
		p.Shapes = append(p.Shapes, d.trackShapes(l.Tracks[i], lane.Color)...)
		p.Shapes = append(p.Shapes, picture.Points{Points: points[len(points)-1:], Marker: lane.Marker,
			Color: lane.Color, Size: 1.2})
	})
	return p
}
