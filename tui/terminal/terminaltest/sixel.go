package terminaltest

import (
	"fmt"
	"image"
	"image/color"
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
	if start == nil || e.Protocol != "sixel" {
		return fmt.Errorf("a %s terminal got the sixel %.40q", e.Protocol, data)
	}
	img := image.NewRGBA(image.Rect(0, 0, number(start[1]), number(start[2])))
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
	if _, defined := registers["0"]; e.SixelsFloat && !defined && img.Rect.Dy()%6 != 0 {
		return fmt.Errorf("a sixel at %v would end in a black stripe", at)
	}
	return e.showSixel(img, at)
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
