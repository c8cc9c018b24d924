package network

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// On a network of a few units, the calls for each layer cost more than its arithmetic. One kernel
// then does all of Eval, with a sample in each lane of a vector, and another all of AddTo.

// newNarrow returns nil unless that kernel serves the problem.
func (p *Problem) newNarrow() *kernel.Narrow {
	if len(p.layers) == 1 || p.set.Dense == nil || p.layers[0].Convolves() || p.form.kernel == nil {
		return nil
	}
	widths := []int{p.set.Features}
	for _, layer := range p.layers {
		widths = append(widths, layer.Units)
	}
	return kernel.NewNarrow(widths, !p.model.NoBias, p.activation.narrow, *p.form.kernel)
}

func (g *gradients[T]) evalInLanes(w objective.Vector, rows []int32) bool {
	g.rows, g.inLanes, g.onlyInLanes = rows, true, true
	return g.narrow.Eval(w.Values, g.p.set.Dense, g.p.set.Targets, rows) < objective.Overflow*objective.Overflow
}

// unpack makes sure that the factors hold the last Eval, for all that the kernel does not do.
func (g *gradients[T]) unpack() {
	if g.onlyInLanes {
		g.load(g.rows)
		g.readLanes()
	}
}

func (g *gradients[T]) readLanes() {
	for l := range g.layers {
		g.narrow.ReadLayer(kernel.As[float64](g.layers[l].output), kernel.As[float64](g.layers[l].delta), l)
	}
	g.onlyInLanes = false
}
