package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/hugepage"
)

// table is the cells of a delimited file. A column is held as numbers while all its cells are plain
// numbers or missing, and as text otherwise.
type table struct {
	origin
	names     []string // tidy; nil with no header
	width     int
	separator byte
	mark      byte // the decimal mark, or 0 if the first rows do not show it
	chunks    []chunk

	numbers []float64  // rows × width, NaN where missing
	missing []int      // by column
	text    [][]string // by column; nil for a column of numbers
}

var errNoRows = errors.New("there are no rows of data below the header")

var totalsLabel = regexp.MustCompile(`(?i)^(grand total|totals?|sum|mean|average):?$`)

// readTable parses delimited text. The unit is what messages call its lines.
func (j *job) readTable(name, unit, text string, separator byte) (*table, error) {
	t := &table{origin: origin{name: name, unit: unit}, separator: separator}
	sample := takeSample(text, separator)
	width := commonWidth(sample)
	switch {
	case len(sample) == 0:
		return nil, fmt.Errorf("%s: every cell is empty", name)
	case width == 0:
		return nil, fmt.Errorf("%s: found only one column; a table needs features and a target, parted by commas, semicolons, tabs, bars or spaces", name)
	case width > maxColumns:
		return nil, fmt.Errorf("%s: it has more than the limit of %d columns; use LIBSVM text for data this wide", name, maxColumns)
	}
	l := findLayout(sample, width, append([]string{j.options.Target}, j.options.Drop...))
	if len(l.data) == 0 {
		return nil, fmt.Errorf("%s: %w", name, errNoRows)
	}
	t.width, t.mark = l.width, chooseMark(l.data, separator)
	if l.header != nil {
		for _, cell := range l.header.cells[:l.width] {
			t.names = append(t.names, tidy(cell))
		}
	}
	t.describe(l, j.report)
	t.chunks = cutChunks(t.withoutTotals(text[l.data[0].start:], l, j.report), l.data[0].line, recordEnd(separator))

	// The sample usually shows which columns are text, which saves a second pass.
	asText := make([]bool, t.width)
	for _, r := range l.data {
		for c, cell := range r.cells[:min(t.width, len(r.cells))] {
			if _, plain := t.plainValue(cell); !plain {
				asText[c] = true
			}
		}
	}
	return t, t.parse(j, asText)
}

func (t *table) describe(l layout, r *Report) {
	form := "no header, so columns go by position"
	if l.header != nil {
		form = fmt.Sprintf("column names on %s %d", t.unit, l.header.line)
	}
	if t.unit == "line" {
		form = "separated by " + separatorNames[t.separator] + ", " + form
	}
	if t.mark == ',' {
		form += ", decimal commas"
	}
	r.decide("%s: %s, %s", t.name, format.Counted(t.width, "column"), form)
	if len(l.titles) > 0 {
		r.notice("%s: skipped %s above the table, starting with %s", t.name, format.Counted(len(l.titles), t.unit), excerpt(strings.Join(l.titles[0].cells, " ")))
	}
	if l.units != nil {
		r.notice("%s: skipped as a second row of headings or units", t.at(l.units.line))
	}
}

// withoutTotals cuts off a last row that a spreadsheet user added to sum up the others.
func (t *table) withoutTotals(body string, l layout, r *Report) string {
	start := 1 + strings.LastIndexByte(strings.TrimRight(body, " \t\r\n"+string(t.separator)), '\n')
	last := takeSample(body[start:], t.separator)
	if start == 0 || len(last) == 0 {
		return body
	}
	c := slices.IndexFunc(last[0].cells, func(cell string) bool { return cell != "" && !isNumber(cell) })
	if c < 0 || !totalsLabel.MatchString(last[0].cells[c]) {
		return body
	}
	label := last[0].cells[c]
	// "Average" may be an ordinary value of its column, and then occurs earlier too.
	if strings.Contains(body[:start], label) {
		return body
	}
	r.notice("%s: skipped as a row of totals (%s)", t.at(l.data[0].line+strings.Count(body[:start], "\n")), excerpt(label))
	return body[:start]
}

// plainValue reads a cell that is a plain number, or missing, which gives NaN.
func (t *table) plainValue(cell string) (x float64, plain bool) {
	if x, ok := parseNumber(cell, cmp.Or(t.mark, '.')); ok {
		return x, true
	}
	return math.NaN(), isMissing(cell)
}

