// Package themes holds the dashboard's palettes.
package themes

import (
	"cmp"
	"fmt"
	"strings"
)

// Color is a 24-bit colour. The zero value is the terminal's own.
type Color uint32

const isSet = 1 << 24

// RGB makes a colour from a number such as 0xff8800.
func RGB(hex uint32) Color { return Color(hex) | isSet }

// Hex is the colour as "#rrggbb".
func (c Color) Hex() string { return fmt.Sprintf("#%06x", uint32(c&^isSet)) }

// Channels are the colour's red, green and blue, from 0 to 255.
func (c Color) Channels() (r, g, b int) {
	return int(c >> 16 & 0xff), int(c >> 8 & 0xff), int(c & 0xff)
}

// RGBA implements [image/color.Color].
func (c Color) RGBA() (r, g, b, a uint32) {
	red, green, blue := c.Channels()
	return uint32(red) * 0x101, uint32(green) * 0x101, uint32(blue) * 0x101, 0xffff
}

// Mix moves c towards other by a share from 0 to 1. The terminal's own colour mixes to itself.
func (c Color) Mix(other Color, share float64) Color {
	if c == 0 || other == 0 {
		return 0
	}
	mixed := Color(isSet)
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(c>>shift&0xff), float64(other>>shift&0xff)
		mixed |= Color(from+share*(to-from)+0.5) << shift
	}
	return mixed
}

// Theme is a palette for one kind of background.
type Theme struct {
	Name, Summary string
	// Paper is the background that the colours were chosen for. Paint says that the terminal's is
	// too unlike it, so that it must be drawn.
	Paper Color
	Paint bool
	// Washes says that backgrounds can be tinted. That takes a known paper and 24-bit colour: the
	// 256 colours have no pale or dark ones.
	Washes bool

	Text, Dim, Faint  Color // Faint is for grid lines; there are none without it
	Accent, Good, Bad Color
	Lanes             [8]Color
	// Classes and signs have colours of their own, so that neither is taken for a lane.
	Classes            [8]Color
	Positive, Negative Color
	// Marked asks for a lane's marker all along its curve, not only at the end.
	Marked bool
}

// markers tell lanes apart without colour.
var markers = [8]rune{'●', '▲', '■', '◆', '○', '△', '□', '◇'}

// Lane is the colour and marker of the lane in a slot. Past eight, the pairs are made anew.
func (t *Theme) Lane(slot int) (Color, rune) {
	return t.Lanes[slot%8], markers[(slot+slot/8)%8]
}

// Class is the colour and marker of a class of the data.
func (t *Theme) Class(class int) (Color, rune) {
	return t.Classes[class%8], markers[(class+class/8)%8]
}

// On is the theme on a known paper and with a known colour of text, as pixels need.
func (t *Theme) On(paper, ink Color) *Theme {
	on := *t
	on.Paper, on.Text = paper, cmp.Or(t.Text, ink)
	return &on
}

// Print is the theme of figures: Okabe and Ito's colours on white, with markers along the curves
// for printing in grey.
func Print() *Theme {
	t := colorblind(Light)
	t.Lanes = lanes(0xd55e00, 0x0072b2, 0x009e73, 0xcc79a7, 0x000000, 0xe69f00, 0x56b4e9, 0x8f8500)
	t.Dim, t.Classes, t.Good, t.Bad = RGB(0x4a515c), light.Classes, light.Good, light.Bad
	return &t
}

// Monochrome reports whether the theme has no colours.
func (t *Theme) Monochrome() bool { return t.Paper == 0 }

// Tint is a colour thinned with the background: a share of 1 is the colour itself.
func (t *Theme) Tint(c Color, share float64) Color { return t.Paper.Mix(c, share) }

// Wash is a Tint for a background, or 0 if the theme has none.
func (t *Theme) Wash(c Color, share float64) Color {
	if !t.Washes {
		return 0
	}
	return t.Tint(c, share)
}

func lanes(hex ...uint32) (colors [8]Color) {
	for i, h := range hex {
		colors[i] = RGB(h)
	}
	return colors
}

