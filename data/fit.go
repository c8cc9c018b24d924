package data

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
)

// features decides from the training rows how each column is encoded, reports it, and encodes the rows.
func (f *frame) features(j *job, rows labelled) (*Set, error) {
	encoding, train := j.encoding, pick(rows.rows, rows.train)
	f.train = train
	encoding.Width, encoding.DecimalComma = f.Width, f.Mark == ','
	encoding.Target.Name, encoding.Target.Position = f.exactName(f.target), f.target+1
	for _, name := range f.Names {
		encoding.Header = append(encoding.Header, strings.Clone(name)) // so as not to hold on to the file
	}
	var encoders []encoder
	var reasons []string
	for at, c := range f.columns {
		if at != f.target && c.declared == "" && !slices.ContainsFunc(train, c.hasValue) {
			c.verdict = verdict{TypeLeftOut, noValues}
		}
		entry := Column{Name: f.exactName(at), Role: RoleTarget, Type: c.Type, Reason: c.why, Missing: c.missing}
		switch {
		case at == f.target:
		case c.Type == TypeLeftOut:
			entry.Role, entry.Note = RoleDropped, c.why
			reasons = append(reasons, j.describeLeftOut(c))
		default:
			encoded := fitColumn(c, train)
			encoded.Name, encoded.Position = entry.Name, at+1
			e := newEncoder(encoded, at, c)
			encoders, encoding.Columns = append(encoders, e), append(encoding.Columns, encoded)
			e.describe(j, c, rows, &entry)
		}
		j.report.Columns = append(j.report.Columns, entry)
	}
	encoding.Features = len(j.report.FeatureNames)
	if encoding.Features == 0 {
		reasons = slices.Insert(reasons, 0, "no column is left to learn from beside the target")
		return nil, fmt.Errorf("%s: %s", f.Name, strings.Join(reasons, "; "))
	}
	set, err := f.encode(encoders, rows.rows, j.options.ValSource == "")
	if err == nil && set.Sparse != nil {
		j.Decide("stored sparse: a row sets at most %d of the %d features", len(encoders), set.Features)
	}
	return set, err
}

const noValues = "no values in the training rows"

func (j *job) describeLeftOut(c *column) string {
	if c.declared == OptionDrop {
		return j.Decide("left out %s, %s", c.name, c.why)
	}
	keeps := j.aside(OptionNumeric, c, "keeps it")
	if c.levels != nil {
		keeps = j.aside(OptionCategorical, c, "keeps it")
	}
	c.log, c.percent = source.Log{}, false
	j.describeReading(c)
	return j.Notice("left out %s: %s%s", c.name, c.why, keeps)
}

func fitColumn(c *column, train []int32) EncodedColumn {
	if c.levels == nil {
		return EncodedColumn{Fill: c.median(train, c.missing > 0)}
	}
	seen := make([]bool, len(c.levels))
	for _, row := range train {
		seen[int(c.at(int(row)))] = true
	}
	e := EncodedColumn{IgnoreCase: !c.caseMatters}
	for k, level := range c.levels {
		if seen[k] {
			e.Categories = append(e.Categories, strings.Clone(level))
		}
	}
	// With none missing, true and false need only one feature.
	if c.Type == TypeTruth && c.firstMissing == 2 && !slices.Contains(seen[2:], true) &&
		cell.IsTruth(c.levels[0]) && cell.IsTruth(c.levels[1]) {
		e.Categories = []string{strings.Clone(c.levels[1])}
		if c.levels[0] > c.levels[1] {
			c.log.Revise(Revision, "%s is now one feature, however true and false are written", c.name)
		}
	}
	return e
}

// median is over the rows that have a value. One that will serve only new rows need not be exact,
// and an even sample halves the time that a large table takes to load.
func (c *column) median(rows []int32, exact bool) float64 {
	const sample = 1000
	step := 1
	if !exact {
		step += (len(rows) - 1) / sample
	}
	present := make([]float64, 0, len(rows)/step+1)
	for k := 0; k < len(rows); k += step {
		if x := c.at(int(rows[k])); !math.IsNaN(x) {
			present = append(present, x)
		}
	}
	if len(present) == 0 {
		return 0
	}
	upper := nthSmallest(present, len(present)/2)
	return slices.Max(present[:(len(present)+1)/2])/2 + upper/2
}

// nthSmallest is Hoare's selection. It leaves x[n] in its sorted place, with nothing larger before it.
// With a sort in its place, a table with gaps takes nearly twice as long to load.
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
func (e *encoder) describe(j *job, c *column, rows labelled, entry *Column) {
	entry.Role, entry.Features = RoleCategory, e.features()
	names := []string{entry.Name}
	switch {
	case c.levels == nil:
		entry.Role = RoleNumber
	case c.Type == TypeTruth && len(e.Categories) < c.firstMissing:
		entry.Note = "false as 0, true as 1"
	default:
		var levels []string
		names = nil
		for _, category := range e.Categories {
			level := cmp.Or(category, "(missing)")
			levels, names = append(levels, level), append(names, entry.Name+"="+level)
		}
		entry.Note = "one-hot: " + cell.Listed(levels)
		if unseen := len(c.levels) - len(e.Categories); unseen > 0 {
			entry.Note += fmt.Sprintf("; all zeros for %s that training lacks", format.Counted(unseen, "value"))
		}
	}
	j.report.FeatureNames = append(j.report.FeatureNames, names...)
	j.describeReading(c)
	e.describeGaps(c, rows.rows, &j.Log)
	if entry.Note != "" {
		j.Decide("%s: %s", c.name, entry.Note)
	}
	if c.levels != nil && c.firstMissing < len(c.levels) {
		j.Revise(2, "%s: a missing word is now a value of its own, and is no longer filled with the commonest", c.name)
	}
	if repeatsLabel(c.at, c.levels == nil, rows) {
		j.warn("%s repeats the label, which makes the task trivial%s", c.name, j.aside(OptionDrop, c, "leaves it out"))
	}
}
