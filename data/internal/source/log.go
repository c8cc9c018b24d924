package source

import (
	"fmt"

	"sgdtui/internal/format"
)

// Log is what a load has to say, as plain sentences.
type Log struct {
	Decisions []string // all of them, the notices included
	Notices   []string
	Revised   []Change
}

// Change is a rule that, before some revision, gave other numbers for this file.
type Change struct {
	Revision int
	Text     string
}

// Append records all that another log has.
func (l *Log) Append(other Log) {
	l.Decisions, l.Notices = append(l.Decisions, other.Decisions...), append(l.Notices, other.Notices...)
	l.Revised = append(l.Revised, other.Revised...)
}

// Decide records a decision that leaves the data whole, and returns its text.
func (l *Log) Decide(pattern string, args ...any) string {
	text := format.PlainText(fmt.Sprintf(pattern, args...))
	l.Decisions = append(l.Decisions, text)
	return text
}

// Notice records a decision that drops or alters data, and returns its text.
func (l *Log) Notice(pattern string, args ...any) string {
	l.Notices = append(l.Notices, l.Decide(pattern, args...))
	return l.Notices[len(l.Notices)-1]
}

// Revise records a [Change].
func (l *Log) Revise(revision int, pattern string, args ...any) {
	l.Revised = append(l.Revised, Change{revision, format.PlainText(fmt.Sprintf(pattern, args...))})
}
