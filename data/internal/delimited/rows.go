package delimited

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
	"sgdtui/internal/kernel/hugepage"
)

// parse starts again if a column turns out to need its text.
func (t *Table) parse(j *source.Job) error {
	parts, capacity := make([]part, len(t.chunks)), 0
	for k, c := range t.chunks {
		// A row takes at least a byte a cell, which bounds the memory by the size of the file.
		parts[k] = part{table: t, first: capacity, capacity: min(c.Lines, len(c.Text)/t.Width+1)}
		capacity += parts[k].capacity
	}
	if err := source.CheckSize(float64(capacity), float64(t.Width)); err != nil {
		return fmt.Errorf("%s: %w", t.Name, err)
	}
	if t.Numbers == nil {
		t.Numbers, t.Lines = hugepage.Make[float64](capacity*t.Width), hugepage.Make[int32](capacity)
	}
	t.Text, t.Missing, t.strayQuotes, t.emptyRows = make([][]string, t.Width), make([]int, t.Width), nil, nil
	for c, wanted := range t.asText {
		if wanted {
			t.Text[c] = make([]string, capacity)
		}
	}
	if err := j.InParallel(0.7, len(parts), func(k int) error { return parts[k].parse(t.chunks[k]) }); err != nil {
		return err
	}
	again := false
	for _, p := range parts {
		for c, irregular := range p.irregular {
			if irregular {
				t.asText[c], again = true, true
			}
			t.Missing[c] += p.missing[c]
		}
		t.emptyRows = append(t.emptyRows, p.emptyRows...)
		t.strayQuotes = append(t.strayQuotes, p.strayQuotes...)
	}
	if again {
		return t.parse(j)
	}
	t.closeGaps(parts)
	if t.Rows == 0 {
		return fmt.Errorf("%s: %w", t.Name, errNoRows)
	}
	return nil
}

// closeGaps moves each part's rows up to the end of the one before.
func (t *Table) closeGaps(parts []part) {
	t.Rows = 0
	for _, p := range parts {
		if from, to := p.first, p.first+p.rows; from > t.Rows {
			copy(t.Numbers[t.Rows*t.Width:], t.Numbers[from*t.Width:to*t.Width])
			copy(t.Lines[t.Rows:], t.Lines[from:to])
			for _, cells := range t.Text {
				if cells != nil {
					copy(cells[t.Rows:], cells[from:to])
				}
			}
		}
		t.Rows += p.rows
	}
	t.Numbers, t.Lines = t.Numbers[:t.Rows*t.Width], t.Lines[:t.Rows]
	for c, cells := range t.Text {
		if cells != nil {
			t.Text[c] = cells[:t.Rows]
		}
	}
}

// part is the rows of one chunk, written straight into their place in the table.
type part struct {
	table                  *Table
	first, rows, capacity  int
	irregular              []bool // by column: a cell is neither a plain number nor missing
	missing                []int
	strayQuotes, emptyRows []int // lines
}

// row is one record while it is read.
type row struct {
	values        []float64
	cells         []string
	slow          []int // the columns that were read as text, into cells
	count, filled int   // cells in all, and up to the last that holds something
}

func (p *part) parse(from source.Chunk) error {
	t := p.table
	p.irregular, p.missing = make([]bool, t.Width), make([]int, t.Width)
	// runEnd[c] is the first column from c on whose text is kept.
	runEnd := make([]int, t.Width+1)
	runEnd[t.Width] = t.Width
	for c := t.Width - 1; c >= 0; c-- {
		runEnd[c] = runEnd[c+1]
		if t.Text[c] != nil {
			runEnd[c] = c
		}
	}
	s := scanner{text: from.Text, separator: t.Separator, line: from.FirstLine}
	r, spare := row{cells: make([]string, t.Width)}, make([]float64, t.Width)
	for !s.done() {
		line, start := s.line, s.at
		r.values = spare
		if p.rows < p.capacity { // in place, which saves a copy
			r.values = t.Numbers[(p.first+p.rows)*t.Width:][:t.Width]
		}
		r.scan(&s, runEnd, cmp.Or(t.Mark, '.'))
		text, fits := from.Text[start:s.at], r.count >= t.Width && r.filled <= t.Width
		switch {
		case len(r.slow) > 0 && strings.Contains(text[:len(text)-1], "\n") && t.isSeveralRows(text):
			p.strayQuotes = append(p.strayQuotes, line)
			s.line, s.at, s.strayEnd = line, start, s.at
		case r.filled == 0:
			if t.everyRow && fits && (t.Width == 1 || strings.Trim(text, " \r\n") != "") {
				p.emptyRows = append(p.emptyRows, line)
				p.store(line, &r)
			}
		case fits:
			p.store(line, &r)
		case !isRemark(strings.TrimSpace(text)):
			return t.raggedError(line, r.count, text)
		}
	}
	return nil
}

func (r *row) scan(s *scanner, runEnd []int, mark byte) {
	r.slow, r.count, r.filled = r.slow[:0], 0, 0
	for last := false; !last; {
		if r.count < len(r.values) {
			var run int
			run, last = s.numbers(r.values[r.count:runEnd[r.count]], mark)
			if run > 0 {
				r.count += run
				r.filled = r.count
				continue
			}
		}
		var field string
		field, last = s.cell()
		if field != "" {
			r.filled = r.count + 1
		}
		if r.count < len(r.values) {
			r.cells[r.count], r.slow = field, append(r.slow, r.count)
		}
		r.count++
	}
}

func (t *Table) raggedError(line, cells int, text string) error {
	remedy := "mend or delete it"
	if lines := strings.Count(strings.TrimSpace(text), "\n"); lines > 0 {
		remedy = fmt.Sprintf("a quote carries it on to %s %d, so close or remove that quote", t.Unit, line+lines)
	}
	return fmt.Errorf("%s: this row has %s where the table has %d; %s",
		t.At(line), format.Counted(cells, "cell"), t.Width, remedy)
}

// isSeveralRows says whether a record that quotes carry over several lines is really rows that a
// stray quote has swallowed: nearly every line, read alone, has the table's cells and its numbers.
func (t *Table) isSeveralRows(text string) bool {
	const linesWithoutNumbers = 4 // fewer may be an address or a note with the odd separator in it
	s := scanner{text: text, separator: t.Separator, strayEnd: len(text)}
	lines, whole, withNumbers := 0, 0, 0
	for !s.done() {
		r := s.record(nil)
		if r.filled() == 0 {
			continue
		}
		lines++
		hasNumber, hasSlip := false, false
		for c, field := range r.cells[:min(len(r.cells), len(t.numeric))] {
			field = strings.Trim(field, `"`)
			hasNumber = hasNumber || t.numeric[c] && cell.IsNumber(field)
			hasSlip = hasSlip || t.numeric[c] && isWord(field)
		}
		if hasSlip || !r.fits(t.Width) {
			continue
		}
		whole++
		if hasNumber {
			withNumbers++
		}
	}
	return t.Width > 1 && 10*whole >= 9*lines && (withNumbers >= 2 || whole >= linesWithoutNumbers)
}

func (p *part) store(line int, r *row) {
	t, at := p.table, p.first+p.rows
	for _, c := range r.slow {
		if t.Text[c] != nil {
			t.Text[c][at] = r.cells[c]
			continue
		}
		x, plain := cell.Plain(r.cells[c], cmp.Or(t.Mark, '.'))
		r.values[c] = x
		if !plain {
			p.irregular[c] = true
		} else if math.IsNaN(x) {
			p.missing[c]++
		}
	}
	t.Lines[at] = int32(line)
	p.rows++
}
