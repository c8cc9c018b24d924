package view

import (
	"context"
	"fmt"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/tui/scene"
)

// ModelPage shows the selected lane's model, and where all the lanes have gone.
const ModelPage Page = 20

func init() {
	register(page{
		Page: ModelPage, name: "model", title: "Model", draw: (*drawing).modelPage, studies: modelStudies,
		terms: (*drawing).modelTerms, rows: networkRows, offered: hasNetwork,
	})
}

func hasNetwork(s *State) bool { return s.Frame.Lab.Network() != nil }

// boundarySide is the number of points across and down at which a classifier is evaluated.
const boundarySide = 80

func modelStudies(s *State) []Study {
	if s.showsImages() {
		return []Study{seenStudy(s), landscapeStudy(s.Frame), deltasStudy(s)}
	}
	frame, slice, weights, before := s.Frame, s.Slice, s.Lane().Runs[0].Weights, s.boundary()
	studies := []Study{
		newStudy("boundary", [3]any{frame.Lab, s.Selected, slice}, func(ctx context.Context) *scene.Boundary {
			if before != nil && before.Space.Lab == frame.Lab {
				return before.Space.Boundary(weights, slice, boundarySide)
			}
			return scene.NewSpace(ctx, frame.Lab).Boundary(weights, slice, boundarySide)
		}),
		landscapeStudy(frame),
	}
	if len(frame.Lab.Layers()) > 1 {
		studies = append(studies, deltasStudy(s))
	}
	if s.showsNetwork() {
		studies = append(studies, unitsStudy(s))
	}
	return studies
}

func landscapeStudy(frame *race.Frame) Study {
	return newStudy("landscape", frame.Lab, func(ctx context.Context) *scene.Landscape { return scene.NewLandscape(ctx, frame) })
}

func (s *State) boundary() *scene.Boundary { return studied[scene.Boundary](s, "boundary") }

// CanSlice reports whether the arrows move a slice through the data.
func (s *State) CanSlice() bool {
	if s.showsImages() {
		return false
	}
	return s.Page == ModelPage && s.boundary() != nil && s.boundary().Movable && (s.Enlarged != networkPanel || !s.showsNetwork())
}

func (d *drawing) modelPage(body canvas.Area) {
	if d.showsImages() {
		d.imagePage(body)
		return
	}
	if d.showsNetwork() {
		d.networkPage(body)
		return
	}
	left, right := body.SplitLeft(body.Width()/2+1, 3)
	weights, paths := right.SplitTop(min(max(d.weightsHeight(right), 4), right.Height()*2/5+1))
	if paths.Height() > 14 {
		_, paths = paths.SplitTop(1)
	}
	d.panel(left, func(area canvas.Area) { d.plot(area, d.predictions()) })
	d.panel(weights, func(area canvas.Area) { d.plot(area, d.weights(area)) })
	d.lesserPanels(paths)
}

// lesserPanels are the paths and, of a network with hidden layers, its δ. Either can be enlarged even
// where there is no room for it.
func (d *drawing) lesserPanels(area canvas.Area) {
	const leastRows = 7
	deep, paths, deltas := len(d.Frame.Lab.Layers()) > 1, area, area.Sub(0, 0, 0, 0)
	if deep && area.Height() >= 2*leastRows {
		paths, deltas = area.SplitTop(area.Height() / 2)
	} else if deep && area.Width() >= 48 {
		paths, deltas = area.SplitLeft(area.Width()/2, 2)
	}
	d.panel(paths, func(area canvas.Area) { d.plot(area, d.landscape()) })
	if deep {
		d.panel(deltas, func(area canvas.Area) { d.plot(area, d.deltaBars(area)) })
	}
}

func axisOf(span scene.Span, label string) picture.Axis {
	return picture.Axis{Min: span.Min, Max: span.Max, Label: format.PlainText(label)}
}

// gridOver has so many points on each side.
func gridOver(x, y scene.Span, side int) picture.Grid {
	return picture.Grid{Min: picture.Point{X: x.Min, Y: y.Min}, Max: picture.Point{X: x.Max, Y: y.Max}, Columns: side, Rows: side}
}

