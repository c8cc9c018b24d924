package cells

import (
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

var dark = &themes.All(themes.Terminal{TrueColor: true})[0]

func draw(panel *picture.Panel, width, height int) (canvas.Area, string) {
	screen := canvas.New(colorprofile.NoTTY)
	area := screen.Reset(width, height, dark)
	Draw(area, panel, dark)
	return area, screen.String()
}

func TestKnownValuesLandOnKnownCells(t *testing.T) {
	curve := picture.Curve{X: []float64{0, 4.9, 5, 10}, Y: []float64{100, 100, 1, 1}, Marker: '●', Label: "a"}
	_, got := draw(&picture.Panel{
		Title: "T", X: picture.Axis{Max: 10}, Y: picture.Axis{Min: 0.7, Max: 140, Log: true},
		Curves: []picture.Curve{curve},
	}, 29, 8)
	want := strings.Join([]string{
		"T                            ",
		"  100┤⠒⠒⠒⠒⠒⠒⠒⠒⠒⢲┈┈┈┈┈┈┈┈┈┈   ",
		"     │         ⢸             ",
		"   10┤┈┈┈┈┈┈┈┈┈⠘⡄┈┈┈┈┈┈┈┈┈   ",
		"     │          ⡇            ",
		"    1┤┈┈┈┈┈┈┈┈┈┈⠧⠤⠤⠤⠤⠤⠤⠤⠤⠤● a",
		"     └┬──────────────────┬   ",
		"      0                  10  ",
	}, "\n")
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestABandTintsTheCellsBetweenItsEdges(t *testing.T) {
	level := func(y float64) picture.Series { return picture.Series{X: []float64{0, 1}, Y: []float64{y, y}} }
	curve := picture.Curve{Series: level(6.5), Low: new(level(5)), High: new(level(8)), Color: dark.Lanes[0]}
	area, _ := draw(&picture.Panel{
		Bare: true, X: picture.Axis{Max: 1}, Y: picture.Axis{Max: 10}, Curves: []picture.Curve{curve},
	}, 10, 10)
	for y := range 10 {
		glyph, style := area.At(5, y)
		if (style.Bg != 0) != (y >= 2 && y < 5) || (glyph != ' ') != (y == 3) {
			t.Errorf("row %d has %q on %s", y, glyph, style.Bg.Hex())
		}
	}
}

func TestAHeatMapShowsSignSizeAndZero(t *testing.T) {
	heat := picture.Heat{
		X: picture.Span{Max: 1}, Y: picture.Span{Max: 1}, Columns: 2, Rows: 2, Values: []float64{4, -4, 0, 0.1},
	}
	area, _ := draw(&picture.Panel{
		Bare: true, X: picture.Axis{Max: 1}, Y: picture.Axis{Max: 1}, Shapes: []picture.Shape{heat},
	}, 4, 2)
	for _, c := range []struct {
		x, y  int
		glyph rune
		shade themes.Color
	}{
		{1, 0, ' ', dark.Tint(dark.Positive, 0.95)}, {2, 0, ' ', dark.Tint(dark.Negative, 0.95)}, {0, 1, '·', 0},
		{3, 1, ' ', dark.Tint(dark.Positive, 0.25)},
	} {
		if glyph, style := area.At(c.x, c.y); glyph != c.glyph || style.Bg != c.shade {
			t.Errorf("cell %d, %d has %q on %s, want %q on %s", c.x, c.y, glyph, style.Bg.Hex(), c.glyph, c.shade.Hex())
		}
	}
}

// withoutTints draws one shape on 4 × 2 cells, in a theme that has no backgrounds.
func withoutTints(shape picture.Shape) string {
	screen, theme := canvas.New(colorprofile.NoTTY), &themes.All(themes.Terminal{})[0]
	p := &picture.Panel{Bare: true, X: picture.Axis{Max: 8}, Y: picture.Axis{Max: 8}, Shapes: []picture.Shape{shape}}
	Draw(screen.Reset(4, 2, theme), p, theme)
	return screen.String()
}

func TestARegionHasNoEdgeWhereThePlotCutsIt(t *testing.T) {
	box := picture.Rectangle(picture.Span{Min: -20, Max: 4.5}, picture.Span{Min: -20, Max: 20})
	if got := withoutTints(picture.Region{Points: box}); got != "  ⡇ \n  ⡇ " {
		t.Errorf("got\n%s", got)
	}
}

func TestAnImageIsDitheredFromItsMeans(t *testing.T) {
	// Its 16 columns make 8 of dots: bright, then half bright, then black.
	row := []float64{1, 1, 1, 1, 0, 0.9, 0.9, 0, 0, 0, 0, 0, 0, 0, 0, 0}
	all := picture.Span{Max: 8}
	got := withoutTints(picture.Image{X: all, Y: all, Columns: len(row), Rows: 1, Values: row})
	if got != "⣿⠅⠁ \n⣿⠅⠁ " {
		t.Errorf("got\n%s", got)
	}
}
