package data

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
	"sgdtui/internal/kernel/hugepage"
)

// Rows are held sparse when they are both wide and mostly zeros.
const (
	sparseFeatures  = 256
	sparseExpansion = 8
)

func suitsSparse(features, perRow int) bool {
	return features > max(sparseFeatures, sparseExpansion*perRow)
}

// encoder applies an EncodedColumn to a column of one frame. Training, validation and new rows all
// go through it.
type encoder struct {
	EncodedColumn
	source   int   // the column's place in the frame
	complete bool  // it holds numbers, and none is missing
	category []int // by level: its place in Categories, or −1; nil for numbers
}

func newEncoder(encoded EncodedColumn, source int, c *column) encoder {
	e := encoder{EncodedColumn: encoded, source: source, complete: c.levels == nil && c.missing == 0}
	if c.levels == nil {
		return e
	}
	key := strings.Clone
	if encoded.IgnoreCase {
		key = cell.SpellingKey
	}
	places := map[string]int{}
	for k, category := range encoded.Categories {
		places[key(category)] = k + 1
	}
	for _, level := range c.levels {
		e.category = append(e.category, places[key(level)]-1)
	}
	return e
}

// encode gives the one feature that a cell sets, counted from the column's first, and its value.
func (e *encoder) encode(x float64) (feature int, value float64) {
	switch {
	case math.IsNaN(x):
		return 0, e.Fill
	case e.category == nil:
		return 0, x
	case e.category[int(x)] < 0:
		return 0, 0
	}
	return e.category[int(x)], 1
}

func (e *encoder) describeGaps(c *column, rows []int32, log *source.Log) {
	c.describeReading(log)
	if c.levels != nil || c.missing == 0 {
		return
	}
	if gaps := c.count(rows, math.IsNaN); gaps > 0 {
		filler := "the training rows' median, "
		if e.Position == 0 {
			filler = "" // no table was trained on
		}
		log.Notice("%s: filled %s with %s%.6g", c.name, format.Counted(gaps, "missing cell"), filler, e.Fill)
	}
}

func (e *encoder) describeUnseen(c *column, files source.Origins, log *source.Log) {
	unseen, first := 0, 0
	for row := c.rows - 1; row >= 0 && c.levels != nil; row-- {
		if level := int(c.at(row)); e.category[level] < 0 && !isTruthPair(append([]string{c.levels[level]}, e.Categories[:min(2, len(e.Categories))]...)) {
			unseen, first = unseen+1, row
		}
	}
	if unseen > 0 {
		log.Notice("%s: all zeros for %s whose value training lacked (first: %s, %s)",
			c.name, format.Counted(unseen, "cell"), files.Locate(first), cell.Excerpt(c.spell(c.at(first))))
	}
}

// encode builds the features of the given rows. It consumes the frame's matrix.
func (f *frame) encode(encoders []encoder, rows []int32) (*Set, error) {
	s := &Set{Targets: make([]float64, len(rows))}
	for _, e := range encoders {
		s.Features += e.features()
	}
	if suitsSparse(s.Features, len(encoders)) {
		s.Sparse = f.encodeSparse(encoders, rows)
		return s, nil
	}
	if err := source.CheckSize(float64(len(rows)), float64(s.Features)); err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	// Rows that do not grow are written over the cells, always behind those still to be read.
	if size := len(rows) * s.Features; s.Features <= f.Width {
		s.Dense = f.Numbers[:size]
	} else {
		s.Dense = hugepage.Make[float64](size)
	}
	runs, features := completeRuns(encoders), make([]float64, s.Features)
	for to, from := range rows {
		cells, rest := f.Numbers[int(from)*f.Width:], features
		for k := 0; k < len(encoders); k += max(runs[k], 1) {
			e := &encoders[k]
			if runs[k] > 0 {
				rest = rest[copy(rest, cells[e.source:e.source+runs[k]]):]
				continue
			}
			clear(rest[:e.features()])
			feature, value := e.encode(cells[e.source])
			rest[feature], rest = value, rest[e.features():]
		}
		copy(s.Row(to), features)
	}
	return s, nil
}

// completeRuns counts, from each encoder on, the neighbouring columns that can simply be copied.
func completeRuns(encoders []encoder) []int {
	runs := make([]int, len(encoders))
	for k, e := range slices.Backward(encoders) {
		if !e.complete {
			continue
		}
		if runs[k] = 1; k+1 < len(encoders) && encoders[k+1].source == e.source+1 {
			runs[k] += runs[k+1]
		}
	}
	return runs
}

func (f *frame) encodeSparse(encoders []encoder, rows []int32) *Sparse {
	s := &Sparse{Start: []int{0}}
	for _, row := range rows {
		cells, first := f.Numbers[int(row)*f.Width:], 0
		for k := range encoders {
			if feature, value := encoders[k].encode(cells[encoders[k].source]); value != 0 {
				s.Index, s.Value = append(s.Index, int32(first+feature)), append(s.Value, value)
			}
			first += encoders[k].features()
		}
		s.Start = append(s.Start, len(s.Index))
	}
	return s
}
