package network

import (
	"slices"

	"sgdtui/solvers/objective"
)

// LinearPass carries rows through a linear model and back, with any function of the outputs in the
// loss's place. It is a workspace for one goroutine.
type LinearPass struct {
	g     *gradients[float64]
	block int
}

// NewLinearPass returns a pass through the linear model with the given number of outputs on the
// problem's rows. It has biases if the problem has.
func (p *Problem) NewLinearPass(outputs int) *LinearPass {
	layer := p.layers[0]
	layer.Units = outputs
	return &LinearPass{newGradients[float64](p, []Layer{layer}), p.cachedRows(outputs)}
}

// cachedRows is how many rows stay in the processor's cache between the way out and the way back.
func (p *Problem) cachedRows(units int) int {
	const (
		cachedValues = 1 << 14
		fewest       = 48 // that repay reading the weights
	)
	return min(max(cachedValues/(p.set.Stored()/p.set.Rows()+2*units), fewest), blockRows)
}

// Run takes rows from … to−1 in blocks. For each it finds the outputs z = Xw, lets slope fill in
// delta, and adds Xᵀ·delta/n to dst unless that is nil. first is the block's first row.
func (l *LinearPass) Run(dst, w []float64, from, to int, slope func(first int, delta, z []float64)) {
	g := l.g
	for rows := range slices.Chunk(g.p.allRows()[from:to], l.block) {
		g.outputsAt(w, rows)
		slope(int(rows[0]), g.last().delta, g.last().output)
		if dst != nil {
			g.AddTo(objective.Plain(dst), 1/float64(g.p.set.Rows()))
		}
	}
}
