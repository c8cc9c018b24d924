package network

import (
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Constants are the bounds on the curvature of a linear model with a smooth convex loss, computed on the
// first call. Any other model has none. It implements [objective.SmoothConvex].
func (p *Problem) Constants() (objective.Constants, bool) {
	_, most := p.loss.CurvatureRange()
	if !p.Convex() || math.IsInf(most, 1) {
		return objective.Constants{}, false
	}
	return p.constants(), true
}

// findConstants uses that the Hessian of F lies between least·XᵀX/n and most·XᵀX/n, plus l2.
func (p *Problem) findConstants() objective.Constants {
	least, most := p.loss.CurvatureRange()
	longest, typical, l2 := slices.Max(p.inputNorms()), sum(p.inputNorms())/float64(p.set.Rows()), p.model.L2
	if !p.model.NoBias {
		longest, typical = longest+1, typical+1
	}
	c := objective.Constants{LMax: most*longest + l2, LMean: most*typical + l2}
	switch {
	case p.model.NoBias || p.model.PenalizeBias || l2 == 0:
		spectrum := p.spectrum()
		c.L, c.C = most*min(spectrum.Largest, longest)+l2, least*spectrum.Smallest+l2
	case p.inputs() <= maxExactInputs:
		hessian := slices.Clone(p.gram())
		kernel.ScaleTo(hessian, most, hessian)
		for j := range p.set.Features {
			hessian[j*p.inputs()+j] += l2
		}
		spectrum := exactSpectrum(hessian, p.inputs())
		c.L = min(spectrum.Largest, c.LMax)
		if least == most {
			c.C = max(spectrum.Smallest, p.leastWithFreeBias(least))
		}
	default:
		c.L, c.C = most*min(p.spectrum().Largest, longest)+l2, p.leastWithFreeBias(least)
	}
	return c
}

// leastWithFreeBias bounds the curvature of F from below, for a loss whose own is at least h. The
// worst case is that every row is the mean row, and then F is flattest in that row's plane with
// the bias, where its Hessian is 2×2.
func (p *Problem) leastWithFreeBias(h float64) float64 {
	if h == 0 {
		return 0
	}
	mean := make([]float64, p.inputs())
	ones := func(_ int, delta, _ []float64) { fill(delta, 1) }
	p.NewLinearPass(1).Run(mean, make([]float64, len(mean)), 0, p.set.Rows(), ones)
	trace, determinant := h*kernel.Dot(mean, mean)+p.model.L2, h*p.model.L2
	return 2 * determinant / (trace + math.Sqrt(max(trace*trace-4*determinant, 0)))
}
