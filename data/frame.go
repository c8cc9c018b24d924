package data

import (
	"fmt"
	"math"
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
	target  int
	dropped []string // by column: why it is left out, or ""
}

func newFrame(t *delimited.Table) *frame {
	return &frame{Table: t, files: source.Origins{t.Origin}, dropped: make([]string, t.Width)}
}

const droppedByUser = "as asked"

func (j *job) readTable(in input, hints delimited.Hints) (*delimited.Table, error) {
	if in.format == formatXLSX {
		return xlsx.Read(j.Job, in.File, hints)
	}
	return delimited.Read(j.Job, source.Origin{Name: in.Name, Unit: "line"}, in.Text(), hints)
}

func (j *job) readTables(inputs []input) (*contents, error) {
	tables := make([]*delimited.Table, len(inputs))
	for k, in := range inputs {
		var err error
		if tables[k], err = j.readTable(in, delimited.Hints{Mentioned: append([]string{j.options.Target}, j.options.Drop...)}); err != nil {
			return nil, err
		}
	}
	f := newFrame(tables[0])
	if inputs[0].format == formatTable {
		j.report.Format = map[byte]string{',': "csv", ';': "csv", '\t': "tsv", '|': "delimited", ' ': "delimited"}[f.Separator]
	}
	if err := f.chooseColumns(j); err != nil {
		return nil, err
	}
	if len(tables) > 1 {
		if err := f.appendRows(j, tables[1]); err != nil {
			return nil, err
		}
	}
	if err := f.interpret(j); err != nil {
		return nil, err
	}
	if c := f.target; j.options.Target == "" && f.hasIdentifierName(c) && f.identifies(c) != "" {
		return nil, fmt.Errorf("%s: the last column, %s, only numbers the rows; choose the label with %s", f.Name, f.columnName(c), j.options.name(OptionTarget))
	}
	features := func(rows labelled, train []int32) (*Set, Scaling, error) {
		encoders, err := f.fit(j, rows, train)
		if err != nil {
			return nil, "", err
		}
		set, err := f.encode(encoders, rows.rows)
		if err == nil && set.Sparse != nil {
			j.Decide("stored sparse: a row sets at most %d of the %d features", len(encoders), set.Features)
		}
		return set, Standard, err
	}
	return &contents{files: f.files, labels: f.columns[f.target], features: features}, nil
}

// exactName is a column's tidy name, or else its position.
func (f *frame) exactName(c int) string {
	if f.Names == nil || f.Names[c] == "" {
		return "column " + strconv.Itoa(c+1)
	}
	return f.Names[c]
}

func (f *frame) columnName(c int) string { return cell.DisplayName(f.exactName(c)) }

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
		if v < 0 && f.dropped[c] == "" {
			return nil, fmt.Errorf("%s lacks the column %s that %s has; add it there, or leave it out with %s", val.Name, f.columnName(c), f.Name, o.name(OptionDrop))
		}
	}
	return match, nil
}

// appendRows puts the validation table's rows under the frame's, so that both are read alike.
func (f *frame) appendRows(j *job, val *delimited.Table) error {
	match, err := f.matchColumns(val, j.options)
	if err != nil {
		return err
	}
	if err := source.CheckSize(float64(f.Rows+val.Rows), float64(f.Width)); err != nil {
		return fmt.Errorf("%s: %w", val.Name, err)
	}
	ownText, valText, unused := make([]bool, f.Width), make([]bool, val.Width), val.Width
	for c, v := range match {
		if v >= 0 {
			ownText[c] = f.Text[c] != nil || val.Text[v] != nil
			valText[v], unused = ownText[c], unused-1
		}
	}
	if unused > 0 {
		j.Notice("%s: left out %s that %s lacks", val.Name, format.Counted(unused, "column"), f.Name)
	}
	if err := f.KeepText(j.Job, ownText); err != nil {
		return err
	}
	if err := val.KeepText(j.Job, valText); err != nil {
		return err
	}
	f.Numbers = slices.Grow(f.Numbers, val.Rows*f.Width)
	for row := range val.Rows {
		for _, v := range match {
			x := math.NaN()
			if v >= 0 {
				x = val.Numbers[row*val.Width+v]
			}
			f.Numbers = append(f.Numbers, x)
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

// column is a view of the matrix. Where the table has kept text, that is still to be interpreted.
func (f *frame) column(c int) *column {
	return &column{name: f.columnName(c), values: f.Numbers[c:], stride: f.Width, rows: f.Rows, missing: f.Missing[c]}
}

// interpret reads the text columns, except those that the user drops: nothing in them is an error.
func (f *frame) interpret(j *job) error {
	f.columns = make([]*column, f.Width)
	return j.InParallel(0.4, f.Width, func(c int) error {
		read := (*column).readAsFeature
		if c == f.target {
			read = (*column).readAsLabels
		}
		if f.columns[c] = f.column(c); f.Text[c] == nil || f.dropped[c] != "" {
			return nil
		}
		return f.columns[c].interpret(j.Context, f.Text[c], f.Mark, f.files, read)
	})
}
