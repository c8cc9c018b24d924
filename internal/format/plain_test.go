package format

import "testing"

func TestPlainTextCannotSteerATerminal(t *testing.T) {
	for text, want := range map[string]string{
		"größe α 数":              "größe α 数",
		"\x1b[31mred\x1b[0m":     "red",
		"a\x1b]0;title\ab":       "ab",
		"a\x00\a\bb":             "ab",
		"a\tb\nc":                "a b c",
		"a\u202Eb\u2066c\u200Fd": "abcd",
		"\uFEFFa\u200Bb":         "ab",
		"a\xffb":                 "a\uFFFDb",
	} {
		if got := PlainText(text); got != want {
			t.Errorf("PlainText(%q) = %q, want %q", text, got, want)
		}
	}
}
