package cell

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"sgdtui/internal/format"
)

// Tidy gives a cell's text in one normal form, with single spaces. Bytes that are not UTF-8 are
// spelt out, so that words that differ only in them stay apart.
func Tidy(cell string) string {
	if !utf8.ValidString(cell) {
		quoted := strconv.Quote(cell)
		cell = quoted[1 : len(quoted)-1]
	}
	return strings.Join(strings.Fields(norm.NFC.String(width.Fold.String(format.PlainText(cell)))), " ")
}

// SpellingKey is the same for tidy words that differ only in case or in a closing full stop.
func SpellingKey(word string) string {
	if len(word) > 1 {
		word = strings.TrimSuffix(word, ".")
	}
	return strings.ToLower(word)
}

// DisplayName makes a tidy name fit for a screen and a spreadsheet. The result never shares memory
// with the file.
func DisplayName(name string) string {
	const longest = 80
	return strings.Clone(ansi.Truncate(WithoutFormula(name), longest, "…"))
}

// WithoutFormula puts an apostrophe before text that a spreadsheet would run.
func WithoutFormula(text string) string {
	if _, plain := ParseNumber(text, '.'); len(text) > 1 && !plain && strings.ContainsAny(text[:1], "=+-@") {
		return "'" + text
	}
	return text
}

// Excerpt quotes a cell for a message.
func Excerpt(cell string) string {
	return `"` + ansi.Truncate(Tidy(cell), 40, "…") + `"`
}

// Listed joins names, leaving off all but the first few.
func Listed(names []string) string {
	const shown = 20
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// NameKey is the same for "Body Mass" and "body_mass".
func NameKey(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", " ")) }

const monthPattern = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`

var datePattern = regexp.MustCompile(`(?i)^(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d(:\d\d(\.\d+)?)?|` +
	`\d{1,2}[- ]` + monthPattern + `[-, ]+\d{2,4}|` + monthPattern + ` \d{1,2},? \d{4})($|[ T])`)

// IsDate says whether a tidy cell is a date or a time of day.
func IsDate(cell string) bool { return datePattern.MatchString(cell) }
