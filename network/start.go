package network

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
)

// InitialWeights returns a start. A linear model starts at 0. A network's biases start at 0 and
// its weights are normal, with a spread that gives each unit an input of order 1 on this data.
func (p *Problem) InitialWeights(seed uint64) []float64 {
	w := make([]float64, p.shape.Dim)
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	random := rand.New(rand.NewChaCha8(key))
	draw := func(values []float64, spread float64) {
		for i := range values {
			values[i] = spread * random.NormFloat64()
		}
	}
	if p.model.Spread > 0 {
		draw(w, p.model.Spread)
		return w
	}
	if len(p.layers) == 1 {
		return w
	}
	for l, layer := range p.layers {
		fanIn := float64(layer.Inputs)
		if l == 0 {
			fanIn = p.typicalInputNorm() * (fanIn / float64(p.set.Features))
		}
		if l == 0 && p.set.Sparse != nil && !layer.Convolves() {
			// A row reads few of these weights, but weight decay reads them all. At l2 = 1/n this
			// keeps its term near 0.1, where it would otherwise dwarf the loss.
			fanIn = max(fanIn, 10*float64(layer.Inputs*layer.Units)/float64(p.set.Rows()))
		}
		if layer.Convolves() {
			// A pool passes on the largest of its block, whose square grows with the logarithm of their number.
			fanIn *= 1 + math.Log(float64(layer.Pool*layer.Pool))
		}
		weights, _ := views(&layer, w)
		draw(weights, p.activation.gain/math.Sqrt(fanIn))
	}
	return w
}

// typicalInputNorm is the mean of ‖x‖² over up to a thousand evenly spaced rows.
func (p *Problem) typicalInputNorm() float64 {
	sum, count := 0.0, 0.0
	for i := 0; i < p.set.Rows(); i += p.set.Rows()/1000 + 1 {
		sum, count = sum+p.inputNorm(i), count+1
	}
	if sum == 0 {
		return 1
	}
	return sum / count
}
