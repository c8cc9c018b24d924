// Package terminal is the dashboard's terminal: its modes, its input, and the flow of frames to it.
// It takes the place of Bubble Tea's reader, which turns an answer that a slow link has cut in two
// into keys, and of its renderer, which sends frames whether or not the terminal keeps up.
package terminal

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/cancelreader"
	"golang.org/x/term"

	"sgdtui/internal/picture"
	"sgdtui/themes"
	"sgdtui/tui/graphics"
)

const (
	enterModes = ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap +
		ansi.SetModeBracketedPaste + ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr
	leaveModes = ansi.ResetModeMouseExtSgr + ansi.ResetModeMouseButtonEvent + ansi.ResetModeBracketedPaste +
		ansi.SetModeAutoWrap + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor

	// closeWait is how long a terminal that takes no output can hold the program up.
	closeWait = 3 * time.Second
)

// Facts is a message: the terminal's size and how it draws. It comes first, and again at any change.
type Facts struct {
	Size       image.Point // in cells
	Protocol   graphics.Protocol
	Cell       picture.Point // in pixels
	Paper, Ink themes.Color  // zero if it has not said
}

// Ready is a message that allows one call of [Terminal.Show].
type Ready struct{}

// Terminal is a terminal that the dashboard has taken over.
type Terminal struct {
	in, out *os.File
	reader  cancelreader.CancelReader
	restore func() // ends raw input
	dismiss func() // the guard
	wish    graphics.Protocol
	send    func(tea.Msg)

	frames   chan graphics.Frame
	answers  chan uv.Event
	suspends chan struct{}
	hungUp   chan struct{} // the input has ended
	closing  chan struct{}
	closed   chan struct{}
	once     sync.Once
}

// Open takes over the terminal that out writes to, and sends its keys and other messages on until
// it is closed. It reads the terminal itself, even if standard input is a pipe.
func Open(out *os.File, wish graphics.Protocol, send func(tea.Msg)) (_ *Terminal, err error) {
	if wish == graphics.Auto && isMultiplexed() {
		wish = graphics.Cells
	}
	t := &Terminal{
		in: os.Stdin, out: ownHandle(out), wish: wish, send: send,
		frames: make(chan graphics.Frame, 1), answers: make(chan uv.Event), suspends: make(chan struct{}, 1),
		hungUp: make(chan struct{}), closing: make(chan struct{}), closed: make(chan struct{}),
	}
	// On Windows, only the console itself gives UTF-8.
	if !term.IsTerminal(int(t.in.Fd())) || runtime.GOOS == "windows" {
		t.in, err = os.OpenFile(keyboard, os.O_RDWR, 0)
		if err != nil {
			return nil, fmt.Errorf("the dashboard cannot read keys: %w", err)
		}
	}
	before, err := term.MakeRaw(int(t.in.Fd()))
	if err != nil {
		return nil, fmt.Errorf("the dashboard cannot read keys: %w", err)
	}
	t.restore = func() { _ = term.Restore(int(t.in.Fd()), before) } // fails only once the terminal has gone
	t.reader, err = cancelreader.NewReader(t.in)
	if err != nil {
		t.restore()
		return nil, fmt.Errorf("the dashboard cannot read keys: %w", err)
	}
	t.dismiss = postGuard(t.in, out, before)
	go t.listen()
	go t.present()
	return t, nil
}

// isMultiplexed reports whether the environment tells of a program such as tmux before the terminal.
// Through ssh it may not, and then the program's own answer does.
func isMultiplexed() bool {
	name := os.Getenv("TERM")
	return strings.HasPrefix(name, "tmux") || strings.HasPrefix(name, "screen") ||
		cmp.Or(os.Getenv("TMUX"), os.Getenv("STY"), os.Getenv("ZELLIJ")) != ""
}

// Show hands over a frame in answer to [Ready]. It never waits.
func (t *Terminal) Show(frame graphics.Frame) { t.frames <- frame }

// Suspend gives the terminal back and stops the process, as ctrl+z does, until the shell resumes it.
func (t *Terminal) Suspend() {
	select {
	case t.suspends <- struct{}{}:
	default:
	}
}

// Close leaves the terminal as it was found.
func (t *Terminal) Close() {
	t.once.Do(func() {
		close(t.closing)
		select {
		case <-t.closed:
		case <-time.After(closeWait):
		}
		t.reader.Cancel()
		t.restore()
		t.dismiss()
	})
}

// CloseOnPanic is to be deferred. It leaves more tidily than the guard can: it frees the images, and
// takes the answers that the shell would get.
func (t *Terminal) CloseOnPanic() {
	if cause := recover(); cause != nil {
		t.Close()
		panic(cause)
	}
}
