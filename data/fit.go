package data

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"sgdtui/data/internal/cell"
	"sgdtui/internal/format"
)

// fit decides from the training rows what becomes of each column, and reports it.
func (f *frame) fit(j *job, rows labelled, train []int32) ([]encoder, error) {
	r, encoding := j.report, j.encoding
	encoding.Width, encoding.DecimalComma = f.Width, f.Mark == ','
	encoding.Target.Name, encoding.Target.Position = f.columnName(f.target), f.target+1
	for _, name := range f.Names {
		encoding.Header = append(encoding.Header, strings.Clone(name)) // so as not to hold on to the file
	}
	f.dropUseless(&j.Log)
	var encoders []encoder
	var constant, reasons []string
	for c, col := range f.columns {
		entry := Column{Name: col.name, Role: RoleTarget, Missing: col.missing}
		if c != f.target && f.dropped[c] == "" && !slices.ContainsFunc(train, col.hasValue) {
			f.dropped[c] = "no values in the training rows"
		}
		switch {
		case f.dropped[c] != "":
			entry.Role, entry.Note = RoleDropped, f.dropped[c]
			reasons = append(reasons, col.name+" ("+entry.Note+")")
			if entry.Note == droppedByUser {
				j.Decide("left out %s, as %s asks", col.name, j.options.name(OptionDrop))
			} else {
				j.Notice("left out %s: %s", col.name, entry.Note)
			}
		case c != f.target:
			encoded := fitColumn(col, train)
			encoded.Name, encoded.Position = strings.Clone(f.exactName(c)), c+1
			e := newEncoder(encoded, c, col)
			encoders, encoding.Columns = append(encoders, e), append(encoding.Columns, encoded)
			entry = e.describe(j, col, rows)
			if repeatsLabel(col.at, col.levels == nil, rows) {
				j.warn("%s repeats the label, which makes the task trivial; %s %s leaves it out", col.name, j.options.name(OptionDrop), f.typedKey(c))
			}
			if isConstant(col, train) {
				constant = append(constant, col.name)
			}
		}
		r.Columns = append(r.Columns, entry)
	}
	if len(constant) > 0 {
		j.Decide("constant in the training rows, and kept: %s", cell.Listed(constant))
	}
	if encoding.Features = len(r.FeatureNames); encoding.Features == 0 {
		return nil, fmt.Errorf("%s: no column is left to learn from beside the target; left out: %s", f.Name, cmp.Or(cell.Listed(reasons), "none"))
	}
	return encoders, nil
}

// fitColumn needs a value in some training row.
func fitColumn(c *column, train []int32) EncodedColumn {
	if c.levels == nil {
		return EncodedColumn{Fill: c.median(train)}
	}
	seen := make([]bool, len(c.levels))
	for _, row := range train {
		seen[int(c.at(int(row)))] = true
	}
	e := EncodedColumn{IgnoreCase: !c.caseMatters}
	var meant []string // the levels, less the missing ones that training lacks
	for k, level := range c.levels {
		if seen[k] {
			e.Categories = append(e.Categories, strings.Clone(level))
		}
		if seen[k] || !cell.IsMissing(level) {
			meant = append(meant, level)
		}
	}
	if isTruthPair(meant) {
		e.Categories = []string{strings.Clone(meant[1])}
	}
	return e
}

// isTruthPair knows false and true, which need only one feature.
func isTruthPair(levels []string) bool {
	return len(levels) == 2 && strings.EqualFold(levels[0], "false") && strings.EqualFold(levels[1], "true")
}

// median is over the rows that have a value. Where none is missing it serves only new rows, and is
// taken over an even sample, so that a large table loads no slower for it.
func (c *column) median(rows []int32) float64 {
	const sample = 1000
	step := 1
	if c.missing == 0 {
		step += (len(rows) - 1) / sample
	}
	present := make([]float64, 0, len(rows)/step+1)
	for k := 0; k < len(rows); k += step {
		if x := c.at(int(rows[k])); !math.IsNaN(x) {
			present = append(present, x)
		}
	}
	upper := nthSmallest(present, len(present)/2)
	return slices.Max(present[:(len(present)+1)/2])/2 + upper/2
}

// nthSmallest is Hoare's selection. It leaves x[n] in its sorted place, with nothing larger before it.
func nthSmallest(x []float64, n int) float64 {
	for low, high := 0, len(x)-1; low < high; {
		pivot, i, j := x[low+rand.IntN(high-low+1)], low, high // the value found does not depend on the draw
		for i <= j {
			for x[i] < pivot {
				i++
			}
			for x[j] > pivot {
				j--
			}
			if i <= j {
				x[i], x[j], i, j = x[j], x[i], i+1, j-1
			}
		}
		switch {
		case n <= j:
			high = j
		case n >= i:
			low = i
		default:
			return x[n]
		}
	}
	return x[n]
}

// describe names a column's features, and says how it was encoded.
func (e *encoder) describe(j *job, c *column, rows labelled) Column {
	entry := Column{Name: c.name, Role: RoleCategory, Features: e.features(), Missing: c.missing}
	names := []string{c.name}
	switch {
	case c.levels == nil:
		entry.Role = RoleNumber
	case len(e.Categories) == 1 && isTruthPair([]string{c.levels[0], e.Categories[0]}):
		entry.Note = "false as 0, true as 1"
	default:
		var levels []string
		names = nil
		for _, category := range e.Categories {
			level := cmp.Or(cell.DisplayName(category), "(missing)")
			levels, names = append(levels, level), append(names, cell.WithoutFormula(c.name+"="+level))
		}
		entry.Note = "one-hot: " + cell.Listed(levels)
		if unseen := len(c.levels) - len(levels); unseen > 0 {
			entry.Note += fmt.Sprintf("; all zeros for %s that training lacks", format.Counted(unseen, "value"))
		}
	}
	j.report.FeatureNames = append(j.report.FeatureNames, names...)
	e.describeGaps(c, rows.rows, &j.Log)
	if entry.Note != "" {
		j.Decide("%s: %s", c.name, entry.Note)
	}
	if c.levels != nil && slices.ContainsFunc(rows.rows, func(row int32) bool { return !c.hasValue(row) }) {
		j.Revise("%s: a missing word is now a value of its own, and is no longer filled with the commonest", c.name)
	}
	return entry
}

func isConstant(c *column, rows []int32) bool {
	first := c.at(int(rows[0]))
	return !slices.ContainsFunc(rows, func(row int32) bool { return c.at(int(row)) != first })
}
