package view

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
	"sgdtui/solvers/objective"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/charts"
)

// GeometryPage draws a problem of one or two parameters as it is. Of a larger one that has no Model
// view, it draws the plane in which the lanes move most.
const GeometryPage Page = 50

func init() {
	register(page{
		Page: GeometryPage, name: "geometry", title: "Geometry", draw: (*drawing).geometryPage, studies: geometryStudies, rows: always(20),
		offered: func(s *State) bool { return s.Frame.Lab.Train.Shape().Dim <= 2 || !hasNetwork(s) },
	})
}

// FirstPage is the view on which a race opens.
func FirstPage(lab *labs.Lab) Page {
	if lab.Problem.IsFunction() && lab.Train.Shape().Dim <= 2 {
		return GeometryPage
	}
	return Overview
}

// The plane is so many times as wide as high, alone and beside charts. That fills most screens, and
// gives a screen and its figure the same ranges.
const wholeAspect, sharedAspect = 2.1, 1.35

func geometryStudies(s *State) []Study {
	frame, lane, rests, steady := s.Frame, s.Lane().Number, s.rests(), s.Steady
	line, plane := studied[scene.Line](s, "line"), studied[scene.Plane](s, "plane")
	if frame.Lab.Train.Shape().Dim > 2 {
		return []Study{landscapeStudy(frame)}
	}
	if frame.Lab.Train.Shape().Dim == 2 {
		aspect := wholeAspect
		if len(s.Beside) > 0 {
			aspect = sharedAspect
		}
		return []Study{newStudy("plane", [2]any{frame.Lab, aspect}, func(ctx context.Context) *scene.Plane {
			return scene.NewPlane(ctx, frame, aspect, steady, plane)
		})}
	}
	return []Study{newStudy("line", [3]any{frame.Lab, lane, rests}, func(ctx context.Context) *scene.Line {
		if !rests {
			return scene.NewLine(ctx, frame, solvers.Batch{}, steady, line)
		}
		return scene.NewLine(ctx, frame, scene.NextBatch(ctx, frame, lane), steady, line)
	})}
}

func (d *drawing) geometryPage(body canvas.Area) {
	main, side, columns := body, body, slices.DeleteFunc(slices.Clone(d.Beside), func(c metrics.Column) bool { return !d.Has(c) })
	if len(columns) > 0 {
		main, side = body.SplitLeft(body.Width()*64/100, 2)
	}
	line, plane := studied[scene.Line](d.State, "line"), studied[scene.Plane](d.State, "plane")
	switch {
	case d.Frame.Lab.Train.Shape().Dim > 2:
		d.panel(main, func(area canvas.Area) { d.plot(area, d.landscape()) })
	case line != nil && line.Lab.SameObjective(d.Frame.Lab):
		d.linePanels(main, line, len(columns) == 0)
	case plane != nil && plane.Lab.SameObjective(d.Frame.Lab):
		d.panel(main, func(area canvas.Area) { d.plotWeights(area, d.contours(plane)) })
	default:
		d.notice(main, "Surveying the objective…")
	}
	for i, part := range side.Rows(len(columns), body.Height()/28) {
		d.panel(part, func(area canvas.Area) { d.plotRace(area, d.chart(columns[i], d.stacked())) })
	}
}

// asksFirst reports whether a lesson's question is waiting, which the optimum's place might answer.
func (s *State) asksFirst() bool { return s.Caption != nil && s.Caption.Ask != "" && s.isWaiting() }

// plotWeights is plot for a picture whose axes are weights, which a click makes the start.
func (d *drawing) plotWeights(area canvas.Area, p *picture.Panel) {
	plane := Plane{Plot: Plot{d.plot(area, p), p.X}}
	if d.Frame.Lab.Train.Shape().Dim == 2 {
		plane.Y = p.Y
	}
	d.layout.Planes = append(d.layout.Planes, plane)
}

