package format

import (
	"slices"

	"github.com/charmbracelet/x/ansi"
)

// Shorten cuts the end off text that is wider than so many cells.
func Shorten(text string, width int) string { return ansi.Truncate(text, width, "…") }

// ShortenAll cuts names to so many cells, and keeps the parts in which they differ.
func ShortenAll(names []string, width int) []string {
	return ShortenApart(names, func(name string) string { return Shorten(name, width) })
}

// ShortenApart cuts each name with cut, which takes off its end. Names that would then read alike
// first lose some of what they share.
func ShortenApart(names []string, cut func(string) string) []string {
	names = slices.Clone(names)
	// A second difference gets less room, so that it leaves the first in view.
	for _, parts := range []int{2, 4} {
		alike := map[string][]int{}
		for i, name := range names {
			short := cut(name)
			alike[short] = append(alike[short], i)
		}
		for short, group := range alike {
			bringForward(names, group, len([]rune(short)), parts)
		}
	}
	for i, name := range names {
		names[i] = cut(name)
	}
	return names
}

// bringForward takes letters out of a group of names until their first difference lies within room,
// of which it may take one of so many parts.
func bringForward(names []string, group []int, room, parts int) {
	first := []rune(names[group[0]])
	shared, longest := len(first), 0
	for _, i := range group {
		letters, same := []rune(names[i]), 0
		for same < min(shared, len(letters)) && letters[same] == first[same] {
			same++
		}
		shared, longest = same, max(longest, len(letters))
	}
	if shared == longest {
		return
	}
	// The word that differs is shown from its start, if that is near.
	from := shared
	for back := shared; back > 0 && shared-back < room/parts-1; back-- {
		if first[back-1] == ' ' {
			from = back
			break
		}
	}
	head := min(from, max(0, room-1-min(longest-from, max(2, room/parts+1))))
	for _, i := range group {
		letters := []rune(names[i])
		names[i] = string(letters[:head]) + "…" + string(letters[from:])
	}
}
