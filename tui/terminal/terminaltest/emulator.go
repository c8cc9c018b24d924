// Package terminaltest is a terminal for tests. It shows text, kitty's images and sixels, with the
// habits of any of several real terminals.
package terminaltest

import (
	"bytes"
	"fmt"
	"image"
	"strconv"
	"strings"
	"unicode/utf8"

	"charm.land/cvt"
	"github.com/charmbracelet/x/ansi"

	"sgdtui/internal/picture"
)

// Emulator takes what a program writes.
type Emulator struct {
	Kind
	Cell  picture.Point // in pixels
	Text  *cvt.Emulator
	Title string
	// Answers holds what the terminal has to send back.
	Answers bytes.Buffer

	pending    []byte
	savedTitle string
	placements []*placement
	stored     map[int]int       // the bytes of each of kitty's images
	keys       map[string]string // of the image being received
	payload    string
}

// New returns a terminal of so many cells.
func New(kind Kind, width, height int) *Emulator {
	e := &Emulator{Kind: kind, Text: cvt.NewEmulator(width, height), stored: map[int]int{}}
	switch {
	case kind.FractionalCells:
		e.Cell = picture.Point{X: 7.625, Y: 16.5}
	case kind.VirtualCells:
		e.Cell = picture.Point{X: 10, Y: 20}
	default:
		e.Cell = picture.Point{X: 7, Y: 16} // its height is no multiple of a sixel's
	}
	return e
}

// Write fails on output that breaks a protocol.
func (e *Emulator) Write(output []byte) (int, error) {
	e.pending = append(e.pending, output...)
	for len(e.pending) > 0 && utf8.FullRune(e.pending) {
		_, n := utf8.DecodeRune(e.pending)
		if e.pending[0] == ansi.ESC {
			n = sequenceLength(e.pending)
		}
		if n == 0 {
			break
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
	switch answer := e.answerTo(sequence); {
	case answer != "":
		e.Answers.WriteString(answer)
		return nil
	case strings.HasPrefix(sequence, "\x1b_G"):
		return e.kitty(sequence[3:len(sequence)-2], at)
	case strings.HasPrefix(sequence, "\x1bP"):
		return e.sixel(sequence[2:len(sequence)-2], at)
	case sequence == ansi.EraseEntireScreen:
		e.erase()
	case sequence == "\x1b[22;2t":
		e.savedTitle = e.Title
	case sequence == "\x1b[23;2t":
		e.Title = e.savedTitle
	case sequence[0] >= ' ':
		for x := range ansi.StringWidth(sequence) {
			e.hide(at.Add(image.Pt(x, 0)), e.isErasedByText)
		}
	}
	_, err := e.Text.WriteString(sequence)
	return err
}

// answerTo is empty for anything but a question that the terminal knows.
func (e *Emulator) answerTo(sequence string) string {
	switch {
	case sequence == "\x1b[c" && (e.Protocol == "sixel" || e.Multiplexes):
		return "\x1b[?62;4;22c"
	case sequence == "\x1b[c":
		return "\x1b[?62;22c"
	case sequence == "\x1b[>0q" && e.Multiplexes:
		return "\x1bP>|tmux 3.4\x1b\\"
	case sequence == "\x1b[14t":
		window := e.Pixels(e.Text.Bounds())
		return fmt.Sprintf("\x1b[4;%d;%dt", window.Dy(), window.Dx())
	case sequence == "\x1b[16t":
		return fmt.Sprintf("\x1b[6;%.0f;%.0ft", e.Cell.Y, e.Cell.X)
	case sequence == "\x1b[?1;1;0S" && !e.VirtualCells:
		return "\x1b[?1;0;256S"
	case sequence == "\x1b]10;?\a":
		return "\x1b]10;rgb:eeee/eeee/eeee\x1b\\"
	case sequence == "\x1b]11;?\a":
		return "\x1b]11;rgb:0000/0000/0000\a"
	}
	return ""
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