// StartAxes are those of the picture on which the start can be moved, if one is on screen. With one
// weight, y has no range.
func (s *State) StartAxes() (x, y Axis, shown bool) {
	line, plane := studied[scene.Line](s, "line"), studied[scene.Plane](s, "plane")
	switch {
	case !s.ShowsRace() || s.page().Page != GeometryPage:
	case line != nil && line.Lab.SameObjective(s.Frame.Lab):
		return axisOf(line.Whole.W, ""), y, true
	case plane != nil && plane.Lab.SameObjective(s.Frame.Lab):
		return axisOf(plane.X, ""), axisOf(plane.Y, ""), true
	}
	return x, y, false
}

// MovesStart reports whether the arrows move the start.
func (s *State) MovesStart() bool {
	_, _, shown := s.StartAxes()
	return shown && s.Cursor == nil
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

func (d *drawing) laneKeys(tracks []scene.Track) (keys []picture.Key) {
	for at, lane := range d.lanes {
		key := picture.Key{Symbol: string(lane.Marker), Text: lane.Name, Color: lane.Color}
		averages := func(t scene.Track) bool { return t.Iterates != nil && d.laneIndex(t.Lane) == at }
		if slices.ContainsFunc(tracks, averages) {
			keys = append(keys, picture.Key{Symbol: "·:·", Text: "iterates", Color: lane.Color})
			key.Text += ", their average"
		}
		keys = append(keys, key)
	}
	return keys
}

// latestIterates is how many of a cloud of iterates are joined, so that they are seen to move.
const latestIterates = 24

// trackShapes is a lane's path. One that wanders is a cloud, which hides nothing, and an average is drawn
// boldly over the cloud of its iterates.
func (d *drawing) trackShapes(track scene.Track, color themes.Color) []picture.Shape {
	cloud := func(iterates []picture.Point) []picture.Shape {
		return []picture.Shape{
			picture.Points{Points: iterates, Color: color, Opacity: 0.4, Size: 0.7},
			picture.Path{Points: iterates[max(len(iterates)-latestIterates, 0):], Color: color, Weight: 0.5,
				Opacity: 0.7},
		}
	}
	switch {
	case track.Iterates != nil:
		return append(cloud(track.Iterates),
			picture.Points{Points: track.Iterates[len(track.Iterates)-1:], Color: color, Marker: '○'},
			picture.Path{Points: track.Points, Color: color.Mix(d.Theme.Text, 0.6), Weight: 1.2})
	case wanders(track.Points):
		return append(cloud(track.Points), picture.Path{Points: track.Points, Color: color, Weight: 0.4, Opacity: 0.3})
	}
	return []picture.Shape{picture.Path{Points: track.Points, Color: color, Weight: 0.7}}
}

// wanders reports whether a path is so much longer than its reach that solid ink would be a blot.
func wanders(path []picture.Point) bool {
	length, reach := 0.0, 0.0
	for i, at := range path[1:] {
		length += math.Hypot(at.X-path[i].X, at.Y-path[i].Y)
		reach = max(reach, math.Hypot(at.X-path[0].X, at.Y-path[0].Y))
	}
	return len(path) > 200 && length > 30*reach
}

// contours is a problem of two parameters, with every lane's path.
func (d *drawing) contours(plane *scene.Plane) *picture.Panel {
	t, penalty := d.Theme, plane.Lab.Problem.Penalty
	names := [2]string{"w₁", "w₂"}
	if plane.Lab.Layers()[0].Biased {
		names = [2]string{"weight", "bias"}
	}
	p := &picture.Panel{Title: "Contours", X: axisOf(plane.X, names[0]), Y: axisOf(plane.Y, names[1]),
		EqualScales: true, Keys: d.laneKeys(plane.Tracks)}
	if penalty.Kind != objective.NoPenalty {
		p.Title = "Contours without the penalty"
	}
	p.Shapes = []picture.Shape{picture.Contours{Grid: gridOver(plane.X, plane.Y, plane.Side), Heights: plane.Heights, Color: t.Dim, Levels: 14}}
	if plane.Constraint != nil {
		p.Shapes = append(p.Shapes, picture.Region{Points: plane.Constraint, Color: t.Accent, Opacity: 0.22}, picture.Path{Points: plane.Constraint, Color: t.Accent, Weight: 0.7})
		text := fmt.Sprintf("%s ball through the optimum", penalty.Kind)
		if penalty.Kind == objective.Box {
			text = "the box |w| ≤ " + format.Number(penalty.Strength)
		}
		p.Keys = append(p.Keys, picture.Key{Symbol: "■", Text: text, Color: t.Accent})
	}
	p.Shapes = append(p.Shapes, picture.Path{Points: plane.Touching, Color: t.Text, Weight: 0.6, Opacity: 0.8})
	var tops []picture.Shape
	landmark := func(at picture.Point, marker rune, name string) {
		tops = append(tops, picture.Points{Points: []picture.Point{at}, Marker: marker, Color: t.Text, Size: 1.1})
		p.Keys = append(p.Keys, picture.Key{Symbol: string(marker), Text: fmt.Sprintf("%s (%s, %s)", name, format.Number(at.X), format.Number(at.Y)), Color: t.Text})
	}
	if plane.Optimum != nil && !d.asksFirst() {
		landmark(*plane.Optimum, '★', "optimum")
	}
	if plane.Free != nil {
		landmark(*plane.Free, '×', "unpenalized")
	}
	marks, keys := d.minima(plane.Minima, func(m scene.Minimum) (picture.Point, string) {
		return m.Point, fmt.Sprintf("(%s, %s)", coordinate(m.X, plane.X), coordinate(m.Y, plane.Y))
	})
	tops, p.Keys = append(tops, marks...), append(p.Keys, keys...)
	var ends []picture.Shape
	d.eachTrack(plane.Tracks, func(i int, lane *charts.Lane) {
		points := plane.Tracks[i].Points
		p.Shapes = append(p.Shapes, d.trackShapes(plane.Tracks[i], lane.Color)...)
		ends = append(ends, picture.Points{Points: points[len(points)-1:], Marker: lane.Marker, Color: lane.Color, Size: 1.4})
		tops = append(tops, picture.Points{Points: points[:1], Marker: '+', Color: t.Text},
			picture.Label{At: points[0], Text: "start", Color: t.Text, Align: picture.Middle, Offset: picture.Point{Y: 1}})
	})
	p.Shapes = slices.Concat(p.Shapes, ends, tops)
	return p
}

// minima marks those that were found of a problem file. show gives one's place in the picture, and in words.
func (d *drawing) minima(
	found []scene.Minimum, show func(scene.Minimum) (picture.Point, string),
) (marks []picture.Shape, keys []picture.Key) {
	const mostNamed = 2
	for _, least := range []bool{true, false} {
		points, name := picture.Points{Marker: '×', Color: d.Theme.Text, Size: 1.1}, "local minimum"
		if least {
			points.Marker, name = '★', "least"
		}
		var places []string
		for _, minimum := range found {
			if at, text := show(minimum); minimum.Least == least {
				points.Points, places = append(points.Points, at), append(places, text)
			}
		}
		if len(places) > 0 && len(places) <= mostNamed {
			name += " at " + strings.Join(places, " and ")
		}
		if places != nil {
			marks, keys = append(marks, points), append(keys, picture.Key{Symbol: string(points.Marker), Text: name, Color: points.Color})
		}
	}
	return marks, keys
}

// coordinate leaves out digits that are too small for a picture of the span to show.
func coordinate(x float64, span scene.Span) string {
	if math.Abs(x) < 1e-4*(span.Max-span.Min) {
		return "0"
	}
	return format.Number(x)
}
