package graphics

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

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

// Abilities is what a terminal has told of itself.
type Abilities struct {
	Paper, Ink   themes.Color
	Window, Cell image.Point // in pixels
	Kitty        bool
	Sixel        bool
	SixelColors  int
	Multiplexed  bool // a program such as tmux answers, which may claim sixels that it cannot show
}

var (
	colorAnswer      = regexp.MustCompile(`^\x1b\]1([01]);([^\a\x1b]*)`)
	sizeAnswer       = regexp.MustCompile(`^\x1b\[([46]);(\d+);(\d+)t`)
	multiplexerName  = regexp.MustCompile(`^\x1bP>\|(tmux|Zellij)`)
	registersAnswer  = regexp.MustCompile(`^\x1b\[\?1;0;(\d+)S`)
	attributesAnswer = regexp.MustCompile(`^\x1b\[\?([\d;]*)c`)
)

// Hear takes in one answer, and reports whether it was to [AskLast].
func (a *Abilities) Hear(answer string) (last bool) {
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // one too large is as good as the largest
		return n
	}
	if m := attributesAnswer.FindStringSubmatch(answer); m != nil {
		a.Sixel = slices.Contains(strings.Split(m[1], ";")[1:], "4") // after the model come its extensions
		return true
	}
	if m := colorAnswer.FindStringSubmatch(answer); m != nil {
		*[]*themes.Color{&a.Ink, &a.Paper}[number(m[1])] = themeColor(ansi.XParseColor(m[2]))
	} else if m := sizeAnswer.FindStringSubmatch(answer); m != nil && m[1] == "4" {
		a.Window = image.Pt(number(m[3]), number(m[2]))
	} else if m != nil {
		a.Cell = image.Pt(number(m[3]), number(m[2]))
	} else if multiplexerName.MatchString(answer) {
		a.Multiplexed = true
	} else if m := registersAnswer.FindStringSubmatch(answer); m != nil {
		a.SixelColors = number(m[1])
	} else if strings.HasPrefix(answer, "\x1b_Gi=31") {
		a.Kitty = strings.Contains(answer, ";OK")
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
	fonts := image.Rect(2, 4, 128, 256) // a terminal that does not know its own says zero
	if !a.Cell.In(fonts) {
		if !bySystem.In(fonts) {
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
	switch sized := cell != (picture.Point{}); {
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
