package view

import (
	"image"
	"math"
	"testing"

	"sgdtui/internal/picture"
	"sgdtui/internal/race/config"
	"sgdtui/tui/view/model"
)

const deltasPanel = 4

func cellsIn(r image.Rectangle) int { return r.Dx() * r.Dy() }

func TestTheMainPictureHasHalfOfItsView(t *testing.T) {
	for _, c := range []struct {
		spec   config.Spec
		panels map[Page]int // the main one of each view
	}{
		{specOf(t, "least-squares", 20, "sgd:step=0.01", "sgd-ds:step=theory", "saga:step=0.01", "gd"),
			map[Page]int{Overview: 0, TheoryPage: 0, IterationPage: 1, DescentPage: 0, ModelPage: 0}},
		{specOf(t, "moons", 20, "sgd:step=0.1"), map[Page]int{ModelPage: 0}},
		{specOf(t, "demo", 20, "sgd:step=0.1"), map[Page]int{ModelPage: 1}},
	} {
		s, _ := finished(t, c.spec)
		for page, main := range c.panels {
			turnTo(t, s, page)
			for _, size := range []image.Point{{80, 24}, {110, 32}, {160, 45}} {
				d := newDrawing(s)
				d.screen(shoot(s, size.X, size.Y).area)
				if got := d.layout.Panels[main]; 2*cellsIn(got) < cellsIn(d.body.Bounds) || got.Dy() < size.Y/2 {
					t.Errorf("%s, view %d at %v: the picture has %v of %v", c.spec.Source, page, size, got,
						d.body.Bounds)
				}
			}
		}
	}
}

func TestDefinitionsAreThereWhileAChartIsEnlarged(t *testing.T) {
	s, _ := finished(t, specOf(t, "least-squares", 20, "sgd-ds:step=theory"))
	turnTo(t, s, TheoryPage)
	shoot(s, 80, 24).shows(t, "ν = max{", "β = ", "γ = ", "M_b = ")
	s.Enlarged, s.Box = 1, DefinitionsBox
	shoot(s, 80, 24).shows(t, "the bound's scale", "the greatest curvature (exact)", "(certified)")
}

func TestTheBarsOfDeltaAreThoseOfBackpropagation(t *testing.T) {
	spec := specOf(t, "higham", 50, "sgd:step=0.05")
	spec.Hidden = "3,3,3,3"
	s, _ := finished(t, spec)
	s.Enlarged = deltasPanel
	turnTo(t, s, ModelPage)
	set, sizes := s.Frame.Lab.Train.Set(), make([]float64, 5)
	for row := range set.Rows() {
		_, delta := byHand(s.Frame.Lab, s.Lane().Runs[0].Weights, set.Row(row), int(set.Targets[row]))
		for l, layer := range delta[1:] {
			for _, v := range layer {
				sizes[l] += v * v / float64(len(layer)*set.Rows())
			}
		}
	}
	screen := shoot(s, 80, 24)
	for l := range sizes {
		sizes[l] = math.Sqrt(sizes[l])
		screen.shows(t, " "+brief(sizes[l]))
	}
	screen.shows(t, "÷"+brief(sizes[1]/sizes[0]), "the lecture counts the input as layer 1")

	// On a log scale, the steps between the bars are as the logarithms of the ratios.
	var tops []float64
	for _, shape := range model.Deltas(newDrawing(s).look, sizes, screen.area.Size()).Shapes {
		if bar, isBar := shape.(picture.Region); isBar {
			tops = append(tops, bar.Points[2].Y)
		}
	}
	near(t, "the middle bar", (tops[2]-tops[0])/(tops[4]-tops[0]),
		math.Log(sizes[2]/sizes[0])/math.Log(sizes[4]/sizes[0]), 1e-9)
	checkGolden(t, s, "deltas")
}
