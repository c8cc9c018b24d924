package network

import (
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/objective"
)

// keptValues limits what a curvature remembers of its rows. Any more are evaluated for each product.
const keptValues = 8 << 20

// curvature implements [objective.Curvature] by differentiating backpropagation along v (Pearlmutter,
// Fast exact multiplication by the Hessian, 1994). A dot marks a rate of change along v.
type curvature struct {
	p       *Problem
	w       []float64
	rows    []int32
	weights []float64 // those of an [objective.Batch]

	block, keepable     int                   // rows in a block, and blocks within keptValues
	kept                []*gradients[float64] // the first blocks, evaluated at w
	spare               *gradients[float64]   // any later one
	rates               *gradients[float64]   // ȧ and δ̇, where gradients have a and δ
	term, other, shares []float64
}

func (p *Problem) inFloat64() *gradients[float64] { return newGradients[float64](p, p.layers) }

// NewCurvature returns a workspace for exact products with the Hessian, in float64 whatever the model's
// precision. It implements [objective.Curved].
func (p *Problem) NewCurvature() objective.Curvature {
	units := 0
	for _, layer := range p.layers {
		units += layer.Outputs()
		if layer.Convolves() {
			units += (layer.Outputs() + layer.ownWidth()) / 2 // its winners and gradient
		}
	}
	perRow := 2*units + 1
	if p.sparse == nil {
		perRow += p.set.Features // for rows that have to be gathered
	}
	block := min(p.cachedRows(units), p.shape.Block)
	keepable := keptValues / perRow / block
	return &curvature{p: p, block: block, keepable: keepable, spare: p.inFloat64(), rates: p.inFloat64()}
}

func (c *curvature) At(w []float64, rows []int32) { c.AtBatch(w, objective.Batch{Rows: rows}) }

// AtBatch implements [objective.WeightedCurvature].
func (c *curvature) AtBatch(w []float64, batch objective.Batch) {
	rows := batch.Rows
	c.w, c.rows, c.weights = w, rows, batch.Weights
	for b := 0; b < c.keepable && b*c.block < len(rows); b++ {
		if b == len(c.kept) {
			c.kept = append(c.kept, c.p.inFloat64())
		}
		c.evaluate(c.kept[b], rows[b*c.block:min((b+1)*c.block, len(rows))])
	}
}

// evaluate leaves the loss's curvature in place of the last layer's outputs.
func (c *curvature) evaluate(g *gradients[float64], rows []int32) {
	g.choose(rows)
	g.pass(c.w, len(g.layers) > 1)
	for l := 0; c.weights != nil && len(g.layers) > 1 && l < len(g.layers); l++ {
		f := &g.layers[l]
		kernel.ScaleRows(f.delta, f.delta, c.sharesOf(rows), f.Outputs())
	}
	c.p.loss.Curvature(g.last().output, g.last().output, g.targets)
}

func (c *curvature) sharesOf(rows []int32) []float64 {
	c.shares = objective.Batch{Rows: rows, Weights: c.weights}.AppendWeights(c.shares[:0])
	return c.shares
}

func (c *curvature) Times(dst, v []float64) {
	clear(dst)
	b := 0
	for rows := range slices.Chunk(c.rows, c.block) {
		g := c.spare
		if b < c.keepable {
			g = c.kept[b]
		} else {
			c.evaluate(g, rows)
		}
		c.rates.resize(len(rows), 1)
		c.forward(g, v)
		c.p.loss.Times(c.rates.last().delta, g.last().output, c.rates.last().output)
		if c.weights != nil {
			last := c.rates.last()
			kernel.ScaleRows(last.delta, last.delta, c.sharesOf(rows), last.Units)
		}
		c.backward(dst, g, v)
		b++
	}
}

// forward computes żˡ = aˡ⁻¹Vˡ + ȧˡ⁻¹Wˡ + vˡ and ȧˡ = Φ′ ⊙ żˡ. It starts δ̇ˡ at (Φ″/Φ′) ⊙ żˡ ⊙ δˡ.
func (c *curvature) forward(g *gradients[float64], v []float64) {
	for l := range g.layers {
		f, rate := &g.layers[l], &c.rates.layers[l]
		direction, bias := views(&f.Layer, v)
		f.along(rate.output, g.inputOf(l), direction, bias, g.all())
		if l > 0 {
			weights, _ := views(&f.Layer, c.w)
			c.term = resized(c.term, len(f.output))
			f.along(c.term, c.rates.layers[l-1].output, weights, nil, g.all())
			kernel.AddScaled(rate.output, 1, c.term)
		}
		if l < len(g.layers)-1 {
			ratio := c.p.activation.secondOverFirst
			for i, a := range f.output {
				rate.delta[i] = (ratio.constant + ratio.perOutput*a) * rate.output[i] * f.delta[i]
			}
			g.activateBack(rate.output, f.output)
		}
	}
}

// backward adds Φ′ ⊙ (δ̇ˡ⁺¹Wᵀ + δˡ⁺¹Vᵀ) to δ̇ˡ, and the mean of aᵀδ̇ + ȧᵀδ to dst.
func (c *curvature) backward(dst []float64, g *gradients[float64], v []float64) {
	addOuter := func(f *factors[float64], a, delta []float64, rows int) {
		f.backward(nil, a, delta, g.all())
		f.begin(a, f.factor(delta), g.size)
		f.addRows(dst[f.Offset:], 1/float64(len(c.rows)), 0, rows)
	}
	for l := len(g.layers) - 1; l > 0; l-- {
		f, rate, rateBelow := &g.layers[l], &c.rates.layers[l], &c.rates.layers[l-1]
		weights, _ := views(&f.Layer, c.w)
		direction, _ := views(&f.Layer, v)
		c.term, c.other = resized(c.term, len(rateBelow.delta)), resized(c.other, len(rateBelow.delta))
		f.turn(weights)
		f.backward(c.term, nil, rate.delta, g.all())
		f.turn(direction)
		f.backward(c.other, nil, f.delta, g.all())
		kernel.AddScaled(c.term, 1, c.other)
		g.activateBack(c.term, g.inputOf(l))
		kernel.AddScaled(rateBelow.delta, 1, c.term)

		addOuter(f, g.inputOf(l), rate.delta, f.rows())
		addOuter(f, rateBelow.output, f.delta, f.Inputs)
	}
	addOuter(&g.layers[0], g.input, c.rates.layers[0].delta, g.layers[0].rows())
}
