package terminal

import (
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"sgdtui/themes"
)

// Colors are those that out can show. It asks the terminal nothing.
func Colors(out io.Writer) colorprofile.Profile {
	colors := colorprofile.Detect(out, os.Environ())
	switch {
	case os.Getenv("NO_COLOR") != "": // Detect heeds only values such as 1 and true
		return min(colors, colorprofile.ASCII)
	case colors == colorprofile.ANSI256 && os.Getenv("TERM_PROGRAM") == "tmux" && os.Getenv("COLORTERM") == "truecolor":
		return colorprofile.TrueColor // Detect disbelieves COLORTERM in tmux, which takes any colour
	}
	return colors
}

// Background is what the terminal has said of its own, or else what COLORFGBG says.
func (f Facts) Background() themes.Background {
	if f.Paper != 0 {
		r, g, b := f.Paper.Channels()
		if brightness := (3*r + 6*g + b) / 10; brightness >= 128 {
			return themes.Light
		}
		return themes.Dark
	}
	colors := os.Getenv("COLORFGBG")
	index, err := strconv.Atoi(colors[strings.LastIndex(colors, ";")+1:])
	switch {
	case err != nil:
		return themes.Unknown
	case index == 7 || index > 8: // white, and the bright colours
		return themes.Light
	}
	return themes.Dark
}
