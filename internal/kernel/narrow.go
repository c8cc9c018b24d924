package kernel

import (
	"slices"
)

// An Activation is what a Narrow network's hidden layers apply.
type Activation int

// The activations.
const (
	SigmoidUnits Activation = iota
	TanhUnits
	ReLUUnits
)

const (
	// narrowUnits is the most units in a layer: each has a register.
	narrowUnits = 8
	// narrowInputs is the most features for which a batch is worth turning on its side.
	narrowInputs = 16
	// narrowParameters is the most for which summing each across lanes beats the matrix products.
	narrowParameters = 128
	// mostLanes is the widest vector of any path.
	mostLanes = 8
)

// Narrow finds the gradients of a network whose layers are too small to fill a vector, or to pay for
// a call each. It gives each lane a sample instead. It serves one goroutine.
type Narrow struct {
	widths     []int
	biased     int // 1 or 0
	activation Activation
	loss       Loss
	units      int // the sum of the widths
	parameters int

	rows int // of the last Eval
	room int // rows that the slices below can take
	// A group is a vector's worth of rows. These go by layer, from the inputs on, then by group,
	// then by unit, then by lane. On the plain path a vector has one lane.
	outputs, deltas []float64
	scratch, sum    []float64
}

// NewNarrow takes the number of inputs and then of each layer's units. A layer's parameters are a
// row of weights for each input and then, if biased, a row of biases.
// It returns nil if the network is not narrow, or the kernel lacks the loss on so many outputs.
func NewNarrow(widths []int, biased bool, activation Activation, loss Loss) *Narrow {
	if len(widths) < 2 || slices.Min(widths) < 1 || widths[0] > narrowInputs || slices.Max(widths[1:]) > narrowUnits {
		return nil
	}
	if loss == HingeLoss || loss.ofOneOutput() && widths[len(widths)-1] > 1 {
		return nil
	}
	if n := newNarrow(widths, biased, activation, loss); n.parameters <= narrowParameters {
		return n
	}
	return nil
}

func newNarrow(widths []int, biased bool, activation Activation, loss Loss) *Narrow {
	n := &Narrow{widths: slices.Clone(widths), activation: activation, loss: loss, units: widths[0]}
	if biased {
		n.biased = 1
	}
	for l, units := range widths[1:] {
		n.units, n.parameters = n.units+units, n.parameters+(widths[l]+n.biased)*units
	}
	n.sum = make([]float64, n.parameters+mostLanes) // rows are stored as whole vectors
	return n
}

// Eval runs the given rows of x and targets forwards and backwards at w. It returns the sum of the
// squares of the network's outputs.
func (n *Narrow) Eval(w, x, targets []float64, rows []int32) float64 {
	n.rows = len(rows)
	if n.rows > n.room {
		n.room = n.rows + mostLanes
		padded := n.room + mostLanes
		floats := n.units*padded + mostLanes*mostLanes // units are turned a whole square at a time
		n.outputs, n.deltas = make([]float64, floats), make([]float64, floats)
		n.scratch = make([]float64, 2*padded) // a target and a weight for each lane
	}
	w, x = span(w, 0, n.parameters), span(x, 0, len(targets)*n.widths[0])
	activation, loss := int(n.activation), int(n.loss)
	return narrowEval(n.outputs, n.deltas, n.scratch, w, x, targets, rows, n.widths, n.biased, activation, loss)
}

// AddTo adds s times the sum of the last Eval's gradients to dst.
func (n *Narrow) AddTo(dst []float64, s float64) {
	narrowSum(n.sum, n.outputs, n.deltas, n.rows, n.widths, n.biased)
	addScaled(span(dst, 0, n.parameters), s, n.sum)
}

// Weigh multiplies the gradient of each row of the last Eval by its weight.
func (n *Narrow) Weigh(weights []float64) {
	lanes := paths[active].lanes
	padded := (n.rows + lanes - 1) & -lanes
	deltas := n.deltas[n.widths[0]*padded:]
	for _, units := range n.widths[1:] {
		for group := range slices.Chunk(weights[:n.rows], lanes) {
			for range units {
				vector := deltas[:len(group)]
				for lane, weight := range group {
					vector[lane] *= weight
				}
				deltas = deltas[lanes:]
			}
		}
	}
}

// ReadLayer copies a layer's outputs and deltas in the last Eval, a row for each sample. Layers count
// from 0. The last one's outputs have had no activation.
func (n *Narrow) ReadLayer(outputs, deltas []float64, layer int) {
	lanes, units, first := paths[active].lanes, n.widths[layer+1], 0
	for _, width := range n.widths[:layer+1] {
		first += width
	}
	first *= (n.rows + lanes - 1) & -lanes
	narrowRead(outputs, n.outputs[first:], n.rows, units)
	narrowRead(deltas, n.deltas[first:], n.rows, units)
}

// Only Narrow may call the kernels below, whose assembly trusts its sizes.

// narrowReadGo copies a layer of n units to m rows.
func narrowReadGo(rows, layer []float64, m, n int) { copy(span(rows, 0, m*n), layer) }

// plainActivations has each activation's twins.
var plainActivations = [...]struct{ forward, backward func(y, x []float64) }{
	SigmoidUnits: {sigmoidGo, sigmoidBackGo[float64]},
	TanhUnits:    {tanhGo, tanhBackGo[float64]},
	ReLUUnits:    {reluGo[float64], reluBackGo[float64]},
}

func narrowEvalGo(
	outputs, deltas, scratch, w, x, targets []float64, rows []int32, widths []int, biased, activation, loss int,
) float64 {
	forward, backward := plainActivations[activation].forward, plainActivations[activation].backward
	m, last := len(rows), len(widths)-1
	gatherRowsGo(outputs, x, rows, widths[0])
	gatherRowsGo(scratch, targets, rows, 1)
	in, first := 0, 0 // where the layer's inputs and parameters start
	for l := range last {
		k, n := widths[l], widths[l+1]
		z := span(outputs, in+m*k, m*n)
		affineGo(z, outputs[in:], w[first:], span(w, first+k*n, biased*n), m, k, n)
		if l+1 < last {
			forward(z, z)
		}
		in, first = in+m*k, first+(k+biased)*n
	}
	z := span(outputs, in, m*widths[last])
	for i, target := range scratch[:m] {
		Loss(loss).slope(rowOf(deltas[in:], i, widths[last]), rowOf(z, i, widths[last]), target)
	}
	for l := last - 1; l > 0; l-- {
		k, n, delta := widths[l], widths[l+1], deltas[in:]
		in, first = in-m*k, first-(k+biased)*n
		mulTransposedGo(deltas[in:], delta, w[first:], m, k, n)
		backward(span(deltas, in, m*k), outputs[in:])
	}
	return dotGo(z, z)
}

// narrowSumGo sets g to the sum of m rows' gradients.
func narrowSumGo(g, outputs, deltas []float64, m int, widths []int, biased int) {
	clear(g)
	for l, n := range widths[1:] {
		k := widths[l]
		deltas = deltas[m*k:]
		addOuterGo(g, span(g, k*n, biased*n), 1, outputs, deltas, m, k, n, k)
		g, outputs = g[(k+biased)*n:], outputs[m*k:]
	}
}
