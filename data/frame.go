package data

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/format"
)

// frame is the rows of one table, or of two, as named columns over one matrix.
type frame struct {
	*table
	files   origins
	columns []*column
	target  int
	dropped []string // by column: why it is left out, or ""
}

const droppedByUser = "as --drop asks"

func (j *job) readTables(inputs []*input, formats []string) (*contents, error) {
	tables := make([]*table, len(inputs))
	for k, in := range inputs {
		var err error
		if formats[k] == formatXLSX {
			tables[k], err = j.readWorkbook(in)
		} else {
			text := withLineFeeds(in.content)
			tables[k], err = j.readTable(in.name, "line", text, chooseSeparator(text))
		}
		if err != nil {
			return nil, err
		}
	}
	f := &frame{table: tables[0], files: origins{tables[0].origin}, dropped: make([]string, tables[0].width)}
	if formats[0] == formatTable {
		j.report.Format = map[byte]string{',': "csv", ';': "csv", '\t': "tsv", '|': "delimited", ' ': "delimited"}[f.separator]
	}
	if err := f.chooseColumns(j.options); err != nil {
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
	if c := f.target; j.options.Target == "" && f.hasIdentifierName(c) && f.uselessNumbers(c) != "" {
		return nil, fmt.Errorf("%s: the last column, %s, only numbers the rows; choose the label with --target", f.name, f.columnName(c))
	}
	j.report.Target = f.columnName(f.target)
	encode := func(rows labelled, train []int32) (*Set, Scaling, error) { return f.encode(rows, train, j.report) }
	return &contents{files: f.files, labels: f.columns[f.target], features: encode}, nil
}

func (t *table) columnName(c int) string {
	if t.names == nil || t.names[c] == "" {
		return "column " + strconv.Itoa(c+1)
	}
	return displayName(t.names[c])
}

// nameKey is the same for "Body Mass" and "body_mass".
func nameKey(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", " ")) }

// find looks a column up by its exact name, then by a like name, then by its position from 1.
func (t *table) find(flag, wanted string) (int, error) {
	wanted = tidy(wanted)
	var names []string
	var exact, alike []int
	for c := range t.width {
		names = append(names, t.columnName(c))
		if names[c] == wanted || names[c] == displayName(wanted) {
			exact = append(exact, c)
		} else if nameKey(names[c]) == nameKey(wanted) {
			alike = append(alike, c)
		}
	}
	if len(exact) == 0 {
		exact = alike
	}
	position, err := strconv.Atoi(wanted)
	switch {
	case len(exact) == 1:
		return exact[0], nil
	case len(exact) > 1:
		return 0, optionErrorf("%s: columns %d and %d of %s are both called %q; give a position", flag, exact[0]+1, exact[1]+1, t.name, wanted)
	case err == nil && position >= 1 && position <= t.width:
		return position - 1, nil
	case t.names == nil:
		return 0, optionErrorf("%s: %s has no column %q; it has no header, so give a position from 1 to %d", flag, t.name, wanted, t.width)
	}
	return 0, optionErrorf("%s: %s has no column %q; give a position from 1 to %d or one of %s", flag, t.name, wanted, t.width, listed(names))
}

// chooseColumns settles the target, by default the last column that is neither dropped nor a mere
// trailing separator.
func (f *frame) chooseColumns(o Options) (err error) {
	for _, name := range o.Drop {
		c, err := f.find("--drop", name)
		if err != nil {
			return err
		}
		f.dropped[c] = droppedByUser
	}
	if o.Target != "" {
		if f.target, err = f.find("--target", o.Target); err == nil && f.dropped[f.target] != "" {
			return optionErrorf("%s is both the target and dropped; take it out of --drop", f.columnName(f.target))
		}
		return err
	}
	for f.target = f.width - 1; f.target >= 0; f.target-- {
		if c := f.target; f.dropped[c] == "" && (f.names != nil || f.missing[c] < f.rows) {
			return nil
		}
	}
	return optionErrorf("%s has no column left to be the target; drop fewer", f.name)
}

// matchColumns gives the validation table's column for each of the frame's, or −1 where a dropped
// one has none. Columns go by name if both tables have a header.
func (f *frame) matchColumns(val *table) ([]int, error) {
	named := f.names != nil && val.names != nil
	if !named && val.width != f.width {
		return nil, fmt.Errorf("%s has %d columns and %s has %d; give both files a header, or the same columns", val.name, val.width, f.name, f.width)
	}
	byName := map[string][]int{}
	for c, name := range val.names {
		byName[nameKey(name)] = append(byName[nameKey(name)], c)
	}
	match := make([]int, f.width)
	for c := range match {
		if match[c] = c; !named {
			continue
		}
		switch key := nameKey(f.names[c]); {
		case len(byName[key]) > 0:
			match[c], byName[key] = byName[key][0], byName[key][1:]
		case f.dropped[c] != "":
			match[c] = -1
		default:
			return nil, fmt.Errorf("%s lacks the column %s that %s has; add it there, or --drop it", val.name, f.columnName(c), f.name)
		}
	}
	return match, nil
}

// appendRows puts the validation table's rows under the frame's, so that both are read alike.
func (f *frame) appendRows(j *job, val *table) error {
	match, err := f.matchColumns(val)
	if err != nil {
		return err
	}
	if err := checkSize(float64(f.rows+val.rows), float64(f.width)); err != nil {
		return fmt.Errorf("%s: %w", val.name, err)
	}
	ownText, valText, unused := make([]bool, f.width), make([]bool, val.width), val.width
	for c, v := range match {
		if v >= 0 {
			ownText[c] = f.text[c] != nil || val.text[v] != nil
			valText[v], unused = ownText[c], unused-1
		}
	}
	if unused > 0 {
		j.report.notice("%s: left out %s that %s lacks", val.name, format.Counted(unused, "column"), f.name)
	}
	if err := f.keepText(j, ownText); err != nil {
		return err
	}
	if err := val.keepText(j, valText); err != nil {
		return err
	}
	f.numbers = slices.Grow(f.numbers, val.rows*f.width)
	for row := range val.rows {
		for _, v := range match {
			x := math.NaN()
			if v >= 0 {
				x = val.numbers[row*val.width+v]
			}
			f.numbers = append(f.numbers, x)
		}
	}
	for c, v := range match {
		if v >= 0 {
			f.text[c] = append(f.text[c], val.text[v]...)
			f.missing[c] += val.missing[v]
		}
	}
	f.files = append(f.files, val.origin)
	f.rows += val.rows
	return nil
}

// keepText parses the table again if it has not kept the text of a column that is wanted.
func (t *table) keepText(j *job, wanted []bool) error {
	for c := range wanted {
		if wanted[c] && t.text[c] == nil {
			return t.parse(j, wanted)
		}
	}
	return nil
}

// interpret reads the text columns, except those that the user drops: nothing in them is an error.
func (f *frame) interpret(j *job) error {
	f.columns = make([]*column, f.width)
	return j.inParallel(0.4, f.width, func(c int) error {
		f.columns[c] = &column{name: f.columnName(c), values: f.numbers[c:], stride: f.width, rows: f.rows, missing: f.missing[c]}
		if f.text[c] == nil || f.dropped[c] != "" {
			return nil
		}
		return f.columns[c].interpret(j.ctx, f.text[c], f.mark, f.files)
	})
}
