package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/hugepage"
)

// A table becomes a sparse set when one-hot encoding makes it both wide and mostly zeros.
const (
	sparseFeatures  = 256
	sparseExpansion = 8
)

// encoder turns one column into features. It is fitted on the training rows.
type encoder struct {
	source  int // the column's place in the table
	first   int // its first feature
	names   []string
	fill    float64 // stands in for a missing cell
	feature []int   // by level: its feature counted from first, or −1 if training lacks it; nil for numbers
	note    string
}

// fitEncoder gives an encoder with no names if the training rows hold no value.
func fitEncoder(c *column, train []int32) encoder {
	if c.levels == nil && c.missing == 0 {
		return encoder{names: []string{c.name}}
	}
	var present []float64
	for _, row := range train {
		if x := c.at(int(row)); !math.IsNaN(x) {
			present = append(present, x)
		}
	}
	if len(present) == 0 {
		return encoder{}
	}
	values, counts := tally(present)
	if c.levels == nil {
		median := present[(len(present)-1)/2]/2 + present[len(present)/2]/2
		return encoder{names: []string{c.name}, fill: median}
	}
	e := encoder{fill: values[slices.Index(counts, slices.Max(counts))]}
	if len(c.levels) == 2 && strings.EqualFold(c.levels[0], "false") && strings.EqualFold(c.levels[1], "true") {
		e.names, e.note = []string{c.name}, "false as 0, true as 1"
		return e
	}
	e.feature = slices.Repeat([]int{-1}, len(c.levels))
	var levels []string
	for k, level := range values {
		e.feature[int(level)] = k
		levels = append(levels, displayName(c.spell(level)))
		e.names = append(e.names, withoutFormula(c.name+"="+levels[k]))
	}
	e.note = "one-hot: " + listed(levels)
	if unseen := len(c.levels) - len(values); unseen > 0 {
		e.note += fmt.Sprintf("; all zeros for %s that training lacks", format.Counted(unseen, "value"))
	}
	return e
}

// encode gives the one feature that a cell sets, and its value.
func (e *encoder) encode(cell float64) (feature int, value float64) {
	if math.IsNaN(cell) {
		cell = e.fill
	}
	switch {
	case e.feature == nil:
		return e.first, cell
	case e.feature[int(cell)] < 0:
		return e.first, 0
	}
	return e.first + e.feature[int(cell)], 1
}

// fitEncoders decides what becomes of each column, and reports it.
func (f *frame) fitEncoders(rows labelled, train []int32, r *Report) []encoder {
	f.dropUseless()
	var encoders []encoder
	var constant []string
	for c, col := range f.columns {
		entry := Column{Name: col.name, Role: RoleTarget, Missing: col.missing}
		var e encoder
		if c != f.target && f.dropped[c] == "" {
			if e = fitEncoder(col, train); e.names == nil {
				f.dropped[c] = "no values in the training rows"
			}
		}
		switch {
		case f.dropped[c] == droppedByUser:
			entry.Role, entry.Note = RoleDropped, f.dropped[c]
			r.decide("left out %s, %s", col.name, entry.Note)
		case f.dropped[c] != "":
			entry.Role, entry.Note = RoleDropped, f.dropped[c]
			r.notice("left out %s: %s", col.name, entry.Note)
		case c != f.target:
			entry.Role, entry.Note, entry.Features = RoleNumber, e.note, len(e.names)
			if col.levels != nil {
				entry.Role = RoleCategory
			}
			e.source, e.first = c, len(r.FeatureNames)
			encoders, r.FeatureNames = append(encoders, e), append(r.FeatureNames, e.names...)
			e.describe(col, rows, r)
			if isConstant(col, train) {
				constant = append(constant, col.name)
			}
		}
		r.Columns = append(r.Columns, entry)
	}
	if len(constant) > 0 {
		r.decide("constant in the training rows, and kept: %s", listed(constant))
	}
	return encoders
}

func (e *encoder) describe(c *column, rows labelled, r *Report) {
	for _, notice := range c.notices {
		r.notice("%s", notice)
	}
	if e.note != "" {
		r.decide("%s: %s", c.name, e.note)
	}
	gaps := 0
	for k := 0; c.missing > 0 && k < len(rows.rows); k++ {
		if math.IsNaN(c.at(int(rows.rows[k]))) {
			gaps++
		}
	}
	if gaps > 0 {
		filler := fmt.Sprintf("median, %.6g", e.fill)
		if c.levels != nil {
			filler = "commonest value, " + excerpt(c.spell(e.fill))
		}
		r.notice("%s: filled %s with the training rows' %s", c.name, format.Counted(gaps, "missing cell"), filler)
	}
	if repeatsLabel(c, rows) {
		r.decide("%s repeats the label, which makes the task trivial; --drop leaves it out", c.name)
	}
}

func isConstant(c *column, rows []int32) bool {
	first := c.at(int(rows[0]))
	return !slices.ContainsFunc(rows, func(row int32) bool { return c.at(int(row)) != first })
}

// encode builds the features of the labelled rows. It consumes the frame's matrix.
func (f *frame) encode(rows labelled, train []int32, r *Report) (*Set, Scaling, error) {
	encoders := f.fitEncoders(rows, train, r)
	s := &Set{Features: len(r.FeatureNames)}
	if s.Features == 0 {
		var reasons []string
		for _, c := range r.Columns {
			if c.Role == RoleDropped {
				reasons = append(reasons, c.Name+" ("+c.Note+")")
			}
		}
		return nil, "", fmt.Errorf("%s: no column is left to learn from beside the target; left out: %s", f.name, cmp.Or(listed(reasons), "none"))
	}
	if s.Features > max(sparseFeatures, sparseExpansion*len(encoders)) {
		s.Sparse = f.encodeSparse(encoders, rows.rows)
		r.decide("stored sparse: a row sets at most %d of the %d features", len(encoders), s.Features)
		return s, MaxAbs, nil
	}
	if err := checkSize(float64(len(rows.rows)), float64(s.Features)); err != nil {
		return nil, "", fmt.Errorf("%s: %w", f.name, err)
	}
	// Rows that do not grow are written over the cells, always behind those still to be read.
	if size := len(rows.rows) * s.Features; s.Features <= f.width {
		s.Dense = f.numbers[:size]
	} else {
		s.Dense = hugepage.Make[float64](size)
	}
	features := make([]float64, s.Features)
	for to, from := range rows.rows {
		clear(features)
		cells := f.numbers[int(from)*f.width:]
		for k := range encoders {
			feature, value := encoders[k].encode(cells[encoders[k].source])
			features[feature] = value
		}
		copy(s.Row(to), features)
	}
	return s, Standard, nil
}

func (f *frame) encodeSparse(encoders []encoder, rows []int32) *Sparse {
	s := &Sparse{Start: []int{0}}
	for _, row := range rows {
		for k := range encoders {
			if feature, value := encoders[k].encode(f.columns[encoders[k].source].at(int(row))); value != 0 {
				s.Index, s.Value = append(s.Index, int32(feature)), append(s.Value, value)
			}
		}
		s.Start = append(s.Start, len(s.Index))
	}
	return s
}
