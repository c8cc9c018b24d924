package terminaltest

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"regexp"
	"strings"
)

// The decoder of x/ansi will not do: it drops the characters that follow a repeat.
var (
	sixelStart   = regexp.MustCompile(`^0;1q"1;1;(\d+);(\d+)`) // square pixels, and unset ones stay clear
	sixelCommand = regexp.MustCompile(`#(\d+)(?:;2;(\d+);(\d+);(\d+))?|!(\d+)([?-~])|[?-~]+|.`)
)

func (e *Emulator) sixel(data string, at image.Point) error {
	start := sixelStart.FindStringSubmatch(data)
	if start == nil || e.protocol != "sixel" {
		return fmt.Errorf("a %s terminal got the sixel %.40q", e.protocol, data)
	}
	img := image.NewRGBA(image.Rect(0, 0, number(start[1]), number(start[2])))
	place := img.Rect.Add(image.Pt(at.X*Cell.X, at.Y*Cell.Y))
	if max(place.Dx(), place.Dy()) > 1000 || place.Max.Y > (e.Text.Height()-1)*Cell.Y {
		return fmt.Errorf("a sixel at %v would be cut off or scroll the screen", place)
	}
	level := func(percent string) uint8 { return uint8((255*number(percent) + 50) / 100) }
	registers, ink, x, y := map[string]color.RGBA{}, color.RGBA{}, 0, 0
	for _, command := range sixelCommand.FindAllStringSubmatch(data[len(start[0]):], -1) {
		switch columns := command[0]; {
		case command[2] != "":
			registers[command[1]] = color.RGBA{level(command[2]), level(command[3]), level(command[4]), 255}
			fallthrough
		case command[1] != "":
			ink = registers[command[1]]
		case columns == "-":
			x, y = 0, y+6
		case columns == "$":
			x = 0
		case command[5] != "":
			columns = strings.Repeat(command[6], number(command[5]))
			fallthrough
		case columns[0] >= '?' && columns[0] <= '~':
			for _, column := range []byte(columns) {
				for row := range 6 {
					if (column-'?')>>row&1 == 0 {
						continue
					} else if ink.A == 0 || !image.Pt(x, y+row).In(img.Rect) {
						return fmt.Errorf("the pixel %d,%d has no colour, or lies outside %v", x, y+row, img.Rect)
					}
					img.SetRGBA(x, y+row, ink)
				}
				x++
			}
		default:
			return fmt.Errorf("a sixel holds %q", columns)
		}
	}
	draw.Draw(e.sixels, place, img, image.Point{}, draw.Over)
	return nil
}
