package data

import (
	"errors"
	"fmt"
	"slices"

	"sgdtui/data/internal/cell"
	"sgdtui/data/internal/source"
	"sgdtui/internal/format"
)

// Kind is the form of the data that an Encoding was fitted on.
type Kind string

// The kinds.
const (
	KindTable   Kind = "table" // delimited text or xlsx
	KindLIBSVM  Kind = formatLIBSVM
	KindIDX     Kind = formatIDX
	KindBuiltin Kind = "built-in"
)

// Encoding is how rows became the numbers that were trained on. It stands alone as JSON, and
// [Encoding.Read] applies it to new rows. Feature j is (x − Shift[j]) / Divisor[j], for the x that Columns
// or the indices give.
type Encoding struct {
	Kind     Kind  `json:"kind"`
	Features int   `json:"features"`
	Image    Image `json:"image,omitzero"` // the features' shape, if they are images

	// Of a table:
	Columns       []EncodedColumn `json:"columns,omitempty"`        // those that give features, in the features' order
	Width         int             `json:"width,omitempty"`          // the number of all its columns
	Header        []string        `json:"header,omitempty"`         // their names, if it had any
	DecimalComma  bool            `json:"decimal_comma,omitempty"`  // assumed where new rows do not show their mark
	PercentPoints bool            `json:"percent_points,omitempty"` // 24% is 24, and not 0.24

	// In LIBSVM text, feature j has the index Indices[j] or, without Indices, FirstIndex + j.
	FirstIndex int     `json:"first_index"`
	Indices    []int32 `json:"indices,omitempty"`

	Shift   []float64 `json:"shift,omitempty"`   // nil for all 0
	Divisor []float64 `json:"divisor,omitempty"` // nil for all 1

	Target EncodedTarget `json:"target"`
}

// EncodedColumn is a table's column of numbers, which is one feature, or of words, which is one
// feature for each category: 1 for the cell's own, and 0 for the others.
type EncodedColumn struct {
	Name       string   `json:"name"`
	Position   int      `json:"position"`              // from 1
	Fill       float64  `json:"fill"`                  // for a missing number: the training rows' median
	Categories []string `json:"categories,omitempty"`  // "" is the missing cell
	IgnoreCase bool     `json:"ignore_case,omitempty"` // case and a closing full stop do not matter
}

// EncodedTarget gives a model's outputs their meaning.
type EncodedTarget struct {
	Name     string   `json:"name,omitempty"`
	Position int      `json:"position,omitempty"` // in a table, from 1
	Classes  []string `json:"classes,omitempty"`  // nil for regression
	Shift    float64  `json:"shift"`
	Divisor  float64  `json:"divisor"`
}

// Value gives a regression's output in the target's own units.
func (t EncodedTarget) Value(output float64) float64 { return output*t.Divisor + t.Shift }

func (c EncodedColumn) features() int { return max(1, len(c.Categories)) }

// Check says what is wrong with an encoding that came from outside, if anything is.
func (e *Encoding) Check() error {
	notPositive := func(x float64) bool { return !(x > 0) }
	switch {
	case e == nil:
		return errors.New("there is no encoding")
	case !slices.Contains([]Kind{KindTable, KindLIBSVM, KindIDX, KindBuiltin}, e.Kind):
		return fmt.Errorf("the encoding's kind is %q, and not table, libsvm, idx or built-in", e.Kind)
	case e.Features < 1 || e.Features > source.MaxFeatures+1:
		return fmt.Errorf("the encoding has %d features, and not from 1 to %d", e.Features, source.MaxFeatures+1)
	case e.Shift != nil && len(e.Shift) != e.Features, e.Divisor != nil && len(e.Divisor) != e.Features,
		e.Indices != nil && len(e.Indices) != e.Features:
		return fmt.Errorf("the encoding's shift, divisor and indices need one entry for each of its %d features",
			e.Features)
	case slices.ContainsFunc(e.Divisor, notPositive), notPositive(e.Target.Divisor):
		return errors.New("the encoding has a divisor that is not positive")
	case e.FirstIndex != 0 && e.FirstIndex != 1:
		return fmt.Errorf("the encoding's first_index is %d, and not 0 or 1", e.FirstIndex)
	case !slices.IsSorted(e.Indices):
		return errors.New("the encoding's indices are out of order")
	case e.Target.Classes != nil && len(e.Target.Classes) < 2:
		return errors.New("the encoding has fewer than two classes")
	case slices.ContainsFunc(e.Target.Classes, func(name string) bool { return name != format.PlainText(name) }):
		return errors.New("the encoding has a class whose name holds a control character")
	case e.Kind == KindTable:
		return e.checkColumns()
	}
	return nil
}

func (e *Encoding) checkColumns() error {
	if e.Width > source.MaxColumns || e.Header != nil && len(e.Header) != e.Width ||
		e.Target.Position < 1 || e.Target.Position > e.Width {
		return fmt.Errorf("the encoding's header and target do not fit its width of %d columns", e.Width)
	}
	features, previous := 0, 0
	for _, c := range e.Columns {
		if c.Position <= previous || c.Position > e.Width || c.Position == e.Target.Position {
			return fmt.Errorf("the encoding's column %s cannot have the position %d", cell.Excerpt(c.Name), c.Position)
		}
		features, previous = features+c.features(), c.Position
	}
	if features != e.Features {
		return fmt.Errorf("the encoding's columns give %d features, and not %d", features, e.Features)
	}
	return nil
}
