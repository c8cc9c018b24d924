package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"sgdtui/internal/picture/canvas"
)

// printRows lines up a table.
func printRows(out io.Writer, rows [][]string) error {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.TrimRight(strings.Join(row, "\t"), " ")
	}
	return printColumns(out, lines)
}

// printColumns lines up the cells that end in a tab. A column runs through the neighbouring lines
// that have it, as with text/tabwriter, which however takes every letter to be one cell wide.
func printColumns(out io.Writer, lines []string) error {
	lines = strings.Split(strings.TrimRight(strings.Join(lines, "\n"), "\n"), "\n")
	alignTabs(lines)
	_, err := fmt.Fprintln(out, strings.Join(lines, "\n"))
	return err
}

// alignTabs replaces every tab with spaces.
func alignTabs(lines []string) {
	lacksTab := func(line string) bool { return !strings.Contains(line, "\t") }
	for len(lines) > 0 {
		end := slices.IndexFunc(lines, lacksTab)
		if end == 0 {
			lines = lines[1:]
			continue
		}
		block := lines
		if end > 0 {
			block = lines[:end]
		}
		width := 0
		for _, line := range block {
			before, _, _ := strings.Cut(line, "\t")
			width = max(width, canvas.Width(before))
		}
		for i, line := range block {
			before, after, _ := strings.Cut(line, "\t")
			block[i] = before + strings.Repeat(" ", width+2-canvas.Width(before)) + after
		}
	}
}
