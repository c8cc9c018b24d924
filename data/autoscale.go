package data

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// suitedScaling judges the rows of a LIBSVM set. They are standardised as a table's would be,
// unless their features already share one unit, which standardising would spoil by magnifying the
// rare ones.
func suitedScaling(s *Set, task Task) Scaling {
	const smallestUnit = 0.25
	weighted := make([]bool, s.Features) // the feature is more than an indicator
	for k, x := range s.Sparse.Value {
		if x != 1 {
			weighted[s.Sparse.Index[k]] = true
		}
	}
	largest := slices.Max(largestMagnitudes(s))
	weighted = slices.DeleteFunc(weighted, func(is bool) bool { return !is })
	// Indicators, rows of norm 1 and svm-scale's output. Words' weights need not fill their unit.
	perRow, leastSpan := s.perRow(), 0.5
	wide := suitsSparse(s.Features, perRow)
	if wide {
		leastSpan = 0.1
	}
	if largest >= smallestUnit && largest <= 1 &&
		(len(weighted) == 0 || hasUnitRows(s) || !hasNarrowFeature(s, leastSpan)) {
		if task == Regress {
			return MaxAbs // which, unlike none, brings the target to variance 1
		}
		return NoScaling
	}
	// Counts and weights of words. A table has no more columns of numbers than a row has values.
	if wide && len(weighted) > 2*perRow && !hasNarrowFeature(s, 0) {
		return MaxAbs
	}
	return Standard
}

// hasNarrowFeature looks for a common feature whose values span less than leastSpan, or less than
// half their own size, as years do. Only standardising lets a model learn from it.
func hasNarrowFeature(s *Set, leastSpan float64) bool {
	type span struct {
		lowest, highest float64
		stored          int
	}
	spans := slices.Repeat([]span{{math.Inf(1), math.Inf(-1), 0}}, s.Features)
	for k, x := range s.Sparse.Value {
		f := &spans[s.Sparse.Index[k]]
		*f = span{min(f.lowest, x), max(f.highest, x), f.stored + 1}
	}
	rows := s.Rows()
	return rows >= convincingRows && slices.ContainsFunc(spans, func(f span) bool {
		if f.stored < rows {
			f.lowest, f.highest = min(f.lowest, 0), max(f.highest, 0)
		}
		width := f.highest - f.lowest
		return 4*f.stored >= rows && width > 0 && width < max(leastSpan, max(f.highest, -f.lowest)/2)
	})
}

// hasUnitRows says whether the first rows have norm 1, to the digits that files are written with.
func hasUnitRows(s *Set) bool {
	for row := range min(s.Rows(), convincingRows) {
		if _, value := s.Sparse.Row(row); len(value) > 0 && math.Abs(floats.Norm(value, 2)-1) > 0.01 {
			return false
		}
	}
	return true
}
