package network

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"sgdtui/internal/kernel"
)

// Spectrum bounds the eigenvalues of XᵀX/n, where X has a column of ones if there is a bias.
type Spectrum struct {
	Largest  float64
	Smallest float64 // 0 unless Exact
	// Exact says that both come from the matrix itself. Otherwise Largest is a Lanczos estimate
	// plus its residual.
	Exact bool
}

// Spectrum is computed on the first call.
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
	return Spectrum{Largest: lanczos(p.inputs(), func(dst, v []float64) {
		clear(dst)
		pass.Run(dst, v, 0, p.set.Rows(), func(_ int, delta, z []float64) { copy(delta, z) })
	})}
}

func exactSpectrum(matrix []float64, size int) Spectrum {
	var eigen mat.EigenSym
	if !bounded(matrix, math.Inf(1)) || !eigen.Factorize(mat.NewSymDense(size, matrix), false) {
		return Spectrum{Largest: math.Inf(1)}
	}
	values := eigen.Values(nil)
	largest := values[size-1]
	rounding := 1e-13 * largest
	return Spectrum{Largest: largest, Smallest: max(0, values[0]-rounding), Exact: true}
}

// lanczos estimates the largest eigenvalue of a symmetric matrix, from above: some eigenvalue
// lies within the residual of the largest Ritz value.
func lanczos(size int, product func(dst, v []float64)) float64 {
	random := rand.New(rand.NewPCG(1, 1))
	previous, v, next := make([]float64, size), make([]float64, size), make([]float64, size)
	for i := range v {
		v[i] = 1 + random.NormFloat64() // leans towards the mean, which often dominates
	}
	kernel.ScaleTo(v, 1/kernel.Norm(v), v)
	tridiagonal := mat.NewSymDense(maxLanczos+1, nil)
	for k, beta := 0, 0.0; ; k++ {
		product(next, v)
		alpha := kernel.Dot(next, v)
		kernel.AddScaled(next, -alpha, v)
		kernel.AddScaled(next, -beta, previous)
		beta = kernel.Norm(next)
		tridiagonal.SetSym(k, k, alpha)
		tridiagonal.SetSym(k, k+1, beta)

		var eigen mat.EigenSym
		var vectors mat.Dense
		if !eigen.Factorize(tridiagonal.SliceSym(0, k+1), true) {
			return math.Inf(1)
		}
		eigen.VectorsTo(&vectors)
		ritz, residual := eigen.Values(nil)[k], beta*math.Abs(vectors.At(k, k))
		if residual <= 1e-4*ritz || k+1 == maxLanczos {
			return ritz + residual
		}
		kernel.ScaleTo(next, 1/beta, next)
		previous, v, next = v, next, previous
	}
}
