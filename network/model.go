package network

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"sgdtui/data"
	"sgdtui/internal/format"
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

// activation is Φ.
type activation struct {
	gain            float64  // the spread of z at which a starting layer passes on about what it gets
	secondOverFirst inOutput // Φ″/Φ′
	narrow          kernel.Activation
}

// inOutput is the function constant + perOutput·a of Φ's output a.
type inOutput struct{ constant, perOutput float64 }

var activations = map[Activation]activation{
	Sigmoid: {2, inOutput{1, -2}, kernel.SigmoidUnits},
	Tanh:    {1, inOutput{0, -2}, kernel.TanhUnits},
	ReLU:    {math.Sqrt2, inOutput{}, kernel.ReLUUnits},
}

// activationKernels returns a ← Φ(z), and δ ← Φ′ ⊙ δ in terms of Φ's output.
func activationKernels[T kernel.Float](name Activation) (forward func(a, z []T), backward func(delta, a []T)) {
	set := kernel.SetOf[T]()
	switch name {
	case Sigmoid:
		return kernel.InPrecision[T](kernel.Sigmoid), set.SigmoidBack
	case Tanh:
		return kernel.InPrecision[T](kernel.Tanh), set.TanhBack
	case ReLU:
		return set.Relu, set.ReluBack
	}
	return nil, nil
}

// Limits on a model, far above what trains on a processor in reasonable time.
const (
	MaxLayers     = 64
	MaxWidth      = 1 << 16
	MaxParameters = 1 << 28
)

// Model is a network's architecture and objective.
type Model struct {
	// ImageLayers come first. They need the shape of a row in Image.
	ImageLayers []ImageLayer
	Image       data.Image
	// Hidden has the widths of the fully connected hidden layers. A linear model has neither kind.
	Hidden []int
	// Activation follows each hidden layer. A linear model needs none.
	Activation Activation
	Loss       Loss
	NoBias     bool
	// L2 adds L2/2·‖w‖² to the mean loss.
	L2 float64
	// PenalizeBias makes L2 and a penalty count the biases. Otherwise they are free.
	PenalizeBias bool
	// Spread, if above 0, draws every starting weight and bias from N(0, Spread²).
	Spread float64
	// Float32 takes a network's products in float32. Its loss, and the vectors that it is given, stay float64.
	Float32 bool
}

// IsLinear reports whether the model has no hidden layer with weights.
func (m Model) IsLinear() bool { return len(m.Hidden) == 0 && m.Convolutions() == 0 }

// Convolutions counts the image layers that have weights.
func (m Model) Convolutions() (n int) {
	for _, layer := range m.ImageLayers {
		n += count(layer.convolves())
	}
	return n
}

// Check says what is wrong with the model, whatever the data.
func (m Model) Check() error {
	if _, ok := activations[m.Activation]; !ok && (!m.IsLinear() || m.Activation != "") {
		return fmt.Errorf("the activation cannot be %q: choose sigmoid, tanh or relu", string(m.Activation))
	}
	if !slices.Contains(LossNames(), string(m.Loss)) {
		return fmt.Errorf("the loss cannot be %q: choose %s", string(m.Loss), format.List(LossNames(), "or"))
	}
	if !(m.L2 >= 0) || math.IsInf(m.L2, 0) {
		return fmt.Errorf("l2 cannot be %v: it takes a number from 0 up", m.L2)
	}
	if m.Float32 && m.IsLinear() {
		return errors.New("a precision of 32 is for networks, and a linear model's optimum needs 64: " +
			"add hidden layers, or leave it out")
	}
	if count := len(m.ImageLayers) + len(m.Hidden); count > MaxLayers {
		return fmt.Errorf("%d hidden layers are too many: the limit is %d", count, MaxLayers)
	}
	for _, layer := range m.ImageLayers {
		if err := layer.check(); err != nil {
			return err
		}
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
// of biases. A convolution's units are its filters, and its inputs the values under one of them.
type Layer struct {
	Inputs, Units int
	Offset        int
	Biased        bool
	Convolution   // zero if the layer is fully connected
}

// Outputs is the number of values that the layer passes on.
func (l Layer) Outputs() int {
	if l.Convolves() {
		return l.Out.Size()
	}
	return l.Units
}

// rows counts the rows of the layer's parameters, that of the biases included.
func (l *Layer) rows() int { return l.Inputs + count(l.Biased) }

// Index is the place of the weight from an input to a unit. Both count from 1; input 0 is the bias.
func (l Layer) Index(unit, input int) int {
	row := input - 1
	if input == 0 {
		row = l.Inputs
	}
	return l.Offset + row*l.Units + unit - 1
}

func (l *Layer) end() int { return l.Offset + l.rows()*l.Units }

// views returns the layer's part of w. bias is nil if the layer has none.
func views[T kernel.Float](l *Layer, w []T) (weights, bias []T) {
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
	layers, inputs, err := m.layOutImages(features)
	if err != nil {
		return nil, err
	}
	offset := 0
	if len(layers) > 0 {
		offset = layers[len(layers)-1].end()
	}
	for _, units := range append(m.Hidden[:len(m.Hidden):len(m.Hidden)], form.outputs(classes)) {
		layer := Layer{Inputs: inputs, Units: units, Offset: offset, Biased: !m.NoBias}
		layers, inputs, offset = append(layers, layer), units, layer.end()
	}
	if offset > MaxParameters {
		return nil, fmt.Errorf("the network would have %d parameters, %.1f GB a copy, and the limit is %d: "+
			"use narrower layers", offset, 8e-9*float64(offset), MaxParameters)
	}
	return layers, nil
}
