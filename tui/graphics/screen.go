// Package graphics turns frames of text and pictures into the bytes that bring a terminal from one
// frame to the next. Pictures go by the kitty graphics protocol or as sixels.
//
// Terminals differ in whether text erases an image, and in what is left once an image has gone. So
// no blank is written under an image, and when one goes or moves the whole screen is drawn afresh.
package graphics

import (
	"bytes"
	"image"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/pixels"
	"sgdtui/themes"
)

// Frame is all that a terminal should show.
type Frame struct {
	Size image.Point // in cells
	Text string      // a line for each row, with no escape sequences but styles

	Protocol Protocol
	Cell     picture.Point     // in pixels
	Images   []Image           // none overlaps another
	Covered  []image.Rectangle // cells that show no picture
	Paper    themes.Color      // what the images are painted on
	Palette  *pixels.Palette   // for sixels
}

// Image is a picture on a rectangle of cells. A cell with text in it shows that instead.
type Image struct {
	Cells image.Rectangle
	// Paint draws on a background that is already there. It may run later, on any goroutine.
	Paint func(dst *image.RGBA)
}

// Screen remembers what a terminal shows. Its zero value knows nothing, and begins by clearing it.
type Screen struct {
	out    bytes.Buffer
	last   Frame
	shown  grid
	wanted grid
	panels map[image.Rectangle]*panel
	kitty  kitty
	sixel  sixel
}

// Update returns the bytes that show the frame: none if it is shown already. They are valid until
// the next call.
func (s *Screen) Update(f Frame) []byte {
	s.out.Reset()
	s.out.WriteString(ansi.SetModeSynchronizedOutput)
	empty := s.out.Len()
	if !s.canDrawOver(&f) {
		s.clear()
		s.shown.parse("", f.Size)
	}
	s.last = f
	s.wanted.parse(f.Text, f.Size)
	panels := s.paint(&f)

	s.shown.catchUp(&s.out, &s.wanted)
	if f.Protocol == Kitty {
		for _, p := range panels {
			s.kitty.update(&s.out, p)
		}
	} else if slices.ContainsFunc(panels, func(p *panel) bool { return p.changed(p.visible) }) {
		// All are sent, and whole: xterm repaints an uncovered window from its last few sixels alone.
		for _, p := range panels {
			s.sixel.send(&s.out, p, f.Palette)
			// Some terminals wipe the text under a sixel, even where it is clear, and a cell beyond.
			s.shown.invalidate(p.visible.Union(p.visible.Add(image.Pt(1, 1))).Intersect(image.Rectangle{Max: f.Size}))
			s.shown.catchUp(&s.out, &s.wanted)
		}
	}

	if s.out.Len() == empty {
		return nil
	}
	s.out.WriteString(ansi.ResetModeSynchronizedOutput)
	return s.out.Bytes()
}

// canDrawOver reports whether the frame can be drawn over the last one.
func (s *Screen) canDrawOver(f *Frame) bool {
	for cells := range s.panels {
		if !slices.ContainsFunc(f.Images, func(img Image) bool { return img.Cells == cells }) {
			return false
		}
	}
	last := &s.last
	return f.Size == last.Size && f.Protocol == last.Protocol && f.Cell == last.Cell && f.Palette == last.Palette
}

// Clear returns the bytes that blank the terminal and free its images.
func (s *Screen) Clear() []byte {
	s.out.Reset()
	s.clear()
	return s.out.Bytes()
}

// Forget has the next frame drawn whole, since something else may have changed the terminal.
func (s *Screen) Forget() { s.last = Frame{} }

func (s *Screen) clear() {
	for _, p := range s.panels {
		for _, id := range p.tiles {
			s.kitty.free(&s.out, id)
		}
	}
	s.panels = map[image.Rectangle]*panel{}
	s.out.WriteString(ansi.ResetStyle + ansi.EraseEntireScreen)
	s.Forget()
}

// paint draws the frame's images, and clears the cells of them that must not show.
func (s *Screen) paint(f *Frame) (panels []*panel) {
	room := image.Rectangle{Max: f.Size}
	if f.Protocol == Sixel {
		room.Max.Y-- // a sixel on the last row scrolls the screen
	}
	for _, img := range f.Images {
		visible := img.Cells.Intersect(room)
		if f.Protocol == Cells || visible.Empty() {
			continue
		}
		p := s.panels[img.Cells]
		if p == nil {
			p = newPanel(img.Cells, visible, f.Cell)
			s.panels[img.Cells] = p
		}
		p.repaint(f.Paper, img.Paint)
		for at := range points(visible) {
			c := s.wanted.at(at)
			if slices.ContainsFunc(f.Covered, at.In) || c.glyph != " " {
				p.punch(at)
			} else {
				*c = underImage
			}
		}
		panels = append(panels, p)
	}
	return panels
}
