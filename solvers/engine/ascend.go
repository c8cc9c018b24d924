package engine

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/internal/update"
	"sgdtui/solvers/objective"
)

// Ascend takes a step of dual coordinate ascent on each row of a batch in turn. With a bias as one
// more feature, q = ‖xᵢ‖²/(l2·n), and aᵢ the row's entry of duals,
//
//	a′ = ℓᵢ′(xᵢᵀw − q·(a′ − aᵢ)),  w ← w − (a′ − aᵢ)·xᵢ/(l2·n),  aᵢ ← a′.
//
// The problem must be [objective.Linear], with l2 above 0. Like [Iteration.Descend], it may take
// further iterations, up to most in all, and returns how many it took.
func (it *Iteration) Ascend(duals []float64, most int64) (taken int64) {
	if it.linear == nil {
		it.linear = objective.LinearOf(it.grads)
	}
	b, rows := it.batch, []int32(nil)
	if it.taken = max(1, min(most, it.affordable(b, int64(b)))); b == it.shape.Samples {
		it.taken, rows = 1, it.All()
	} else {
		rows = it.stream.Peek(int(it.taken)*b + update.Lookahead)
		it.stream.Next(int(it.taken) * b)
	}
	model := kernel.NewLinear(it.linear.Dense, it.linear.Sparse, it.linear.Targets, it.linear.Loss, it.W(), it.shape.Features)
	model.Remember(duals, nil)
	model.Ascend(1/(it.shape.L2*float64(it.shape.Samples)), rows, int(it.taken)*b)
	it.gradients += it.taken * int64(b)
	return it.taken
}