// predictions is a classifier's decision regions, or a regression's predictions with the line on
// which they would be right.
func (d *drawing) predictions() *picture.Panel {
	b, lane, classes := d.boundary(), d.selected(), d.Frame.Lab.Train.Set().Classes
	p := &picture.Panel{Title: "Decision boundary", Note: lane.Name}
	if classes == nil {
		p.Title = "Predicted against true"
	}
	if b == nil || b.Trouble != nil {
		if p.Bare = true; b != nil {
			p.Note = b.Trouble.Error()
		}
		return p
	}
	p.X, p.Y = axisOf(b.X, b.XName), axisOf(b.Y, b.YName)
	if classes == nil {
		right := picture.Path{Points: []picture.Point{{X: b.X.Min, Y: b.X.Min}, {X: b.X.Max, Y: b.X.Max}}, Color: d.Theme.Dim, Stroke: picture.Dashed}
		cloud := picture.Points{Color: lane.Color, Size: 1.1, Opacity: 0.75}
		for _, dot := range b.Dots {
			cloud.Points = append(cloud.Points, picture.Point{X: dot.X, Y: dot.Y})
		}
		p.Y.Label, p.Shapes = "", []picture.Shape{right, cloud}
		return p
	}

	if b.Movable {
		p.Y.Label += ", at " + format.PlainText(b.Note)
	}
	p.Shapes = []picture.Shape{picture.Regions{Grid: gridOver(b.X, b.Y, b.Side), Class: b.Class, Lead: b.Confidence, Colors: d.Theme.Classes[:]}}
	// Points far from the slice go first and wrong ones last, so that those that matter are on top.
	var layers [3][]picture.Shape
	for _, dot := range b.Dots {
		mark, layer := picture.Points{Points: []picture.Point{{X: dot.X, Y: dot.Y}}, Size: 0.85}, 1
		mark.Color, mark.Marker = d.Theme.Class(dot.Class)
		if dot.Far {
			mark.Marker, mark.Opacity, layer = 0, 0.45, 0
		} else if dot.Wrong {
			mark.Marker, mark.Size, layer = '×', 1.1, 2
		}
		layers[layer] = append(layers[layer], mark)
	}
	p.Shapes = slices.Concat(p.Shapes, layers[0], layers[1], layers[2])
	for class, name := range format.ShortenAll(classes, 12) {
		if color, marker := d.Theme.Class(class); len(classes) <= len(d.Theme.Classes)+2 {
			p.Keys = append(p.Keys, picture.Key{Symbol: string(marker), Text: name, Color: color})
		}
	}
	p.Keys = append(p.Keys, picture.Key{Symbol: "×", Text: "wrong", Color: d.Theme.Dim})
	return p
}

// landscape is every lane's path over the loss's contours.
func (d *drawing) landscape() *picture.Panel {
	l, p := studied[scene.Landscape](d.State, "landscape"), &picture.Panel{Title: "Paths over the loss", Bare: true}
	if l == nil {
		return p
	}
	low, high := slices.Min(l.Heights), slices.Max(l.Heights)
	p.X, p.Y = axisOf(l.X, ""), axisOf(l.Y, "")
	if p.Note = "loss " + format.Digits(low, 2) + " to " + format.Digits(high, 2); l.Explained > 0 {
		p.Note = fmt.Sprintf("%.0f%% of the motion · %s", 100*l.Explained, p.Note)
	}
	p.Shapes = []picture.Shape{picture.Contours{Grid: gridOver(l.X, l.Y, l.Side), Heights: l.Levels, Color: d.Theme.Dim}}
	var ends []picture.Shape
	for _, path := range l.Paths {
		at := d.laneIndex(path.Lane)
		if at < 0 || len(path.X) == 0 {
			continue
		}
		lane, points := d.lanes[at], make([]picture.Point, len(path.X))
		for i := range points {
			points[i] = picture.Point{X: path.X[i], Y: path.Y[i]}
		}
		last := len(points) - 1
		name := picture.Label{At: points[last], Text: lane.Name, Color: lane.Color, Bold: true, Offset: picture.Point{X: 2}}
		if points[last].X < points[last/2].X { // ahead of the lane, and not on its path
			name.Align, name.Offset.X = picture.Right, -2
		}
		p.Shapes = append(p.Shapes, picture.Path{Points: points, Color: lane.Color, Weight: 0.9})
		ends = append(ends, picture.Points{Points: points[last:], Color: lane.Color, Marker: lane.Marker, Size: 1.3},
			name,
			picture.Points{Points: points[:1], Marker: '+', Color: d.Theme.Text},
			picture.Label{At: points[0], Text: "start", Color: d.Theme.Text, Align: picture.Middle, Offset: picture.Point{Y: -1}})
	}
	p.Shapes = append(p.Shapes, ends...)
	return p
}
