// Package fastpath is what a network tells the solvers beyond [objective.Gradients], so that kernels can
// take its steps.
package fastpath

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Linear is a model with one output, z = xᵀw + bias. The bias, if there is one, is the last parameter.
type Linear struct {
	Dense   []float64          // the rows, one after another; nil if they are sparse
	Sparse  *kernel.SparseRows // nil if they are dense
	Targets []float64          // a class is 0 or 1
	Loss    kernel.Loss
}

// MaybeLinear is a Gradients whose model may be [Linear]. Its table is then a [SlopeTable].
type MaybeLinear interface {
	// Linear is nil unless the model is linear and has one output.
	Linear() *Linear
}

// LinearOf is nil unless g's model is linear and has one output.
func LinearOf(g objective.Gradients) *Linear {
	if maybe, ok := g.(MaybeLinear); ok {
		return maybe.Linear()
	}
	return nil
}

// SlopeTable is a linear model's Table, in which a sample's gradient is its row times one number.
type SlopeTable interface {
	Slopes() []float64
}

// Piecewise is a Gradients that computes in the precision T. A method that keeps its iterate in T can
// take each piece of a gradient while that is in the cache, and on any core.
type Piecewise[T kernel.Float] interface {
	// EvalAt is Eval at plain parameters, for EachPiece alone: it may keep no more than the sum.
	EvalAt(w []T, rows []int32) bool
	// EachPiece calls use with each stretch of that w, which starts at from, and the same stretch of
	// s·Σuᵢ plus the gradient of the l2 term. Calls may overlap, and may change their stretch of w.
	EachPiece(s float64, use func(from int, w, g []T))
}
