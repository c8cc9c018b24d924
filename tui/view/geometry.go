package view

import (
	"context"
	"fmt"
	"math"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/solvers/objective"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/charts"
)

// GeometryPage draws a problem of one or two parameters as it is.
const GeometryPage Page = 50

func init() {
	register(page{
		Page: GeometryPage, name: "geometry", title: "Geometry", draw: (*drawing).geometryPage, studies: geometryStudies, rows: always(20),
		offered: func(s *State) bool { return s.Frame.Lab.Train.Shape().Dim <= 2 },
	})
}

// The plane is so many times as wide as high, alone and beside charts. That fills most screens, and
// gives a screen and its figure the same ranges.
const wholeAspect, sharedAspect = 2.1, 1.35

func geometryStudies(s *State) []Study {
	frame, lane, rests := s.Frame, s.Lane().Number, s.rests()
	line, plane := studied[scene.Line](s, "line"), studied[scene.Plane](s, "plane")
	if frame.Lab.Train.Shape().Dim == 2 {
		aspect := wholeAspect
		if len(s.Beside) > 0 {
			aspect = sharedAspect
		}
		return []Study{newStudy("plane", [2]any{frame.Lab, aspect}, func(ctx context.Context) *scene.Plane {
			return scene.NewPlane(ctx, frame, aspect, plane)
		})}
	}
	return []Study{newStudy("line", [3]any{frame.Lab, lane, rests}, func(ctx context.Context) *scene.Line {
		if !rests {
			return scene.NewLine(ctx, frame, nil, line)
		}
		return scene.NewLine(ctx, frame, scene.NextRows(ctx, frame, lane), line)
	})}
}

func (d *drawing) geometryPage(body canvas.Area) {
	main, side, columns := body, body, slices.DeleteFunc(slices.Clone(d.Beside), func(c race.Column) bool { return !d.Has(c) })
	if len(columns) > 0 {
		main, side = body.SplitLeft(body.Width()*64/100, 2)
	}
	line, plane := studied[scene.Line](d.State, "line"), studied[scene.Plane](d.State, "plane")
	switch {
	case line != nil && line.Lab == d.Frame.Lab:
		above, below := main.SplitTop(main.Height() * 60 / 100)
		d.panel(above, func(area canvas.Area) { d.plot(area, d.parabolas(line)) })
		d.panel(below, func(area canvas.Area) { d.plot(area, d.wandering(line)) })
	case plane != nil && plane.Lab == d.Frame.Lab:
		d.panel(main, func(area canvas.Area) { d.plot(area, d.contours(plane)) })
	default:
		d.notice(main, "Surveying the objective…")
	}
	for i, part := range side.Rows(len(columns), body.Height()/28) {
		d.panel(part, func(area canvas.Area) { d.plotRace(area, d.chart(columns[i], d.stacked())) })
	}
}

// eachTrack visits the tracks of the lanes that are still there, the selected one last.
func (d *drawing) eachTrack(tracks []scene.Track, visit func(i int, lane *charts.Lane)) {
	for _, selected := range []bool{false, true} {
		for i, track := range tracks {
			if at := d.laneIndex(track.Lane); at >= 0 && (at == d.LaneIndex()) == selected {
				visit(i, &d.lanes[at])
			}
		}
	}
}

// confusion is the region of confusion between two heights; nil if it is empty.
func (d *drawing) confusion(l *scene.Line, low, high float64) []picture.Shape {
	from, to := max(l.Confusion.Min, l.W.Min), min(l.Confusion.Max, l.W.Max)
	if !(from < to) {
		return nil
	}
	region := picture.Rectangle(picture.Point{X: from, Y: low}, picture.Point{X: to, Y: high}, d.Theme.Dim)
	region.Opacity = 0.2
	return []picture.Shape{region}
}

