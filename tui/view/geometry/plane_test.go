package geometry

import (
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/picture/cells"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/charts"
	"sgdtui/tui/view/look"
)

func TestANameLeavesItsLanesMarkerInView(t *testing.T) {
	l := &look.Look{Theme: themes.Print(), Lanes: []charts.Lane{{Number: 1, Name: "momentum", Marker: '▲'}}}
	for _, end := range []picture.Point{{X: 0.9, Y: 0.5}, {X: 0.1, Y: 0.5}, {X: 0.99, Y: 0.99}, {X: 0.01, Y: 0.01}} {
		land := &scene.Landscape{
			X: picture.Span{Max: 1}, Y: picture.Span{Max: 1}, Columns: 2, Rows: 2, Heights: make([]float64, 4),
			Tracks: []scene.Track{{Lane: 1, Points: []picture.Point{{X: 0.5, Y: 0.2}, end}}},
		}
		screen := canvas.New(colorprofile.NoTTY)
		cells.Draw(screen.Reset(40, 12, l.Theme), Landscape(l, land), l.Theme)
		if text := screen.String(); !strings.Contains(text, "▲") || !strings.Contains(text, "momentum") {
			t.Errorf("a path that ends at %v:\n%s", end, text)
		}
	}
}
