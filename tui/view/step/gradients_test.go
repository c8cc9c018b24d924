package step

import (
	"testing"

	"sgdtui/internal/picture"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/charts"
	"sgdtui/tui/view/look"
)

func TestADrawThatLeavesThePictureIsNamedJustInsideIt(t *testing.T) {
	l := &look.Look{Theme: themes.Print(), Lanes: []charts.Lane{{Number: 1}}}
	for drawn, want := range map[picture.Point]picture.Point{
		{X: 0, Y: 10}: {X: 0, Y: 0.97}, {X: -10, Y: 1}: {X: -0.97, Y: 0.097}, {X: 0.5, Y: 0.5}: {X: 0.5, Y: 0.5},
	} {
		it := &scene.Iteration{Lane: 1, Step: &scene.Step{Reach: 1, Gradient: 0.5, Drawn: drawn, Estimated: true}}
		shapes := Gradients(l, it).Shapes
		name := shapes[len(shapes)-1].(picture.Label)
		if name.Text != "g" || !(name.At.Distance(want) < 1e-12) {
			t.Errorf("%v is named %q at %v, want %v", drawn, name.Text, name.At, want)
		}
	}
}