var (
	dark = Theme{
		Name: "dark", Summary: "bright lanes on a dark background", Washes: true, Paper: RGB(0x14161b),
		Text: RGB(0xe2e6ee), Dim: RGB(0x9199a8), Faint: RGB(0x30353f),
		Accent: RGB(0x8ab4ff), Good: RGB(0x5fd7a0), Bad: RGB(0xff6b6b),
		Lanes:    lanes(0xff9f43, 0x54b4ff, 0x4ee6a8, 0xf783d8, 0xf5e663, 0xa78bfa, 0xff6b6b, 0xc5d1de),
		Classes:  lanes(0xa070ff, 0x12b5c4, 0xd9d34a, 0xe0527a, 0x8fc43a, 0xb98a62, 0x9fb0c8, 0xc04ae0),
		Positive: RGB(0xd5dbe6), Negative: RGB(0xf0455a),
	}
	light = Theme{
		Name: "light", Summary: "deep lanes on white, for a projector", Washes: true, Paper: RGB(0xffffff),
		Text: RGB(0x1b1f27), Dim: RGB(0x5d6675), Faint: RGB(0xd3d8e0),
		Accent: RGB(0x1f56c4), Good: RGB(0x0a7d4f), Bad: RGB(0xc62828),
		Lanes:    lanes(0xd95f00, 0x0b5fd0, 0x008a5c, 0xb5179e, 0x8a7400, 0x5b34c9, 0xc62828, 0x3d4754),
		Classes:  lanes(0x7a3df0, 0x0097a7, 0xb8a000, 0xd1325f, 0x5d9410, 0x8a5a32, 0x5f7088, 0xa020c8),
		Positive: RGB(0x2a303c), Negative: RGB(0xd81e3a),
	}
	// neutral has the terminal's own text colour, and mid-tones that show on black and on white.
	neutral = Theme{
		Name: "neutral", Summary: "mid-tones, for a terminal that does not tell its background", Paper: RGB(0x808080),
		Dim: RGB(0x808080), Accent: RGB(0x3a87ff), Good: RGB(0x00a35f), Bad: RGB(0xff3b47),
		Lanes:    lanes(0xff8700, 0x0087ff, 0x00af5f, 0xd75fd7, 0xaf8700, 0x875fff, 0xff005f, 0x00afaf),
		Classes:  lanes(0xaf5fff, 0x00afaf, 0xafaf00, 0xd75f87, 0x5faf00, 0xaf875f, 0x8787af, 0xaf00d7),
		Positive: RGB(0x8a8a8a), Negative: RGB(0xd7005f),
	}
	mono = Theme{Name: "mono", Summary: "no colour; markers tell the lanes apart", Marked: true}
)

// Background is what is known of a terminal's background.
type Background int

// The backgrounds.
const (
	Dark Background = iota
	Light
	Unknown
)

// Terminal is what decides which themes suit.
type Terminal struct {
	Background Background
	TrueColor  bool
}

// colorblind takes the palette of Okabe and Ito, with black or white and yellow chosen by the paper.
func colorblind(background Background) Theme {
	t := []Theme{dark, light, neutral}[background]
	t.Lanes = [][8]Color{
		lanes(0xe69f00, 0x56b4e9, 0xffffff, 0xcc79a7, 0x009e73, 0xf0e442, 0xd55e00, 0x0072b2),
		lanes(0xd55e00, 0x0072b2, 0x000000, 0xcc79a7, 0x009e73, 0xe69f00, 0x56b4e9, 0x8f8500),
		lanes(0xd55e00, 0x0087d7, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x8f8500, 0x808080),
	}[background]
	t.Classes[1], t.Classes[2] = t.Classes[2], t.Classes[1] // violet and yellow stay apart for every eye
	t.Good, t.Bad = t.Lanes[1], t.Lanes[0]
	t.Name, t.Summary, t.Marked = "colorblind", "Okabe and Ito's colours, with markers along the curves", true
	return t
}

// All lists the themes, the one that suits the terminal first.
func All(terminal Terminal) []Theme {
	all := []Theme{dark, light, neutral}
	for i := range all[:Unknown] {
		all[i].Paint = Background(i) != terminal.Background
	}
	all[0], all[terminal.Background] = all[terminal.Background], all[0]
	all = append(all, colorblind(terminal.Background), mono)
	for i := range all {
		all[i].Washes = all[i].Washes && terminal.TrueColor
	}
	return all
}

// Find gives the place of the theme with this name.
func Find(all []Theme, name string) (int, error) {
	var names []string
	for i, t := range all {
		if t.Name == name {
			return i, nil
		}
		names = append(names, t.Name)
	}
	return 0, fmt.Errorf("unknown theme %q: choose %s", name, strings.Join(names, ", "))
}
