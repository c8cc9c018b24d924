package pixels

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"

	"sgdtui/internal/picture"
	"sgdtui/themes"
)

var red, blue = themes.RGB(0xff0000), themes.RGB(0x0000ff)

// paint draws the unit square's contents on 100 by 100 black pixels.
func paint(panel picture.Panel) *image.RGBA {
	panel.Bare, panel.X, panel.Y = true, picture.Axis{Max: 1}, picture.Axis{Max: 1}
	medium := picture.Medium{
		Theme: &themes.Theme{}, Line: 16, Cell: 8, Pen: 4, Grain: 1, Width: func(string) float64 { return 0 },
	}
	dst := image.NewRGBA(image.Rect(0, 0, 100, 100))
	draw.Draw(dst, dst.Rect, image.Black, image.Point{}, draw.Src)
	Sheet{
		Scale: 1, Paper: themes.RGB(0), Ink: themes.RGB(0xffffff),
	}.Paint(dst, panel.Draw(picture.Box{Right: 100, Bottom: 100}, medium).Ops)
	return dst
}

func expect(t *testing.T, dst *image.RGBA, want map[image.Point]color.RGBA) {
	t.Helper()
	for at, c := range want {
		c.A = 255
		if dst.RGBAAt(at.X, at.Y) != c {
			t.Errorf("pixel %v is %v, want %v", at, dst.RGBAAt(at.X, at.Y), c)
		}
	}
}

func TestKnownValuesLandOnKnownPixels(t *testing.T) {
	line := func(from, to float64) picture.Series {
		return picture.Series{X: []float64{0, 1}, Y: []float64{from, to}}
	}
	dst := paint(picture.Panel{Curves: []picture.Curve{
		{Series: line(0.805, 0.805), Low: new(line(0.6, 0.6)), High: new(line(0.9, 0.9)), Color: red},
		{Series: line(0, 0.5), Color: blue},
	}})
	expect(t, dst, map[image.Point]color.RGBA{
		{50, 9}: {}, {50, 10}: {R: 45}, {50, 39}: {R: 45}, {50, 40}: {}, // the band
		{50, 17}: {R: 150}, {50, 18}: {R: 255}, {50, 20}: {R: 255}, {50, 21}: {R: 150}, // the line, with soft edges
		{20, 89}: {B: 255}, {80, 59}: {B: 255}, {80, 89}: {},
	})
}

func TestRegionsTakeTheirClassesColours(t *testing.T) {
	grid := picture.Grid{X: picture.Span{Max: 1}, Y: picture.Span{Max: 1}, Columns: 2, Rows: 2}
	dst := paint(picture.Panel{Shapes: []picture.Shape{
		picture.Regions{
			Grid: grid, Class: []int{0, 0, 1, 1}, Lead: []float64{0.25, 0.25, 0.75, 0.75},
			Colors: []themes.Color{red, blue},
		},
	}})
	top, border, bottom := dst.RGBAAt(50, 5), dst.RGBAAt(50, 25), dst.RGBAAt(50, 95)
	if top.R == 0 || top.B != 0 || border.G < 200 || bottom.B <= top.R || bottom.R != 0 {
		t.Errorf("the top is %v, the border %v and the bottom %v", top, border, bottom)
	}
}

func TestAPaletteHoldsThePaperAndTheLanesExactly(t *testing.T) {
	for _, theme := range themes.All(themes.Terminal{TrueColor: true})[:2] {
		palette := NewPalette(&theme)
		for _, c := range append(theme.Lanes[:], theme.Paper) {
			r, g, b := c.Channels()
			want := (color.RGBA{uint8(r), uint8(g), uint8(b), 255})
			if palette.Colors[palette.Index(want.R, want.G, want.B)] != want {
				t.Errorf("%s: %s is not kept", theme.Name, c.Hex())
			}
		}
	}
}

func TestAPaletteKeepsTheHueOfContoursAndOfARegionOverThem(t *testing.T) {
	for _, theme := range themes.All(themes.Terminal{TrueColor: true})[:2] {
		palette := NewPalette(&theme)
		for _, region := range []float64{0, 0.2, 0.22} {
			for shade := 0.02; shade < 0.39; shade += 0.005 {
				want := theme.Tint(theme.Dim, shade).Mix(theme.Accent, region)
				r, g, b := want.Channels()
				got := palette.Colors[palette.Index(uint8(r), uint8(g), uint8(b))].(color.RGBA)
				// An error that is the same in every channel is one of lightness alone. Colours are looked up
				// by 6 bits, which can part two channels by 3, and as much again does not show.
				errors := []int{int(got.R) - r, int(got.G) - g, int(got.B) - b}
				if slices.Max(errors)-slices.Min(errors) > 6 {
					t.Errorf("%s: %s is drawn as %v", theme.Name, want.Hex(), got)
				}
			}
		}
	}
}
