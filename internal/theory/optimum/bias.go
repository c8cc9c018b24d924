package optimum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sgdtui/data"
	"sgdtui/internal/kernel"
)

// Nothing holds a free bias but the data: the best biases for any weights make the mean prediction
// match the mean target, or each class's share. This file turns that into bounds.

func (o *objective) hasFreeBias() bool { return o.penalised < o.dim() }

func (o *objective) isSoftmax() bool { return o.outputs > 1 && o.crossEntropy }

// biasesArePinned reports whether the weights of a minimiser leave its free biases no choice.
func (o *objective) biasesArePinned(at *point) bool {
	if o.isGeneral() {
		return o.everyOutputCurves(at.w)
	}
	return o.outputs == 1 && !slices.Contains(o.present, 0)
}

// impossibleBias is a bias that makes a probability exactly 0.
const impossibleBias = -1000

// start is 0, but for the free bias of a class that no row has, whose best value is −∞.
func (o *objective) start() []float64 {
	w := make([]float64, o.dim())
	for c := range w[o.penalised:] {
		switch {
		case o.isSoftmax():
			w[o.penalised+c] = impossibleBias * (1 - o.present[c])
		case o.crossEntropy:
			w[o.penalised] = impossibleBias * (o.present[0] - o.present[1])
		}
	}
	return w
}

// pinShift adds curvature of the given size to a Hessian product, in the direction where a
// softmax's free biases all shift together. P is flat there, so rounding would drift along it.
func (o *objective) pinShift(product, v []float64, size float64) {
	if o.hasFreeBias() && o.isSoftmax() {
		shift := kernel.Dot(o.present, v[o.penalised:]) / kernel.Sum(o.present)
		kernel.AddScaled(product[o.penalised:], size*shift, o.present)
	}
}

// biasReach says that some minimiser's free biases are within fixed + perShift·ρ of a point's,
// where ρ is the most that the change of weights moves any output.
type biasReach struct{ fixed, perShift float64 }

// biasPerShift bounds how far the best biases follow the weights. If two sets of classes moved
// apart by more than the outputs did, one would gain probability in every row, and miss its share.
func (o *objective) biasPerShift() float64 { return float64(max(o.outputs-1, 1)) }

// biasReaches lists the reaches that hold at a point of a smooth loss.
func (o *objective) biasReaches(at *point) []biasReach {
	if o.hasFreeBias() && o.isGeneral() {
		return o.bracketBiases(at)
	}
	if !o.hasFreeBias() || o.l2 == 0 {
		return nil
	}
	miss, perShift := floats.Norm(at.gradient[o.penalised:], 1), o.biasPerShift()
	if o.quadratic {
		return []biasReach{{miss, 1}}
	}
	reaches := []biasReach{{o.biasDistance(at, o.problem.LongestRow()*norm(at.w[:o.penalised])), 1}}
	// Raising some classes' biases by t gains them a share of at least overlap·(1 − e⁻ᵗ).
	if overlap := o.leastOverlap(at); miss < overlap {
		reaches = append(reaches, biasReach{-perShift * math.Log1p(-miss/overlap), perShift})
	}
	return reaches
}

// biasDistance bounds how far a point's free biases are from the best ones for other weights, if
// neither's weights add more than size to the outputs, in all but half the rarest class's rows.
func (o *objective) biasDistance(at *point, size float64) float64 {
	if o.quadratic {
		return largest(at.gradient[o.penalised:]) + 2*size
	}
	farthest := 0.0
	for c, bias := range at.w[o.penalised:] {
		if o.outputs == 1 || o.present[c] == 1 {
			farthest = max(farthest, math.Abs(bias))
		}
	}
	// Any further off, and a class would get under 1/(2n) in those rows, and miss its share.
	return farthest + size + math.Log(2*float64(o.set.Rows()))
}

// findFeatureSize is such a size for weights whose absolute values sum to 1, by Markov's inequality.
func (o *objective) findFeatureSize() float64 {
	values, rarest := o.set.Dense, float64(o.set.Rows())
	if o.set.Sparse != nil {
		values = o.set.Sparse.Value
	}
	for _, count := range classCounts(o.set) {
		if count > 0 {
			rarest = min(rarest, count)
		}
	}
	if o.isGeneral() { // its bounds must hold in every row
		return largest(values)
	}
	return min(largest(values), math.Sqrt(largest(o.squares()[:o.set.Features])*2*float64(o.set.Rows())/rarest))
}

func classCounts(set *data.Set) []float64 {
	counts := make([]float64, len(set.Classes))
	for i := 0; len(counts) > 0 && i < len(set.Targets); i++ {
		counts[int(set.Targets[i])]++
	}
	return counts
}

// leastOverlap is the least mean of p_a·p_b between the first class a and any other, which are
// entries of the biases' Hessian. Wherever the classes are split in two, some such pair is parted.
func (o *objective) leastOverlap(at *point) float64 {
	first, unit, column := 0, make([]float64, o.dim()), make([]float64, o.dim())
	if o.isSoftmax() {
		first = slices.Index(o.present, 1)
	}
	unit[o.penalised+first] = 1
	o.linearise(at.w)
	o.hessianTimes(column, unit)
	least := math.Inf(1)
	for c, entry := range column[o.penalised:] {
		if o.outputs == 1 || c != first && o.present[c] == 1 {
			least = min(least, math.Abs(entry))
		}
	}
	return least
}
