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
		p := 1 / (1 + math.Exp(margin))
		miss := without + q*p - margin
		move := miss / (1 + q*p*(1-p))
		if !(math.Abs(move) > trusted) || steps == mostSteps {
			return -y * min(max(p-p*(1-p)*move, 0), 1)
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
