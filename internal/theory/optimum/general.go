package optimum

import (
	"cmp"
	"slices"

	"sgdtui/internal/kernel"
)

// The bounds here hold for any convex loss that is a sum over the outputs. They probe its slope and
// curvature about a point, so a new loss needs no mathematics of its own.

func (o *objective) isGeneral() bool { return !o.quadratic && !o.crossEntropy }

// bracketBiases finds a t for which each free bias's slope is at least 0 at t above the point, and at
// most 0 at t below. Slopes rise with the outputs, so if other weights move those by ρ, the same
// holds at t + ρ, and their best biases lie between. It returns nil if there is no such t.
func (o *objective) bracketBiases(at *point) []biasReach {
	for t := 4*largest(at.gradient[o.penalised:]) + 1e-12; t < 1e20; t *= 16 {
		if slices.Min(o.biasSlopes(at.w, t)) >= 0 && slices.Max(o.biasSlopes(at.w, -t)) <= 0 {
			return []biasReach{{t, 1}}
		}
	}
	return nil
}

// biasSlopes are the slopes in the free biases, once all have been shifted.
func (o *objective) biasSlopes(w []float64, shift float64) []float64 {
	w = slices.Clone(w)
	kernel.AddNumber(w[o.penalised:], w[o.penalised:], shift)
	return o.evaluate(w).gradient[o.penalised:]
}

// nearby is how far the outputs may move in lineariseNearby. Few rows lie so near a jump in the
// curvature, and a solve ends far nearer to its minimiser.
const nearby = 1e-4

// lineariseNearby has hessianTimes take each output at its flattest within nearby of its value at w.
// The curvature has no dip, so that is at one end.
func (o *objective) lineariseNearby(w []float64) {
	o.sweep(nil, w, func(first int, above, z []float64) float64 {
		h := o.curvature[first*o.outputs:][:len(z)]
		kernel.AddNumber(h, z, -nearby)
		kernel.AddNumber(above, z, nearby)
		o.smooth.curve(first, h, h)
		o.smooth.curve(first, above, above)
		kernel.Minimum(h, h, above)
		return 0
	})
}

// inputScales has, for each parameter, its input's mean square plus l2; or 1 if that is 0.
func (o *objective) inputScales() []float64 {
	scales := make([]float64, o.dim())
	for j := range scales {
		scales[j] = cmp.Or(o.squares()[j/o.outputs]+o.l2, 1)
	}
	return scales
}

// everyOutputCurves reports whether each output has a row whose loss is strictly convex about w.
func (o *objective) everyOutputCurves(w []float64) bool {
	o.lineariseNearby(w)
	totals := make([]float64, o.outputs)
	kernel.AddColumnSums(totals, 1, o.curvature, o.set.Rows(), o.outputs)
	return slices.Min(totals) > 0
}
