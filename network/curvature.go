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

	block, keepable     int          // rows in a block, and blocks within keptValues
	kept                []*gradients // the first blocks, evaluated at w
	spare               *gradients   // any later one
	rates               *gradients   // ȧ and δ̇, where gradients have a and δ
	term, other, shares []float64
}

// NewCurvature implements [objective.Curved].
func (p *Problem) NewCurvature() objective.Curvature {
	units := 0
	for _, layer := range p.layers {
		units += layer.Units
	}
	perRow := 2*units + 1
	if p.set.Sparse == nil {
		perRow += p.set.Features // for rows that have to be gathered
	}
	block := p.cachedRows(units)
	return &curvature{p: p, block: block, keepable: keptValues / perRow / block, spare: p.newGradients(), rates: p.newGradients()}
}

func (c *curvature) At(w []float64, rows []int32) { c.AtBatch(w, objective.Batch{Rows: rows}) }

// AtBatch implements [objective.WeightedCurvature].
func (c *curvature) AtBatch(w []float64, batch objective.Batch) {
	rows := batch.Rows
	c.w, c.rows, c.weights = w, rows, batch.Weights
	for b := 0; b < c.keepable && b*c.block < len(rows); b++ {
		if b == len(c.kept) {
			c.kept = append(c.kept, c.p.newGradients())
		}
		c.evaluate(c.kept[b], rows[b*c.block:min((b+1)*c.block, len(rows))])
	}
}

// evaluate leaves the loss's curvature in place of the last layer's outputs.
func (c *curvature) evaluate(g *gradients, rows []int32) {
	g.load(rows)
	g.forward(objective.Plain(c.w))
	if len(g.layers) > 1 {
		g.backward(objective.Plain(c.w))
		if c.weights != nil {
			g.Weigh(c.sharesOf(rows))
		}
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
		c.rates.resize(len(rows))
		c.forward(g, v)
		c.p.loss.Times(c.rates.last().delta, g.last().output, c.rates.last().output)
		if last := c.rates.last(); c.weights != nil {
			kernel.ScaleRows(last.delta, last.delta, c.sharesOf(rows), last.Units)
		}
		c.backward(dst, g, v)
		b++
	}
}

// forward computes żˡ = aˡ⁻¹Vˡ + ȧˡ⁻¹Wˡ + vˡ and ȧˡ = Φ′ ⊙ żˡ. It starts δ̇ˡ at (Φ″/Φ′) ⊙ żˡ ⊙ δˡ.
func (c *curvature) forward(g *gradients, v []float64) {
	for l := range g.layers {
		f, rate := &g.layers[l], &c.rates.layers[l]
		g.affine(rate.output, l, objective.Plain(v))
		if l > 0 {
			weights, _ := f.views(c.w)
			c.term = resized(c.term, len(f.output))
			kernel.Affine(c.term, c.rates.layers[l-1].output, weights, nil, len(g.rows), f.Inputs, f.Units)
			kernel.AddScaled(rate.output, 1, c.term)
		}
		if l < len(g.layers)-1 {
			ratio := c.p.activation.secondOverFirst
			for i, a := range f.output {
				rate.delta[i] = (ratio.constant + ratio.perOutput*a) * rate.output[i] * f.delta[i]
			}
			c.p.activation.backward(rate.output, f.output)
		}
	}
}

// backward adds Φ′ ⊙ (δ̇ˡ⁺¹Wᵀ + δˡ⁺¹Vᵀ) to δ̇ˡ, and the mean of aᵀδ̇ + ȧᵀδ to dst.
func (c *curvature) backward(dst []float64, g *gradients, v []float64) {
	m, share := len(g.rows), 1/float64(len(c.rows))
	for l := len(g.layers) - 1; l > 0; l-- {
		f, rate, rateBelow := &g.layers[l], &c.rates.layers[l], &c.rates.layers[l-1]
		weights, _ := f.views(c.w)
		direction, _ := f.views(v)
		c.term, c.other = resized(c.term, m*f.Inputs), resized(c.other, m*f.Inputs)
		kernel.MulTransposed(c.term, rate.delta, weights, m, f.Inputs, f.Units)
		kernel.MulTransposed(c.other, f.delta, direction, m, f.Inputs, f.Units)
		kernel.AddScaled(c.term, 1, c.other)
		c.p.activation.backward(c.term, g.layers[l-1].output)
		kernel.AddScaled(rateBelow.delta, 1, c.term)

		g.addOuter(objective.Plain(dst), l, share, rate.delta)
		sums, _ := f.views(dst)
		kernel.AddOuter(sums, nil, share, rateBelow.output, f.delta, m, f.Inputs, f.Units)
	}
	g.addOuter(objective.Plain(dst), 0, share, c.rates.layers[0].delta)
}
