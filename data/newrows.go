package data

import (
	"context"
	"fmt"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/delimited"
	"sgdtui/data/internal/idx"
	"sgdtui/data/internal/libsvm"
	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
)

// Read encodes and scales new rows as the training rows were: one row for each in the file, in
// order, with every target 0. The label may be absent, and is not read. Of the options it uses
// Source, which must be a file or "-", Stdin, Progress and OptionName. The notices say what was
// filled in or left out.
func (e *Encoding) Read(ctx context.Context, o Options) (rows *Set, notices []string, err error) {
	if err := e.Check(); err != nil {
		return nil, nil, err
	}
	j := newJob(ctx, o, &Report{}, e)
	in, err := j.open(o.Source, OptionSource)
	if err != nil {
		return nil, nil, err
	}
	switch {
	case in.kind() == KindTable && e.Indices == nil:
		rows, err = j.newTableRows(in)
	case in.kind() == KindLIBSVM && e.Kind != KindTable:
		rows, err = j.newLIBSVMRows(in)
	case in.kind() == KindIDX && e.Kind != KindTable && e.Indices == nil:
		rows, err = j.newIDXRows(in)
	default:
		err = in.Errorf("this is in %s form, and the training data was in %s form; give the rows in that", in.format, e.Kind)
	}
	if err != nil {
		return nil, nil, err
	}
	rows.Classes = e.Target.Classes
	e.scaling().apply(rows)
	j.Stage(1, 1)
	return rows, j.Notices, j.Advance(1)
}

func (j *job) newTableRows(in input) (*Set, error) {
	t, err := j.readTable(in, j.encoding.hints())
	if err != nil {
		return nil, err
	}
	columns, sources, err := j.encoding.locate(t)
	if err != nil {
		return nil, err
	}
	if t.Names != nil && j.encoding.Header == nil {
		j.Notice("%s: skipped as column names; the training data had none, so columns go by position", t.At(t.TopLine))
	}
	asText := make([]bool, t.Width)
	for c := range asText {
		asText[c] = t.Text[c] != nil
	}
	for k, c := range sources {
		asText[c] = asText[c] || columns[k].Categories != nil
	}
	if err := t.KeepText(j.Job, asText); err != nil {
		return nil, err
	}
	f, all := newFrame(t), leadingPartition(t.Rows, 0).train
	encoders := make([]encoder, len(columns))
	for k, c := range sources {
		col, read := f.column(c), (*column).readAsNumbers
		if columns[k].Categories != nil {
			read = (*column).readAsWritten
		}
		if t.Text[c] != nil {
			if err := col.interpret(j.Context, t.Text[c], t.Mark, f.files, read); err != nil {
				return nil, err
			}
		}
		encoders[k] = newEncoder(columns[k], c, col)
		encoders[k].describeGaps(col, all, &j.Log)
		encoders[k].describeUnseen(col, f.files, &j.Log)
	}
	return f.encode(encoders, all)
}

// hints tells the reader of a table what the training data showed.
func (e *Encoding) hints() delimited.Hints {
	hints := delimited.Hints{Expected: make([]string, e.Features), Mentioned: e.Header, Values: map[string]bool{}}
	if e.Kind == KindTable {
		hints.Expected = hints.Expected[:len(e.Columns)]
	}
	for k, c := range e.Columns {
		if e.Header != nil {
			hints.Expected[k] = e.Header[c.Position-1]
		}
		for _, category := range c.Categories {
			hints.Values[category] = true
		}
	}
	if e.DecimalComma {
		hints.Mark = ','
	}
	return hints
}

// locate gives the columns to encode and where each is in a new table. They go by name if both
// tables have a header, and otherwise by position, with or without the label.
func (e *Encoding) locate(t *delimited.Table) (columns []EncodedColumn, sources []int, err error) {
	if e.Kind != KindTable {
		return e.locateNumbers(t)
	}
	var named []int
	if e.Header != nil && t.Names != nil {
		named = matchNames(e.Header, t.Names)
	}
	for k, c := range e.Columns {
		at := c.Position - 1
		switch {
		case named != nil && named[at] < 0:
			return nil, nil, fmt.Errorf("%s lacks the column %s, which the training data had; add it, even if it is empty", t.Name, cell.Excerpt(c.Name))
		case named != nil:
			at = named[at]
		case t.Width == e.Width, t.Width == e.Width-1 && c.Position < e.Target.Position:
		case t.Width == e.Width-1:
			at--
		case t.Width == len(e.Columns):
			at = k
		default:
			return nil, nil, fmt.Errorf("%s has %s and the training data had %d with its label; give the same columns, with or without the label",
				t.Name, format.Counted(t.Width, "column"), e.Width)
		}
		sources = append(sources, at)
	}
	return e.Columns, sources, nil
}

// locateNumbers reads a table as features that have only numbers: all its columns, less any label.
func (e *Encoding) locateNumbers(t *delimited.Table) (columns []EncodedColumn, sources []int, err error) {
	label := -1
	if t.Width == e.Features+1 {
		label = defaultTarget(t.Names, make([]string, t.Width), t.Width-1)
	} else if t.Width != e.Features {
		return nil, nil, fmt.Errorf("%s has %s and the training data had %s; give one column for each, with or without a label after them",
			t.Name, format.Counted(t.Width, "column"), format.Counted(e.Features, "feature"))
	}
	for c := range t.Width {
		if c != label {
			columns, sources = append(columns, EncodedColumn{}), append(sources, c)
		}
	}
	return columns, sources, nil
}

func (j *job) newLIBSVMRows(in input) (*Set, error) {
	rows, err := libsvm.Read(j.Job, []*source.File{in.File})
	if err != nil {
		return nil, err
	}
	if int(rows.Lowest) < j.encoding.FirstIndex {
		return nil, in.Errorf("its indices count from 0, and the training data's from 1; number them alike")
	}
	set, unknown := j.encoding.renumber(rows)
	if unknown > 0 {
		j.Notice("left out %s of features that were not trained on", format.Counted(unknown, "value"))
	}
	return set, nil
}

func (j *job) newIDXRows(in input) (*Set, error) {
	images, err := idx.Parse(in.File)
	if err != nil {
		return nil, err
	}
	if images.PerRow != j.encoding.Features {
		return nil, in.Errorf("it has %s an item, and the training data had %d", format.Counted(images.PerRow, "value"), j.encoding.Features)
	}
	return j.decodeIDX([]*idx.Array{images}, images.Rows, 0.5)
}
