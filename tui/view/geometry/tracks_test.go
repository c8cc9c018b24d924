package geometry

import (
	"slices"
	"testing"

	"sgdtui/internal/picture"
	"sgdtui/themes"
	"sgdtui/tui/scene"
)

func TestAWanderingPathIsThinnerThanOneThatGetsSomewhere(t *testing.T) {
	weight := func(points []picture.Point) float64 {
		shapes := trackShapes(themes.Print(), scene.Track{Points: points}, 0)
		return shapes[len(shapes)-1].(picture.Path).Weight
	}
	there := []picture.Point{{X: 0}, {X: 1}}
	if wandering, direct := weight(slices.Repeat(there, 500)), weight(there); wandering >= direct {
		t.Errorf("their weights are %g and %g", wandering, direct)
	}
}
