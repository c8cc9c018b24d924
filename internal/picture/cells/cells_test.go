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

// square draws one shape on 4 × 2 cells.
func square(shape picture.Shape, theme *themes.Theme) (canvas.Area, string) {
	screen := canvas.New(colorprofile.NoTTY)
	area := screen.Reset(4, 2, theme)
	Draw(area, &picture.Panel{Bare: true, Shapes: []picture.Shape{shape}, X: eight, Y: eight}, theme)
	return area, screen.String()
}

var (
	eight = picture.Axis{Max: 8}
	// untinted is for a terminal with 256 colours and an unknown background.
	untinted = &themes.All(themes.Terminal{Background: themes.Unknown})[0]
)

func TestARegionHasNoEdgeWhereThePlotCutsIt(t *testing.T) {
	box := picture.Rectangle(picture.Span{Min: -20, Max: 4.5}, picture.Span{Min: -20, Max: 20})
	if _, got := square(picture.Region{Points: box}, untinted); got != "  ⡇ \n  ⡇ " {
		t.Errorf("got\n%s", got)
	}
}

func TestAnImageShowsItsMeansWithoutTints(t *testing.T) {
	row := []float64{1, 1, 1, 1, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0}
	image := picture.Image{X: eight.Span, Y: eight.Span, Columns: len(row), Rows: 1, Values: row}
	area, _ := square(image, untinted)
	for x, want := range []uint32{0xffffff, 0x8c8c8c, 0x1a1a1a, 0x1a1a1a} { // 0 has a tenth of white
		if _, style := area.At(x, 1); style.Bg != themes.RGB(want) {
			t.Errorf("cell %d is %s, not #%06x", x, style.Bg.Hex(), want)
		}
	}
	if _, got := square(image, &themes.Theme{}); got != "⣿⠅  \n⣿⠅  " {
		t.Errorf("with no colour it is\n%s", got)
	}
}

func TestAxesAreInkedBetweenFaintAndDim(t *testing.T) {
	screen, theme := canvas.New(colorprofile.TrueColor), *dark
	theme.Faint, theme.Dim = dark.Faint&^0xffffff, dark.Dim&^0xffffff|0x646464
	area := screen.Reset(29, 8, &theme)
	Draw(area, &picture.Panel{X: picture.Axis{Max: 1}, Y: picture.Axis{Max: 1}}, &theme)
	if glyph, style := area.At(5, 3); style.Fg.Hex() != "#282828" { // two fifths of the way
		t.Errorf("%q is inked %s", glyph, style.Fg.Hex())
	}
}
