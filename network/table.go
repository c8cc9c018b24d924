package network

import (
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/hugepage"
	"sgdtui/solvers/objective"
)

// table implements [objective.Table] with the factors of each sample's gradient: every layer's delta
// and every hidden layer's output. On a linear model that is one number for each output.
type table struct {
	layers []factors // with a row for every sample
}

// NewTable is on the workspace so that a wrapper, whose gradients the table cannot read, hides it.
func (g *gradients) NewTable() objective.Table {
	p := g.p
	t := &table{make([]factors, len(p.layers))}
	for l, layer := range p.layers {
		size := p.set.Rows() * layer.Units
		t.layers[l] = factors{Layer: layer, delta: hugepage.MakeExactly[float64](size)}
		if l < len(p.layers)-1 {
			t.layers[l].output = hugepage.MakeExactly[float64](size)
		}
	}
	return t
}

// Slopes is the last layer's delta for every sample, without copying.
func (t *table) Slopes() []float64 { return t.layers[len(t.layers)-1].delta }

func (t *table) Store(from objective.Gradients) {
	g := from.(*gradients)
	g.unpack()
	for l := range t.layers {
		kept, f := &t.layers[l], &g.layers[l]
		kernel.ScatterRows(kept.delta, f.delta, g.rows, f.Units)
		if kept.output != nil {
			kernel.ScatterRows(kept.output, f.output, g.rows, f.Units)
		}
	}
}

// recall puts the stored gradients of g's rows in its twin.
func (t *table) recall(g *gradients) {
	twin := g.twin()
	for l := range t.layers {
		kept, f := &t.layers[l], &twin.layers[l]
		kernel.GatherRows(f.delta, kept.delta, g.rows, f.Units)
		if kept.output != nil {
			kernel.GatherRows(f.output, kept.output, g.rows, f.Units)
		}
	}
}

func (t *table) Subtract(from objective.Gradients) {
	g := from.(*gradients)
	t.recall(g)
	g.subtractTwin()
}

func (t *table) Exchange(with objective.Gradients) {
	g := with.(*gradients)
	t.recall(g)
	t.Store(g)
	g.subtractTwin()
}

func (t *table) Prefetch(rows []int32) {
	for l := range t.layers {
		kept := &t.layers[l]
		some := rows[:min(len(rows), lookaheadValues/kept.Units+1)]
		kernel.PrefetchRows(kept.delta, some, kept.Units)
		if kept.output != nil {
			kernel.PrefetchRows(kept.output, some, kept.Units)
		}
	}
}

func (t *table) Clone() objective.Table {
	c := &table{slices.Clone(t.layers)}
	for l, f := range c.layers {
		c.layers[l].delta, c.layers[l].output = slices.Clone(f.delta), slices.Clone(f.output)
	}
	return c
}
