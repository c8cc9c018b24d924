// Package explicit keeps a whole vector for each row's gradient, for problems that offer nothing cheaper.
package explicit

import (
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// Sample adds one row's gradient to zeros. It reports false on overflow.
type Sample func(gradient []float64, w objective.Vector, row []int32) (objective.Score, bool)

type gradients struct {
	shape  objective.Shape
	sample Sample
	inner  objective.Gradients // that sample uses, if any

	rows           []int32
	vectors, spare []float64
	score          objective.Score
}

// New returns a workspace that takes the rows one at a time.
func New(shape objective.Shape, sample Sample) objective.Gradients {
	return &gradients{shape: shape, sample: sample}
}

// NewTabular returns a workspace for p that is also [objective.Tabular].
func NewTabular(p objective.Problem) objective.Gradients {
	g := p.NewGradients()
	if _, ok := g.(objective.Tabular); ok {
		return g
	}
	sample := func(gradient []float64, w objective.Vector, row []int32) (objective.Score, bool) {
		finite := g.Eval(w, row)
		g.AddTo(objective.Plain(gradient), 1)
		return g.Score(), finite
	}
	return &gradients{shape: p.Shape(), sample: sample, inner: g}
}

// ShapeOf is p's shape, with the size of the table that [NewTabular] gives it.
func ShapeOf(p objective.Problem) objective.Shape {
	shape := p.Shape()
	if _, compact := p.NewGradients().(objective.Tabular); !compact {
		shape.TableBytes = 8 * int64(shape.Samples) * int64(shape.Dim)
	}
	return shape
}

func (g *gradients) vector(i int) []float64 { return g.vectors[i*g.shape.Dim : (i+1)*g.shape.Dim] }

func (g *gradients) Eval(w objective.Vector, rows []int32) bool {
	g.rows, g.score = rows, objective.Score{}
	g.vectors = append(g.vectors[:0], make([]float64, len(rows)*g.shape.Dim)...)
	if byRow, ok := g.inner.(objective.Separable); ok {
		finite := g.inner.Eval(w, rows)
		g.score = g.inner.Score()
		for i := range rows {
			byRow.AddRow(g.vector(i), i)
		}
		return finite
	}
	allFinite := true
	for i := range rows {
		score, finite := g.sample(g.vector(i), w, rows[i:i+1])
		g.score.Add(score)
		allFinite = allFinite && finite
	}
	return allFinite
}

func (g *gradients) Fault() error { return objective.FaultOf(g.inner) }

func (g *gradients) Score() objective.Score { return g.score }

func (g *gradients) SubtractAt(w objective.Vector) {
	for i := range g.rows {
		g.spare = append(g.spare[:0], make([]float64, g.shape.Dim)...)
		g.sample(g.spare, w, g.rows[i:i+1])
		kernel.AddScaled(g.vector(i), -1, g.spare)
	}
}

func (g *gradients) Weigh(weights []float64) {
	for i, weight := range weights {
		kernel.ScaleTo(g.vector(i), weight, g.vector(i))
	}
}

func (g *gradients) AddTo(dst objective.Vector, s float64) {
	head := g.shape.Head()
	for i := range g.rows {
		kernel.AddScaled(dst.Values[:head], s/dst.Scale, g.vector(i)[:head])
		kernel.AddScaled(dst.Values[head:], s, g.vector(i)[head:])
	}
}

func (g *gradients) SumSquares() float64 { return kernel.Dot(g.vectors, g.vectors) }

func (g *gradients) Prefetch([]int32) {}

func (g *gradients) NewTable() objective.Table { return make(table, g.shape.Samples*g.shape.Dim) }

// table is one vector after another.
type table []float64

func (t table) each(of objective.Gradients, use func(kept, u []float64)) {
	g := of.(*gradients)
	for i, row := range g.rows {
		use(t[int(row)*g.shape.Dim:][:g.shape.Dim], g.vector(i))
	}
}

func (t table) Store(g objective.Gradients) { t.each(g, func(kept, u []float64) { copy(kept, u) }) }

func (t table) Subtract(g objective.Gradients) {
	t.each(g, func(kept, u []float64) { kernel.AddScaled(u, -1, kept) })
}

func (t table) Exchange(g objective.Gradients) {
	t.each(g, func(kept, u []float64) {
		for j := range u {
			kept[j], u[j] = u[j], u[j]-kept[j]
		}
	})
}

func (t table) Prefetch([]int32) {}

func (t table) Clone() objective.Table { return slices.Clone(t) }
