package styled

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sgdtui/themes"
)

// WrapInking is [Piece.Wrap], but it keeps each of the names on one line, and gives it its colour.
func (p Piece) WrapInking(width int, colors map[string]themes.Color) []Line {
	const unbroken = "\u00a0"
	names := slices.SortedFunc(maps.Keys(colors), func(a, b string) int { return len(b) - len(a) })
	for _, name := range names {
		p.Text = strings.ReplaceAll(p.Text, name, strings.ReplaceAll(name, " ", unbroken))
	}
	lines := p.Wrap(width)
	for y, line := range lines {
		rest := strings.ReplaceAll(line[0].Text, unbroken, " ")
		lines[y] = nil
		for rest != "" {
			_, letter := utf8.DecodeRuneInString(rest)
			next := Piece{cmp.Or(word.FindString(rest), rest[:letter]), p.Style}
			if at := slices.IndexFunc(names, func(name string) bool { return startsWithWords(rest, name) }); at >= 0 {
				next.Text, next.Style.Fg = names[at], colors[names[at]]
			}
			lines[y] = lines[y].with(next)
			rest = rest[len(next.Text):]
		}
	}
	return lines
}

// word matches the word that a text starts with. A hyphen is part of one, as in sgd-ds.
var word = regexp.MustCompile(`^[\pL\pN-]+`)

func startsWithWords(text, words string) bool {
	after, found := strings.CutPrefix(text, words)
	return found && words != "" && !word.MatchString(after)
}

// with joins a piece to the last if they look alike, so that no accent is parted from its letter.
func (l Line) with(next Piece) Line {
	if last := len(l) - 1; last >= 0 && l[last].Style == next.Style {
		l[last].Text += next.Text
		return l
	}
	return append(l, next)
}
