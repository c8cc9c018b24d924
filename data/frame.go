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

// frame is the rows of a table, as named columns over one matrix.
type frame struct {
	*delimited.Table
	columns []*column
	named   map[string][]int // the columns of each name
	target  int
	train   []int32 // the rows that the encoding is fitted on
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
	return delimited.Open(j.Job, source.Origin{Name: in.Name, Unit: "line"}, in.Content, hints)
}

var separatorFormats = map[byte]string{',': "csv", ';': "csv", '\t': "tsv", '|': "delimited", ' ': "delimited"}

func (j *job) readTable(in input) (contents, error) {
	o := j.options
	t, err := j.openTable(in, delimited.Hints{
		Mentioned: slices.Concat([]string{o.Target}, o.Drop, o.Categorical, o.Numeric),
	})
	if err != nil {
		return contents{}, err
	}
	if in.format == formatTable {
		j.report.Format = separatorFormats[t.Separator]
	}
	j.table = newFrame(t)
	if err := j.table.readColumns(j); err != nil {
		return contents{}, err
	}
	rows, err := j.readTargets(j.table.columns[j.table.target], false)
	if err != nil {
		return contents{}, err
	}
	set, err := j.table.features(j, rows)
	if j.isOld() {
		return contents{rows, set, Standard}, err
	}
	return contents{rows, set, StandardNumbers}, err
}

// readColumns chooses the target, parses the rows and settles the other columns' types.
func (f *frame) readColumns(j *job) error {
	o := j.options
	if err := f.chooseColumns(j); err != nil {
		return err
	}
	last := f.lastColumn()
	err := f.parse(j, func(at int) bool {
		saved := o.savedType(at)
		return at == f.target || f.columns[at].declared == OptionCategorical ||
			saved == TypeCategory || saved == TypeTruth
	})
	if err != nil {
		return err
	}
	if err := f.settleTypes(j); err != nil {
		return err
	}
	if o.Target == "" && o.Types == nil && f.doubtsTarget(last) {
		return fmt.Errorf("%s: the last column, %s, only numbers the rows or starts empty; choose the label with %s",
			f.Name, f.columns[f.lastColumn()].name, o.name(OptionTarget))
	}
	if o.PercentPoints && !slices.ContainsFunc(f.columns, func(c *column) bool { return c.percent }) {
		j.Notice("%s has no effect on the features, since no cell is text such as 24%%; a workbook holds that as 0.24",
			o.name(OptionPercentPoints))
	}
	return nil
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

// parse reads the rows. It keeps the text of the columns asked for, and of any that are not plain numbers.
func (f *frame) parse(j *job, asText func(column int) bool) error {
	if err := f.Parse(j.Job, asText); err != nil {
		return err
	}
	for at, c := range f.columns {
		c.origin, c.mark, c.cells, c.missing = f.Origin, f.Mark, f.Text[at], f.Missing[at]
		c.values, c.stride, c.rows = f.Numbers[at:], f.Width, f.Rows
	}
	return nil
}