// parse reads the rows, keeping the text of the columns asked for and of any that turn out to need it.
func (t *table) parse(j *job, asText []bool) error {
	parts, capacity := make([]tablePart, len(t.chunks)), 0
	for k, c := range t.chunks {
		// A row takes at least a byte a cell, which bounds the memory by the size of the file.
		parts[k] = tablePart{table: t, first: capacity}
		capacity += min(c.lines, len(c.text)/t.width+1)
	}
	if err := checkSize(float64(capacity), float64(t.width)); err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	if cap(t.numbers) < capacity*t.width {
		t.numbers = hugepage.Make[float64](capacity * t.width)
	}
	t.numbers, t.lines = t.numbers[:capacity*t.width], make([]int32, capacity)
	t.text, t.missing = make([][]string, t.width), make([]int, t.width)
	for c, wanted := range asText {
		if wanted {
			t.text[c] = make([]string, capacity)
		}
	}
	if err := j.inParallel(0.7, len(parts), func(k int) error { return parts[k].parse(t.chunks[k]) }); err != nil {
		return err
	}
	needed := slices.Clone(asText)
	for _, part := range parts {
		for c := range needed {
			needed[c] = needed[c] || part.irregular[c]
			t.missing[c] += part.missing[c]
		}
	}
	if !slices.Equal(needed, asText) {
		return t.parse(j, needed)
	}
	if t.closeGaps(parts); t.rows == 0 {
		return fmt.Errorf("%s: %w", t.name, errNoRows)
	}
	return nil
}

// closeGaps moves each part's rows up to the end of the one before.
func (t *table) closeGaps(parts []tablePart) {
	t.rows = 0
	for _, part := range parts {
		if from, to := part.first, part.first+part.rows; from > t.rows {
			copy(t.numbers[t.rows*t.width:], t.numbers[from*t.width:to*t.width])
			copy(t.lines[t.rows:], t.lines[from:to])
			for _, cells := range t.text {
				if cells != nil {
					copy(cells[t.rows:], cells[from:to])
				}
			}
		}
		t.rows += part.rows
	}
	t.numbers, t.lines = t.numbers[:t.rows*t.width], t.lines[:t.rows]
	for c, cells := range t.text {
		if cells != nil {
			t.text[c] = cells[:t.rows]
		}
	}
}

// tablePart is the rows of one chunk, written straight into their place in the table.
type tablePart struct {
	table       *table
	first, rows int
	irregular   []bool // by column: a cell is neither a plain number nor missing
	missing     []int
}

func (p *tablePart) parse(from chunk) error {
	t := p.table
	p.irregular, p.missing = make([]bool, t.width), make([]int, t.width)
	// runEnd[c] is the first column from c on whose text is kept.
	runEnd := make([]int, t.width+1)
	runEnd[t.width] = t.width
	for c := t.width - 1; c >= 0; c-- {
		if runEnd[c] = runEnd[c+1]; t.text[c] != nil {
			runEnd[c] = c
		}
	}
	s := scanner{text: from.text, separator: t.separator, line: from.firstLine}
	values, cells := make([]float64, t.width), make([]string, t.width)
	var slow []int // the columns of this row that were read as text
	for !s.done() {
		line, start, count, filled := s.line, s.at, 0, 0
		slow = slow[:0]
		for last := false; !last; {
			if count < t.width {
				var run int
				if run, last = s.numbers(values[count:runEnd[count]], cmp.Or(t.mark, '.')); run > 0 {
					count += run
					filled = count
					continue
				}
			}
			var cell string
			if cell, last = s.cell(); cell != "" {
				filled = count + 1
			}
			if count < t.width {
				cells[count], slow = cell, append(slow, count)
			}
			count++
		}
		switch {
		case filled == 0:
		case count >= t.width && filled <= t.width:
			p.store(line, values, cells, slow)
		case !isRemark(strings.TrimSpace(from.text[start:s.at])):
			return fmt.Errorf("%s: this row has %s where the table has %d; mend or delete it", t.at(line), format.Counted(count, "cell"), t.width)
		}
	}
	return nil
}

func (p *tablePart) store(line int, values []float64, cells []string, slow []int) {
	t, row := p.table, p.first+p.rows
	for _, c := range slow {
		if t.text[c] != nil {
			t.text[c][row] = cells[c]
			continue
		}
		var plain bool
		if values[c], plain = t.plainValue(cells[c]); !plain {
			p.irregular[c] = true
		} else if math.IsNaN(values[c]) {
			p.missing[c]++
		}
	}
	copy(t.numbers[row*t.width:], values)
	t.lines[row] = int32(line)
	p.rows++
}
