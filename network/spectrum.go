package network

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"sgdtui/internal/kernel/eigen"
)

// Spectrum bounds the eigenvalues of XᵀX/n, where X has a column of ones if there is a bias.
type Spectrum struct {
	Largest  float64
	Smallest float64 // 0 unless Exact
	// Exact says that both come from the matrix itself. Otherwise Largest is a Lanczos estimate
	// plus its residual.
	Exact bool
}

// Spectrum is that of a linear model's data. It is computed on the first call.
func (p *Problem) Spectrum() Spectrum { return p.spectrum() }

// Beyond these sizes forming XᵀX and its eigenvalues costs more than a few dozen passes.
const (
	maxExactInputs = 256
	maxLanczos     = 40
)

// inputs is the number of columns of X.
func (p *Problem) inputs() int { return p.layers[0].end() / p.layers[0].Units }

func (p *Problem) findSpectrum() Spectrum {
	if p.inputs() <= maxExactInputs {
		return exactSpectrum(p.gram(), p.inputs())
	}
	pass := p.NewLinearPass(1)
	gram := eigen.Matrix{Size: p.inputs(), Times: func(dst, v []float64) {
		clear(dst)
		pass.Run(dst, v, 0, p.set.Rows(), func(_ int, delta, z []float64) { copy(delta, z) })
	}}
	leading := gram.Leading(context.Background(), maxLanczos)
	return Spectrum{Largest: leading.Value + leading.Residual}
}

func exactSpectrum(matrix []float64, size int) Spectrum {
	var factors mat.EigenSym
	if !bounded(matrix, math.Inf(1)) || !factors.Factorize(mat.NewSymDense(size, matrix), false) {
		return Spectrum{Largest: math.Inf(1)}
	}
	values := factors.Values(nil)
	largest := values[size-1]
	rounding := 1e-13 * largest
	return Spectrum{Largest: largest, Smallest: max(0, values[0]-rounding), Exact: true}
}
