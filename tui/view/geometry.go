package view

import (
	"context"
	"slices"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/geometry"
)

// dim is the number of weights.
func (s *State) dim() int { return s.Frame.Lab.Train.Shape().Dim }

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
	line, plane := s.surveyed()
	if s.dim() > 2 {
		return []Study{landscapeStudy(frame)}
	}
	if s.dim() == 2 {
		aspect := wholeAspect
		if len(s.Beside) > 0 {
			aspect = sharedAspect
		}
		return []Study{newStudy([2]any{frame.Lab, aspect}, func(ctx context.Context) *scene.Plane {
			return scene.NewPlane(ctx, frame, aspect, steady, plane)
		})}
	}
	return []Study{newStudy([3]any{frame.Lab, lane, rests}, func(ctx context.Context) *scene.Line {
		var next solvers.Batch
		if rests {
			next = scene.NextBatch(ctx, frame.Solver(lane))
		}
		return scene.NewLine(ctx, frame, next, steady, line)
	})}
}

func landscapeStudy(frame *race.Frame) Study {
	return newStudy(frame.Lab, func(ctx context.Context) *scene.Landscape {
		return scene.NewLandscape(ctx, frame)
	})
}

// surveyed is the latest study of the present objective: a line, a plane or neither.
func (s *State) surveyed() (*scene.Line, *scene.Plane) {
	if line := s.studied[scene.Line](); line != nil && line.Lab.SameObjective(s.Frame.Lab) {
		return line, nil
	}
	if plane := s.studied[scene.Plane](); plane != nil && plane.Lab.SameObjective(s.Frame.Lab) {
		return nil, plane
	}
	return nil, nil
}

func (d *drawing) geometryPage(body canvas.Area) {
	columns := slices.DeleteFunc(slices.Clone(d.Beside), func(c metrics.Column) bool { return !d.Has(c) })
	main, sides := mainAndSides(body, len(columns))
	switch line, plane := d.surveyed(); {
	case d.dim() > 2:
		d.landscapePanel(main)
	case line != nil:
		d.linePanels(main, line, len(columns) == 0 && line.Close != nil)
	case plane != nil:
		d.panel(main, func(area canvas.Area) { d.plotWeights(area, geometry.Contours(d.look, plane)) })
	default:
		d.notice(main, "Surveying the objective…")
	}
	for i, side := range sides {
		d.panel(side, func(area canvas.Area) { d.plotRace(area, d.chart(columns[i], d.stacked())) })
	}
}

func (d *drawing) landscapePanel(area canvas.Area) {
	land := d.studied[scene.Landscape]()
	d.panel(area, func(area canvas.Area) { d.plot(area, geometry.Landscape(d.look, land)) })
}

// linePanels draws a problem of one parameter: its terms over its iterates, on one w axis.
func (d *drawing) linePanels(area canvas.Area, line *scene.Line, closeUp bool) {
	var side canvas.Area
	if closeUp {
		area, side = area.SplitLeft(area.Width()*56/100, 2)
	}
	above, below := area.SplitTop(area.Height() * 58 / 100)
	d.panel(above, func(area canvas.Area) { d.plotWeights(area, geometry.Objective(d.look, line)) })
	d.panel(below, func(area canvas.Area) { d.plotWeights(area, geometry.Iterates(d.look, line)) })
	if closeUp {
		d.panel(side, func(area canvas.Area) { d.plotWeights(area, geometry.CloseUp(d.look, line)) })
	}
}

// plotWeights is plot for a picture whose axes are weights, which a click makes the start.
func (d *drawing) plotWeights(area canvas.Area, p *picture.Panel) {
	plane := Plot{Bounds: d.plot(area, p), X: p.X}
	if d.dim() == 2 {
		plane.Y = p.Y
	}
	d.layout.Planes = append(d.layout.Planes, plane)
}

// StartAxes are those of the picture on which the start can be moved, if one is on screen. With one
// weight, y has no range.
func (s *State) StartAxes() (x, y picture.Axis, shown bool) {
	if !s.ShowsRace() || s.shown() != GeometryPage {
		return x, y, false
	}
	switch line, plane := s.surveyed(); {
	case line != nil:
		return picture.Axis{Span: line.Whole.W}, y, true
	case plane != nil:
		return picture.Axis{Span: plane.X}, picture.Axis{Span: plane.Y}, true
	}
	return x, y, false
}

// MovesStart reports whether the arrows move the start.
func (s *State) MovesStart() bool {
	_, _, shown := s.StartAxes()
	return shown && s.Cursor == nil
}
