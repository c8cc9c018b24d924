package canvas

import (
	"testing"

	"github.com/charmbracelet/colorprofile"

	"sgdtui/themes"
)

func TestAStyleIsWrittenInTheColoursThatTheTerminalHas(t *testing.T) {
	// In xterm's cube of colours, 16 + 36r + 6g + b makes pure red 196 and pure blue 21.
	style := Style{Fg: themes.RGB(0xff0000), Bg: themes.RGB(0x0000ff), Bold: true, Reverse: true}
	for colors, want := range map[colorprofile.Profile]string{
		colorprofile.TrueColor: "\x1b[1;7;38;2;255;0;0;48;2;0;0;255ma\x1b[mb",
		colorprofile.ANSI256:   "\x1b[1;7;38;5;196;48;5;21ma\x1b[mb",
		colorprofile.ANSI:      "\x1b[1;7;91;104ma\x1b[mb",
		colorprofile.ASCII:     "\x1b[1;7ma\x1b[mb",
		colorprofile.NoTTY:     "ab",
	} {
		screen := New(colors)
		area := screen.Reset(2, 1, &themes.Theme{})
		area.Set(0, 0, 'a', style)
		area.Set(1, 0, 'b', Style{})
		if got := screen.String(); got != want {
			t.Errorf("%v gives %q, want %q", colors, got, want)
		}
	}
}
