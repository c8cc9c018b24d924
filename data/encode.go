package data

import (
	"fmt"
	"math"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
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
	first    int   // the place of its first feature in a row
	complete bool  // it holds numbers, and none is missing
	category []int // by level: its place in Categories, or −1; nil for numbers
}

func newEncoder(encoded EncodedColumn, source int, c *column) encoder {
	e := encoder{EncodedColumn: encoded, source: source, complete: c.levels == nil && c.missing == 0}
	if c.levels != nil {
		e.category = findAll(c.levels, encoded.Categories, encoded.IgnoreCase)
	}
	return e
}

// encode gives the one feature that a row of the frame's cells sets, and its value.
func (e *encoder) encode(cells []float64) (feature int, value float64) {
	switch x := cells[e.source]; {
	case math.IsNaN(x):
		return e.first, e.Fill
	case e.category == nil:
		return e.first, x
	case e.category[int(x)] < 0:
		return e.first, 0
	default:
		return e.first + e.category[int(x)], 1
	}
}

func (e *encoder) describeGaps(c *column, rows []int32, log *source.Log) {
	gaps := 0
	for k := 0; c.levels == nil && c.missing > 0 && k < len(rows); k++ {
		if !c.hasValue(rows[k]) {
			gaps++
		}
	}
	if gaps > 0 {
		filler := "the training rows' median, "
		if e.Position == 0 {
			filler = "" // no table was trained on
		}
		log.Notice("%s: filled %s with %s%.6g", c.name, format.Counted(gaps, "missing cell"), filler, e.Fill)
	}
}

// checkUnseen counts the cells whose value training lacked. If most of many are such,
// the column means something else there, and the model would be blind to it.
func (e *encoder) checkUnseen(j *job, c *column) error {
	var zeroed, unseen, present, first int // unseen and present leave out missing cells
	lacked := make([]bool, len(c.levels))
	for level, text := range c.levels {
		isFalse := len(e.Categories) == 1 && cell.ValueKey(e.Categories[0]) == "1" && cell.ValueKey(text) == "0"
		lacked[level] = e.category[level] < 0 && !isFalse
	}
	for row := c.rows - 1; row >= 0 && c.levels != nil; row-- {
		value := 0
		if c.hasValue(int32(row)) {
			value = 1
		}
		present += value
		if lacked[int(c.at(row))] {
			zeroed, unseen, first = zeroed+1, unseen+value, row
		}
	}
	if zeroed == 0 {
		return nil
	}
	example := fmt.Sprintf("first: %s, %s", c.origin.Locate(first), cell.Excerpt(c.cells[first]))
	if present >= fewValues && 2*unseen > present && !j.isOld() {
		return fmt.Errorf("%s: %d of %d cells hold values that training lacked (%s), which had %s; "+
			"write them as it did, empty them, or train with %s",
			c.name, unseen, present, example, cell.Listed(e.Categories), j.advice(OptionDrop, c))
	}
	j.Notice("%s: all zeros for %s whose value training lacked (%s)", c.name, format.Counted(zeroed, "cell"), example)
	return nil
}

// encode builds the features of the given rows. If the frame is spent, they may take the place of its numbers.
func (f *frame) encode(encoders []encoder, rows []int32, spent bool) (*Set, error) {
	s := &Set{Targets: make([]float64, len(rows))}
	copied := true // the features are neighbouring cells, just as they stand
	for k, e := range encoders {
		encoders[k].first = s.Features
		s.Features += e.features()
		copied = copied && e.complete && e.source == encoders[0].source+k
	}
	if suitsSparse(s.Features, len(encoders)) {
		s.Sparse = f.encodeSparse(encoders, rows)
		return s, nil
	}
	if err := source.CheckSize(float64(len(rows)), float64(s.Features)); err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	// Rows that do not grow are written over the cells, always behind those still to be read.
	s.Dense = room(f.Numbers, len(rows)*s.Features, spent && s.Features <= f.Width)
	features := make([]float64, s.Features)
	for to, from := range rows {
		cells := f.Numbers[int(from)*f.Width:]
		if copied {
			copy(s.Row(to), cells[encoders[0].source:])
			continue
		}
		clear(features)
		for k := range encoders {
			feature, value := encoders[k].encode(cells)
			features[feature] = value
		}
		copy(s.Row(to), features)
	}
	return s, nil
}

func (f *frame) encodeSparse(encoders []encoder, rows []int32) *Sparse {
	s := &Sparse{Start: []int{0}}
	for _, row := range rows {
		for k := range encoders {
			if feature, value := encoders[k].encode(f.Numbers[int(row)*f.Width:]); value != 0 {
				s.Index, s.Value = append(s.Index, int32(feature)), append(s.Value, value)
			}
		}
		s.Start = append(s.Start, len(s.Index))
	}
	return s
}
