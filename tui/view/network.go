package view

import (
	"context"
	"slices"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race/labs"
	"sgdtui/tui/scene"
)

// networkPanel is the network's number among the model view's panels.
const networkPanel = 2

func (s *State) showsNetwork() bool {
	return s.Page == ModelPage && s.Frame != nil && scene.IsSmallNetwork(s.Frame.Lab)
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

// unitsStudy follows the row that the next iteration draws first. While the race runs it keeps to
// one row, whose numbers can then be watched.
func unitsStudy(s *State) Study {
	frame, lane, rests, row := s.Frame, s.Lane(), s.rests(), 0
	if before := studied[scene.Units](s, "units"); before != nil && before.Lab == frame.Lab {
		row = before.Row
	}
	return newStudy("units", [3]any{frame.Lab, lane.Number, rests}, func(ctx context.Context) *scene.Units {
		if rests {
			if rows := scene.NextBatch(ctx, frame, lane.Number).Rows; rows != nil {
				return scene.NewUnits(frame.Lab, lane.Runs[0].Weights, int(rows[0]), true)
			}
		}
		return scene.NewUnits(frame.Lab, lane.Runs[0].Weights, row, false)
	})
}

func widestLayer(lab *labs.Lab) (units int) {
	for _, layer := range lab.Layers() {
		units = max(units, layer.Inputs, layer.Units)
	}
	return units
}

// networkRows is what the model view needs to give each unit its numbers.
func networkRows(s *State) int {
	if !s.showsNetwork() {
		return 0
	}
	return 7 + max(2*widestLayer(s.Frame.Lab), 12)
}

// isPlanar reports whether the decision boundary shows all that the model does.
func (s *State) isPlanar() bool {
	set := s.Frame.Lab.Train.Set()
	return set.Features == 2 && set.Classes != nil
}

// networkPage gives half the room to the boundary on planar data, and otherwise to the network.
func (d *drawing) networkPage(body canvas.Area) {
	u := studied[scene.Units](d.State, "units")
	if u == nil || u.Lab != d.Frame.Lab {
		d.notice(body, "Following a sample…")
		return
	}
	withEquations := func(area canvas.Area) canvas.Area {
		lines := d.equations(u, area.Width())
		if area.Height() >= 24 || d.Enlarged != 0 && area.Height() >= 20 {
			lines = append(lines, textLine{{"Layers count from the first hidden one; " + layerCounting + ".",
				canvas.Ink(d.Theme.Dim)}})
		}
		if area.Height() >= 28 {
			lines = slices.Insert(lines, 0, nil)
		}
		return beneath(area, lines)
	}
	var boundary, units, rest canvas.Area
	if d.isPlanar() {
		boundary, units = body.SplitLeft(body.Width()/2+1, 2)
		units, rest = units.SplitTop(max(units.Height()*3/5, min(widestLayer(u.Lab)+3, units.Height())))
	} else {
		units, boundary = withEquations(body).SplitLeft(body.Width()*69/100, 2)
		if rest = boundary.Sub(0, 0, 0, 0); boundary.Height() >= 19 {
			boundary, rest = boundary.SplitTop(boundary.Height() * 6 / 10)
		}
	}
	d.panel(boundary, func(area canvas.Area) {
		p := d.predictions()
		if u.Responses != nil && u.Lab.Train.Set().Classes != nil {
			at := picture.Point{X: u.Input[0], Y: u.Input[1]}
			p.Shapes = append(p.Shapes, picture.Label{At: at, Text: "◂x", Color: d.Theme.Accent, Bold: true, Offset: picture.Point{X: 1}})
		}
		d.plot(area, p)
	})
	d.panel(units, func(area canvas.Area) {
		if d.Enlarged != 0 {
			area = withEquations(area)
		}
		d.network(area, u)
	})
	d.lesserPanels(rest)
}

// network draws the units. If there are too few rows it draws the weights alone.
func (d *drawing) network(area canvas.Area, u *scene.Units) {
	if area.Height()-3 < widestLayer(u.Lab) {
		d.plot(area, d.weights(area))
		return
	}
	d.plot(area, d.newDiagram(u, area).panel())
}

// unit names one: layer 0 is the inputs, and units count from 0.
type unit struct{ layer, index int }

// chosenUnit counts through the layers' units, and round again.
func (s *State) chosenUnit(u *scene.Units) unit {
	var all []unit
	for layer := 1; layer <= len(u.Layers); layer++ {
		for index := range u.Width(layer) {
			all = append(all, unit{layer, index})
		}
	}
	return all[(s.Unit%len(all)+len(all))%len(all)]
}
