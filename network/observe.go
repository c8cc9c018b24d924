package network

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Inputs is the number of features in a row. It implements [objective.Observed].
func (p *Problem) Inputs() int { return p.set.Features }

// ReadRows copies some rows' features to x, and their targets to y. It implements [objective.Observed].
func (p *Problem) ReadRows(x, y []float64, rows []int32) { p.set.Gather(x, y, rows) }

// FactorShapes implements [objective.Factored].
func (g *gradients[T]) FactorShapes() (shapes []objective.Part) {
	for _, layer := range g.p.layers[g.images:] {
		shapes = append(shapes, objective.Part{Rows: layer.Inputs, Columns: layer.Units})
	}
	return shapes
}

// ReadFactors implements [objective.Factored].
func (g *gradients[T]) ReadFactors(inputs, deltas []float64, l int) {
	g.unpack()
	l += g.images
	f, rows := &g.layers[l], len(g.rows)
	kernel.Convert(deltas[:len(f.delta)], f.delta)
	if l == 0 && g.sparse != nil {
		g.scratch = resized(g.scratch, rows)
		g.p.set.Gather(inputs[:rows*f.Inputs], g.scratch, g.rows)
	} else {
		kernel.Convert(inputs[:rows*f.Inputs], g.inputOf(l))
	}
}
