// Package eigen finds the leading eigenvalue of a symmetric matrix that is known only by its
// products with vectors. It uses Lanczos's method, and holds three vectors at a time.
package eigen

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"sgdtui/internal/kernel"
)

// Matrix is a symmetric matrix with Size rows. Times sets dst to its product with v.
type Matrix struct {
	Size  int
	Times func(dst, v []float64)
}

// Leading is an estimate of the eigenvalue of greatest size.
type Leading struct {
	Value    float64 // +Inf if a product was not finite
	Residual float64 // some eigenvalue lies within this of Value

	matrix      Matrix
	coordinates []float64 // of the eigenvector, in the basis that Lanczos's method builds
}

// tolerance is the residual, as a share of the eigenvalue, at which the estimate is good enough.
const tolerance = 1e-4

// Leading takes at most so many products, and fewer if ctx ends.
func (m Matrix) Leading(ctx context.Context, products int) Leading {
	estimate := Leading{matrix: m}
	basis := m.newBasis()
	tridiagonal := mat.NewSymDense(products+1, nil)
	for k := 0; k < products && ctx.Err() == nil; k++ {
		alpha, beta := basis.advance()
		tridiagonal.SetSym(k, k, alpha)
		tridiagonal.SetSym(k, k+1, beta)

		var ritz mat.EigenSym
		if !(beta < math.Inf(1)) || !ritz.Factorize(tridiagonal.SliceSym(0, k+1), true) {
			return Leading{Value: math.Inf(1), matrix: m}
		}
		values, leader := ritz.RawValues(), k // they rise
		if -values[0] > values[k] {
			leader = 0
		}
		estimate.Value, estimate.coordinates = values[leader], mat.Col(nil, leader, ritz.RawQ())
		estimate.Residual = beta * math.Abs(estimate.coordinates[k])
		if estimate.Residual <= tolerance*math.Abs(estimate.Value) {
			break
		}
	}
	return estimate
}

// Vector returns the eigenvector, of length about 1, or zeros if there is no estimate. It takes the
// products again, since keeping the basis would take a vector for each.
func (l Leading) Vector(ctx context.Context) []float64 {
	vector := make([]float64, l.matrix.Size)
	basis := l.matrix.newBasis()
	for k, coordinate := range l.coordinates {
		if k > 0 && ctx.Err() == nil {
			basis.advance()
		}
		// Of the two signs, it takes the one on the side of the start.
		kernel.AddScaled(vector, coordinate*math.Copysign(1, l.coordinates[0]), basis.v)
	}
	return vector
}

// basis is the last two of the orthonormal vectors that Lanczos's method builds.
type basis struct {
	Matrix
	previous, v, next []float64
	beta              float64
}

func (m Matrix) newBasis() *basis {
	b := &basis{m, make([]float64, m.Size), make([]float64, m.Size), make([]float64, m.Size), 0}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range b.v {
		b.v[i] = 1 + random.NormFloat64() // it leans towards the mean, which often dominates
	}
	kernel.ScaleTo(b.v, 1/kernel.Norm(b.v), b.v)
	return b
}

// advance moves on to the next vector, by βₖ₊₁vₖ₊₁ = Avₖ − αₖvₖ − βₖvₖ₋₁.
func (b *basis) advance() (alpha, beta float64) {
	b.Times(b.next, b.v)
	alpha = kernel.Dot(b.next, b.v)
	kernel.AddScaled(b.next, -alpha, b.v)
	kernel.AddScaled(b.next, -b.beta, b.previous)
	b.beta = kernel.Norm(b.next)
	kernel.ScaleTo(b.next, 1/b.beta, b.next)
	b.previous, b.v, b.next = b.v, b.next, b.previous
	return alpha, b.beta
}
