package format

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// PlainText removes escape sequences, control characters and changes of writing direction, so that
// text from a file cannot steer a terminal. Tabs and line breaks become spaces.
func PlainText(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == '\uFEFF', r == '\u200B':
			return -1
		}
		return r
	}, ansi.Strip(strings.ToValidUTF8(s, "\uFFFD")))
}
