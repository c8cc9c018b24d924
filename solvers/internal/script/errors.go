package script

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Error is a fault in a file.
type Error struct {
	File  string
	Line  int
	Cause string

	atLimit bool
}

// AtLimit reports whether the file used up the work or the memory allowed, so that trying it again is costly.
func (e *Error) AtLimit() bool { return e.atLimit }

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause) }

// halt is the panic that ends a step early. Its error is nil where a probe has seen enough.
type halt struct{ err error }

// catch turns a halt into its error. It must be deferred itself.
func catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case halt:
		*err = caught.err
	default:
		panic(caught)
	}
}

func (p *Program) errorAt(line int32, format string, args ...any) *Error {
	return &Error{File: p.Name, Line: int(max(line, 1)), Cause: printable(fmt.Sprintf(format, args...))}
}

func (p *Program) fail(line int32, format string, args ...any) {
	panic(halt{p.errorAt(line, format, args...)})
}

func (m *Machine) exceed(line int32, format string, args ...any) {
	err := m.program.errorAt(line, format, args...)
	err.atLimit = true
	panic(halt{err})
}

func (m *Machine) fail(format string, args ...any) { m.program.fail(m.line, format, args...) }

// check ends the step if the host has failed.
func check(err error) {
	if err != nil {
		panic(halt{err})
	}
}

// printable puts a file's text on one line, with nothing that a terminal would obey.
func printable(s string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }
	return strings.Join(strings.FieldsFunc(s, isGap), " ")
}

// PrintableLine is a line of a listing, with its indentation and nothing that a terminal would obey.
func PrintableLine(line string) string {
	line = strings.ReplaceAll(strings.TrimRightFunc(line, unicode.IsSpace), "\t", "    ")
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, line)
}

// suggestion proposes the name that is nearest to a misspelt one, if any is near.
func suggestion(prefix, name string, names []string) string {
	const (
		mostEdits = 3  // and one for each three letters
		longest   = 64 // of names that are compared, since that takes the product of their lengths
	)
	best, least := "", min(mostEdits, len(name)/3+1)+1
	for _, other := range slices.Sorted(slices.Values(names)) {
		if other == name || max(len(other), len(name)) > longest {
			continue
		}
		d := editDistance(strings.ToLower(name), strings.ToLower(other))
		if d < len(name) && (d < least || d == least && best != "" && strings.HasPrefix(other, name)) {
			best, least = other, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(": did you mean %s%s?", prefix, best)
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
