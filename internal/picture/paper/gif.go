package paper

import (
	"errors"
	"image"
	"image/color"
	"image/gif"
	"io"
	"slices"
	"time"

	"sgdtui/internal/picture/pixels"
)

// screenResolution is in dots per inch.
const screenResolution = 96

// Animation is pages of one size and theme, shown in turn for ever. The zero value has none.
type Animation struct {
	file    gif.GIF
	palette *pixels.Palette
	shown   *image.Paletted
}

// Add shows a page for a while. Only what differs from the page before is kept.
func (a *Animation) Add(page *Page, while time.Duration) error {
	if err := page.CheckGlyphs(); err != nil {
		return err
	}
	if a.palette == nil {
		a.palette = pixels.NewPalette(page.theme)
	}
	whole := a.palette.Reduce(page.Image(screenResolution))
	if a.shown != nil && whole.Rect != a.shown.Rect {
		return errors.New("an animation's pages differ in size")
	}
	frame := &image.Paletted{Pix: slices.Clone(whole.Pix), Stride: whole.Stride, Rect: whole.Rect}
	frame.Palette = append(slices.Clip(whole.Palette), color.RGBA{})
	for i := 0; a.shown != nil && i < len(frame.Pix); i++ {
		if frame.Pix[i] == a.shown.Pix[i] {
			frame.Pix[i] = uint8(len(whole.Palette))
		}
	}
	a.shown = whole
	a.file.Config = image.Config{ColorModel: frame.Palette, Width: whole.Rect.Dx(), Height: whole.Rect.Dy()}
	a.file.Image = append(a.file.Image, frame)
	a.file.Delay = append(a.file.Delay, int(while/(10*time.Millisecond)))
	a.file.Disposal = append(a.file.Disposal, gif.DisposalNone)
	return nil
}

// Write writes a GIF file.
func (a *Animation) Write(w io.Writer) error { return gif.EncodeAll(w, &a.file) }
