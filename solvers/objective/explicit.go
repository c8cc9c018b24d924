package objective

import (
	"slices"

	"sgdtui/internal/kernel"
)

// explicit is Gradients with a whole vector for each row, for problems that offer nothing cheaper.
type explicit struct {
	shape Shape
	// sample adds one row's gradient to zeros. It reports false on overflow.
	sample func(gradient []float64, w Vector, row []int32) (Score, bool)
	inner  Gradients // that sample uses, if any

	rows           []int32
	vectors, spare []float64
	score          Score
}

// NewTabular returns a workspace for p that is also [Tabular].
func NewTabular(p Problem) Gradients {
	g := p.NewGradients()
	if _, ok := g.(Tabular); ok {
		return g
	}
	return &explicit{shape: p.Shape(), inner: g, sample: func(gradient []float64, w Vector, row []int32) (Score, bool) {
		finite := g.Eval(w, row)
		g.AddTo(Plain(gradient), 1)
		return g.Score(), finite
	}}
}

// ShapeOf is p's shape, with the size of the table that [NewTabular] gives it.
func ShapeOf(p Problem) Shape {
	shape := p.Shape()
	if _, compact := p.NewGradients().(Tabular); !compact {
		shape.TableBytes = 8 * int64(shape.Samples) * int64(shape.Dim)
	}
	return shape
}

func (g *explicit) vector(i int) []float64 { return g.vectors[i*g.shape.Dim : (i+1)*g.shape.Dim] }

func (g *explicit) Eval(w Vector, rows []int32) bool {
	g.rows, g.score = rows, Score{}
	g.vectors = append(g.vectors[:0], make([]float64, len(rows)*g.shape.Dim)...)
	if byRow, ok := g.inner.(Separable); ok {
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

func (g *explicit) Fault() error { return FaultOf(g.inner) }

func (g *explicit) Score() Score { return g.score }

func (g *explicit) SubtractAt(w Vector) {
	for i := range g.rows {
		g.spare = append(g.spare[:0], make([]float64, g.shape.Dim)...)
		g.sample(g.spare, w, g.rows[i:i+1])
		kernel.AddScaled(g.vector(i), -1, g.spare)
	}
}

func (g *explicit) Weigh(weights []float64) {
	for i, weight := range weights {
		kernel.ScaleTo(g.vector(i), weight, g.vector(i))
	}
}

func (g *explicit) AddTo(dst Vector, s float64) {
	head := g.shape.Head()
	for i := range g.rows {
		kernel.AddScaled(dst.Values[:head], s/dst.Scale, g.vector(i)[:head])
		kernel.AddScaled(dst.Values[head:], s, g.vector(i)[head:])
	}
}

func (g *explicit) SumSquares() float64 { return kernel.Dot(g.vectors, g.vectors) }

func (g *explicit) Prefetch([]int32) {}

func (g *explicit) NewTable() Table { return make(explicitTable, g.shape.Samples*g.shape.Dim) }

// explicitTable is one vector after another.
type explicitTable []float64

func (t explicitTable) each(of Gradients, use func(kept, u []float64)) {
	g := of.(*explicit)
	for i, row := range g.rows {
		use(t[int(row)*g.shape.Dim:][:g.shape.Dim], g.vector(i))
	}
}

func (t explicitTable) Store(g Gradients) { t.each(g, func(kept, u []float64) { copy(kept, u) }) }

func (t explicitTable) Subtract(g Gradients) {
	t.each(g, func(kept, u []float64) { kernel.AddScaled(u, -1, kept) })
}

func (t explicitTable) Exchange(g Gradients) {
	t.each(g, func(kept, u []float64) {
		for j := range u {
			kept[j], u[j] = u[j], u[j]-kept[j]
		}
	})
}

func (t explicitTable) Prefetch([]int32) {}

func (t explicitTable) Clone() Table { return slices.Clone(t) }
