// Package terminaltest is a terminal for tests. It shows text, kitty's images and sixels.
package terminaltest

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"image"
	"image/draw"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// Cell is the size of a cell in pixels. Its height is no multiple of a sixel's.
var Cell = image.Pt(7, 16)

// Emulator takes what a program writes.
type Emulator struct {
	Text *vt.Emulator
	// Answers holds what the terminal has to send back.
	Answers bytes.Buffer

	protocol string
	answers  map[string]string
	pending  []byte
	sixels   *image.RGBA
	images   map[int]*image.RGBA // kitty's, with their place as their bounds
	keys     map[string]string   // of the image being received
	payload  string
}

// New returns a terminal that knows one protocol: "kitty", "sixel" or "cells".
func New(protocol string, width, height int) *Emulator {
	e := &Emulator{Text: vt.NewEmulator(width, height), protocol: protocol, images: map[int]*image.RGBA{}}
	e.sixels = image.NewRGBA(Pixels(image.Rect(0, 0, 220, 60)))
	if e.answers = answersWith("62;22"); protocol == "sixel" {
		e.answers = answersWith("62;4;22")
	}
	return e
}

// Pixels is where cells lie.
func Pixels(cells image.Rectangle) image.Rectangle {
	return image.Rect(cells.Min.X*Cell.X, cells.Min.Y*Cell.Y, cells.Max.X*Cell.X, cells.Max.Y*Cell.Y)
}

// Picture is all the pixels on show. It is transparent elsewhere.
func (e *Emulator) Picture() *image.RGBA {
	shown := image.NewRGBA(Pixels(e.Text.Bounds()))
	draw.Draw(shown, shown.Rect, e.sixels, image.Point{}, draw.Src)
	for _, id := range slices.Sorted(maps.Keys(e.images)) {
		draw.Draw(shown, e.images[id].Rect, e.images[id], e.images[id].Rect.Min, draw.Over)
	}
	return shown
}

// Stored is the bytes of kitty's images that the terminal holds.
func (e *Emulator) Stored() (size int) {
	for _, img := range e.images {
		size += len(img.Pix)
	}
	return size
}

// Write fails on output that breaks a protocol.
func (e *Emulator) Write(output []byte) (int, error) {
	e.pending = append(e.pending, output...)
	for len(e.pending) > 0 && utf8.FullRune(e.pending) {
		_, n := utf8.DecodeRune(e.pending)
		if e.pending[0] == ansi.ESC {
			if n = sequenceLength(e.pending); n == 0 {
				break
			}
		}
		if err := e.take(string(e.pending[:n])); err != nil {
			return 0, err
		}
		e.pending = e.pending[n:]
	}
	return len(output), nil
}

// sequenceLength is 0 for an unfinished one.
func sequenceLength(b []byte) int {
	if len(b) > 1 && (b[1] == 'P' || b[1] == '_') {
		if end := bytes.Index(b, []byte("\x1b\\")); end >= 0 {
			return end + 2
		}
	} else if _, _, n, state := ansi.DecodeSequence(b, ansi.NormalState, nil); state == ansi.NormalState {
		return n
	}
	return 0
}

func (e *Emulator) take(sequence string) error {
	at := e.Text.CursorPosition()
	switch answer, asks := e.answers[sequence]; {
	case asks:
		e.Answers.WriteString(answer)
		return nil
	case strings.HasPrefix(sequence, "\x1b_G"):
		return e.kitty(sequence[3:len(sequence)-2], at)
	case strings.HasPrefix(sequence, "\x1bP"):
		return e.sixel(sequence[2:len(sequence)-2], at)
	case sequence == ansi.EraseEntireScreen: // kitty keeps its images' data, so they must be deleted
		clear(e.sixels.Pix)
	case sequence[0] >= ' ' && e.protocol == "sixel":
		draw.Draw(e.sixels, Pixels(image.Rect(at.X, at.Y, at.X+ansi.StringWidth(sequence), at.Y+1)), image.Transparent, image.Point{}, draw.Src)
	}
	_, err := e.Text.WriteString(sequence)
	return err
}

func answersWith(attributes string) map[string]string {
	return map[string]string{
		"\x1b[c": "\x1b[?" + attributes + "c", "\x1b[16t": fmt.Sprintf("\x1b[6;%d;%dt", Cell.Y, Cell.X), "\x1b[?1;1;0S": "\x1b[?1;0;256S",
		"\x1b]10;?\a": "\x1b]10;rgb:eeee/eeee/eeee\x1b\\", "\x1b]11;?\a": "\x1b]11;rgb:0000/0000/0000\a",
	}
}

func (e *Emulator) kitty(command string, at image.Point) error {
	control, payload, _ := strings.Cut(command, ";")
	keys := map[string]string{}
	for pair := range strings.SplitSeq(control, ",") {
		key, value, _ := strings.Cut(pair, "=")
		keys[key] = value
	}
	switch {
	case keys["a"] == "q":
		if e.protocol == "kitty" {
			e.Answers.WriteString("\x1b_Gi=" + keys["i"] + ";OK\x1b\\")
		}
		return nil
	case e.protocol != "kitty" || keys["q"] != "2" || len(payload) > 4096 || e.keys != nil && keys["a"] != "":
		return fmt.Errorf("a %s terminal got the command %s with %d bytes", e.protocol, control, len(payload))
	case keys["a"] == "d" && keys["d"] == "I":
		delete(e.images, number(keys["i"]))
		return nil
	case keys["a"] == "T":
		e.keys, e.payload = keys, ""
	}
	if e.payload += payload; keys["m"] == "1" {
		return nil
	}
	keys, e.keys = e.keys, nil
	img := image.NewRGBA(Pixels(image.Rectangle{at, at.Add(image.Pt(number(keys["c"]), number(keys["r"])))}))
	if img.Rect.Size() != image.Pt(number(keys["s"]), number(keys["v"])) || keys["f"] != "32" || keys["o"] != "z" || e.images[number(keys["i"])] != nil {
		return fmt.Errorf("the image %v would be stretched, misread or blink", keys)
	}
	e.images[number(keys["i"])] = img
	unpacked, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(e.payload)))
	if err != nil {
		return err
	}
	pix, err := io.ReadAll(unpacked)
	if copy(img.Pix, pix); err == nil && len(pix) != len(img.Pix) {
		err = fmt.Errorf("the image %v has %d bytes", keys, len(pix))
	}
	return err
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
