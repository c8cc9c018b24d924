package graphics

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"strconv"
)

const (
	// largestSixel is the width and height in pixels beyond which xterm cuts an image off.
	largestSixel = 1000
	// noInk stands for a transparent pixel. A palette has fewer colours.
	noInk = 255
)

// sixel encodes images in bands of six rows, each a line of characters for every colour in it.
type sixel struct {
	columns []uint64 // the band: six colours for each column, the top one in the low byte
	lines   [256]sixelLine
	inBand  []uint8
	used    [256]bool
	bands   []byte
}

// sixelLine is one colour's part of a band.
type sixelLine struct {
	text  []byte
	width int
}

func (s *sixel) send(out *bytes.Buffer, p *panel, palette *Palette) {
	// Pieces overlap by a cell, so that cells with fractions of pixels show no seam between them.
	overlap := image.Pt(1, 1)
	most := image.Pt(int(largestSixel/p.cell.X), int(largestSixel/p.cell.Y))
	for piece := range p.cutInto(most.Sub(overlap)) {
		piece = piece.Union(piece.Add(overlap)).Intersect(p.visible)
		moveTo(out, piece.Min)
		s.encode(out, p.now, p.piece(piece), palette)
	}
}

func (s *sixel) encode(out *bytes.Buffer, img *image.RGBA, r image.Rectangle, palette *Palette) {
	s.bands, s.used = s.bands[:0], [256]bool{}
	s.used[0] = true // Konsole fills the last band up with the first colour, which is the paper
	for y := r.Min.Y; y < r.Max.Y; y += 6 {
		if y > r.Min.Y {
			s.bands = append(s.bands, '-')
		}
		s.readBand(img, image.Rect(r.Min.X, y, r.Max.X, min(y+6, r.Max.Y)), palette)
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

func (s *sixel) readBand(img *image.RGBA, band image.Rectangle, palette *Palette) {
	s.columns = append(s.columns[:0], make([]uint64, band.Dx())...)
	for row := range 6 {
		last, ink := uint32(0), uint64(noInk)<<(8*row)
		if row >= band.Dy() {
			for x := range s.columns {
				s.columns[x] |= ink
			}
			continue
		}
		pix := img.Pix[img.PixOffset(band.Min.X, band.Min.Y+row):]
		for x := range s.columns {
			if pixel := binary.LittleEndian.Uint32(pix[4*x:]); pixel != last {
				if last, ink = pixel, noInk; pixel != 0 {
					ink = uint64(palette.Index(uint8(pixel), uint8(pixel>>8), uint8(pixel>>16)))
				}
				ink <<= 8 * row
			}
			s.columns[x] |= ink
		}
	}
}

func (s *sixel) writeBand() {
	s.inBand = s.inBand[:0]
	for x, end := 0, 0; x < len(s.columns); x = end {
		column := s.columns[x]
		for end < len(s.columns) && s.columns[end] == column {
			end++
		}
		for row, done := 0, byte(0); row < 6; row++ {
			ink, bits := uint8(column>>(8*row)), byte(0)
			if ink == noInk || done>>row&1 == 1 {
				continue
			}
			for other := row; other < 6; other++ {
				if uint8(column>>(8*other)) == ink {
					bits |= 1 << other
				}
			}
			done |= bits
			line := &s.lines[ink]
			if line.width == 0 {
				s.inBand = append(s.inBand, ink)
			}
			line.text, line.width = repeat(repeat(line.text, 0, x-line.width), bits, end-x), end
		}
	}
	for i, ink := range s.inBand {
		if i > 0 {
			s.bands = append(s.bands, '$')
		}
		line := &s.lines[ink]
		s.bands = append(strconv.AppendInt(append(s.bands, '#'), int64(ink), 10), line.text...)
		line.text, line.width, s.used[ink] = line.text[:0], 0, true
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
