package sheet

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/output"
)

// WriteFile replaces a file whole.
func WriteFile(path string, rows [][]string) error {
	return output.Write(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
}

// Cells writes the values of a row. NaN does not apply, and leaves its cell empty. Blanks part a list.
func Cells(values ...any) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		switch value := value.(type) {
		case float64:
			if !math.IsNaN(value) {
				cells[i] = Number(value)
			}
		case []int:
			cells[i] = strings.Trim(fmt.Sprint(value), "[]")
		default:
			cells[i] = Text(fmt.Sprint(value))
		}
	}
	return cells
}

// Number is the shortest text that reads back as x, with whole numbers written out, and empty for an
// absent value.
func Number(x float64) string {
	switch {
	case number.IsAbsent(x):
		return ""
	case x == math.Trunc(x) && math.Abs(x) < 1e15:
		return strconv.FormatInt(int64(x), 10)
	}
	return format.Exact(x)
}

// Text is a cell for users' text. An apostrophe goes before what a spreadsheet would run as a
// formula, but not before a lone sign or a plain number such as -1.
func Text(text string) string {
	if isFormula(text) {
		return "'" + text
	}
	return text
}

func isFormula(text string) bool {
	_, notNumber := strconv.ParseFloat(text, 64)
	return len(text) > 1 && notNumber != nil && strings.ContainsAny(text[:1], "=+-@\t\r")
}

// Text reads a cell that [Text] wrote.
func (r *Row) Text(name string) string {
	cell := r.Cell(name)
	if rest, found := strings.CutPrefix(cell, "'"); found && isFormula(rest) {
		return rest
	}
	return cell
}
