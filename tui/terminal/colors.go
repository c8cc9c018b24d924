package terminal

import (
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"sgdtui/themes"
)

// Styles returns a renderer with the colours that out has. It asks the terminal nothing.
func Styles(out io.Writer) *lipgloss.Renderer {
	styles := lipgloss.NewRenderer(out)
	if styles.ColorProfile() == termenv.Ascii && !styles.Output().EnvNoColor() {
		// Lip Gloss knows few terminals by name: not screen, tmux or foot.
		switch colorprofile.Detect(out, os.Environ()) {
		case colorprofile.TrueColor:
			styles.SetColorProfile(termenv.TrueColor)
		case colorprofile.ANSI256:
			styles.SetColorProfile(termenv.ANSI256)
		case colorprofile.ANSI:
			styles.SetColorProfile(termenv.ANSI)
		}
	}
	return styles
}

// Background is what the terminal has said of its own, or else what COLORFGBG says.
func (f Facts) Background() themes.Background {
	if f.Paper != 0 {
		if r, g, b := f.Paper.Channels(); 3*r+6*g+b > 10*128 {
			return themes.Light
		}
		return themes.Dark
	}
	colors := os.Getenv("COLORFGBG")
	switch index, err := strconv.Atoi(colors[strings.LastIndex(colors, ";")+1:]); {
	case err != nil:
		return themes.Unknown
	case index == 7 || index > 8: // white, and the bright colours
		return themes.Light
	}
	return themes.Dark
}
