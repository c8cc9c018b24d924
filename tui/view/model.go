package view

import (
	"cmp"
	"context"
	"image"
	"slices"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race/metrics"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/model"
	"sgdtui/tui/view/styled"
)

// networkPanel is a small network's number among the view's panels.
const networkPanel = 2

func hasNetwork(s *State) bool { return s.Frame.Lab.Network() != nil }

func (s *State) isDeep() bool { return len(s.Frame.Lab.Layers()) > 1 }

// isPlanar reports whether the decision boundary shows all that the model does.
func (s *State) isPlanar() bool {
	set := s.Frame.Lab.Train.Set()
	return set.Features == 2 && set.Classes != nil
}

func (s *State) showsNetwork() bool {
	return s.Page == ModelPage && s.Frame != nil && scene.IsSmallNetwork(s.Frame.Lab)
}

func (s *State) showsImages() bool {
	return s.Page == ModelPage && s.Frame != nil && hasNetwork(s) && s.Frame.Lab.Layers()[0].Convolves()
}

// CanSlice reports whether the arrows move a slice through the data.
func (s *State) CanSlice() bool {
	isHidden := s.Page != ModelPage || s.showsImages() || s.showsNetwork() && s.Enlarged == networkPanel
	boundary := s.studied[scene.Boundary]()
	return !isHidden && boundary != nil && boundary.Movable
}

// PicksImage reports whether the arrows choose the image whose feature maps are shown.
func (s *State) PicksImage() bool { return s.ShowsRace() && s.showsImages() }

// PicksUnit reports whether the arrows choose the unit whose numbers are worked out.
func (s *State) PicksUnit() bool {
	return s.ShowsRace() && s.showsNetwork() && !s.CanSlice() && (s.Enlarged == 0 || s.Enlarged == networkPanel)
}

// PickUnit moves on by so many units, and brings their equations into view.
func (s *State) PickUnit(by int) {
	s.Unit += by
	if s.isPlanar() {
		s.Enlarged = networkPanel
	}
}

func modelStudies(s *State) []Study {
	studies := []Study{boundaryStudy(s), landscapeStudy(s.Frame)}
	if s.showsImages() {
		studies[0] = imageStudy(s)
	}
	if s.isDeep() {
		studies = append(studies, deltasStudy(s))
	}
	if s.showsNetwork() {
		studies = append(studies, unitsStudy(s))
	}
	return studies
}

func boundaryStudy(s *State) Study {
	lab, slice, weights, before := s.Frame.Lab, s.Slice, s.Lane().Runs[0].Weights, s.studied[scene.Boundary]()
	return newStudy([3]any{lab, s.Selected, slice}, func(ctx context.Context) *scene.Boundary {
		if before != nil && before.Space.Lab == lab {
			return before.Space.Boundary(weights, slice)
		}
		return scene.NewSpace(ctx, lab).Boundary(weights, slice)
	})
}

func imageStudy(s *State) Study {
	lab, lane := s.Frame.Lab, s.Lane()
	row := number.Wrap(s.Image, lab.Samples())
	return newStudy([3]any{lab, lane.Number, row}, func(context.Context) *scene.Sample {
		return new(scene.NewSample(lab, lane.Runs[0].Weights, row))
	})
}

func deltasStudy(s *State) Study {
	lab, lane := s.Frame.Lab, s.Lane()
	return newStudy([2]any{lab, lane.Number}, func(ctx context.Context) *[]float64 {
		return new(lab.Deltas(ctx, lane.Runs[0].Weights))
	})
}

// unitsStudy follows the row that the next iteration draws first. While the race runs it keeps to
// one row, whose numbers can then be watched.
func unitsStudy(s *State) Study {
	frame, lane, rests, row := s.Frame, s.Lane(), s.rests(), 0
	if before := s.studied[scene.Units](); before != nil && before.Lab == frame.Lab {
		row = before.Row
	}
	return newStudy([3]any{frame.Lab, lane.Number, rests}, func(ctx context.Context) *scene.Units {
		if rests {
			if rows := scene.NextBatch(ctx, frame.Solver(lane.Number)).Rows; rows != nil {
				return scene.NewUnits(frame.Lab, lane.Runs[0].Weights, int(rows[0]), true)
			}
		}
		return scene.NewUnits(frame.Lab, lane.Runs[0].Weights, row, false)
	})
}

// leastRows is the view's height below which the table of lanes gives way. A model's is what it takes to make
// images out, or to give each unit its numbers.
func (s *State) leastRows() int {
	switch {
	case s.showsImages():
		return 20
	case s.showsNetwork():
		return 7 + max(2*model.Widest(s.Frame.Lab.Layers()), 12)
	}
	return pages[s.shown()].rows
}

func (d *drawing) modelTerms() styled.Glossary {
	if d.showsImages() {
		return model.ImageTerms
	}
	if !d.isDeep() {
		return nil
	}
	return model.Terms(d.Frame.Lab.Network())
}

func (d *drawing) modelPage(body canvas.Area) {
	switch {
	case d.showsImages():
		d.imagePage(body)
	case d.showsNetwork():
		d.networkPage(body)
	default:
		d.weightsPage(body)
	}
}