// parabolas is the samples' terms and their mean, with each lane's iterate on that.
func (d *drawing) parabolas(l *scene.Line) *picture.Panel {
	t, top := d.Theme, 0.0
	for _, at := range l.Mean {
		top = max(top, at.Y)
	}
	for _, track := range l.Tracks { // no higher than the start needs, so that the valley has the room
		start := l.Mean[min(max(int(math.Round((track.Points[0].X-l.W.Min)/(l.W.Max-l.W.Min)*float64(len(l.Mean)-1))), 0), len(l.Mean)-1)]
		top = min(top, max(1.15*start.Y, top/2))
	}
	p := &picture.Panel{
		Title: "The objective", X: axisOf(l.W, "w"), Y: Axis{Min: -0.04 * top, Max: top},
		Keys: []picture.Key{{Symbol: "━", Text: "mean of all samples", Color: t.Text}, {Symbol: "─", Text: "one sample", Color: t.Dim}},
	}
	if p.Shapes = d.confusion(l, p.Y.Min, top); p.Shapes != nil {
		middle := (max(l.Confusion.Min, l.W.Min) + min(l.Confusion.Max, l.W.Max)) / 2
		p.Shapes = append(p.Shapes,
			picture.Label{At: picture.Point{X: middle, Y: top}, Text: "region of confusion", Color: t.Text, Bold: true, Align: picture.Middle},
			picture.Label{At: picture.Point{X: middle, Y: top}, Text: "the samples disagree", Color: t.Dim, Align: picture.Middle, Offset: picture.Point{Y: -1.5}})
	}
	for _, sample := range l.Samples {
		p.Shapes = append(p.Shapes, picture.Path{Points: sample, Color: t.Dim, Weight: 0.45, Opacity: 0.5})
	}
	if l.Batch != nil {
		lane := d.selected()
		p.Shapes = append(p.Shapes, picture.Path{Points: l.Batch, Color: lane.Color, Weight: 0.8, Opacity: 0.95})
		p.Keys = append(p.Keys, picture.Key{Symbol: "─", Text: "drawn next", Color: lane.Color})
	}
	p.Shapes = append(p.Shapes, picture.Path{Points: l.Mean, Color: t.Text, Weight: 1.2})
	p.Shapes = append(p.Shapes, d.wall(l, p.Y)...)
	if l.Optimum != nil {
		p.Shapes = append(p.Shapes, picture.Points{Points: []picture.Point{*l.Optimum}, Marker: '★', Color: t.Text, Size: 1.3})
		p.Keys = append(p.Keys, picture.Key{Symbol: "★", Text: "optimum " + format.Number(l.Optimum.X), Color: t.Text})
	}
	d.eachTrack(l.Tracks, func(i int, lane *charts.Lane) {
		p.Shapes = append(p.Shapes, picture.Points{Points: l.Iterates[i : i+1], Marker: lane.Marker, Color: lane.Color, Size: 1.5})
	})
	return p
}

// wall draws the ends of a box.
func (d *drawing) wall(l *scene.Line, y Axis) (shapes []picture.Shape) {
	if penalty := l.Lab.Problem.Penalty; penalty.Kind == objective.Box {
		for _, x := range []float64{-penalty.Strength, penalty.Strength} {
			shapes = append(shapes, picture.Segment(picture.Point{X: x, Y: y.Min}, picture.Point{X: x, Y: y.Max}, d.Theme.Accent),
				picture.Label{At: picture.Point{X: x, Y: y.At(0.6)}, Text: "box", Color: d.Theme.Accent, Offset: picture.Point{X: 1}})
		}
	}
	return shapes
}

