package optimum

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"sgdtui/internal/kernel"
	"sgdtui/solvers"
)

// Except under the softmax, the Hessian is a block for each output. Where there are few inputs,
// factorising the blocks is quicker than the many products that their diagonal would need.

// factorCost is about the passes that factorising one block takes, if so many rows have curvature.
func (o *objective) factorCost(rows int) float64 {
	inputs := float64(o.inputs())
	perRow := inputs * inputs
	if o.set.Sparse != nil {
		nonzeros := float64(o.set.Stored()) / float64(o.set.Rows())
		perRow = 12 * nonzeros * nonzeros
	}
	return (float64(rows)*perRow + 30*float64(o.set.Rows()) + 3*inputs*inputs*inputs) / o.passCost()
}

// worthFactorising counts few of the hinge's rows, since only those near the margin have curvature.
func (o *objective) worthFactorising() bool {
	// About the passes that conjugate gradients would take for a step, without the factors.
	const smoothPasses, hingePasses = 25.0, 100
	most, rows := smoothPasses, o.set.Rows()
	if _, smooth := o.smooth.(modelLoss); !smooth {
		most, rows = hingePasses, rows/10
	}
	return !o.isSoftmax() && o.inputs()*o.dim() <= mostFactorised && float64(o.outputs)*o.factorCost(rows) <= most
}

// mostFactorised is the most entries in all the blocks.
const mostFactorised = 1 << 20

// factorise readies precondition for the present Hessian, damping and free weights.
func (s *newton) factorise(at *point) {
	s.factors = s.factors[:0]
	if !s.worthFactorising() {
		return
	}
	k, inputs, weights := s.outputs, s.inputs(), make([]float64, s.set.Rows())
	for c := range k {
		curved := 0
		for i := range weights {
			weights[i] = s.curvature[i*k+c]
			if weights[i] != 0 {
				curved++
			}
		}
		block := s.problem.Gram(weights)
		s.charge(s.factorCost(curved))
		for j := range inputs {
			line, place := block[j*inputs:(j+1)*inputs], j*k+c
			line[j] += 1e-13*line[j] + s.damping*s.scales[place] // the first term outweighs rounding
			if place < s.penalised {
				line[j] += s.l2
			}
			if s.penalty.Kind == solvers.Group && k > 1 && j < s.set.Features && s.free[place] == 1 {
				line[j] += s.penalty.Strength / norm(at.w[j*k:(j+1)*k])
			}
			for i := j + 1; i < inputs; i++ {
				line[i] *= s.free[place] * s.free[i*k+c]
			}
		}
		factor, ok := lapack64.Potrf(blas64.Symmetric{N: inputs, Stride: inputs, Data: block, Uplo: blas.Upper})
		if !ok {
			s.factors = s.factors[:0]
			return
		}
		s.factors = append(s.factors, factor)
	}
}

// precondition sets dst to about the inverse of the Hessian times r, on the free weights.
func (s *newton) precondition(dst, r []float64) {
	if len(s.factors) == 0 {
		kernel.Divide(dst, r, s.scales)
		return
	}
	copy(dst, r)
	for c, factor := range s.factors {
		column := blas64.Vector{N: s.inputs(), Inc: s.outputs, Data: dst[c:]}
		blas64.Trsv(blas.Trans, factor, column)
		blas64.Trsv(blas.NoTrans, factor, column)
	}
	kernel.Multiply(dst, dst, s.free)
}
