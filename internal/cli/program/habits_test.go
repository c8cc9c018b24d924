//go:build unix

package program_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"sgdtui/tui/graphics"
	"sgdtui/tui/terminal/terminaltest"
)

// twins are a terminal with habits and one without, which get the same output. Only the first answers.
type twins struct {
	*terminal
	plain *terminaltest.Emulator
}

func (t twins) Write(output []byte) (int, error) {
	t.mu.Lock()
	_, _ = t.plain.Write(output) // the other fails on the same output, and says why
	t.mu.Unlock()
	return t.terminal.Write(output)
}

// agree waits until both have a whole frame, and show the same. It stops the test if they never do.
func (t twins) agree() {
	t.Helper()
	t.until("the picture that a plain terminal shows", func() bool {
		return bytes.HasSuffix(t.output, []byte(graphics.AskLast)) && t.screen.String() == t.plain.Text.String() &&
			bytes.Equal(t.emulator.Picture().Pix, t.plain.Picture().Pix)
	})
}

func TestTheDashboardSuitsEveryTerminal(test *testing.T) {
	for _, kind := range terminaltest.Kinds {
		test.Run(kind.String(), func(test *testing.T) {
			test.Parallel()
			t := twins{newTerminalOf(test, kind), terminaltest.New(kind.Plain(), 80, 24)}
			go func() { _, _ = io.Copy(io.Discard, t.plain.Text) }()
			t.resize(80, 24)
			t.startInto(t, command(test.TempDir(), "--paused", "-m", "sgd:step=4", "-m", "adam:step=0.1"))
			for _, step := range [][2]string{
				{"", "paused"}, {".", `iter 1\b`}, {".", `iter 2\b`}, {"....", `iter 6\b`},
				{"?", "mouse"}, {"?.", `iter 7\b`}, {"v", `● sgd +Loss`}, {".", `iter 8\b`},
			} {
				t.press(step[0], step[1])
				t.agree()
			}
			t.mu.Lock()
			t.plain.Text.Resize(96, 26)
			t.mu.Unlock()
			t.resize(96, 26)
			t.press(".", `iter(ation)? 9\b(?s)(.*\n){25}.*q quit`)
			t.agree()

			t.mu.Lock()
			picture, stored, title := t.emulator.Picture().Pix, t.emulator.Stored(), t.emulator.Title
			t.mu.Unlock()
			if drawn := bytes.IndexByte(picture, 0xff) >= 0; drawn != (kind.Protocol != "cells") {
				t.Errorf("pixels are drawn: %v", drawn)
			}
			if stored > len(picture) || title != "" {
				t.Errorf("the terminal holds %d bytes for a screen of %d, and its title is %q",
					stored, len(picture), title)
			}
			t.press("q", "")
			t.endsRestored()
		})
	}
}

func TestTmuxIsKnownByItsVariableAndAskedNothingOfImages(test *testing.T) {
	cmd := command(test.TempDir(), "--paused")
	cmd.Env = append(cmd.Env, "TMUX=socket,1,0")
	t := newTerminal(test, "sixel").start(cmd)
	t.press("...", `(?s)[⠁-⣿].*0\.0375`)
	if sent := t.sent(); strings.Contains(sent, "\x1b_G") || strings.Contains(sent, "\x1bP") {
		t.Errorf("tmux was sent %q", sent)
	}
}
