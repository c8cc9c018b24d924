package graphics

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"slices"
	"strconv"

	"sgdtui/internal/picture/pixels"
)

const (
	// largestSixel is the width and height in pixels beyond which xterm cuts an image off.
	largestSixel = 1000
	// noInk stands for a transparent pixel. A palette has fewer colours.
	noInk = 255
	// bandRows is the height of a band: a character's six bits.
	bandRows = 6
)

// sixel encodes images in bands of six rows, each a line of characters for every colour in it.
// x/ansi's encoder, which works out a palette for each image, makes a frame take ten times as long.
type sixel struct {
	columns [][bandRows]uint8 // the colours of the band
	lines   [256]sixelLine
	inBand  []uint8
	used    [256]bool
	bands   []byte
}

type sixelLine struct {
	text  []byte
	width int
}

func (s *sixel) send(out *bytes.Buffer, p *panel, palette *pixels.Palette) {
	// Pieces overlap by a cell, so that cells with fractions of pixels show no seam between them.
	overlap := image.Pt(1, 1)
	most := image.Pt(int(largestSixel/p.cell.X), int(largestSixel/p.cell.Y))
	for _, piece := range p.cutInto(most.Sub(overlap)) {
		piece = piece.Union(piece.Add(overlap)).Intersect(p.visible)
		moveTo(out, piece.Min)
		s.encode(out, p.now, p.piece(piece), palette)
	}
}

func (s *sixel) encode(out *bytes.Buffer, img *image.RGBA, r image.Rectangle, palette *pixels.Palette) {
	s.bands, s.used = s.bands[:0], [256]bool{}
	s.used[0] = true // Konsole fills the last band up with the first colour, which is the paper
	for y := r.Min.Y; y < r.Max.Y; y += bandRows {
		if y > r.Min.Y {
			s.bands = append(s.bands, '-')
		}
		s.readBand(img, image.Rect(r.Min.X, y, r.Max.X, min(y+bandRows, r.Max.Y)), palette)
		s.writeBand()
	}
	// The second parameter keeps what lies under the pixels that are not set.
	fmt.Fprintf(out, "\x1bP0;1q\"1;1;%d;%d", r.Dx(), r.Dy())
	percent := func(level uint32) uint32 { return (100*level + 0x7fff) / 0xffff }
	for i, c := range palette.Colors {
		if s.used[i] {
			r, g, b, _ := c.RGBA()
			fmt.Fprintf(out, "#%d;2;%d;%d;%d", i, percent(r), percent(g), percent(b))
		}
	}
	out.Write(s.bands)
	out.WriteString("\x1b\\")
}

func (s *sixel) readBand(img *image.RGBA, band image.Rectangle, palette *pixels.Palette) {
	s.columns = slices.Grow(s.columns[:0], band.Dx())[:band.Dx()]
	for x := range s.columns {
		s.columns[x] = [bandRows]uint8{noInk, noInk, noInk, noInk, noInk, noInk}
	}
	for row := range band.Dy() {
		pix := img.Pix[img.PixOffset(band.Min.X, band.Min.Y+row):]
		var last uint32 // most pixels are the same as the one before, whose colour is known
		var ink uint8
		for x := range s.columns {
			pixel := binary.LittleEndian.Uint32(pix[4*x:])
			if pixel == 0 {
				continue
			}
			if pixel != last {
				last, ink = pixel, palette.Index(uint8(pixel), uint8(pixel>>8), uint8(pixel>>16))
			}
			s.columns[x][row] = ink
		}
	}
}

func (s *sixel) writeBand() {
	s.inBand = s.inBand[:0]
	for from, to := 0, 0; from < len(s.columns); from = to {
		for to < len(s.columns) && s.columns[to] == s.columns[from] {
			to++
		}
		s.addRun(from, to)
	}
	for i, ink := range s.inBand {
		if i > 0 {
			s.bands = append(s.bands, '$')
		}
		line := &s.lines[ink]
		s.bands = strconv.AppendInt(append(s.bands, '#'), int64(ink), 10)
		s.bands = append(s.bands, line.text...)
		*line = sixelLine{text: line.text[:0]}
		s.used[ink] = true
	}
}

// addRun adds equal columns to the line of each colour that is in them.
func (s *sixel) addRun(from, to int) {
	column := &s.columns[from]
	for _, ink := range column {
		line := &s.lines[ink]
		if ink == noInk || line.width == to {
			continue
		}
		var bits byte
		for row, other := range column {
			if other == ink {
				bits |= 1 << row
			}
		}
		if line.width == 0 {
			s.inBand = append(s.inBand, ink)
		}
		line.text = repeat(line.text, 0, from-line.width)
		line.text = repeat(line.text, bits, to-from)
		line.width = to
	}
}

// repeat appends the character for a column of six bits, a number of times.
func repeat(text []byte, bits byte, times int) []byte {
	if times > 3 {
		return append(strconv.AppendInt(append(text, '!'), int64(times), 10), '?'+bits)
	}
	for range times {
		text = append(text, '?'+bits)
	}
	return text
}
