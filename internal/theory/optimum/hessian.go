package optimum

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/number"
)

// mostFormed is the size up to which a Hessian is formed.
const mostFormed = 700

// An eigenvalue this far below the greatest may be 0 but for rounding. So may |Xv|², which has twice the digits.
const zeroEigenvalue, zeroSquare = 1e-13, 1e-27

// curvatureBound serves where l2 is 0, or is nothing beside the size of the features. Leave out the
// directions in which P is flat everywhere. In the others, with R the longest row, a step of 1/(2R)
// shrinks the Hessian of a cross-entropy by at most e (Bach, Self-concordant analysis for logistic
// regression, 2010); other losses are taken at their flattest nearby. So if the gradient is small
// beside the least curvature μ, the minimiser is that near.
func (o *objective) curvatureBound(ctx context.Context, at *point) bound {
	none := bound{gap: math.Inf(1)}
	if o.dim() > mostFormed || float64(o.dim()) > o.allowed {
		return none
	}
	// Within reach of the outputs, the Hessian is at least this share of the one that is formed.
	var scales []float64
	reach, share := 0.5, 1/math.E
	if o.isGeneral() {
		scales, reach, share = o.inputScales(), nearby, 1
		o.lineariseNearby(at.w)
	} else {
		scales = o.linearise(make([]float64, o.dim()))
		o.linearise(at.w)
	}
	flat, known := o.flatDirections(ctx)
	if !known || flat == o.dim() {
		return none
	}
	eigen := scaledEigen(ctx, o.hessianTimes, scales, false)
	if eigen == nil {
		return none
	}
	values := eigen.Values(nil)
	least := share * (values[flat] - zeroEigenvalue*max(values[len(values)-1], 1))
	slope := weighedNorm(at.gradient, scales)
	// Scaled, no input's mean square is above 4·outputs, which bounds every row.
	longestRow := math.Sqrt(4 * float64(o.set.Rows()*o.dim()))
	if least <= 0 || !o.quadratic && 2*slope/least > reach/longestRow {
		return none
	}
	return bound{slope * slope / (2 * least), "‖∇F‖² over the least curvature"}
}

// flatDirections counts the directions in which F is the same everywhere: those that change no
// output, and those that shift all of a softmax's outputs together.
func (o *objective) flatDirections(ctx context.Context) (count int, known bool) {
	inputs, redundant := o.inputs()-o.penalised/o.outputs, 0
	if o.l2 == 0 {
		inputs = o.inputs()
		redundant, known = o.redundantInputs(ctx)
		if !known {
			return 0, false
		}
	}
	count = redundant * o.outputs
	if o.isSoftmax() {
		count += inputs - redundant
	}
	return count, true
}

// redundantInputs is the dimension of the null space of X. The eigenvalues of XᵀX see only the first
// seven digits of the inputs, so it checks that X itself takes each such eigenvector to rounding.
func (o *objective) redundantInputs(ctx context.Context) (count int, known bool) {
	pass, n, scales := o.problem.NewLinearPass(1), o.set.Rows(), make([]float64, o.inputs())
	kernel.AtLeast(scales, o.squares(), 1e-300)
	eigen := scaledEigen(ctx, func(dst, v []float64) {
		clear(dst)
		pass.Run(dst, v, 0, n, func(_ int, delta, z []float64) { copy(delta, z) })
	}, scales, true)
	if eigen == nil {
		return 0, false
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	values := eigen.Values(nil)
	top := values[len(values)-1]
	for ; count < len(values) && values[count] <= zeroEigenvalue*top; count++ {
		v, squares := mat.Col(nil, count, &vectors), 0.0
		for j := range v {
			v[j] /= math.Sqrt(scales[j])
		}
		pass.Run(nil, v, 0, n, func(_ int, _, z []float64) { squares += kernel.Dot(z, z) })
		if squares/float64(n) > zeroSquare*top {
			return 0, false
		}
	}
	return count, true
}

// scaledEigen factorises the matrix of a product, with each row and column divided by the root of
// its scale. It returns nil if that fails.
func scaledEigen(ctx context.Context, times func(dst, v []float64), scales []float64, vectors bool) *mat.EigenSym {
	d := len(scales)
	matrix, unit, roots := make([]float64, d*d), make([]float64, d), make([]float64, d)
	kernel.Sqrt(roots, scales)
	for j := 0; j < d && ctx.Err() == nil; j++ {
		column := matrix[j*d : (j+1)*d]
		clear(unit)
		unit[j] = 1 / roots[j]
		times(column, unit)
		kernel.Divide(column, column, roots)
	}
	if ctx.Err() != nil || !number.IsFinite(kernel.Dot(matrix, matrix)) {
		return nil
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(d, matrix), vectors) {
		return nil
	}
	return &eigen
}
