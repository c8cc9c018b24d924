package network

import (
	"math"

	"sgdtui/internal/fastpath"
	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/parallel"
	"sgdtui/solvers/objective"
)

// factors are one layer's share of a block of gradients.
type factors[T kernel.Float] struct {
	Layer
	layer[T]
	output []T // rows × Outputs: a = Φ(z), or z itself in the last layer
	delta  []T // rows × Outputs: ∂ℓ/∂z
	own    []T // the layer's own factor of each sample's gradient
}

// gradients implements [objective.Gradients], in the precision T.
type gradients[T kernel.Float] struct {
	p *Problem
	*kernel.Set[T]
	activate, activateBack func(y, x []T)

	block[T]
	w      []T // the point of the pass
	layers []factors[T]
	images int     // how many of the layers are convolutions
	sparse *sparse // the first layer, if it reads sparse rows
	// The last layer's output and delta, for the loss. In float64 they are the layer's own.
	z, slope []float64

	// After a subtraction, a layer on hidden inputs holds δaᵀ − δ′a′ᵀ as (δ−δ′)aᵀ + δ′(a−a′)ᵀ,
	// which stays accurate when the two are close. other has δ′ and a−a′.
	other      *gradients[T]
	subtracted bool

	narrow *kernel.Narrow // nil unless the network is narrow
	// inLanes says that narrow holds the gradients, and onlyInLanes that the factors do not.
	inLanes, onlyInLanes bool

	crew      parallel.Crew
	parts     int       // that the block is cut into
	goBack    bool      // the pass does not end with the outputs
	passJob   func(int) // passPart, bound once
	summation summation[T]

	size            int // rows that the slices are cut to
	rounded, spares []T
	scratch         []float64
}

// workspace is a gradients of either precision.
type workspace interface {
	objective.Gradients
	// outputsAt returns the last layer's z, after which Score may be called.
	outputsAt(w []float64, rows []int32) []float64
}

// NewGradients returns a workspace for backpropagation, which serves one goroutine.
// It implements [objective.Problem].
func (p *Problem) NewGradients() objective.Gradients {
	if p.model.Float32 {
		return newGradients[float32](p, p.layers)
	}
	g := newGradients[float64](p, p.layers)
	g.narrow = p.newNarrow()
	return g
}

func newGradients[T kernel.Float](p *Problem, layers []Layer) *gradients[T] {
	g := &gradients[T]{p: p, Set: kernel.SetOf[T](), layers: make([]factors[T], len(layers)), parts: 1}
	g.activate, g.activateBack = activationKernels[T](p.model.Activation)
	g.passJob, g.summation.job = g.passPart, g.sumPieces
	for l, shape := range layers {
		f := &g.layers[l]
		f.Layer = shape
		switch {
		case shape.Convolves():
			f.layer = newConvolution[T](shape)
			g.images++
		case l == 0 && p.sparse != nil:
			g.sparse = &sparse{Layer: shape, Set: kernel.SetOf[float64](), x: p.sparse, scale: 1}
			f.layer = any(g.sparse).(layer[T])
		default:
			f.layer = &dense[T]{Layer: shape, Set: g.Set, crew: &g.crew}
		}
	}
	return g
}

func (g *gradients[T]) last() *factors[T] { return &g.layers[len(g.layers)-1] }

func (g *gradients[T]) all() part { return part{to: g.size} }

// resized has n entries, and may have lost those of x.
func resized[T kernel.Float](x []T, n int) []T {
	if n > cap(x) {
		return make([]T, max(n, cap(x)+cap(x)/4))[:n]
	}
	return x[:n]
}

func (g *gradients[T]) resize(rows, parts int) {
	if rows == g.size && parts == g.parts {
		return
	}
	g.size, g.parts = rows, parts
	for l := range g.layers {
		f := &g.layers[l]
		f.output, f.delta = resized(f.output, rows*f.Outputs()), resized(f.delta, rows*f.Outputs())
		f.reserve(rows, parts)
		f.own = f.factor(f.delta)
	}
	last := g.last()
	if kernel.IsFloat32[T]() {
		g.z, g.slope = resized(g.z, len(last.output)), resized(g.slope, len(last.delta))
	} else {
		g.z, g.slope = kernel.As[float64](last.output), kernel.As[float64](last.delta)
	}
}

// inputOf is what layer l reads, unless that is sparse data.
func (g *gradients[T]) inputOf(l int) []T {
	if l == 0 {
		return g.input
	}
	return g.layers[l-1].output
}

// inPrecision returns the values of w, rounded if need be, and notes its scale.
func (g *gradients[T]) inPrecision(w objective.Vector) []T {
	if g.sparse != nil {
		g.sparse.scale = w.Scale
	}
	if !kernel.IsFloat32[T]() {
		return kernel.As[T](w.Values)
	}
	g.rounded = resized(g.rounded, len(w.Values))
	kernel.Convert(g.rounded, w.Values)
	return g.rounded
}

