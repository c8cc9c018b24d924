package solvers

import (
	"sgdtui/solvers/internal/update"
)

// ascend takes a step of dual coordinate ascent on each row of a batch in turn. With a bias as one
// more feature, q = ‖xᵢ‖²/(l2·n), and aᵢ the row's entry of duals,
//
//	a′ = ℓᵢ′(xᵢᵀw − q·(a′ − aᵢ)),  w ← w − (a′ − aᵢ)·xᵢ/(l2·n),  aᵢ ← a′.
//
// Each step is exact, so a row needs no weight however it was drawn.
// The problem must be a linear model of one output, with l2 above 0. Like [Iteration.Descend], it may take
// further iterations, up to most in all, and returns how many it took.
func (it *Iteration) ascend(duals []float64, most int64) (taken int64) {
	b := it.batch
	var rows []int32
	if b == it.shape.Samples {
		it.taken, rows = 1, it.All().Rows
	} else {
		it.taken = max(1, min(most, it.stepsAtOnce(b, int64(b))))
		rows = it.stream.Peek(int(it.taken)*b + update.Lookahead)
		it.stream.Next(int(it.taken) * b)
	}
	it.iterate.Flush()
	model := it.iterate.Model()
	model.Remember(duals, nil)
	model.Ascend(1/(it.shape.L2*float64(it.shape.Samples)), rows, int(it.taken)*b)
	it.gradients += it.taken * int64(b)
	return it.taken
}
