package network

import (
	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// twin returns the workspace for the gradients to be subtracted, on the same rows.
func (g *gradients[T]) twin() *gradients[T] {
	g.unpack()
	if g.other == nil {
		g.other = g.p.NewGradients().(*gradients[T])
	}
	g.other.resize(g.size, g.other.parts)
	return g.other
}

// isFactor reports whether layer l's output is a factor of the next layer's gradients.
func (g *gradients[T]) isFactor(l int) bool { return l+1 >= g.images && l+1 < len(g.layers) }

// subtractTwin rewrites both workspaces as the two terms of their difference.
func (g *gradients[T]) subtractTwin() {
	for l := range g.layers {
		f, other := &g.layers[l], &g.other.layers[l]
		g.AddScaled(f.own, -1, other.own)
		if g.isFactor(l) {
			g.Combine(other.output, 1, f.output, -1, other.output)
		}
	}
	g.subtracted, g.inLanes = true, false
}

func (g *gradients[T]) SubtractAt(w objective.Vector) {
	twin := g.twin()
	twin.rows, twin.input, twin.targets = g.rows, g.input, g.targets
	if twin.sparse != nil {
		twin.sparse.rows = g.rows
	}
	if twin.narrow != nil { // the same arithmetic as Eval's, so that equal points cancel exactly
		twin.evalInLanes(w, g.rows)
		twin.readLanes()
	} else {
		twin.pass(twin.inPrecision(w), true)
	}
	g.subtractTwin()
}

func (g *gradients[T]) Weigh(weights []float64) {
	if g.onlyInLanes {
		g.narrow.Weigh(weights)
		return
	}
	g.inLanes, g.spares = false, resized(g.spares, len(weights))
	kernel.Convert(g.spares, weights)
	for l := range g.layers {
		f := &g.layers[l]
		g.ScaleRows(f.own, f.own, g.spares, len(f.own)/g.size)
		if g.hasTwoTerms(l) {
			old := g.other.layers[l].own
			g.ScaleRows(old, old, g.spares, f.Units)
		}
	}
}

// SumSquares uses ⟨δaᵀ, εbᵀ⟩ = (δ·ε)(a·b). A bias is one more input, always 1.
func (g *gradients[T]) SumSquares() float64 {
	g.unpack()
	m, one := len(g.rows), indicator(!g.p.model.NoBias)
	g.scratch, g.spares = resized(g.scratch, 2*m), resized(g.spares, m)
	deltas, inputs := g.scratch[:m], g.scratch[m:]
	rowDots := func(dst []float64, x, y []T) {
		g.RowDots(g.spares, x, y, len(x)/m)
		kernel.Convert(dst, g.spares)
	}
	inner := func(delta, otherDelta, a, otherA []T) float64 {
		rowDots(deltas, delta, otherDelta)
		rowDots(inputs, a, otherA)
		return kernel.Dot(deltas, inputs)
	}
	total := 0.0
	for l := range g.layers {
		f, a := &g.layers[l], g.inputOf(l)
		rowDots(deltas, f.own, f.own)
		switch {
		case f.Convolves():
			total += kernel.Sum(deltas)
			continue
		case l > 0 || g.p.set.Bytes != nil:
			rowDots(inputs, a, a)
		default:
			kernel.GatherRows(inputs, g.p.inputNorms(), g.rows, 1)
		}
		total += kernel.Dot(deltas, inputs) + one*kernel.Sum(deltas)
		if g.hasTwoTerms(l) {
			old, moved := g.other.layers[l].own, g.other.layers[l-1].output
			total += 2*inner(f.own, old, a, moved) + inner(old, old, moved, moved)
		}
	}
	return total
}
