package pixels

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"sgdtui/themes"
)

// Palette holds the colours that a theme's pictures are mostly made of: each of its inks, thinned
// with the paper. It is for sixels and GIFs, which have few colours and no time to choose them.
type Palette struct {
	Colors color.Palette // at most 255, the paper first
	// nearest has an index, plus 1, for each colour of 6 bits a channel that has been asked for.
	nearest [1 << 18]uint8
}

// Contours are shades of the dim colour, and a constraint over them is tinted with the accent.
var contourShades = []float64{0.55, 0.45, 0.38, 0.33, 0.29, 0.25, 0.21, 0.18, 0.15, 0.12, 0.095, 0.07, 0.05, 0.03}

const regionTint = 0.21

// NewPalette needs a theme with a known paper and text; see [themes.Theme.On].
func NewPalette(t *themes.Theme) *Palette {
	p := &Palette{}
	add := func(c themes.Color) {
		r, g, b := c.Channels()
		var rgba color.Color = color.RGBA{uint8(r), uint8(g), uint8(b), 255}
		if !slices.Contains(p.Colors, rgba) && len(p.Colors) < 255 {
			p.Colors = append(p.Colors, rgba)
		}
	}
	ramp := func(ink themes.Color, shares ...float64) {
		for _, share := range shares {
			add(t.Paper.Mix(cmp.Or(ink, t.Text), share))
		}
	}
	add(t.Paper)
	ramp(t.Text, 1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2)
	ramp(t.Accent, 1, 0.7, 0.5, 0.35, 0.26, 0.18, 0.12, 0.06)
	for _, ink := range t.Lanes {
		ramp(ink, 1, 0.85, 0.7, 0.55, 0.45, 0.36, 0.27, 0.18, 0.1)
	}
	for i, ink := range t.Classes {
		ramp(ink, 1, 0.7, 0.31, 0.22, 0.12)
		if i < 2 { // most data has two classes
			ramp(ink, 0.85, 0.55, 0.42, 0.29, 0.27, 0.245, 0.19, 0.155, 0.085)
		}
	}
	ramp(t.Dim, 1, 0.7)
	for _, share := range contourShades {
		add(t.Tint(t.Dim, share))
		add(t.Tint(t.Dim, share).Mix(t.Accent, regionTint))
	}
	ramp(t.Negative, 1, 0.88, 0.76, 0.64, 0.52, 0.42, 0.32, 0.23, 0.14, 0.07)
	ramp(t.Good, 1, 0.6, 0.3)
	ramp(t.Bad, 1, 0.6)
	// Where the first lanes' bands and noise lie over one another.
	overlaps := [][2]float64{
		{0.18, 0.18}, {0.36, 0.36}, {0.36, 0.18}, {0.18, 0.36}, {1, 0.5}, {0.36, 0.7}, {0.75, 0.25},
	}
	for i, under := range t.Lanes[:4] {
		for _, over := range t.Lanes[i+1 : 4] {
			for _, shares := range overlaps {
				add(t.Paper.Mix(cmp.Or(under, t.Text), shares[0]).Mix(cmp.Or(over, t.Text), shares[1]))
			}
		}
	}
	for i, c := range slices.Backward(p.Colors) {
		rgba := c.(color.RGBA)
		p.nearest[key(rgba.R, rgba.G, rgba.B)] = uint8(i + 1)
	}
	return p
}

func key(r, g, b uint8) int { return int(r>>2)<<12 | int(g>>2)<<6 | int(b>>2) }

// Index finds the nearest colour. One goroutine may call it at a time.
func (p *Palette) Index(r, g, b uint8) uint8 {
	known := &p.nearest[key(r, g, b)]
	if *known == 0 {
		*known = uint8(p.search(int(r&^3+2), int(g&^3+2), int(b&^3+2)) + 1)
	}
	return *known - 1
}

// search minds a wrong hue more than a wrong lightness, since a band of another hue looks like another thing.
func (p *Palette) search(r, g, b int) (nearest int) {
	least := math.MaxInt
	for i, c := range p.Colors {
		rgba := c.(color.RGBA)
		dr, dg, db := int(rgba.R)-r, int(rgba.G)-g, int(rgba.B)-b
		lightness, hue := dr+dg+db, max(dr, dg, db)-min(dr, dg, db)
		if distance := lightness*lightness + 36*hue*hue; distance < least {
			nearest, least = i, distance
		}
	}
	return nearest
}

// Reduce gives an image the palette's colours.
func (p *Palette) Reduce(src *image.RGBA) *image.Paletted {
	dst := image.NewPaletted(src.Rect, p.Colors)
	for y := range src.Rect.Dy() {
		row := src.Pix[y*src.Stride:]
		for x := range src.Rect.Dx() {
			dst.Pix[y*dst.Stride+x] = p.Index(row[4*x], row[4*x+1], row[4*x+2])
		}
	}
	return dst
}
