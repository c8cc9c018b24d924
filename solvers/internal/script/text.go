package script

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// PlainText is a file's text, however it was saved.
func PlainText(text string) string {
	text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}
