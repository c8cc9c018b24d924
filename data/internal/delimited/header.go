package delimited

import (
	"slices"
	"strings"

	"sgdtui/data/internal/cell"
)

// profile is what the sample's rows say of the columns.
type profile struct {
	width   int
	numeric []bool           // most of the column's values are numbers
	seen    []map[string]int // how often each word occurs in the other columns
	rows    int
	known   map[string]bool // the values that training had, where new rows are read
}

func newProfile(sample []record, width int, known map[string]bool) profile {
	p := profile{width: width, known: known, numeric: make([]bool, width), seen: make([]map[string]int, width)}
	isNoRow := func(r record) bool { return !r.fits(width) || isRemark(r.cells[0]) }
	rows := slices.DeleteFunc(slices.Clone(sample), isNoRow)
	p.rows = len(rows)
	for c := range width {
		numbers, words := 0, 0
		for _, r := range rows[len(rows)/2:] { // the first half may be all titles
			if cell.IsNumber(r.cells[c]) {
				numbers++
			} else if !cell.IsMissingNumber(r.cells[c]) {
				words++
			}
		}
		p.numeric[c] = numbers > 0 && numbers >= words
		if p.numeric[c] {
			continue
		}
		p.seen[c] = map[string]int{}
		for _, r := range rows {
			p.seen[c][cell.SpellingKey(r.cells[c])]++
		}
	}
	return p
}

// evidence counts how a record's cells compare with their columns.
type evidence struct {
	numbers       []float64 // in numeric columns
	words         int       // in numeric columns
	unique, usual int       // words in columns of repeated words, by whether they recur there
}

func (p profile) compare(r record) evidence {
	var e evidence
	for c, field := range r.cells[:min(p.width, len(r.cells))] {
		switch {
		case cell.IsMissingNumber(field):
		case p.numeric[c] && cell.IsNumber(field):
			x, _ := cell.ParseWritten(field, '.')
			e.numbers = append(e.numbers, x)
		case p.known[cell.Tidy(field)]:
			e.usual++
		case p.numeric[c]:
			e.words++
		case p.seen[c][cell.SpellingKey(field)] > 1:
			e.usual++
		case len(p.seen[c]) <= 1+p.rows/2:
			e.unique++
		}
	}
	return e
}

// isHeading says whether a record is unlike the data: column names, units or a padded title.
func (p profile) isHeading(r record) bool {
	e := p.compare(r)
	switch {
	case p.width > 2 && (r.filled() == 1 || e.words > 0 && r.filled() <= (p.width+1)/2):
		return true
	case e.words > len(e.numbers):
		return e.words+e.unique > e.usual || e.words > 1 && len(e.numbers) == 0 // a name may equal a value
	case len(e.numbers) == 0:
		return e.unique > e.usual || e.usual == 0 && r.filled() == 1
	case e.words > 0 || e.unique > 0 && p.rows >= sampleAtLeast:
		return e.usual == 0 && isAxis(e.numbers) // years or wavelengths as names
	}
	// Data frames with no names are written with the names 0, 1, 2 and so on.
	return len(e.numbers) >= max(3, p.width-1) && e.numbers[0] == 0 && isAxis(e.numbers) &&
		e.numbers[len(e.numbers)-1] == float64(len(e.numbers)-1)
}

// isAxis says whether numbers count up by one or, if there are many, just keep to one direction.
func isAxis(numbers []float64) bool {
	const many = 8
	for k := 1; k < len(numbers); k++ {
		step := numbers[k] - numbers[k-1]
		if len(numbers) < many && step != 1 || step*(numbers[1]-numbers[0]) <= 0 {
			return false
		}
	}
	return len(numbers) >= 2
}

// layout divides the top of a table into titles, column names, units and data.
type layout struct {
	width  int
	titles []record
	header *record // nil if there is none
	units  *record
	data   []record

	doubtful bool // the header might be a row with a slip in it
}

// startOfRows is where the rows start if the first may have nothing in its cells. Below titles or
// units, such a row is only spacing.
func (l layout) startOfRows() int {
	switch {
	case l.header != nil && l.units == nil:
		return l.header.end
	case l.header == nil && len(l.titles) == 0:
		return 0
	}
	return l.data[0].start
}

// findLayout needs the sample that the profile was made from.
func (p profile) findLayout(sample []record, hints Hints) layout {
	width, top := p.width, 0 // top counts the records above the data
	at := namingRecord(sample, hints.Expected)
	if at < 0 {
		for top < len(sample) && p.isAboveData(sample[top]) && !p.isExpectedRow(sample[top], hints) {
			top++
		}
		at = p.bestHeader(sample[:top])
	}
	if at < 0 && top < len(sample) && mentions(sample[top], hints.Mentioned) {
		at = top
	}
	doubtful := false
	if at < 0 && top < len(sample) && hints.Expected == nil && p.hasWordOverNumbers(sample[top:]) {
		at, doubtful = top, len(p.compare(sample[top]).numbers) > 0
	}
	if at < 0 {
		return layout{width: width, titles: sample[:top], data: sample[top:]}
	}
	l := layout{width: width, titles: sample[:at], header: &sample[at], data: sample[at+1:], doubtful: doubtful}
	if len(l.data) > 0 && l.data[0].fits(width) {
		// One word alone is more likely a slip in the first row, which must be reported.
		if e := p.compare(l.data[0]); e.words >= 2 && len(e.numbers) == 0 && e.usual == 0 {
			l.units, l.data = &l.data[0], l.data[1:]
		}
	}
	l.fitHeader()
	return l
}