func (d *drawing) weightsPage(body canvas.Area) {
	left, right := body.SplitLeft(body.Width()/2+1, 3)
	height := model.WeightsHeight(d.Frame.Lab.Layers(), right.Size())
	weights, paths := right.SplitTop(min(max(height, 4), right.Height()*2/5+1))
	if paths.Height() > 2*sideChartHeight {
		_, paths = paths.SplitTop(1)
	}
	d.panel(left, func(area canvas.Area) { d.plot(area, d.predictions()) })
	d.panel(weights, d.weights)
	d.lesserPanels(paths)
}

func (d *drawing) predictions() *picture.Panel {
	return model.Predictions(d.look, d.studied[scene.Boundary](), d.Frame.Lab.Train.Set().Classes)
}

func (d *drawing) weights(area canvas.Area) {
	run := &d.Lane().Runs[0]
	zeros := len(run.Weights) - int(run.Now[metrics.Nonzeros])
	d.plot(area, model.Weights(d.look, d.Frame.Lab.Layers(), run.Weights, zeros, area.Size()))
}

// networkPage gives half the room to the boundary on planar data, and otherwise to the network.
func (d *drawing) networkPage(body canvas.Area) {
	u := d.studied[scene.Units]()
	if u == nil || u.Lab != d.Frame.Lab {
		d.notice(body, "Following a sample…")
		return
	}
	leastRows := model.Widest(u.Lab.Layers()) + 3 // with fewer, only the weights are drawn
	var boundary, units, rest canvas.Area
	if d.isPlanar() {
		boundary, units = body.SplitLeft(body.Width()/2+1, 2)
		units, rest = units.SplitTop(max(units.Height()*3/5, min(leastRows, units.Height())))
	} else {
		units, boundary = d.aboveEquations(body, u).SplitLeft(body.Width()*69/100, 2)
		rows := boundary.Height()
		if rows >= 19 {
			rows = rows * 6 / 10
		}
		boundary, rest = boundary.SplitTop(rows)
	}
	d.panel(boundary, func(area canvas.Area) {
		p := d.predictions()
		if d.isPlanar() {
			at := picture.Point{X: u.Input[0], Y: u.Input[1]}
			p.Add(picture.Label{At: at, Text: "◂x", Color: d.Theme.Accent, Bold: true, Right: 1})
		}
		d.plot(area, p)
	})
	d.panel(units, func(area canvas.Area) {
		if d.Enlarged != 0 {
			area = d.aboveEquations(area, u)
		}
		if area.Height() < leastRows {
			d.weights(area)
			return
		}
		d.plot(area, model.Network(d.look, u, d.Unit, d.Enlarged != 0 || !d.isPlanar(), area.Size()))
	})
	d.lesserPanels(rest)
}

func (d *drawing) aboveEquations(area canvas.Area, u *scene.Units) canvas.Area {
	lines := model.Equations(d.Theme, u, d.Unit, area.Width())
	if area.Height() >= 24 || d.Enlarged != 0 && area.Height() >= 20 {
		lines = append(lines, styled.Line{styled.Ink(model.LayerNote, d.Theme.Dim)})
	}
	if area.Height() >= 28 {
		lines = slices.Insert(lines, 0, nil)
	}
	return styled.Beneath(area, lines)
}

// imagePage follows an image through a convolutional network, from left to right.
func (d *drawing) imagePage(body canvas.Area) {
	s := d.studied[scene.Sample]()
	if s == nil || s.Lab != d.Frame.Lab {
		d.notice(body, "Following an image…")
		return
	}
	input, maps := body.SplitLeft(body.Width()*21/100, 2)
	maps, right := maps.SplitLeft(body.Width()*44/100, 2)
	filters, rest := right.SplitTop(right.Height() * 11 / 20)
	d.panel(input, func(area canvas.Area) {
		p, rows := model.Input(d.look, s, image.Pt(area.Width(), area.Height()*2/3))
		above, below := area.SplitTop(rows)
		d.plot(above, p)
		styled.Draw(below, model.Answer(d.look, s, below.Size())...)
	})
	d.panel(maps, func(area canvas.Area) { d.plot(area, model.FeatureMaps(d.look, s, area.Size())) })
	d.panel(filters, func(area canvas.Area) {
		d.plot(area, model.Filters(d.look, s.Lab.Layers(), s.Weights, area.Size()))
	})
	d.lesserPanels(rest)
}

// lesserPanels are the paths and, of a network with hidden layers, its δ. Either can be enlarged even
// where there is no room for it.
func (d *drawing) lesserPanels(area canvas.Area) {
	const leastWidth = 24
	if !d.isDeep() {
		d.landscapePanel(area)
		return
	}
	paths, deltas := area, area.Sub(0, 0, 0, 0)
	if area.Height() >= 2*sideChartHeight {
		paths, deltas = area.SplitTop(area.Height() / 2)
	} else if area.Width() >= 2*leastWidth {
		paths, deltas = area.SplitLeft(area.Width()/2, 2)
	}
	d.landscapePanel(paths)
	sizes := cmp.Or(d.studied[[]float64](), new([]float64))
	d.panel(deltas, func(area canvas.Area) { d.plot(area, model.Deltas(d.look, *sizes, area.Size())) })
}
