package graphics

import (
	"fmt"
	"image"
	"image/color"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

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
	AskColors   = ansi.RequestForegroundColor + ansi.RequestBackgroundColor
	AskKitty    = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\" // whether it could load one black pixel
	AskSixel    = "\x1b[?1;1;0S"                               // how many colours a sixel may have
	AskCellSize = "\x1b[16t"
	// AskLast is the primary device attributes. Every terminal answers it, and answers come in order.
	AskLast = ansi.RequestPrimaryDeviceAttributes
)

// Abilities is what a terminal has told of itself.
type Abilities struct {
	Paper, Ink  themes.Color
	Cell        image.Point // in pixels
	Kitty       bool
	Sixel       bool
	SixelColors int
}

var (
	colorAnswer      = regexp.MustCompile(`^\x1b\]1([01]);([^\a\x1b]*)`)
	cellAnswer       = regexp.MustCompile(`^\x1b\[6;(\d+);(\d+)t`)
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
	} else if m := cellAnswer.FindStringSubmatch(answer); m != nil {
		a.SetCell(image.Pt(number(m[2]), number(m[1])))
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

// SetCell takes a cell's size, unless no font has it. Terminals that do not know theirs say zero.
func (a *Abilities) SetCell(size image.Point) {
	if size.In(image.Rect(2, 4, 128, 256)) {
		a.Cell = size
	}
}

// Choose gives the protocol to draw with, and the size of a cell: a common one if that is not known.
func (a *Abilities) Choose(wish Protocol) (Protocol, image.Point) {
	switch sized := a.Cell != (image.Point{}); {
	case wish != Auto && !sized:
		return wish, image.Pt(10, 20)
	case wish != Auto:
		return wish, a.Cell
	case sized && a.Kitty:
		return Kitty, a.Cell
	case sized && a.Sixel && (a.SixelColors == 0 || a.SixelColors >= 256):
		return Sixel, a.Cell
	}
	return Cells, a.Cell
}
