package terminaltest

import (
	"fmt"
	"image"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi/sixel"
)

// sixelImage matches an image with square pixels, of which the unset ones stay clear.
var sixelImage = regexp.MustCompile(`^0;1q"1;1;(\d+);(\d+)([#!$;\d?-~-]*)$`)

func (e *Emulator) sixel(data string, at image.Point) error {
	parts := sixelImage.FindStringSubmatch(data)
	if parts == nil || e.Protocol != "sixel" {
		return fmt.Errorf("a %s terminal got the sixel %.40q", e.Protocol, data)
	}
	bounds, commands := image.Rect(0, 0, number(parts[1]), number(parts[2])), parts[3]
	// The decoder drops what lies outside the image, so it is given a margin to show that in.
	padded := fmt.Sprintf(`"1;1;%d;%d%s`, bounds.Dx()+1, bounds.Dy()+6, commands)
	decoded, err := new(sixel.Decoder).Decode(strings.NewReader(padded))
	if err != nil {
		return err
	}
	whole, _ := decoded.(*image.RGBA)
	for y := range whole.Rect.Dy() {
		for x := range whole.Rect.Dx() {
			if !image.Pt(x, y).In(bounds) && whole.RGBAAt(x, y).A != 0 {
				return fmt.Errorf("the pixel %d,%d lies outside %v", x, y, bounds)
			}
		}
	}
	if e.SixelsFloat && !strings.Contains(commands, "#0;2;") && bounds.Dy()%6 != 0 {
		return fmt.Errorf("a sixel at %v would end in a black stripe", at)
	}
	whole.Rect = bounds
	return e.showSixel(whole, at)
}

func (e *Emulator) showSixel(img *image.RGBA, at image.Point) error {
	cells, err := e.place(&placement{pixels: img, origin: at})
	if err != nil {
		return err
	}
	if max(img.Rect.Dx(), img.Rect.Dy()) > 1000 || cells.Max.Y >= e.Text.Height() {
		return fmt.Errorf("a sixel on the cells %v would be cut off or scroll the screen", cells)
	}
	for y := cells.Min.Y; e.SixelsFloat && y <= cells.Max.Y; y++ {
		for x := cells.Min.X; x <= cells.Max.X; x++ {
			e.Text.SetCell(x, y, nil)
		}
	}
	return nil
}
