package scene

import (
	"slices"

	"sgdtui/internal/picture"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/sample"
	"sgdtui/network"
)

// A network is small enough to draw unit by unit within these limits.
const (
	mostUnits  = 16
	mostLayers = 5
)

// responseSide is the number of points across and down at which a unit's response is found.
const responseSide = 18

// IsSmallNetwork reports whether the model has hidden units, and few enough to draw.
func IsSmallNetwork(lab *labs.Lab) bool {
	layers := lab.Layers()
	return len(layers) > 1 && len(layers) <= mostLayers && len(lab.Network().Model().ImageLayers) == 0 &&
		!slices.ContainsFunc(layers, func(l network.Layer) bool { return max(l.Inputs, l.Units) > mostUnits })
}

// Sample is a training row's way through a network at some weights.
type Sample struct {
	Lab     *labs.Lab
	Weights []float64
	Row     int
	network.Trace
}

// NewSample follows a row through the network.
func NewSample(lab *labs.Lab, w []float64, row int) Sample {
	return Sample{lab, w, row, lab.Network().Trace(w, row)}
}

// Units is a sample in a small network.
type Units struct {
	Sample
	Drawn bool // the next iteration draws its row

	// Responses has, for each layer from the inputs on and each unit, its activation on a grid over the
	// data. It is nil unless there are two features.
	Responses [][][]float64
	picture.Grid
}

// NewUnits follows a row through the network.
func NewUnits(lab *labs.Lab, w []float64, row int, drawn bool) *Units {
	u := &Units{Sample: NewSample(lab, w, row), Drawn: drawn}
	if set := lab.Train.Set(); set.Features == 2 {
		points := newCloud(set.Subset(sample.Spread(set.Rows(), shownRows)))
		x := shifted(spanWithAir(points.along([]float64{1, 0}), dataAir), points.mean[0])
		y := shifted(spanWithAir(points.along([]float64{0, 1}), dataAir), points.mean[1])
		u.Grid = squareGrid(x, y, responseSide)
		u.respond()
	}
	return u
}

// Activation is a unit's a. Layer 0 is the inputs, and units count from 0.
func (u *Units) Activation(layer, unit int) float64 { return activations(&u.Trace, layer)[unit] }

func activations(t *network.Trace, layer int) []float64 {
	if layer == 0 {
		return t.Input
	}
	return t.Layers[layer-1].A
}

// Width is the number of a layer's units. Layer 0 is the inputs.
func (u *Units) Width(layer int) int { return len(activations(&u.Trace, layer)) }

// Weight is that to a unit from one of the layer before, or its bias if from is −1.
func (u *Units) Weight(layer, unit, from int) float64 {
	return u.Weights[u.Lab.Layers()[layer-1].Index(unit+1, from+1)]
}

func (u *Units) respond() {
	u.Responses = make([][][]float64, len(u.Layers)+1)
	for layer := range u.Responses {
		u.Responses[layer] = make([][]float64, u.Width(layer))
	}
	plane := u.Lab.Network().On(rowsAt(u.Grid, u.Lab.Train.Set().Classes))
	for i := range u.Len() {
		trace := plane.Trace(u.Weights, i)
		for layer, units := range u.Responses {
			for unit, a := range activations(&trace, layer) {
				units[unit] = append(units[unit], a)
			}
		}
	}
}
