package labs

import (
	"errors"
	"fmt"
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/theory/optimum"
)

// statedLeast is the problem file's word on its least value, or why that gives no gap.
func (lab *Lab) statedLeast() (*optimum.Result, error) {
	least, stated := lab.File().Least()
	switch {
	case !stated:
		return nil, errors.New("the file states no least value")
	case lab.Problem.Regularised():
		return nil, errors.New("the file's least value is of its loss alone, without l2 or a penalty")
	}
	// The terms of the noise cancel only to rounding, and weights of order 1 leave a square of about ε².
	const epsilon = 0x1p-52
	scale := min(lab.ceiling/divergedGrowth, 1e3)
	rounding := 4*epsilon*(math.Abs(least)+lab.noise) + 1e3*epsilon*epsilon*scale
	return &optimum.Result{Value: least, Precision: rounding, Stated: true}, nil
}

// ExpectsGap reports whether the rows are meant to have a gap, so that its absence needs a word.
func (lab *Lab) ExpectsGap() bool {
	stated := false
	if file := lab.File(); file != nil {
		_, stated = file.Least()
	}
	return (stated || lab.Convex()) && !lab.Problem.NoGap
}

// refutes reports whether an objective lies below a stated least value, by more than a loss of order 1
// may be out through rounding.
func refutes(objective float64, best *optimum.Result) bool {
	return best != nil && best.Stated && objective < best.Value-1e3*best.Precision-1e-13
}

// gapOf is no smaller than can be measured. It is negative where it shows a stated value to be wrong.
func gapOf(objective float64, best *optimum.Result) float64 {
	if refutes(objective, best) {
		return objective - best.Value
	}
	return max(objective-best.Value, best.Precision)
}

// CheckLeast says so if an objective that was reached shows the problem file's least value to be wrong.
func (lab *Lab) CheckLeast(reached float64) error {
	best := lab.KnownOptimum()
	if !refutes(reached, best) {
		return nil
	}
	return fmt.Errorf("%s states least = %s, but a run reached %s, so its gaps are wrong: "+
		"correct least, or leave it out",
		lab.Problem.FileName(), format.Digits(best.Value, 15), format.Digits(reached, 15))
}
