package data

import (
	"maps"
	"slices"
	"strings"

	"sgdtui/data/internal/cell"
)

// joinSpellings gives the spellings of one value the same text. Only a declared category keeps its strays.
func (j *job) joinSpellings(c *column) {
	a, b, meant := c.meantPair()
	same := cell.WholeKey
	if c.Type == TypeTruth {
		same = cell.ValueKey
	}
	switch {
	case c.declared == OptionCategorical:
		c.caseMatters = meant
	case meant && c.Type != TypeTruth:
		c.caseMatters = true
		c.log.Notice("%s: %s and %s count as different values; spell them alike if they are one", c.name, a, b)
		c.log.Revise(2, "%s: %s and %s are now different values", c.name, a, b)
	case !meant:
		joined := c.join(cell.SpellingKey)
		if joined != "" {
			c.log.Notice("%s: read %s%s", c.name, joined, j.aside(OptionCategorical, c, "keeps them apart"))
		}
	}
	joined := c.join(same)
	if joined != "" && c.Type != TypeNumber {
		c.log.Revise(Revision, "%s, which was another value before", c.log.Decide("%s: read %s", c.name, joined))
	}
}

// isStray says whether a spelling is a slip beside the commonest spelling of its word. The
// more rows it has, the smaller a share it takes to be meant.
func isStray(count, commonest int) bool {
	return 2*count <= commonest && count <= max(2, min(commonest/20, fewValues+commonest/200))
}

// meantPair finds two spellings of one word that the data file means to differ, as it does the
// genotypes AA, Aa and aa: both are common, or the column holds no other word.
func (c *column) meantPair() (a, b string, found bool) {
	commonest, different := c.commonest(cell.SpellingKey), 0
	for _, w := range commonest {
		if !cell.IsMissing(w.text) {
			different++
		}
	}
	for _, w := range c.words {
		best := commonest[cell.SpellingKey(w.text)]
		alone := different == 1 && !cell.IsMissing(w.text)
		if w.text != best.text && (alone || !isStray(w.count, best.count)) {
			return cell.Excerpt(best.text), cell.Excerpt(w.text), true
		}
	}
	return "", "", false
}

// join respells each word as the commonest with its key, and lists what it respelt.
func (c *column) join(key func(string) string) string {
	var joined []string
	commonest := c.commonest(key)
	for k, w := range c.words {
		if level := commonest[key(w.text)].text; level != w.text {
			c.words[k].text, joined = level, append(joined, cell.Excerpt(w.text)+" as "+cell.Excerpt(level))
		}
	}
	return cell.Listed(joined)
}

// commonest gives, by key, the spelling with the most rows. The first wins a tie.
func (c *column) commonest(key func(string) string) map[string]word {
	commonest := map[string]word{}
	for _, w := range c.words {
		if best, known := commonest[key(w.text)]; !known || w.count > best.count {
			commonest[key(w.text)] = w
		}
	}
	return commonest
}

// blankMissingLabels makes NA and the like no label where they are rare. Where they are as common
// as a class, they are one.
func (c *column) blankMissingLabels() {
	sizes, rows := map[string]int{}, 0
	for _, w := range c.words {
		rows += w.count
		if !cell.IsMissing(w.text) {
			sizes[cell.SpellingKey(w.text)] += w.count
		}
	}
	for k, w := range c.words {
		if w.text == "" || !cell.IsMissing(w.text) {
			continue
		}
		if len(sizes) == 0 || w.count <= 2 ||
			10*w.count < rows && 2*w.count < slices.Min(slices.Collect(maps.Values(sizes))) {
			c.words[k].text = ""
			continue
		}
		c.log.Notice("%s: %s is common, so it is a class; empty those cells if they mean no label",
			c.name, cell.Excerpt(w.text))
		c.log.Revise(2, "%s: %s is now a class, and its rows are no longer skipped", c.name, cell.Excerpt(w.text))
	}
}

// findAll gives the place of each level among the known values, or −1. A level that is not there as
// it is written is found by its value, if just one of them has that: so 1.0 finds 1, and 1 finds TRUE.
func findAll(levels, known []string, ignoreCase bool) []int {
	places, spelling := slices.Repeat([]int{-1}, len(levels)), strings.Clone
	if ignoreCase {
		spelling = cell.SpellingKey
	}
	for _, key := range []func(string) string{strings.Clone, spelling, cell.ValueKey} {
		byKey := map[string][]int{}
		for k, value := range known {
			byKey[key(value)] = append(byKey[key(value)], k)
		}
		for at, level := range levels {
			if places[at] < 0 && len(byKey[key(level)]) == 1 {
				places[at] = byKey[key(level)][0]
			}
		}
	}
	return places
}
