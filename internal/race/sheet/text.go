package sheet

import (
	"strconv"
	"strings"
)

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
