package data

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"sgdtui/internal/format"
)

// PlainText is format.PlainText.
func PlainText(s string) string { return format.PlainText(s) }

// tidy gives a cell's text in one normal form, with single spaces. Bytes that are not UTF-8 are
// spelt out, so that words that differ only in them stay apart.
func tidy(cell string) string {
	if !utf8.ValidString(cell) {
		quoted := strconv.Quote(cell)
		cell = quoted[1 : len(quoted)-1]
	}
	return strings.Join(strings.Fields(norm.NFC.String(width.Fold.String(PlainText(cell)))), " ")
}

// spellingKey is the same for tidy words that differ only in case or in a closing full stop.
func spellingKey(word string) string {
	if len(word) > 1 {
		word = strings.TrimSuffix(word, ".")
	}
	return strings.ToLower(word)
}

// displayName makes a tidy name fit for a screen and a spreadsheet. The result never shares memory
// with the file.
func displayName(name string) string {
	const longest = 80
	return strings.Clone(ansi.Truncate(withoutFormula(name), longest, "…"))
}

// withoutFormula puts an apostrophe before text that a spreadsheet would run.
func withoutFormula(text string) string {
	if _, plain := parseNumber(text, '.'); len(text) > 1 && !plain && strings.ContainsAny(text[:1], "=+-@") {
		return "'" + text
	}
	return text
}

// excerpt quotes a cell for a message.
func excerpt(cell string) string {
	return `"` + ansi.Truncate(tidy(cell), 40, "…") + `"`
}
