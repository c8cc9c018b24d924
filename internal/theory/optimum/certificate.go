package optimum

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/kernel"
	"sgdtui/solvers"
)

// bound is a proof that P(w) − P* is at most gap.
type bound struct {
	gap float64
	how string
}

func (b bound) or(other bound) bound {
	if other.gap < b.gap {
		return other
	}
	return b
}

// convexity is a c for which P is c-strongly convex in all of its parameters.
func (o *objective) convexity() float64 {
	c := o.l2
	if o.hasFreeBias() {
		c = 0
	}
	if least, _ := o.loss.CurvatureRange(); least > 0 && o.inputs() <= mostFormed {
		c += least * o.problem.Spectrum().Smallest
	}
	return c
}

// likelyGap is slopeBound if the biases are the best for the weights. It takes no pass.
func (o *objective) likelyGap(at *point) float64 {
	return o.slopeBound(at, []biasReach{{0, o.biasPerShift()}}).gap
}

// slopeBound is the best of the bounds that need only the shortest subgradient s. By convexity the
// gap is at most sᵀ(w − w*) − (l2/2)‖w − w*‖², where the last term leaves free biases out. A penalty
// limits how large the weights of w* can be, and a reach how far its free biases are.
func (o *objective) slopeBound(at *point, reaches []biasReach) bound {
	s, best := o.subgradient(at), bound{at.value, "P cannot fall below 0"}
	if c := o.convexity(); c > 0 {
		best = best.or(bound{kernel.Dot(s, s) / (2 * c), "‖∇P‖²/(2c)"})
	}
	s, miss := s[:o.penalised], floats.Norm(s[o.penalised:], 1)
	for i := 0; o.l2 > 0 && o.hasFreeBias() && i < len(reaches); i++ {
		slope := norm(s) + miss*reaches[i].perShift*o.problem.LongestRow()
		best = best.or(bound{slope*slope/(2*o.l2) + miss*reaches[i].fixed, "‖∇P‖²/(2·l2), plus the biases' part"})
	}
	gap, size := o.penaltyBound(at, s)
	switch {
	case !o.hasFreeBias():
	case !o.isGeneral():
		gap += miss * o.biasDistance(at, size)
	case len(reaches) > 0:
		gap += miss * (reaches[0].fixed + 2*size)
	default:
		return best
	}
	return best.or(bound{gap, "a duality gap"})
}

// penaltyBound bounds sᵀ(w − w*) over the penalised parameters, and the size of what the weights
// of either add to the outputs. The penalty of each is at most P(w).
func (o *objective) penaltyBound(at *point, s []float64) (gap, size float64) {
	strength := o.penalty.Strength
	gap = math.Abs(kernel.Dot(s, at.w[:len(s)]))
	switch {
	case o.penalty.Kind == solvers.L1:
		return gap + largest(s)*at.value/strength, o.featureSize() * at.value / strength
	case o.penalty.Kind == solvers.Group && len(s) == o.set.Features*o.outputs:
		return gap + o.longestGroup(s)*at.value/strength, o.featureSize() * at.value / strength
	case o.penalty.Kind == solvers.Box:
		return gap + floats.Norm(s, 1)*strength, o.problem.LongestRow() * strength * math.Sqrt(float64(o.set.Features))
	}
	return math.Inf(1), 0
}

func (o *objective) longestGroup(x []float64) (longest float64) {
	o.groups(func(from, to int) { longest = max(longest, norm(x[from:to])) })
	return longest
}
