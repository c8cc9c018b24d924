package cell

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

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

// Excerpt quotes a cell for a message.
func Excerpt(cell string) string {
	return `"` + format.Shorten(Tidy(cell), 40) + `"`
}

// Listed joins names, leaving off all but the first few.
func Listed(names []string) string {
	const shown, widest = 20, 80
	list := strings.Join(format.ShortenAll(names[:min(shown, len(names))], widest), ", ")
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", list, len(names)-shown)
	}
	return list
}

// NameKey is the same for "Body Mass" and "body_mass".
func NameKey(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", " ")) }

const monthPattern = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`

var datePattern = regexp.MustCompile(`(?i)^(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d(:\d\d(\.\d+)?)?|` +
	`\d{1,2}[- ]` + monthPattern + `[-, ]+\d{2,4}|` + monthPattern + ` \d{1,2},? \d{4})($|[ T])`)

// IsDate says whether a tidy cell is a date or a time of day.
func IsDate(cell string) bool { return datePattern.MatchString(cell) }
