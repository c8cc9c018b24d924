package network

import (
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/hugepage"
	"sgdtui/solvers/objective"
)

// table implements [objective.Table] with the factors of each sample's gradient: every layer's own, and
// the hidden outputs that a fully connected layer reads. On a linear model that is one number for each output.
type table[T kernel.Float] []stored[T]

// stored is one factor, with a row for every sample.
type stored[T kernel.Float] struct {
	values   []T
	width    int
	layer    int
	isOutput bool
}

func (s *stored[T]) in(g *gradients[T]) []T {
	if s.isOutput {
		return g.layers[s.layer].output
	}
	return g.layers[s.layer].own
}

// ownWidth is the length of a layer's own factor of one sample's gradient.
func (l *Layer) ownWidth() int {
	if l.Convolves() {
		return l.rows() * l.Units
	}
	return l.Units
}

// NewTable is on the workspace so that a wrapper, whose gradients the table cannot read, hides it.
func (g *gradients[T]) NewTable() objective.Table {
	var t table[T]
	keep := func(l, width int, isOutput bool) {
		t = append(t, stored[T]{hugepage.MakeExactly[T](g.p.set.Rows() * width), width, l, isOutput})
	}
	for l, layer := range g.p.layers {
		keep(l, layer.ownWidth(), false)
		if g.isFactor(l) {
			keep(l, layer.Outputs(), true)
		}
	}
	return t
}

// Slopes is a linear model's delta for every sample, without copying.
func (t table[T]) Slopes() []float64 { return kernel.As[float64](t[len(t)-1].values) }

func (t table[T]) Store(from objective.Gradients) {
	g := from.(*gradients[T])
	g.unpack()
	for i := range t {
		g.ScatterRows(t[i].values, t[i].in(g), g.rows, t[i].width)
	}
}

// recall puts the stored gradients of g's rows in its twin.
func (t table[T]) recall(g *gradients[T]) {
	twin := g.twin()
	for i := range t {
		g.GatherRows(t[i].in(twin), t[i].values, g.rows, t[i].width)
	}
}

func (t table[T]) Subtract(from objective.Gradients) {
	g := from.(*gradients[T])
	t.recall(g)
	g.subtractTwin()
}

func (t table[T]) Exchange(with objective.Gradients) {
	g := with.(*gradients[T])
	t.recall(g)
	t.Store(g)
	g.subtractTwin()
}

func (t table[T]) Prefetch(rows []int32) {
	if kernel.IsFloat32[T]() { // whose iterations are too long to gain by it
		return
	}
	for i := range t {
		prefetchRows(kernel.As[float64](t[i].values), rows, t[i].width)
	}
}

func (t table[T]) Clone() objective.Table {
	c := slices.Clone(t)
	for i := range c {
		c[i].values = slices.Clone(c[i].values)
	}
	return c
}
