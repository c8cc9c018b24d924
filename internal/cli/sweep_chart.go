package cli

import (
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/picture/cells"
	"sgdtui/internal/sweep"
	"sgdtui/themes"
	"sgdtui/tui/terminal"
)

const sweepChartRows, sweepChartColumns = 18, 100

// sensitivityChart draws each method's loss against its step. It is empty if there is no curve to draw.
func sensitivityChart(out io.Writer, o *sweep.Outcome) string {
	width := sweepChartColumns
	if file, ok := out.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			width = min(width, columns)
		}
	}
	theme := &themes.All(themes.Terminal{Background: themes.Unknown})[0]
	panel := o.Sensitivity(theme)
	if panel.Curves == nil {
		return ""
	}
	screen := canvas.New(terminal.Styles(out))
	cells.Draw(screen.Reset(width, sweepChartRows, theme), panel, theme)
	lines := strings.Split(screen.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n")
}
