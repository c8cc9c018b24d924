package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/delimited"
	"sgdtui/data/internal/source"
	"sgdtui/data/internal/xlsx"
	"sgdtui/internal/format"
)

// frame is the rows of one table, or of two, as named columns over one matrix.
type frame struct {
	*delimited.Table
	files   source.Origins
	columns []*column
	named   map[string][]int // the columns of each name
	target  int
}

// newFrame takes a table whose rows are still to be parsed.
func newFrame(t *delimited.Table) *frame {
	const longestName = 80
	f := &frame{Table: t, named: map[string][]int{}}
	for at := range t.Width {
		name := f.exactName(at)
		f.named[name] = append(f.named[name], at)
		key := func() string { return f.key(at) }
		f.columns = append(f.columns, &column{name: format.Shorten(name, longestName), key: key})
	}
	return f
}

func (j *job) openTable(in input, hints delimited.Hints) (*delimited.Table, error) {
	if in.format == formatXLSX {
		return xlsx.Open(j.Job, in.File, hints)
	}
	return delimited.Open(j.Job, source.Origin{Name: in.Name, Unit: "line"}, in.Text(), hints)
}

func (j *job) readTables(inputs []input) (*contents, error) {
	o, tables := j.options, make([]*delimited.Table, len(inputs))
	hints := delimited.Hints{Mentioned: slices.Concat([]string{o.Target}, o.Drop, o.Categorical, o.Numeric)}
	for k, in := range inputs {
		var err error
		if tables[k], err = j.openTable(in, hints); err != nil {
			return nil, err
		}
		j.mixesFormats = j.mixesFormats || in.format != inputs[0].format
	}
	f := newFrame(tables[0])
	if inputs[0].format == formatTable {
		j.report.Format = map[byte]string{',': "csv", ';': "csv", '\t': "tsv", '|': "delimited", ' ': "delimited"}[f.Separator]
	}
	if err := f.chooseColumns(j); err != nil {
		return nil, err
	}
	// Classes are kept as written, but a target that is sure to be regressed on needs no text.
	first, _ := tally(f.FirstNumbers(f.target))
	amounts := o.Task == Regress || o.Task == TaskAuto && len(first) > 2 && slices.ContainsFunc(first, isFraction)
	last := f.lastColumn()
	err := f.parse(j, tables[1:], func(at int) bool {
		saved := o.savedType(at)
		return at == f.target && !amounts || f.columns[at].declared == OptionCategorical ||
			saved == TypeCategory || saved == TypeTruth
	})
	if err != nil {
		return nil, err
	}
	if err := f.settleTypes(j); err != nil {
		return nil, err
	}
	if o.Target == "" && o.Types == nil && f.doubtsTarget(last) {
		return nil, fmt.Errorf("%s: the last column, %s, only numbers the rows or starts empty; choose the label with %s",
			f.Name, f.columns[f.lastColumn()].name, o.name(OptionTarget))
	}
	if o.PercentPoints && !slices.ContainsFunc(f.columns, func(c *column) bool { return c.percent }) {
		j.Notice("%s has no effect on the features, since no cell is text such as 24%%; a workbook holds that as 0.24",
			o.name(OptionPercentPoints))
	}
	return &contents{labels: f.columns[f.target], features: f.features}, nil
}

// exactName is a column's tidy name, or else its position. It does not hold on to the file.
func (f *frame) exactName(c int) string {
	if f.Names == nil || f.Names[c] == "" {
		return "column " + strconv.Itoa(c+1)
	}
	return strings.Clone(f.Names[c])
}

// matchNames gives the place among the others of each name, or −1. Equal names pair off in order,
// and then those that differ only in case or in "_" for a space.
func matchNames(names, others []string) []int {
	match, taken := slices.Repeat([]int{-1}, len(names)), make([]bool, len(others))
	for _, key := range []func(string) string{strings.Clone, cell.NameKey} {
		free := map[string][]int{}
		for c, name := range others {
			if !taken[c] {
				free[key(name)] = append(free[key(name)], c)
			}
		}
		for c, name := range names {
			if places := free[key(name)]; match[c] < 0 && len(places) > 0 {
				match[c], taken[places[0]], free[key(name)] = places[0], true, places[1:]
			}
		}
	}
	return match
}

// matchColumns gives the validation table's column for each of the frame's, or −1 where a dropped
// one has none. Columns go by name if both tables have a header.
func (f *frame) matchColumns(val *delimited.Table, o Options) ([]int, error) {
	if f.Names == nil || val.Names == nil {
		if val.Width != f.Width {
			return nil, fmt.Errorf("%s has %d columns and %s has %d; give both files a header, or the same columns", val.Name, val.Width, f.Name, f.Width)
		}
		blank := make([]string, f.Width)
		return matchNames(blank, blank), nil
	}
	match := matchNames(f.Names, val.Names)
	for c, v := range match {
		if v < 0 && f.columns[c].declared != OptionDrop {
			return nil, fmt.Errorf("%s lacks the column %s that %s has; add it there, or leave it out with %s",
				val.Name, f.columns[c].name, f.Name, o.name(OptionDrop))
		}
	}
	return match, nil
}

// parse reads the rows, and under them those of any validation table, so that both are read alike.
// It keeps the text of the columns asked for, and of any that are not plain numbers.
func (f *frame) parse(j *job, validation []*delimited.Table, asText func(column int) bool) error {
	if err := f.Parse(j.Job, asText); err != nil {
		return err
	}
	f.files = source.Origins{f.Origin}
	for _, val := range validation {
		if err := f.appendRows(j, val); err != nil {
			return err
		}
	}
	for at, c := range f.columns {
		c.files, c.mark, c.cells, c.missing = f.files, f.Mark, f.Text[at], f.Missing[at]
		c.values, c.stride, c.rows = f.Numbers[at:], f.Width, f.Rows
	}
	return nil
}

func (f *frame) appendRows(j *job, val *delimited.Table) error {
	match, err := f.matchColumns(val, j.options)
	if err != nil {
		return err
	}
	isText := map[int]bool{} // by the validation table's column, where it has a match
	for c, v := range match {
		if v >= 0 {
			isText[v] = f.Text[c] != nil
		}
	}
	if unused := val.Width - len(isText); unused > 0 {
		j.Notice("%s: left out %s that %s lacks", val.Name, format.Counted(unused, "column"), f.Name)
	}
	if err := val.Parse(j.Job, func(v int) bool { return isText[v] }); err != nil {
		return err
	}
	if err := f.Parse(j.Job, func(c int) bool { return match[c] >= 0 && val.Text[match[c]] != nil }); err != nil {
		return err
	}
	if err := source.CheckSize(float64(f.Rows+val.Rows), float64(f.Width)); err != nil {
		return fmt.Errorf("%s: %w", val.Name, err)
	}
	f.Numbers = append(f.Numbers, make([]float64, val.Rows*f.Width)...)
	for row := range val.Rows {
		for c, v := range match {
			f.Numbers[(f.Rows+row)*f.Width+c] = val.Numbers[row*val.Width+max(v, 0)] // a dropped column is never read
		}
	}
	for c, v := range match {
		if v >= 0 {
			f.Text[c] = append(f.Text[c], val.Text[v]...)
			f.Missing[c] += val.Missing[v]
		}
	}
	f.files = append(f.files, val.Origin)
	f.Rows += val.Rows
	return nil
}
