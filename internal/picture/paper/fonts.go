package paper

import (
	"fmt"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansbold"
	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	"codeberg.org/go-fonts/dejavu/dejavusansmonobold"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
)

// typeface is one of the DejaVu fonts, which have the mathematics and the markers that views use.
type typeface struct {
	name string
	file []byte
	font func() *sfnt.Font // parsed on first use
}

var (
	sans     = newTypeface("DejaVuSans", dejavusans.TTF)
	sansBold = newTypeface("DejaVuSansBold", dejavusansbold.TTF)
	mono     = newTypeface("DejaVuSansMono", dejavusansmono.TTF)
	monoBold = newTypeface("DejaVuSansMonoBold", dejavusansmonobold.TTF)
)

// baseline is how far below the middle of a line letters stand, in units of the font's size.
const baseline = 0.36

func newTypeface(name string, file []byte) *typeface {
	return &typeface{name, file, sync.OnceValue(func() *sfnt.Font {
		parsed, err := sfnt.Parse(file)
		if err != nil {
			panic(err) // the font is part of the program
		}
		return parsed
	})}
}

func (t *typeface) has(letter rune) bool {
	index, err := t.font().GlyphIndex(nil, letter)
	return err == nil && index != 0 && letter <= 0xffff // fpdf takes no more
}

// width is in units of the font's size. A letter that the font lacks is taken to be square.
func (t *typeface) width(text string) (width float64) {
	const size = 2048
	var buffer sfnt.Buffer
	for _, letter := range text {
		advance := fixed.I(size)
		if index, _ := t.font().GlyphIndex(&buffer, letter); index != 0 {
			advance, _ = t.font().GlyphAdvance(&buffer, index, fixed.I(size), font.HintingNone)
		}
		width += float64(advance) / 64 / size
	}
	return width
}

// write keeps only what can be printed, and what XML allows.
func (p *Page) write(text picture.Text) {
	text.Text = printable(text.Text)
	if strings.TrimSpace(text.Text) == "" {
		return
	}
	if text.Backed {
		p.ops = append(p.ops, p.backing(text))
	}
	p.ops = append(p.ops, text)
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return -1
		}
		return r
	}, format.PlainText(text))
}

// word is letters of one typeface, at the place where they start.
type word struct {
	face *typeface
	text string
	x    float64
}

func faceOf(text picture.Text) *typeface {
	switch {
	case text.Columns > 0 && text.Bold:
		return monoBold
	case text.Columns > 0:
		return mono
	case text.Bold:
		return sansBold
	}
	return sans
}

// set cuts a text into words. A letter that its typeface lacks comes from the fullest one.
func (p *Page) set(text picture.Text) (words []word) {
	face := faceOf(text)
	x := text.At.X - float64(text.Align)*face.width(text.Text)*p.fontSize
	for _, letter := range text.Text {
		own, advance := face, face.width(string(letter))
		if !face.has(letter) {
			own, advance = sans, sans.width(string(letter))
			if text.Columns > 0 {
				advance = mono.width("0")
			}
		}
		if last := len(words) - 1; last >= 0 && own == face && words[last].face == face {
			words[last].text += string(letter)
		} else {
			words = append(words, word{own, string(letter), x})
		}
		x += advance * p.fontSize
	}
	return words
}

// backing is the paper that is laid under a text to keep it clear of other ink.
func (p *Page) backing(text picture.Text) picture.Area {
	width := faceOf(text).width(text.Text) * p.fontSize
	left, half := text.At.X-float64(text.Align)*width, p.fontSize/2
	box := picture.Box{Left: left, Top: text.At.Y - half, Right: left + width, Bottom: text.At.Y + half}
	return picture.Area{Outline: box.Corners(), Color: p.theme.Paper, Opacity: 0.65}
}

// CheckGlyphs reports a letter that the fonts lack, which only SVG can show.
func (p *Page) CheckGlyphs() error {
	for _, op := range p.ops {
		if text, ok := op.(picture.Text); ok {
			for _, w := range p.set(text) {
				if letter := []rune(w.text)[0]; !w.face.has(letter) {
					return fmt.Errorf("the figure's font has no %q; leave it out, or write SVG", letter)
				}
			}
		}
	}
	return nil
}