// wandering is each lane's w, with the iterations running up.
func (d *drawing) wandering(l *scene.Line) *picture.Panel {
	last := 10.0
	for _, track := range l.Tracks {
		last = max(last, track.Points[len(track.Points)-1].Y)
	}
	p := &picture.Panel{Title: "The iterates", X: axisOf(l.W, "w"), Y: Axis{Max: picture.RoundUp(1.05 * last), Label: "iteration"}}
	p.Shapes = d.confusion(l, 0, p.Y.Max)
	if l.Optimum != nil {
		p.Shapes = append(p.Shapes, picture.Path{Points: []picture.Point{{X: l.Optimum.X}, {X: l.Optimum.X, Y: p.Y.Max}}, Color: d.Theme.Dim, Stroke: picture.Dashed})
	}
	d.eachTrack(l.Tracks, func(i int, lane *charts.Lane) {
		points := l.Tracks[i].Points
		p.Shapes = append(p.Shapes, picture.Path{Points: points, Color: lane.Color, Weight: 0.7},
			picture.Points{Points: points[len(points)-1:], Marker: lane.Marker, Color: lane.Color, Size: 1.2})
	})
	p.Keys = d.laneKeys()
	return p
}

func (d *drawing) laneKeys() (keys []picture.Key) {
	for _, lane := range d.lanes {
		keys = append(keys, picture.Key{Symbol: string(lane.Marker), Text: lane.Name, Color: lane.Color})
	}
	return keys
}

// contours is a problem of two parameters, with every lane's path.
func (d *drawing) contours(plane *scene.Plane) *picture.Panel {
	t, penalty := d.Theme, plane.Lab.Problem.Penalty
	names := [2]string{"w₁", "w₂"}
	if plane.Lab.Train.Layers()[0].Biased {
		names = [2]string{"weight", "bias"}
	}
	p := &picture.Panel{Title: "Contours of the objective", X: axisOf(plane.X, names[0]), Y: axisOf(plane.Y, names[1]), EqualScales: true, Keys: d.laneKeys()}
	if penalty.Kind != objective.NoPenalty {
		p.Title = "Contours without the penalty"
	}
	p.Shapes = []picture.Shape{picture.Contours{Grid: gridOver(plane.X, plane.Y, plane.Side), Heights: plane.Heights, Color: t.Dim, Levels: 14}}
	if plane.Constraint != nil {
		p.Shapes = append(p.Shapes, picture.Region{Points: plane.Constraint, Color: t.Accent, Opacity: 0.22}, picture.Path{Points: plane.Constraint, Color: t.Accent, Weight: 0.7})
		text := fmt.Sprintf("%s penalty no larger than at the optimum", penalty.Kind)
		if penalty.Kind == objective.Box {
			text = "the box |w| ≤ " + format.Number(penalty.Strength)
		}
		p.Keys = append(p.Keys, picture.Key{Symbol: "■", Text: text, Color: t.Accent})
	}
	p.Shapes = append(p.Shapes, picture.Path{Points: plane.Touching, Color: t.Text, Weight: 0.6, Opacity: 0.8})
	var tops []picture.Shape
	landmark := func(at picture.Point, marker rune, size float64, text string, lines float64) {
		tops = append(tops, picture.Points{Points: []picture.Point{at}, Marker: marker, Color: t.Text, Size: size},
			picture.Label{At: at, Text: text, Color: t.Text, Offset: picture.Point{X: 2, Y: lines}})
	}
	if at := plane.Optimum; at != nil {
		landmark(*at, '★', 1.2, fmt.Sprintf("optimum (%s, %s)", format.Number(at.X), format.Number(at.Y)), -1)
	}
	if plane.Free != nil {
		landmark(*plane.Free, '×', 1, "with no penalty", 1)
	}
	var ends []picture.Shape
	d.eachTrack(plane.Tracks, func(i int, lane *charts.Lane) {
		points := plane.Tracks[i].Points
		p.Shapes = append(p.Shapes, picture.Path{Points: points, Color: lane.Color, Weight: 0.7})
		ends = append(ends, picture.Points{Points: points[len(points)-1:], Marker: lane.Marker, Color: lane.Color, Size: 1.4})
		landmark(points[0], '+', 1, "start", -1)
	})
	p.Shapes = slices.Concat(p.Shapes, ends, tops)
	return p
}
