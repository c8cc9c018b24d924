package cli

import (
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/picture/cells"
	"sgdtui/themes"
	"sgdtui/tui/terminal"
)

const sweepChartRows, sweepChartColumns = 18, 100

func chartWidth(out io.Writer) int {
	if file, ok := out.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			return min(sweepChartColumns, columns)
		}
	}
	return sweepChartColumns
}

// chartText draws a panel in a terminal's cells. It is empty if there is no curve to draw.
func chartText(out io.Writer, panelIn func(*themes.Theme) *picture.Panel) string {
	theme := &themes.All(themes.Terminal{Background: themes.Unknown})[0]
	panel := panelIn(theme)
	if panel.Curves == nil {
		return ""
	}
	screen := canvas.New(terminal.Colors(out))
	cells.Draw(screen.Reset(chartWidth(out), sweepChartRows, theme), panel, theme)
	lines := strings.Split(screen.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n")
}
