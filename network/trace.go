package network

import (
	"slices"

	"sgdtui/solvers/objective"
)

// Trace is one sample's way forward through the network, and its error's way back. The loss's
// derivative in the weight from input j to unit i of a layer is Delta[i] times that input.
type Trace struct {
	Input  []float64 // a⁰ = x, with the zeros of a sparse row written out
	Target float64   // an index into the set's classes, or the value to regress on
	Layers []LayerTrace
	Loss   float64
}

// LayerTrace has a number for each of a layer's outputs. A convolution's are an image, after its pool.
type LayerTrace struct {
	Z []float64
	// A is Φ(Z) in a hidden layer. In the last it is what the loss compares with the target;
	// see [LossForm.Squash].
	A     []float64
	Delta []float64 // ∂ℓ/∂Z
}

// Slope is Φ′(z), given a = Φ(z).
func (name Activation) Slope(a float64) float64 {
	_, backward := activationKernels[float64](name)
	slope := []float64{1}
	backward(slope, []float64{a})
	return slope[0]
}

// Trace follows one row at the parameters w.
func (p *Problem) Trace(w []float64, row int) Trace {
	g := newGradients[float64](p, p.layers)
	g.Eval(objective.Plain(w), []int32{int32(row)})
	trace := Trace{Input: make([]float64, p.set.Features), Target: p.set.Targets[row], Loss: g.Score().Loss}
	p.set.Gather(trace.Input, make([]float64, 1), g.rows)
	for l, f := range g.layers {
		z := slices.Clone(f.output)
		weights, bias := views(&f.Layer, w)
		f.forward(z, g.inputOf(l), weights, bias, g.all())
		trace.Layers = append(trace.Layers, LayerTrace{Z: z, A: f.output, Delta: f.delta})
	}
	p.form.Squash(g.last().output)
	return trace
}
