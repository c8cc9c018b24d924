package source

import (
	"fmt"

	"sgdtui/internal/format"
)

// Log is what a load has to say, as plain sentences.
type Log struct {
	Decisions []string // all of them, the notices included
	Notices   []string
	Revised   []string
}

// Decide records a decision that leaves the data whole, and returns its text.
func (l *Log) Decide(pattern string, args ...any) string {
	text := format.PlainText(fmt.Sprintf(pattern, args...))
	l.Decisions = append(l.Decisions, text)
	return text
}

// Notice records a decision that drops or alters data.
func (l *Log) Notice(pattern string, args ...any) {
	l.Notices = append(l.Notices, l.Decide(pattern, args...))
}

// Revise records that the first revision of the rules gave other numbers for this file.
func (l *Log) Revise(pattern string, args ...any) {
	l.Revised = append(l.Revised, format.PlainText(fmt.Sprintf(pattern, args...)))
}
