package network

import (
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// factors are one layer's share of a block of gradients. A sample's gradient in the layer is the
// outer product of the layer's input and delta, and is never formed.
type factors struct {
	Layer
	output []float64 // rows × Units: a = Φ(z), or z itself in the last layer
	delta  []float64 // rows × Units: ∂ℓ/∂z
}

// gradients implements [objective.Gradients].
type gradients struct {
	p       *Problem
	rows    []int32
	input   []float64 // rows × features, for dense data
	targets []float64
	layers  []factors

	// After a subtraction, each layer but the first holds δaᵀ − δ′a′ᵀ as (δ−δ′)aᵀ + δ′(a−a′)ᵀ,
	// which stays accurate when the two are close. other has δ′ and a−a′.
	other      *gradients
	subtracted bool

	narrow *kernel.Narrow // nil unless the network is narrow
	// inLanes says that narrow holds the gradients, and onlyInLanes that the factors do not.
	inLanes, onlyInLanes bool

	size                          int // rows that the slices are cut to
	gathered, ownTargets, scratch []float64
	located                       [2]int32 // the last two lone rows hinted at
}

// NewGradients implements [objective.Problem].
func (p *Problem) NewGradients() objective.Gradients {
	g := p.newGradients()
	g.narrow = p.newNarrow()
	return g
}

func (p *Problem) newGradients() *gradients { return p.workspace(p.layers) }

func (p *Problem) workspace(layers []Layer) *gradients {
	g := &gradients{p: p, layers: make([]factors, len(layers))}
	for l, layer := range layers {
		g.layers[l].Layer = layer
	}
	return g
}

func (g *gradients) last() *factors { return &g.layers[len(g.layers)-1] }

func resized(x []float64, n int) []float64 { return slices.Grow(x[:0], n)[:n] }

func (g *gradients) resize(rows int) {
	if rows == g.size {
		return
	}
	g.size = rows
	for l := range g.layers {
		f := &g.layers[l]
		f.output, f.delta = resized(f.output, rows*f.Units), resized(f.delta, rows*f.Units)
	}
}

// load makes the rows' features and targets contiguous, in place if they already are.
func (g *gradients) load(rows []int32) {
	set, m, first := g.p.set, len(rows), int(rows[0])
	g.resize(m)
	g.rows, g.subtracted = rows, false
	if consecutive(rows) {
		g.targets = set.Targets[first : first+m]
		if set.Sparse == nil {
			g.input = set.Dense[first*set.Features : (first+m)*set.Features]
		}
		return
	}
	g.ownTargets = resized(g.ownTargets, m)
	g.targets = g.ownTargets
	for i, row := range rows {
		g.targets[i] = set.Targets[row]
	}
	if set.Sparse == nil {
		g.gathered = resized(g.gathered, m*set.Features)
		g.input = g.gathered
		kernel.GatherRows(g.input, set.Dense, rows, set.Features)
	}
}

func consecutive(rows []int32) bool {
	for i, row := range rows {
		if row != rows[0]+int32(i) {
			return false
		}
	}
	return true
}

// inputOf is what layer l reads, unless that is sparse data.
func (g *gradients) inputOf(l int) []float64 {
	if l == 0 {
		return g.input
	}
	return g.layers[l-1].output
}

// affine sets z to layer l's input times its weights in w, plus its biases.
func (g *gradients) affine(z []float64, l int, w objective.Vector) {
	f := &g.layers[l]
	weights, bias := f.views(w.Values)
	if sparse := g.p.sparse; l == 0 && sparse != nil {
		kernel.SparseAffineRows(z, w.Scale, sparse, g.rows, weights, bias, f.Units)
		return
	}
	kernel.Affine(z, g.inputOf(l), weights, bias, len(g.rows), f.Inputs, f.Units)
}

// addOuter adds s·Σᵢ aᵢδᵢᵀ to layer l's weights in dst, where a is its input, and s·Σᵢ δᵢ to its biases.
func (g *gradients) addOuter(dst objective.Vector, l int, s float64, delta []float64) {
	f := &g.layers[l]
	weights, bias := f.views(dst.Values)
	if sparse := g.p.sparse; l == 0 && sparse != nil {
		kernel.SparseAddOuterRows(weights, s/dst.Scale, sparse, g.rows, delta, f.Units)
		if bias != nil {
			kernel.AddColumnSums(bias, s, delta, len(g.rows), f.Units)
		}
		return
	}
	kernel.AddOuter(weights, bias, s, g.inputOf(l), delta, len(g.rows), f.Inputs, f.Units)
}

// forward computes zˡ = aˡ⁻¹Wˡ + bˡ and aˡ = Φ(zˡ), one sample to a row.
func (g *gradients) forward(w objective.Vector) {
	for l := range g.layers {
		output := g.layers[l].output
		g.affine(output, l, w)
		if l < len(g.layers)-1 {
			g.p.activation.forward(output, output)
		}
	}
}

// backward computes δˡ = Φ′(zˡ) ⊙ δˡ⁺¹(Wˡ⁺¹)ᵀ, from the loss's slope at the outputs.
func (g *gradients) backward(w objective.Vector) {
	g.p.loss.Slope(g.last().delta, g.last().output, g.targets)
	for l := len(g.layers) - 1; l > 0; l-- {
		f, below := &g.layers[l], &g.layers[l-1]
		weights, _ := f.views(w.Values)
		kernel.MulTransposed(below.delta, f.delta, weights, len(g.rows), f.Inputs, f.Units)
		g.p.activation.backward(below.delta, below.output)
	}
}

// bounded reports whether every value is smaller in size than limit.
func bounded(values []float64, limit float64) bool {
	if len(values) > 8 && kernel.Dot(values, values) < limit { // the usual case, found quickly
		return true
	}
	for _, v := range values {
		if !(math.Abs(v) < limit) {
			return false
		}
	}
	return true
}

func (g *gradients) Eval(w objective.Vector, rows []int32) bool {
	if g.narrow != nil {
		return g.evalInLanes(w, rows)
	}
	g.load(rows)
	g.forward(w)
	g.backward(w)
	return bounded(g.last().output, objective.Overflow)
}

func (g *gradients) Score() objective.Score {
	g.unpack()
	z := g.last().output
	if _, binary := g.p.loss.(logisticLoss); binary {
		loss, correct := kernel.LogisticScore(z, g.targets)
		return objective.Score{Loss: loss, Correct: correct}
	}
	g.scratch = resized(g.scratch, len(z))
	score := objective.Score{Loss: g.p.loss.Total(z, g.targets, g.scratch)}
	if g.p.set.Classes != nil {
		score.Correct = countCorrect(z, g.targets)
	}
	return score
}

// Losses implements [objective.RowScorer].
func (g *gradients) Losses(dst []float64) {
	g.unpack()
	z, units := g.last().output, g.last().Units
	g.scratch = resized(g.scratch, units)
	for i := range dst {
		dst[i] = g.p.loss.Total(z[i*units:(i+1)*units], g.targets[i:i+1], g.scratch)
	}
}

func (g *gradients) AddTo(dst objective.Vector, s float64) {
	if g.inLanes {
		g.narrow.AddTo(dst.Values, s)
		return
	}
	for l := range g.layers {
		f := &g.layers[l]
		g.addOuter(dst, l, s, f.delta)
		if l > 0 && g.subtracted {
			weights, _ := f.views(dst.Values)
			kernel.AddOuter(weights, nil, s, g.other.layers[l-1].output, g.other.layers[l].delta, len(g.rows), f.Inputs, f.Units)
		}
	}
}

// Linear lays open a model with one output, no hidden layer, and a loss that the kernels know.
// It is nil for any other.
func (g *gradients) Linear() *objective.Linear {
	if len(g.layers) > 1 || g.last().Units > 1 || g.p.form.kernel == nil {
		return nil
	}
	return &objective.Linear{Dense: g.p.set.Dense, Sparse: g.p.sparse, Targets: g.p.set.Targets, Loss: *g.p.form.kernel}
}

func (g *gradients) Prefetch(rows []int32) {
	set := g.p.set
	kernel.PrefetchRows(set.Targets, rows, 1)
	if set.Sparse == nil {
		kernel.PrefetchRows(set.Dense, rows[:min(len(rows), lookaheadValues/set.Features+1)], set.Features)
		return
	}
	// Finding where a row starts misses the cache too, so a lone row's values wait for the next call.
	if lone := rows[0]; len(rows) == 1 {
		kernel.Prefetch(set.Sparse.Start[lone : lone+2])
		g.located[0], g.located[1] = g.located[1], lone
		rows = g.located[:1]
	}
	for _, row := range rows[:min(len(rows), lookaheadRows)] {
		index, value := set.Sparse.Row(int(row))
		kernel.Prefetch(index)
		if !g.p.sparse.AllOnes || g.layers[0].Units > 1 {
			kernel.Prefetch(value)
		}
	}
}

// Prefetching more than this only pushes out what is in use.
const (
	lookaheadValues = 2048
	lookaheadRows   = 32
)
