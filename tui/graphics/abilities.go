package graphics

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"sgdtui/internal/picture"
	"sgdtui/themes"
)

// Protocol is a way of drawing pictures on a terminal.
type Protocol string

// The protocols. Auto stands for the best one that the terminal has.
const (
	Auto  Protocol = "auto"
	Cells Protocol = "cells"
	Kitty Protocol = "kitty"
	Sixel Protocol = "sixel"
)

// ParseProtocol takes a protocol's name.
func ParseProtocol(name string) (Protocol, error) {
	if !slices.Contains([]Protocol{Auto, Cells, Kitty, Sixel}, Protocol(name)) {
		return "", fmt.Errorf("unknown graphics %q: choose auto, cells, kitty or sixel", name)
	}
	return Protocol(name), nil
}

// Questions for a terminal, which ignores those that it does not know.
const (
	AskName   = "\x1b[>0q"
	AskColors = ansi.RequestForegroundColor + ansi.RequestBackgroundColor
	// AskKitty is whether it could load one black pixel. tmux takes that for a title, so the title
	// is saved before it and brought back after.
	AskKitty    = "\x1b[22;2t" + "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\" + "\x1b[23;2t"
	AskSixel    = "\x1b[?1;1;0S"     // how many colours a sixel may have
	AskCellSize = "\x1b[14t\x1b[16t" // the pixels of all the cells, and of one
	// AskLast is the primary device attributes. Every terminal answers it, and answers come in order.
	AskLast = ansi.RequestPrimaryDeviceAttributes
)

// kittyQueryID is the image that [AskKitty] names.
const kittyQueryID = 31

// Abilities is what a terminal has told of itself.
type Abilities struct {
	Paper, Ink   themes.Color
	Window, Cell image.Point // in pixels
	Kitty        bool
	Sixel        bool
	SixelColors  int
	Multiplexed  bool // a program such as tmux answers, which may claim sixels that it cannot show
}

// sixelExtension is the device attribute of a terminal that has sixels.
const sixelExtension = 4

// Hear takes in one answer, and reports whether it was to [AskLast].
func (a *Abilities) Hear(answer uv.Event) (last bool) {
	switch answer := answer.(type) {
	case uv.PrimaryDeviceAttributesEvent: // the model, and then its extensions
		a.Sixel = len(answer) > 0 && slices.Contains(answer[1:], sixelExtension)
		return true
	case uv.ForegroundColorEvent:
		a.Ink = themeColor(answer.Color)
	case uv.BackgroundColorEvent:
		a.Paper = themeColor(answer.Color)
	case uv.PixelSizeEvent:
		a.Window = image.Pt(answer.Width, answer.Height)
	case uv.CellSizeEvent:
		a.Cell = image.Pt(answer.Width, answer.Height)
	case uv.TerminalVersionEvent:
		a.Multiplexed = strings.HasPrefix(answer.Name, "tmux") || strings.HasPrefix(answer.Name, "Zellij")
	case uv.KittyGraphicsEvent:
		if answer.Options.ID == kittyQueryID {
			a.Kitty = strings.HasPrefix(string(answer.Payload), "OK")
		}
	case uv.UnknownCsiEvent:
		_, _ = fmt.Sscanf(string(answer), "\x1b[?1;0;%dS", &a.SixelColors) // any other sets nothing
	}
	return false
}

func themeColor(c color.Color) themes.Color {
	if c == nil {
		return 0
	}
	r, g, b, _ := c.RGBA()
	return themes.RGB(r>>8<<16 | g>>8<<8 | b>>8)
}

// CellSize gives a cell's pixels on a screen of so many cells, or zero if they are not known.
// What the system says counts only where the terminal is silent: Windows' ssh makes its figure up.
func (a *Abilities) CellSize(screen, bySystem image.Point) picture.Point {
	plausible := image.Rect(2, 4, 128, 256) // a terminal that does not know its font says zero
	if !a.Cell.In(plausible) {
		if !bySystem.In(plausible) {
			return picture.Point{}
		}
		return picture.Point{X: float64(bySystem.X), Y: float64(bySystem.Y)}
	}
	// A cell may have a fraction of a pixel, which its own answer rounds away and the window's keeps.
	// In 1024ths, sums of cells are exact.
	share := func(pixels, cells int) float64 { return float64(1024*pixels/cells) / 1024 }
	fine := picture.Point{X: share(a.Window.X, screen.X), Y: share(a.Window.Y, screen.Y)}
	whole := picture.Point{X: float64(a.Cell.X), Y: float64(a.Cell.Y)}
	if math.Abs(fine.X-whole.X) <= 0.5 && math.Abs(fine.Y-whole.Y) <= 0.5 {
		return fine
	}
	return whole
}

// Choose gives the protocol to draw with, and the size of a cell: a common one if that is not known.
func (a *Abilities) Choose(wish Protocol, cell picture.Point) (Protocol, picture.Point) {
	sized := cell != (picture.Point{})
	switch {
	case wish != Auto && !sized:
		return wish, picture.Point{X: 10, Y: 20}
	case wish != Auto:
		return wish, cell
	case !sized || a.Multiplexed:
		return Cells, cell
	case a.Kitty:
		return Kitty, cell
	case a.Sixel && (a.SixelColors == 0 || a.SixelColors >= 256):
		return Sixel, cell
	}
	return Cells, cell
}
