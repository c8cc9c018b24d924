package data

import (
	"context"
	"fmt"
	"math"
	"slices"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/delimited"
	"sgdtui/internal/format"
	"sgdtui/internal/sample"
)

// Read encodes and scales new rows as the training rows were: one row for each in the file, in
// order, with every target 0. The label may be absent. Of the options it uses Source, which must be
// a file or "-", Stdin, Progress and OptionName. The notices say what was filled in or left out.
func (e *Encoding) Read(ctx context.Context, o Options) (rows *Set, notices []string, err error) {
	rows, notices, err = e.ReadLabelled(ctx, o)
	if err == nil {
		clear(rows.Targets)
	}
	return rows, notices, err
}

// ReadLabelled is [Encoding.Read] with the rows' own targets: a number in the target's units, or a class's
// index, which is −1 for a class that training lacked. A row with no label that can be read has NaN.
func (e *Encoding) ReadLabelled(ctx context.Context, o Options) (rows *Set, notices []string, err error) {
	if err := e.Check(); err != nil {
		return nil, nil, err
	}
	j := newJob(ctx, Options{Stdin: o.Stdin, Progress: o.Progress, OptionName: o.OptionName}, &Report{}, e)
	j.predicting = true
	in, err := j.open(o.Source, OptionSource)
	if err != nil {
		return nil, nil, err
	}
	rows, _, err = j.newRows(in)
	if err != nil {
		return nil, nil, err
	}
	j.checkSizes(rows, "new rows")
	rows.rescale(e.Shift, e.Divisor)
	return rows, j.Notices, j.Finish()
}

// newRows reads a file under the job's encoding, and does not scale it. The labels are nil if it has none.
func (j *job) newRows(in input) (rows *Set, labels *column, err error) {
	e := j.encoding
	switch {
	case in.kind() == KindTable && e.Indices == nil:
		rows, labels, err = j.newTableRows(in)
	case in.kind() == KindLIBSVM && e.Kind != KindTable:
		rows, labels, err = j.newLIBSVMRows(in)
	case in.kind() == KindIDX && e.Kind != KindTable && e.Indices == nil:
		rows, labels, err = j.newIDXRows(in)
	default:
		err = in.Errorf("this is in %s form, and the training data was in %s form; give the rows in that",
			in.format, e.Kind)
	}
	if err != nil {
		return nil, nil, err
	}
	rows.Classes, rows.Targets = e.Target.Classes, slices.Repeat([]float64{math.NaN()}, rows.Rows())
	if labels == nil {
		return rows, nil, nil
	}
	err = j.readAs(labels, rows.Classes != nil)
	if err == nil {
		rows.Targets = labels.targets(rows.Classes)
	} else if j.predicting {
		err = nil // the rows are answered whatever stands in that column
	}
	return rows, labels, err
}

func (j *job) newTableRows(in input) (rows *Set, labels *column, err error) {
	hints := j.encoding.hints()
	hints.EveryRow = j.predicting
	t, err := j.openTable(in, hints)
	if err != nil {
		return nil, nil, err
	}
	f := newFrame(t)
	columns, sources, err := j.encoding.locate(f)
	if err != nil {
		return nil, nil, err
	}
	if t.Names != nil && j.encoding.Header == nil {
		j.Notice("%s: skipped as column names; the training data had none, so columns go by position", t.At(t.TopLine))
	}
	asText := map[int]bool{f.target: true}
	for k, at := range sources {
		asText[at] = columns[k].Categories != nil
	}
	if err := f.parse(j, func(at int) bool { return asText[at] }); err != nil {
		return nil, nil, err
	}
	encoders, all := make([]encoder, len(columns)), sample.Sequence(t.Rows)
	for k, at := range sources {
		c := f.columns[at]
		if err := j.readAs(c, asText[at]); err != nil {
			return nil, nil, err
		}
		j.describeReading(c)
		if c.levels == nil && c.missing > 0 && j.table != nil && in.Path == j.options.ValSource {
			columns[k].Fill = j.table.columns[columns[k].Position-1].median(j.table.train, true)
		}
		encoders[k] = newEncoder(columns[k], at, c)
		encoders[k].describeGaps(c, all, &j.Log)
		if err := encoders[k].checkUnseen(j, c); err != nil {
			return nil, nil, err
		}
	}
	j.describeSecondTable(f, in.format)
	if f.target >= 0 { // encoding the rows writes over the frame's own column
		labels = newLabels(f.Text[f.target], f.Origin)
		labels.name, labels.mark = f.columns[f.target].name, f.Mark
	}
	rows, err = f.encode(encoders, all, true)
	return rows, labels, err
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

// locate gives the columns to encode and where each is in a new table, and finds its target, which is
// −1 if absent. They go by name if both tables have a header, and otherwise by position.
func (e *Encoding) locate(t *frame) (columns []EncodedColumn, sources []int, err error) {
	t.target = -1
	if e.Kind != KindTable {
		return e.locateNumbers(t)
	}
	var named []int
	if e.Header != nil && t.Names != nil {
		named = matchNames(e.Header, t.Names)
		t.target = named[e.Target.Position-1]
	} else if t.Width == e.Width {
		t.target = e.Target.Position - 1
	}
	for k, c := range e.Columns {
		at := c.Position - 1
		switch {
		case named != nil && named[at] < 0:
			return nil, nil, fmt.Errorf("%s lacks the column %s, which the training data had; "+
				"add it, even if it is empty", t.Name, cell.Excerpt(c.Name))
		case named != nil:
			at = named[at]
		case t.Width == e.Width, t.Width == e.Width-1 && c.Position < e.Target.Position:
		case t.Width == e.Width-1:
			at--
		case t.Width == len(e.Columns):
			at = k
		default:
			return nil, nil, fmt.Errorf("%s has %s and the training data had %d with its label; "+
				"give the same columns, with or without the label", t.Name, format.Counted(t.Width, "column"), e.Width)
		}
		sources = append(sources, at)
	}
	return e.Columns, sources, nil
}

// locateNumbers reads a table as features that have only numbers: all its columns, less any label.
func (e *Encoding) locateNumbers(t *frame) (columns []EncodedColumn, sources []int, err error) {
	if t.Width == e.Features+1 {
		t.target = t.defaultTarget(t.Width - 1)
	} else if t.Width != e.Features {
		return nil, nil, fmt.Errorf("%s has %s and the training data had %s; give one column for each, "+
			"with or without a label after them",
			t.Name, format.Counted(t.Width, "column"), format.Counted(e.Features, "feature"))
	}
	for c := range t.Width {
		if c != t.target {
			columns, sources = append(columns, EncodedColumn{}), append(sources, c)
		}
	}
	return columns, sources, nil
}
