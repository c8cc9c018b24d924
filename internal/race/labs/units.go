package labs

import (
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/network"
)

// targetUnit is what a regression's target was divided by; 1 if it was not scaled.
func (lab *Lab) targetUnit() float64 {
	if lab.Encoding() == nil || lab.Train.Set().Classes != nil {
		return 1
	}
	return lab.Encoding().Target.Divisor
}

// Standardised reports whether losses are in units of the target's spread, and not in its own.
func (lab *Lab) Standardised() bool { return lab.targetUnit() != 1 }

// RMSE turns a regression's mean squared loss into the root of its mean squared error, in the target's
// own units. It is absent for any other loss.
func (lab *Lab) RMSE(loss float64) float64 {
	if number.IsAbsent(loss) || lab.Problem.Loss != network.Squared || lab.Train.Set().Classes != nil {
		return number.Absent()
	}
	return math.Sqrt(2*loss) * lab.targetUnit()
}

// Units says what the losses are measured in; nothing if that is the target's own units.
func (lab *Lab) Units() string {
	if !lab.Standardised() {
		return ""
	}
	text := "Losses are in standardised units: the target was divided by " + format.Number(lab.targetUnit()) + "."
	if !number.IsAbsent(lab.RMSE(1)) {
		text += " The rmse, the root of the mean squared error, is in its own."
	}
	return text
}
