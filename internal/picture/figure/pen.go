package figure

import (
	"image/color"
	"math"
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	white    = rgb(0xffffff)
	black    = rgb(0x1a1a1a)
	grey     = rgb(0x595959)
	gridGrey = rgb(0xe6e6e6)

	// Okabe and Ito's colours, with the yellow darkened for white paper.
	laneInks = [...]uint32{0xd55e00, 0x0072b2, 0x009e73, 0xcc79a7, 0x000000, 0xe69f00, 0x56b4e9, 0x8f8500}

	// A marker is a regular polygon, as on the dashboard. The later ones are hollow.
	markers = [...]struct{ corners, turn, radius float64 }{{16, 0, 1}, {3, 90, 1.4}, {4, 45, 1.25}, {4, 0, 1.3}}
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

func translucent(ink color.NRGBA) color.NRGBA {
	ink.A = 46
	return ink
}

// slot picks a lane's look by its number, so that it is the same in every figure of a race.
func (l *lane) slot() uint       { return uint(l.number - 1) }
func (l *lane) ink() color.NRGBA { return rgb(laneInks[l.slot()%uint(len(laneInks))]) }

// typeface is parsed on first use. Package plot, which parses twelve at start-up, is not imported.
var typeface = sync.OnceValue(func() *opentype.Font {
	face, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		panic(err) // the font is part of the program
	}
	return face
})

func missingGlyph(texts []string) (letter rune, missing bool) {
	for _, letter := range strings.Join(texts, "") {
		if index, err := typeface().GlyphIndex(nil, letter); err != nil || index == 0 {
			return letter, true
		}
	}
	return 0, false
}

// pen draws text and marks, all in proportion to a font size.
type pen struct {
	em  vg.Length
	ink color.NRGBA // of text
}

func (p pen) scaled(factor vg.Length) pen { return pen{p.em * factor, p.ink} }
func (p pen) inked(ink color.NRGBA) pen   { return pen{p.em, ink} }
func (p pen) small() pen                  { return p.scaled(0.89) }
func (p pen) superscript() pen            { return p.scaled(0.75) }
func (p pen) lineHeight() vg.Length       { return 1.35 * p.em }
func (p pen) tickWidth(t tick) vg.Length  { return p.width(t.text) + p.superscript().width(t.exponent) }

func (p pen) face() font.Face {
	return font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: p.em}, Face: typeface()}
}

func (p pen) width(text string) vg.Length {
	face := p.face()
	return face.Width(text)
}

// alignment is the share of a text's width that lies to the left of its anchor.
type alignment vg.Length

const (
	left   alignment = 0
	middle alignment = 0.5
	right  alignment = 1
)

// write centres the height of the digits on at.
func (p pen) write(c draw.Canvas, at vg.Point, align alignment, text string) {
	if text != "" {
		c.SetColor(p.ink)
		c.FillString(p.face(), vg.Point{X: at.X - vg.Length(align)*p.width(text), Y: at.Y - 0.35*p.em}, text)
	}
}

func (p pen) writeUpwards(c draw.Canvas, at vg.Point, text string) {
	c.Push()
	defer c.Pop()
	c.Translate(at)
	c.Rotate(math.Pi / 2)
	p.write(c, vg.Point{}, middle, text)
}

func (p pen) writeTick(c draw.Canvas, at vg.Point, align alignment, t tick) {
	at.X -= vg.Length(align) * p.tickWidth(t)
	p.write(c, at, left, t.text)
	p.superscript().write(c, at.Add(vg.Point{X: p.width(t.text), Y: 0.33 * p.em}), left, t.exponent)
}

// wrap breaks a text between words.
func (p pen) wrap(text string, width vg.Length) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && p.width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func (p pen) hairline(ink color.NRGBA) draw.LineStyle {
	return draw.LineStyle{Color: ink, Width: 0.06 * p.em}
}

func (p pen) curveLine(ink color.NRGBA) draw.LineStyle {
	return draw.LineStyle{Color: ink, Width: 0.12 * p.em}
}

func (p pen) boundLine(ink color.NRGBA) draw.LineStyle {
	return draw.LineStyle{Color: ink, Width: 0.1 * p.em, Dashes: []vg.Length{0.5 * p.em, 0.28 * p.em}}
}

func (p pen) editLine(ink color.NRGBA) draw.LineStyle {
	return draw.LineStyle{Color: ink, Width: 0.08 * p.em, Dashes: []vg.Length{0.1 * p.em, 0.17 * p.em}}
}

// marker has a white rim, which keeps its shape clear on a noisy curve.
func (p pen) marker(c draw.Canvas, l *lane, at vg.Point) {
	shape := markers[l.slot()%uint(len(markers))]
	fill := func(ink color.NRGBA, size vg.Length) {
		var corners []vg.Point
		for i := range int(shape.corners) {
			sin, cos := math.Sincos((shape.turn/360 + float64(i)/shape.corners) * 2 * math.Pi)
			corners = append(corners, at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(size*vg.Length(shape.radius))))
		}
		c.FillPolygon(ink, corners)
	}
	fill(white, 0.34*p.em)
	fill(l.ink(), 0.27*p.em)
	if l.slot()/uint(len(markers))%2 == 1 {
		fill(white, 0.15*p.em)
	}
}

func (p pen) cross(c draw.Canvas, ink color.NRGBA, at vg.Point) {
	arm := 0.33 * p.em
	for _, style := range []draw.LineStyle{{Color: white, Width: 0.33 * p.em}, {Color: ink, Width: 0.16 * p.em}} {
		c.StrokeLine2(style, at.X-arm, at.Y-arm, at.X+arm, at.Y+arm)
		c.StrokeLine2(style, at.X-arm, at.Y+arm, at.X+arm, at.Y-arm)
	}
}
