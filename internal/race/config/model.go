package config

import (
	"cmp"
	"fmt"

	"sgdtui/network"
)

// Network is the network as far as it is known before the data is read.
func (p Problem) Network() (model network.Model, err error) {
	model = network.Model{
		Activation: p.Activation, Loss: cmp.Or(p.Loss, network.Squared), NoBias: p.NoBias != nil && *p.NoBias,
		Spread: p.preset().spread, Float32: p.Precision == 32,
	}
	if p.Precision != 0 && p.Precision != 32 && p.Precision != 64 {
		return model, fmt.Errorf("the precision cannot be %d: it is 32 or 64", p.Precision)
	}
	if model.ImageLayers, model.Hidden, err = network.ParseHidden(p.Hidden); err != nil {
		return model, err
	}
	return model, model.Check()
}

func (m Model) isLinear() bool { return m.layers().IsLinear() }

// layers is a model with the hidden layers alone.
func (m Model) layers() network.Model {
	images, widths, _ := network.ParseHidden(m.Hidden)
	return network.Model{ImageLayers: images, Hidden: widths}
}

// TargetNeeds is what the objective asks of a target of numbers.
type TargetNeeds struct{ Raw, Numeric bool }

// TargetNeeds gives a problem file the data's own numbers unless it shows that it wants others. Its loss
// may be of counts, which neither centring nor numbering them as classes would leave the same.
func (p Problem) TargetNeeds() TargetNeeds {
	if p.IsOwn() {
		if file, err := p.Compile(); err == nil {
			return TargetNeeds{Raw: !file.ScalesTarget, Numeric: !file.ReadsClasses}
		}
	}
	return TargetNeeds{Raw: p.Loss.NeedsRawTarget()}
}

// Convolves reports whether the model has a convolution.
func (m Model) Convolves() bool { return m.layers().Convolutions() > 0 }
