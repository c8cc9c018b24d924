package step

import (
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/picture/canvas"
	"sgdtui/solvers"
)

// shortValueWidth is the room that a vector of one letter takes, as its norm alone.
const shortValueWidth = 14

// valuesWidth is the least room for a line's values, whatever they are.
func valuesWidth(line solvers.TraceLine) (width int) {
	for i, v := range line.Values {
		if i > 0 {
			width += len("; ")
		}
		if v.Name == "" && v.Size == 0 {
			width += len("False")
		} else {
			width += shortValueWidth + canvas.Width(strings.TrimPrefix(v.Name, "s.")) - 1
		}
	}
	return width
}

// mostEntries is how many of a vector's a line has room for at best.
const mostEntries = 4

// valuesText shows as many of each vector's entries as fit.
func valuesText(line solvers.TraceLine, width int) (text string) {
	for entries := mostEntries; entries >= 0; entries-- {
		var parts []string
		for _, v := range line.Values {
			parts = append(parts, valueText(v, entries))
		}
		text = strings.Join(parts, "; ")
		if line.Runs > 1 {
			text += " (last of " + format.Count(line.Runs) + ")"
		}
		if canvas.Width(text) <= width {
			return text
		}
	}
	// A number that is cut short would be misread, so whole words go.
	return strings.TrimRight(canvas.Wrap(text, max(width-2, shortValueWidth))[0], " =") + " …"
}

func valueText(v solvers.TraceValue, entries int) string {
	name, isBatch := strings.TrimPrefix(v.Name, "s."), strings.HasPrefix(v.Text, "rows")
	lead := name + " = "
	if name == "" {
		lead = ""
	}
	if v.Size == 0 {
		return lead + v.Text
	}
	var first []string
	for _, x := range v.First[:min(entries, len(v.First))] {
		if isBatch {
			first = append(first, strconv.Itoa(int(x)))
		} else {
			first = append(first, format.Number(x))
		}
	}
	if len(first) < v.Size {
		first = append(first, "…")
	}
	norm := "‖" + name + "‖ = " + format.Number(v.Number)
	if name == "" {
		norm = "norm " + format.Number(v.Number)
	}
	switch {
	case isBatch && entries == 0:
		return format.Counted(v.Size, "row")
	case isBatch:
		return "rows " + strings.Join(first, " ")
	case v.Size == 1:
		return lead + format.Number(v.First[0])
	case entries == 0:
		return norm
	case entries >= v.Size && v.Size == 2:
		return lead + "(" + strings.Join(first, ", ") + ")"
	}
	return norm + "  (" + strings.Join(first, ", ") + ")"
}
