package network

import "math"

// implicitLoss is a loss of one output that can give [objective.Linear] its ImplicitSlope.
type implicitLoss interface {
	implicitSlope(z, q, old, target float64) float64
}

func (squaredLoss) implicitSlope(z, q, old, target float64) float64 {
	return old + (z-target-old)/(1+q)
}

// In the two below, y is ±1, and the slope is −y·p for some p from 0 to 1.

func (hingeLoss) implicitSlope(z, q, old, target float64) float64 {
	y := 2*target - 1
	return -y * min(max(-y*old+(1-y*z)/max(q, math.SmallestNonzeroFloat64), 0), 1)
}

// The logistic loss takes Newton's steps on the margin, until one is short enough to trust.
func (logisticLoss) implicitSlope(z, q, old, target float64) float64 {
	const trusted, mostSteps = 0.5, 100
	y := 2*target - 1
	without := y*z + q*y*old // the margin at p = 0
	low, high, margin := without, without+q, y*z
	for steps := 0; ; steps++ {
		// With p = 1/odds, the two divisions need not wait for each other.
		e := math.Exp(margin)
		if e > 1e100 { // p is 0 for every purpose, and the square must stay finite
			e = 1e100
		}
		odds := 1 + e
		miss := (without-margin)*odds + q
		p, move := 1/odds, miss*odds/(odds*odds+q*e)
		if !(math.Abs(move) > trusted) {
			return -y * (p - p*(1-p)*move) // so short a move keeps it between 0 and 1
		} else if steps == mostSteps {
			return -y * p
		}
		if miss > 0 {
			low = margin
		} else {
			high = margin
		}
		if margin += move; !(margin > low && margin < high) || math.Abs(move) > (high-low)*0.75 {
			margin = (low + high) / 2
		}
	}
}
