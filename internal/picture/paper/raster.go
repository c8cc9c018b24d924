package paper

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/pixels"
)

// Resolutions, in dots per inch. A shading is soft, and needs less than a line.
const printResolution, shadingResolution = 300, 150

// Image paints the page at so many dots per inch.
func (p *Page) Image(resolution float64) *image.RGBA {
	sheet := pixels.Sheet{Scale: resolution / Inch, Paper: p.theme.Paper, Ink: p.theme.Text}
	inPixels := func(length float64) int { return int(math.Round(length * sheet.Scale)) }
	dst := image.NewRGBA(image.Rect(0, 0, inPixels(p.Width), inPixels(p.Height)))
	draw.Draw(dst, dst.Rect, image.NewUniform(p.theme.Paper), image.Point{}, draw.Src)
	sheet.Paint(dst, p.ops)
	faces := map[*typeface]font.Face{}
	for _, op := range p.ops {
		text, ok := op.(picture.Text)
		if !ok {
			continue
		}
		var onto draw.Image = dst
		if text.Upright {
			onto = turned{dst, image.Pt(int(text.At.X*sheet.Scale), int(text.At.Y*sheet.Scale))}
		}
		for _, word := range p.set(text) {
			if faces[word.face] == nil {
				options := &opentype.FaceOptions{Size: p.fontSize, DPI: resolution}
				faces[word.face], _ = opentype.NewFace(word.face.font(), options) // it has no way to fail
			}
			drawer := font.Drawer{Dst: onto, Src: image.NewUniform(p.ink(text.Color)), Face: faces[word.face]}
			drawer.Dot.X = fixed.Int26_6(64 * word.x * sheet.Scale)
			drawer.Dot.Y = fixed.I(inPixels(text.At.Y + baseline*p.fontSize))
			drawer.DrawString(word.text)
		}
	}
	return dst
}

// turned is an image on which what is drawn level stands upright, turned about a pivot.
type turned struct {
	draw.Image
	pivot image.Point
}

func (t turned) place(x, y int) (int, int) {
	return t.pivot.X + y - t.pivot.Y, t.pivot.Y - x + t.pivot.X
}
func (t turned) Bounds() image.Rectangle { return t.Image.Bounds().Inset(-t.Image.Bounds().Dy()) }
func (t turned) At(x, y int) color.Color { return t.Image.At(t.place(x, y)) }

func (t turned) Set(x, y int, c color.Color) {
	x, y = t.place(x, y)
	t.Image.Set(x, y, c)
}

// sampled is a shading as a translucent PNG file.
func (p *Page) sampled(s picture.Shading) []byte {
	const scale = shadingResolution / Inch
	width, height := int(s.Box.Width()*scale)+1, int(s.Box.Height()*scale)+1
	tints := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		x, y := i%width, i/width
		ink, opacity := s.At((float64(x)+0.5)/float64(width), (float64(y)+0.5)/float64(height))
		r, g, b := p.ink(ink).Channels()
		tints.SetNRGBA(x, y, color.NRGBA{uint8(r), uint8(g), uint8(b), uint8(255*opacity + 0.5)})
	}
	var file bytes.Buffer
	_ = png.Encode(&file, tints) // a buffer takes everything
	return file.Bytes()
}