// forward computes zˡ from aˡ⁻¹, and aˡ = Φ(zˡ), from the first layer to the last.
func (g *gradients[T]) forward(rows part) {
	for l := range g.layers {
		f := &g.layers[l]
		weights, bias := views(&f.Layer, g.w)
		f.forward(f.output, g.inputOf(l), weights, bias, rows)
		z := rowsOf(f.output, rows, f.Outputs())
		if l < len(g.layers)-1 {
			g.activate(z, z)
		} else if kernel.IsFloat32[T]() {
			kernel.Convert(rowsOf(g.z, rows, f.Units), z)
		}
	}
}

// backward computes δˡ⁻¹ = Φ′(zˡ⁻¹) ⊙ ∂ℓ/∂aˡ⁻¹ from δˡ, from the last layer to the first.
func (g *gradients[T]) backward(rows part) {
	for l := len(g.layers) - 1; l > 0; l-- {
		f, below := &g.layers[l], &g.layers[l-1]
		f.backward(below.delta, below.output, f.delta, rows)
		g.activateBack(rowsOf(below.delta, rows, below.Outputs()), rowsOf(below.output, rows, below.Outputs()))
	}
	g.layers[0].backward(nil, g.input, g.layers[0].delta, rows)
}

// negligibleSlope is taken for 0 in float32, since its products would be subnormal, and slow.
const negligibleSlope = 1e-20

// findSlope starts the way back with the loss's slope at the outputs.
func (g *gradients[T]) findSlope(rows part) {
	last := g.last()
	slope := rowsOf(g.slope, rows, last.Units)
	g.p.loss.Slope(slope, rowsOf(g.z, rows, last.Units), g.targets[rows.from:rows.to])
	if kernel.IsFloat32[T]() {
		delta := rowsOf(last.delta, rows, last.Units)
		for i, d := range slope {
			delta[i] = T(d)
			if math.Abs(d) < negligibleSlope {
				delta[i] = 0
			}
		}
	}
}

// A sample's numbers do not depend on the part that it is in, so a block is cut by the cores at hand.
// That holds of parts that start on a multiple of partRows, as the kernels take rows in such groups.
const (
	partRows = 4
	partCost = 2 << 20 // the multiply-adds that repay handing work to another core
)

// pass takes the rows forward at w, and back if told to.
func (g *gradients[T]) pass(w []T, goBack bool) {
	parts := 1
	most := min(len(g.rows)/partRows, len(g.rows)*g.p.shape.RowCost/partCost)
	if most > 1 {
		parts = g.crew.Hire(most)
	}
	g.resize(len(g.rows), parts)
	g.w, g.goBack = w, goBack
	for l := 1; goBack && l < len(g.layers); l++ {
		weights, _ := views(&g.layers[l].Layer, w)
		g.layers[l].turn(weights)
	}
	g.crew.Run(parts, g.passJob)
	g.toGather = false
}

func (g *gradients[T]) passPart(number int) {
	rows := g.all()
	if g.parts > 1 {
		groups := g.size / partRows
		rows = part{groups * number / g.parts * partRows, groups * (number + 1) / g.parts * partRows, number}
		if number == g.parts-1 {
			rows.to = g.size
		}
	}
	g.gather(rows)
	g.forward(rows)
	if g.goBack {
		g.findSlope(rows)
		g.backward(rows)
	}
}

// bounded reports whether every value is smaller in size than limit.
func bounded(values []float64, limit float64) bool {
	const worthACall = 8
	if len(values) > worthACall && kernel.Dot(values, values) < limit { // the usual case, found quickly
		return true
	}
	for _, v := range values {
		if !(math.Abs(v) < limit) {
			return false
		}
	}
	return true
}

func (g *gradients[T]) Eval(w objective.Vector, rows []int32) bool {
	if g.narrow != nil {
		return g.evalInLanes(w, rows)
	}
	return g.eval(g.inPrecision(w), rows, 1)
}

// EvalAt implements [fastpath.Piecewise].
func (g *gradients[T]) EvalAt(w []T, rows []int32) bool { return g.eval(w, rows, partRows) }

// eval lets the convolutions add up so many samples' gradients as they go, which keeps those in the cache.
func (g *gradients[T]) eval(w []T, rows []int32, merged int) bool {
	for _, f := range g.layers[:g.images] {
		f.layer.(*convolution[T]).merged = merged
	}
	g.choose(rows)
	g.inLanes, g.onlyInLanes = false, false
	g.pass(w, true)
	return bounded(g.z, objective.Overflow)
}

func (g *gradients[T]) outputsAt(w []float64, rows []int32) []float64 {
	g.choose(rows)
	g.pass(g.inPrecision(objective.Plain(w)), false)
	return g.z
}

// Linear lays open a model with one output, no hidden layer, and a loss that the kernels know.
// It is nil for any other.
func (g *gradients[T]) Linear() *fastpath.Linear {
	if len(g.layers) > 1 || g.last().Units > 1 || g.p.form.kernel == nil {
		return nil
	}
	return &fastpath.Linear{Dense: g.p.set.Dense, Sparse: g.p.sparse, Targets: g.p.set.Targets, Loss: *g.p.form.kernel}
}
