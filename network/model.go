// Package network is a feed-forward neural network with backpropagation written by hand.
// A linear model is the network with no hidden layer. [New] binds a [Model] to a data set and
// gives a [objective.Problem].
package network

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"sgdtui/internal/kernel"
)

// Activation is the function Φ of the hidden layers.
type Activation string

// The activations.
const (
	Sigmoid Activation = "sigmoid"
	Tanh    Activation = "tanh"
	ReLU    Activation = "relu"
)

// activation is Φ, with the product of δ and Φ′ in terms of Φ's output.
type activation struct {
	forward  func(a, z []float64)
	backward func(delta, a []float64)
	gain     float64 // the spread of z at which a starting layer passes on about what it gets

	secondOverFirst inOutput // Φ″/Φ′
	narrow          kernel.Activation
}

// inOutput is the function constant + perOutput·a of Φ's output a.
type inOutput struct{ constant, perOutput float64 }

var activations = map[Activation]activation{
	Sigmoid: {kernel.Sigmoid, kernel.SigmoidBack, 2, inOutput{1, -2}, kernel.SigmoidUnits},
	Tanh:    {kernel.Tanh, kernel.TanhBack, 1, inOutput{0, -2}, kernel.TanhUnits},
	ReLU:    {kernel.ReLU, kernel.ReLUBack, math.Sqrt2, inOutput{}, kernel.ReLUUnits},
}

// Limits on a model, far above what trains on a processor in reasonable time.
const (
	MaxLayers     = 64
	MaxWidth      = 1 << 16
	MaxParameters = 1 << 28
)

// Model is a network's architecture and objective.
type Model struct {
	Hidden     []int // widths of the hidden layers; none for a linear model
	Activation Activation
	Loss       Loss
	NoBias     bool
	L2         float64
	// PenalizeBias makes L2 and a penalty count the biases. Otherwise they are free.
	PenalizeBias bool
	// Spread, if above 0, draws every starting weight and bias from N(0, Spread²).
	Spread float64
}

// Check says what is wrong with the model, whatever the data.
func (m Model) Check() error {
	if _, ok := activations[m.Activation]; !ok && (len(m.Hidden) > 0 || m.Activation != "") {
		return fmt.Errorf("the activation cannot be %q: choose sigmoid, tanh or relu", string(m.Activation))
	}
	if !slices.Contains(LossNames(), string(m.Loss)) {
		return fmt.Errorf("the loss cannot be %q: choose %s", string(m.Loss), orList(LossNames()))
	}
	if !(m.L2 >= 0) || math.IsInf(m.L2, 0) {
		return fmt.Errorf("l2 cannot be %v: it takes a number from 0 up", m.L2)
	}
	if len(m.Hidden) > MaxLayers {
		return fmt.Errorf("%d hidden layers are too many: the limit is %d", len(m.Hidden), MaxLayers)
	}
	for _, width := range m.Hidden {
		if width < 1 || width > MaxWidth {
			return fmt.Errorf("a hidden layer cannot have %d units: it takes 1 to %d", width, MaxWidth)
		}
	}
	return nil
}

var errNoData = errors.New("the data has no rows or no features")

// Layer places one layer in the flat parameter vector: Inputs rows of Units weights, then a row
// of biases.
type Layer struct {
	Inputs, Units int
	Offset        int
	Biased        bool
}

// Index is the place of the weight from an input to a unit. Both count from 1; input 0 is the bias.
func (l Layer) Index(unit, input int) int {
	row := input - 1
	if input == 0 {
		row = l.Inputs
	}
	return l.Offset + row*l.Units + unit - 1
}

func (l *Layer) end() int {
	if l.Biased {
		return l.Offset + (l.Inputs+1)*l.Units
	}
	return l.Offset + l.Inputs*l.Units
}

// views returns the layer's part of w. bias is nil if the layer has none.
func (l *Layer) views(w []float64) (weights, bias []float64) {
	middle := l.Offset + l.Inputs*l.Units
	if l.Biased {
		bias = w[middle : middle+l.Units]
	}
	return w[l.Offset:middle], bias
}

// Layers lays the model out for data with the given numbers of features and classes (0 for a
// regression), from the first layer to the output.
func (m Model) Layers(features, classes int) ([]Layer, error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	if features <= 0 {
		return nil, errNoData
	}
	form, err := m.Loss.Form(classes)
	if err != nil {
		return nil, err
	}
	var layers []Layer
	inputs, offset := features, 0
	for _, units := range append(m.Hidden[:len(m.Hidden):len(m.Hidden)], form.outputs(classes)) {
		layer := Layer{Inputs: inputs, Units: units, Offset: offset, Biased: !m.NoBias}
		layers, inputs, offset = append(layers, layer), units, layer.end()
	}
	if offset > MaxParameters {
		return nil, fmt.Errorf("the network would have %d parameters, %.1f GB a copy, and the limit is %d: use narrower layers", offset, 8e-9*float64(offset), MaxParameters)
	}
	return layers, nil
}
