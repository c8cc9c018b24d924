package optimum

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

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

// simpleBound is the best of the bounds that need only the shortest subgradient s. By convexity
// the gap is at most sᵀ(w − w*), and a penalty limits how large w* can be.
func (o *objective) simpleBound(at *point, firmness float64) bound {
	s, best := o.subgradient(at), bound{at.value, "P cannot fall below 0"}
	if firmness > 0 {
		best = best.or(bound{kernel.Dot(s, s) / (2 * firmness), "‖∇P‖²/(2c)"})
	}
	reach, radius := math.Inf(1), at.value/o.penalty.Strength
	switch o.penalty.Kind {
	case solvers.L1:
		reach = floats.Norm(s, math.Inf(1)) * radius
	case solvers.Box:
		reach = floats.Norm(s, 1) * o.penalty.Strength
	case solvers.Group:
		weights, bias := o.split(s)
		reach = norm(weights)*radius + floats.Norm(bias, 1)*o.largestBias(radius)
	}
	return best.or(bound{math.Abs(kernel.Dot(s, at.w)) + reach, "a duality gap"})
}

// largestBias bounds the biases of a minimiser whose weights have at most the given norm. They only
// have to match the mean target, or each class's share, whatever the weights add to the outputs.
func (o *objective) largestBias(radius float64) float64 {
	constants, _ := o.problem.Constants()
	longestRow := math.Sqrt(4 * constants.LMax)
	return math.Log(float64(o.set.Rows())) + floats.Norm(o.set.Targets, math.Inf(1)) + 2*longestRow*radius
}

// mostFormed is the size up to which a Hessian is formed.
const mostFormed = 700

// curvatureBound serves where nothing regularises P. The Hessian at 0 shows the directions in which
// P is flat everywhere. In the others, with R the longest row, a step of 1/(2R) shrinks the Hessian
// of these losses by at most e (Bach, Self-concordant analysis for logistic regression, 2010). So if
// the gradient is small beside the least curvature μ, the minimiser is that near.
func (o *objective) curvatureBound(at *point) bound {
	none := bound{gap: math.Inf(1)}
	if o.dim() > mostFormed || float64(o.dim())*o.passCost() > mostWork {
		return none
	}
	origin := o.evaluate(make([]float64, o.dim()))
	scales := o.scales(origin)
	start, here := o.eigenvalues(origin, scales), o.eigenvalues(at, scales)
	if start == nil || here == nil {
		return none
	}
	rounding, flat := 1e-13*start[len(start)-1], 0
	for flat < len(start)-1 && start[flat] <= rounding {
		flat++
	}
	least, slope := (here[flat]-rounding)/math.E, weighedNorm(at.gradient, scales)
	// Scaled, no input's mean square is above 4·outputs, which bounds every row.
	longestRow := math.Sqrt(4 * float64(o.set.Rows()*o.dim()))
	if least <= 0 || o.set.Classes != nil && 2*slope/least > 1/(2*longestRow) {
		return none
	}
	return bound{slope * slope / (2 * least), "‖∇F‖² over the least curvature"}
}

// eigenvalues are those of the scaled Hessian, from the least; nil if they cannot be found.
func (o *objective) eigenvalues(at *point, scales []float64) []float64 {
	d := o.dim()
	hessian, unit := make([]float64, d*d), make([]float64, d)
	for j := range d {
		column := hessian[j*d : (j+1)*d]
		clear(unit)
		unit[j] = 1 / math.Sqrt(scales[j/o.outputs])
		o.hessianTimes(column, at, unit)
		for i := range column {
			column[i] /= math.Sqrt(scales[i/o.outputs])
		}
	}
	var eigen mat.EigenSym
	if floats.HasNaN(hessian) || !eigen.Factorize(mat.NewSymDense(d, hessian), false) {
		return nil
	}
	return eigen.Values(nil)
}
