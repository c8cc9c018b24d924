package network

import "sgdtui/solvers/objective"

// Inputs implements [objective.Observed].
func (p *Problem) Inputs() int { return p.set.Features }

// ReadRows implements [objective.Observed].
func (p *Problem) ReadRows(x, y []float64, rows []int32) { p.set.Gather(x, y, rows) }

// FactorShapes implements [objective.Factored].
func (g *gradients) FactorShapes() []objective.Part {
	shapes := make([]objective.Part, len(g.layers))
	for l, f := range g.layers {
		shapes[l] = objective.Part{Rows: f.Inputs, Columns: f.Units}
	}
	return shapes
}

// ReadFactors implements [objective.Factored].
func (g *gradients) ReadFactors(inputs, deltas []float64, l int) {
	g.unpack()
	copy(deltas, g.layers[l].delta)
	if rows := len(g.rows); l == 0 {
		g.scratch = resized(g.scratch, rows)
		g.p.set.Gather(inputs[:rows*g.p.set.Features], g.scratch, g.rows)
	} else {
		copy(inputs, g.layers[l-1].output)
	}
}
