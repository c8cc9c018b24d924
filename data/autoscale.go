package data

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// suitedScaling judges the first rows of a LIBSVM set. They are standardised as a table's would be,
// unless their features already share one unit, which standardising would spoil by magnifying the
// rare ones.
func suitedScaling(s *Set, rows int, task Task) Scaling {
	const smallestUnit = 0.25
	stored, largest := s.Sparse.Start[rows], 0.0
	weighted := make([]bool, s.Features) // the feature is more than an indicator
	for k, x := range s.Sparse.Value[:stored] {
		if x != 1 {
			weighted[s.Sparse.Index[k]] = true
		}
		if x = math.Abs(x); x > largest {
			largest = x
		}
	}
	// Indicators, rows of norm 1 and svm-scale's output.
	if largest >= smallestUnit && largest <= 1 && (isUnitRow(s, 0) || !hasNarrowFeature(s, rows, 1)) {
		if task == Regress {
			return MaxAbs // which, unlike none, brings the target to variance 1
		}
		return NoScaling
	}
	// Counts and weights of words. A table has no more columns of numbers than a row has values.
	perRow, numbers := (stored+rows-1)/rows, len(slices.DeleteFunc(weighted, func(is bool) bool { return !is }))
	if numbers > 2*perRow && suitsSparse(s.Features, perRow) && !hasNarrowFeature(s, rows, 0) {
		return MaxAbs
	}
	return Standard
}

// hasNarrowFeature looks for a feature that varies, but by little beside the unit or its own size,
// as a year does. Only centring lets a model learn from it.
func hasNarrowFeature(s *Set, rows int, unit float64) bool {
	const narrow = 0.1
	return rows >= convincingRows && slices.ContainsFunc(s.Sparse.storedIn(0, 1), func(feature int32) bool {
		lowest, highest, stored := math.Inf(1), math.Inf(-1), 0
		for row := range rows {
			x := s.Sparse.at(row, feature)
			if lowest, highest = min(lowest, x), max(highest, x); x != 0 {
				stored++
			}
			if highest-lowest >= narrow*max(unit, math.Abs(x)) && highest > lowest || row-stored > max(stored, fewValues) {
				return false
			}
		}
		return 2*stored > rows && highest > lowest
	})
}

// isUnitRow says whether a row has norm 1, to the digits that files are written with.
func isUnitRow(s *Set, row int) bool {
	_, value := s.Sparse.Row(row)
	return len(value) > 1 && math.Abs(floats.Norm(value, 2)-1) < 1e-4
}
