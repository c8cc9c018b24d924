package network

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// twin returns the workspace for the gradients to be subtracted, on the same rows.
func (g *gradients) twin() *gradients {
	if g.unpack(); g.other == nil {
		g.other = g.p.NewGradients().(*gradients)
	}
	g.other.resize(g.size)
	return g.other
}

// subtractTwin rewrites both workspaces as the two terms of their difference.
func (g *gradients) subtractTwin() {
	for l := range g.layers {
		f, other := &g.layers[l], &g.other.layers[l]
		kernel.AddScaled(f.delta, -1, other.delta)
		if l < len(g.layers)-1 {
			kernel.Combine(other.output, 1, f.output, -1, other.output)
		}
	}
	g.subtracted, g.inLanes = true, false
}

func (g *gradients) SubtractAt(w objective.Vector) {
	twin := g.twin()
	twin.rows, twin.input, twin.targets = g.rows, g.input, g.targets
	if twin.narrow != nil { // the same arithmetic as Eval's, so that equal points cancel exactly
		twin.evalInLanes(w, g.rows)
		twin.readLanes()
	} else {
		twin.forward(w)
		twin.backward(w)
	}
	g.subtractTwin()
}

func (g *gradients) Weigh(weights []float64) {
	if g.onlyInLanes {
		g.narrow.Weigh(weights)
		return
	}
	g.inLanes = false
	for l := range g.layers {
		f := &g.layers[l]
		kernel.ScaleRows(f.delta, f.delta, weights, f.Units)
		if l > 0 && g.subtracted {
			old := g.other.layers[l].delta
			kernel.ScaleRows(old, old, weights, f.Units)
		}
	}
}

// SumSquares uses ⟨δaᵀ, εbᵀ⟩ = (δ·ε)(a·b). A bias is one more input, always 1.
func (g *gradients) SumSquares() float64 {
	g.unpack()
	m, one := len(g.rows), 1.0
	if g.p.model.NoBias {
		one = 0
	}
	g.scratch = resized(g.scratch, 2*m)
	deltas, inputs := g.scratch[:m], g.scratch[m:]
	norms := g.p.inputNorms()
	for i, row := range g.rows {
		inputs[i] = norms[row]
	}
	total := 0.0
	for l := range g.layers {
		f := &g.layers[l]
		if l > 0 {
			kernel.RowDots(inputs, g.layers[l-1].output, g.layers[l-1].output, f.Inputs)
		}
		kernel.RowDots(deltas, f.delta, f.delta, f.Units)
		total += kernel.Dot(deltas, inputs) + one*kernel.Sum(deltas)
		if l > 0 && g.subtracted {
			inner := func(delta, otherDelta, a, otherA []float64) float64 {
				kernel.RowDots(deltas, delta, otherDelta, f.Units)
				kernel.RowDots(inputs, a, otherA, f.Inputs)
				return kernel.Dot(deltas, inputs)
			}
			old, moved := g.other.layers[l].delta, g.other.layers[l-1].output
			total += 2*inner(f.delta, old, g.layers[l-1].output, moved) + inner(old, old, moved, moved)
		}
	}
	return total
}
