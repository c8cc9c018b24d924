package solvers

import (
	"sgdtui/internal/fastpath"
	"sgdtui/internal/kernel"
)

// inFloat32 reports whether the problem computes in float32, so that a rule may as well.
func (it *Iteration) inFloat32() bool {
	_, does := it.grads.(fastpath.Piecewise[float32])
	return does
}

// leastForPieces is the number of float64 weights from which a whole gradient would leave the cache.
const leastForPieces = 1 << 14

// eachPiece is [Iteration.Grad] at the iterate, for a rule that treats each weight alone. It calls step
// with each stretch of the iterate, which starts at from, and the gradient's, in the precision T.
// Calls may overlap in time. step changes w in place.
func eachPiece[T kernel.Float](it *Iteration, batch Batch, step func(from int, w, g []T)) error {
	rows := len(batch.Rows)
	if rows <= it.shape.Block && batch.Weights == nil && (kernel.IsFloat32[T]() || it.shape.Dim >= leastForPieces) {
		if g, ok := it.grads.(fastpath.Piecewise[T]); ok && it.shape.Support == nil {
			it.account(it.grads, g.EvalAt(iterateIn[T](it), batch.Rows), batch.Rows, nil)
			g.EachPiece(1/float64(rows), step)
			return nil
		}
	}
	if it.gradient == nil {
		it.gradient = it.NewVector()
	}
	if err := it.Grad(it.gradient, it.W(), batch); err != nil {
		return err
	}
	if !kernel.IsFloat32[T]() {
		step(0, iterateIn[T](it), kernel.As[T](it.gradient))
		return nil
	}
	if it.rounded == nil {
		it.rounded = make([]float32, it.shape.Dim)
	}
	kernel.Convert(it.rounded, it.gradient)
	step(0, iterateIn[T](it), kernel.As[T](it.rounded))
	return nil
}

func iterateIn[T kernel.Float](it *Iteration) []T {
	if kernel.IsFloat32[T]() {
		return kernel.As[T](it.iterate.W32())
	}
	return kernel.As[T](it.W())
}