// hasWordOverNumbers says whether the first record has a word in a column that has no other.
func (p profile) hasWordOverNumbers(rows []record) bool {
	for c, field := range rows[0].cells[:min(p.width, len(rows[0].cells))] {
		wordBelow := func(r record) bool { return r.fits(p.width) && isWord(r.cells[c]) }
		if p.numeric[c] && isWord(field) && !slices.ContainsFunc(rows[1:], wordBelow) {
			return true
		}
	}
	return false
}

func isWord(field string) bool { return !cell.IsNumber(field) && !cell.IsMissingNumber(field) }

func (p profile) isAboveData(r record) bool {
	if r.fits(p.width) {
		return p.isHeading(r)
	}
	numbers := 0
	for _, field := range r.cells {
		if cell.IsNumber(field) {
			numbers++
		}
	}
	// A row that is mostly numbers is ragged data, not a title.
	return isRemark(r.cells[0]) || len(r.cells) == 1 || 2*numbers <= r.filled()
}

// bestHeader picks the record with the most distinct names, or −1 if all are titles. Of equals, the
// first is the header and the next its units, unless the first is a comment or a blank line follows it.
func (p profile) bestHeader(above []record) int {
	best, most := -1, p.width/2
	for at, r := range above {
		touchesData := at == len(above)-1 && r.filled() >= 2 && !isRemark(r.cells[0])
		r.cells = uncommented(r.cells, p.width)
		if !r.fits(p.width) && !touchesData {
			continue
		}
		names := slices.Compact(slices.Sorted(slices.Values(r.cells)))
		count := len(slices.DeleteFunc(names, func(name string) bool { return name == "" }))
		winsTie := count > 1 || p.width == 2
		if best >= 0 {
			winsTie = r.start > above[at-1].end || isRemark(above[best].cells[0])
		}
		if count > most || count == most && winsTie {
			best, most = at, count
		}
	}
	return best
}

// uncommented takes off the "# " that NumPy writes before column names.
func uncommented(cells []string, width int) []string {
	if cells[0] == "#" && len(cells) == width+1 {
		return cells[1:]
	}
	return append([]string{strings.TrimPrefix(cells[0], "# ")}, cells[1:]...)
}

func mentions(r record, names []string) bool {
	return slices.ContainsFunc(r.cells, func(field string) bool {
		return field != "" && !cell.IsNumber(field) && slices.Contains(names, field)
	})
}

// isExpectedRow keeps the first of a few new rows from passing for a title or a header because its
// words do not recur or its cells are missing.
func (p profile) isExpectedRow(r record, hints Hints) bool {
	if hints.Expected == nil || !r.fits(p.width) || p.compare(r).words > 0 {
		return false
	}
	return r.filled() == 1 && cell.IsNumber(r.cells[0]) ||
		slices.ContainsFunc(r.cells, func(field string) bool { return field != "" && hints.Values[cell.Tidy(field)] })
}

// namingRecord finds the first record that holds all the names, or gives −1.
func namingRecord(sample []record, names []string) int {
	if len(names) == 0 {
		return -1
	}
	if !slices.ContainsFunc(names, func(name string) bool { return !cell.IsNumber(name) }) {
		sample = sample[:min(1, len(sample))] // a later row may hold these numbers by chance
	}
	return slices.IndexFunc(sample, func(r record) bool {
		if len(r.cells) < len(names) {
			return false
		}
		held := map[string]bool{}
		for _, field := range uncommented(r.cells, len(r.cells)) {
			held[cell.NameKey(cell.Tidy(field))] = true
		}
		return !slices.ContainsFunc(names, func(name string) bool { return name == "" || !held[cell.NameKey(name)] })
	})
}

// fitHeader makes the header's width the table's, so that rows of another width are reported.
func (l *layout) fitHeader() {
	names := uncommented(l.header.cells, l.width)
	if len(names) == l.width-1 && hasRowNames(l.data) {
		names = slices.Insert(names, 0, "") // as R writes it
	}
	l.header.cells = names
	l.width = l.header.filled()
	for _, r := range l.data {
		l.width = max(l.width, min(r.filled(), len(names)))
	}
}

// hasRowNames says whether the first cells count the rows or are all different words.
func hasRowNames(rows []record) bool {
	seen := map[string]bool{}
	for i, r := range rows {
		name := r.cells[0]
		if seen[name] || cell.IsNumber(name) && name != cell.FormatNumber(float64(i+1)) {
			return false
		}
		seen[name] = true
	}
	return len(rows) > 2
}
