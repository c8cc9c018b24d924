// Package delimited reads tables from text whose cells are parted by commas, semicolons, tabs, bars
// or blanks.
package delimited

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
)

// Table is the cells of a delimited file. A column is held as numbers while all its cells are plain
// numbers or missing, and as text otherwise.
type Table struct {
	source.Origin
	Names     []string // tidy; nil with no header
	Rows      int
	Width     int
	Separator byte
	Mark      byte // the decimal mark, or 0 if the first rows do not show it
	TopLine   int  // the header's, or else the first row's

	Numbers []float64  // Rows × Width, NaN where missing
	Missing []int      // by column
	Text    [][]string // by column; nil for a column of numbers

	chunks   []source.Chunk
	numeric  []bool // by column: most of the first rows hold a number there
	asText   []bool // by column
	everyRow bool

	strayQuotes, emptyRows []int // lines
}

// Hints is what the caller knows of a table beforehand.
type Hints struct {
	Separator byte     // 0 if it is to be found
	Mark      byte     // the decimal mark to take if the rows do not show it
	Mentioned []string // names that, if a doubtful first row holds one, make it the header

	// Expected is the columns that the table should have, where it is read under a fitted encoding.
	// The first row that names them is the header, and one column may be enough.
	Expected []string
	Values   map[string]bool // words that, if a doubtful first row holds one, make it data
	EveryRow bool            // rows of totals, and rows whose cells are all empty, are rows too
}

var errNoRows = errors.New("there are no rows of data below the header")

var totalsLabel = regexp.MustCompile(`(?i)^(grand total|totals?|sum|mean|average):?$`)

// Open finds the layout of text whose lines end in LF. The origin gives the file's name and unit.
// Until [Table.Parse], Rows and Missing are those of the first rows.
func Open(j *source.Job, origin source.Origin, text string, hints Hints) (*Table, error) {
	t := &Table{Origin: origin, Separator: hints.Separator, everyRow: hints.EveryRow}
	if t.Separator == 0 {
		t.Separator = chooseSeparator(text, hints.Expected)
	}
	sample := takeSample(text, t.Separator)
	width := commonWidth(sample)
	if len(hints.Expected) == 1 {
		width = max(width, 1)
	}
	switch {
	case len(sample) == 0:
		return nil, fmt.Errorf("%s: every cell is empty", t.Name)
	case width == 0:
		return nil, fmt.Errorf("%s: found only one column; a table needs features and a target, "+
			"parted by commas, semicolons, tabs, bars or spaces", t.Name)
	case width > source.MaxColumns:
		return nil, fmt.Errorf("%s: it has more than the limit of %d columns; use LIBSVM text for data this wide",
			t.Name, source.MaxColumns)
	}
	p := newProfile(sample, width, hints.Values)
	l := p.findLayout(sample, hints)
	if len(l.data) == 0 {
		return nil, fmt.Errorf("%s: %w", t.Name, errNoRows)
	}
	t.Width, t.Mark, t.numeric = l.width, cmp.Or(chooseMark(l.data, t.Separator), hints.Mark), p.numeric
	start, line := l.data[0].start, l.data[0].line
	t.TopLine = line
	if l.header != nil {
		t.TopLine = l.header.line
		for _, name := range l.header.cells[:l.width] {
			t.Names = append(t.Names, cell.Tidy(name))
		}
	}
	if t.everyRow {
		first := l.startOfRows()
		start, line = first, line-strings.Count(text[first:start], "\n")
		text = strings.TrimRight(text, " \r\n") // or the blank lines that end one column would be rows
	}
	t.describe(l, &j.Log)
	t.chunks = source.CutChunks(t.withoutTotals(text[start:], line, &j.Log), line, recordEnd(t.Separator))
	t.survey(l.data)
	return t, nil
}

// survey counts the sample's missing cells and finds its text, which usually saves a second pass.
func (t *Table) survey(sample []record) {
	t.Rows, t.asText, t.Missing = len(sample), make([]bool, t.Width), slices.Repeat([]int{len(sample)}, t.Width)
	for _, r := range sample {
		for c, field := range r.cells[:min(t.Width, len(r.cells))] {
			_, plain := cell.Plain(field, cmp.Or(t.Mark, '.'))
			t.asText[c] = t.asText[c] || !plain
			if r.fits(t.Width) && !cell.IsMissing(field) {
				t.Missing[c]--
			}
		}
	}
}

// Parse reads the rows. It keeps the text of the columns asked for, and of any that are not plain numbers.
func (t *Table) Parse(j *source.Job, wanted func(column int) bool) error {
	for c := range t.asText {
		t.asText[c] = t.asText[c] || wanted(c)
	}
	err := t.parse(j)
	t.describeCells(&j.Log)
	return err
}

func (t *Table) describe(l layout, log *source.Log) {
	form := "no header, so columns go by position"
	if l.header != nil {
		form = fmt.Sprintf("column names on %s %d", t.Unit, l.header.line)
	}
	if t.Unit == "line" {
		form = "separated by " + separatorNames[t.Separator] + ", " + form
	}
	if t.Mark == ',' {
		form += ", decimal commas"
	}
	log.Decide("%s: %s, %s", t.Name, format.Counted(t.Width, "column"), form)
	if len(l.titles) > 0 {
		log.Notice("%s: skipped %s above the table, starting with %s",
			t.Name, format.Counted(len(l.titles), t.Unit), cell.Excerpt(strings.Join(l.titles[0].cells, " ")))
	}
	if l.doubtful {
		log.Notice("%s: read as column names, since it has a word over numbers; if it is a row, correct that cell",
			t.At(l.header.line))
	}
	if l.units != nil {
		log.Notice("%s: skipped as a second row of headings or units", t.At(l.units.line))
	}
}

func (t *Table) describeCells(log *source.Log) {
	if len(t.strayQuotes) > 0 {
		log.Notice("read %s as text, since whole rows lie before the next quote (first: %s)",
			format.Counted(len(t.strayQuotes), "stray quote"), t.At(t.strayQuotes[0]))
		log.Revise(2, "%s: a stray quote no longer swallows the rows after it", t.At(t.strayQuotes[0]))
	}
	if len(t.emptyRows) > 0 {
		log.Notice("kept %s in which every cell is empty (first: %s)",
			format.Counted(len(t.emptyRows), "row"), t.At(t.emptyRows[0]))
	}
}

// withoutTotals cuts off a last row that a spreadsheet user added to sum up the others.
func (t *Table) withoutTotals(body string, firstLine int, log *source.Log) string {
	start := 1 + strings.LastIndexByte(strings.TrimRight(body, " \t\r\n"+string(t.Separator)), '\n')
	last := takeSample(body[start:], t.Separator)
	if start == 0 || len(last) == 0 || t.everyRow {
		return body
	}
	c := slices.IndexFunc(last[0].cells, func(field string) bool { return field != "" && !cell.IsNumber(field) })
	if c < 0 || !totalsLabel.MatchString(last[0].cells[c]) {
		return body
	}
	label := last[0].cells[c]
	// "Average" may be an ordinary value of its column, and then occurs earlier too.
	if strings.Contains(body[:start], label) {
		return body
	}
	line := firstLine + strings.Count(body[:start], "\n")
	log.Notice("%s: skipped as a row of totals (%s)", t.At(line), cell.Excerpt(label))
	return body[:start]
}
