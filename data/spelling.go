package data

import (
	"fmt"
	"maps"
	"slices"

	"sgdtui/data/internal/cell"
)

// isStray says whether a spelling is a slip beside the commonest spelling of its word. The
// more rows it has, the smaller a share it takes to be meant.
func isStray(count, commonest int) bool {
	return 2*count <= commonest && count <= max(2, min(commonest/20, fewValues+commonest/200))
}

// meantPair finds two spellings of one word that the data file means to differ, as it does the
// genotypes AA, Aa and aa: both are common, or the column holds no other word.
func meantPair(words []word) (a, b string, found bool) {
	commonest := commonestSpellings(words, func(w word) int { return w.own })
	different := 0
	for _, w := range commonest {
		if w.own > 0 && !cell.IsMissing(w.text) {
			different++
		}
	}
	for _, w := range words {
		best := commonest[cell.SpellingKey(w.text)]
		alone := different == 1 && w.own > 0 && !cell.IsMissing(w.text)
		if w.text != best.text && (alone || !isStray(w.own, best.own)) {
			return best.text, w.text, true
		}
	}
	return "", "", false
}

// joinStrays respells each word as its commonest spelling, unless case matters in the column.
func (c *column) joinStrays(words []word) {
	if a, b, found := meantPair(words); found {
		c.caseMatters = true
		c.notices = append(c.notices, fmt.Sprintf("%s: %s and %s count as different values; spell them alike if they are one", c.name, cell.Excerpt(a), cell.Excerpt(b)))
		c.revised = append(c.revised, fmt.Sprintf("%s: %s and %s are now different values", c.name, cell.Excerpt(a), cell.Excerpt(b)))
		return
	}
	var joined []string
	commonest := commonestSpellings(words, func(w word) int { return w.count })
	for k, w := range words {
		if level := commonest[cell.SpellingKey(w.text)].text; level != w.text {
			words[k].text, joined = level, append(joined, cell.Excerpt(w.text)+" as "+cell.Excerpt(level))
		}
	}
	if len(joined) > 0 {
		c.notices = append(c.notices, c.name+": read "+cell.Listed(joined))
	}
}

// commonestSpellings gives, by spelling key, the spelling with the most rows. The first wins a tie.
func commonestSpellings(words []word, rows func(word) int) map[string]word {
	commonest := map[string]word{}
	for _, w := range words {
		key := cell.SpellingKey(w.text)
		if best, known := commonest[key]; !known || rows(w) > rows(best) {
			commonest[key] = w
		}
	}
	return commonest
}

// blankMissingLabels makes NA and the like no label where they are rare. Where they are as common
// as a class, they are one.
func (c *column) blankMissingLabels(words []word) {
	sizes, rows := map[string]int{}, 0
	for _, w := range words {
		if rows += w.own; w.own > 0 && !cell.IsMissing(w.text) {
			sizes[cell.SpellingKey(w.text)] += w.own
		}
	}
	for k, w := range words {
		if w.text == "" || !cell.IsMissing(w.text) {
			continue
		}
		if len(sizes) == 0 || w.own <= 2 || 10*w.own < rows && 2*w.own < slices.Min(slices.Collect(maps.Values(sizes))) {
			words[k].text = ""
			continue
		}
		c.notices = append(c.notices, fmt.Sprintf("%s: %s is common, so it is a class; empty those cells if they mean no label", c.name, cell.Excerpt(w.text)))
		c.revised = append(c.revised, fmt.Sprintf("%s: %s is now a class, and its rows are no longer skipped", c.name, cell.Excerpt(w.text)))
	}
}

// numberLevels numbers the words in the order of their text. The missing ones come last, so that
// the order does not depend on how they are marked.
func (c *column) numberLevels(words []word) {
	var present, missing []string
	for _, w := range words {
		if cell.IsMissing(w.text) {
			missing = append(missing, w.text)
		} else {
			present = append(present, w.text)
		}
	}
	slices.Sort(present)
	slices.Sort(missing)
	present = slices.Compact(present)
	c.levels, c.firstMissing = slices.Concat(present, slices.Compact(missing)), len(present)
	places := make(map[string]int, len(c.levels))
	for at, level := range c.levels {
		places[level] = at
	}
	for k, w := range words {
		words[k].value = float64(places[w.text])
	}
}
