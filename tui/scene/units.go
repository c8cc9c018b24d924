package scene

import (
	"slices"

	"sgdtui/data"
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

// Units is a small network at some weights, with one sample's way through it.
type Units struct {
	Lab     *labs.Lab
	Weights []float64
	Row     int
	Drawn   bool // the next iteration draws that row
	network.Trace

	// Responses has, for each layer from the inputs on and each unit, its activation at Side×Side
	// points over the data, row by row from the top. It is nil unless there are two features.
	Responses [][][]float64
	Side      int
	X, Y      Span
}

// NewUnits follows a row through the network.
func NewUnits(lab *labs.Lab, w []float64, row int, drawn bool) *Units {
	u := &Units{Lab: lab, Weights: w, Row: row, Drawn: drawn, Trace: lab.Network().Trace(w, row)}
	if set := lab.Train.Set(); set.Features == 2 {
		points := newCloud(set.Subset(sample.Spread(set.Rows(), shownRows)))
		span := func(axis int, direction ...float64) Span {
			s := spanOf(points.along(direction), 0.06)
			return Span{s.Min + points.mean[axis], s.Max + points.mean[axis]}
		}
		u.X, u.Y, u.Side = span(0, 1, 0), span(1, 0, 1), responseSide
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
	grid := &data.Set{Features: 2, Classes: u.Lab.Train.Set().Classes, Targets: make([]float64, u.Side*u.Side)}
	for i := range grid.Targets {
		x, y := gridPoint(u.X, u.Y, u.Side, i)
		grid.Dense = append(grid.Dense, x, y)
	}
	u.Responses = make([][][]float64, len(u.Layers)+1)
	for layer := range u.Responses {
		u.Responses[layer] = make([][]float64, u.Width(layer))
	}
	plane := u.Lab.Network().On(grid)
	for i := range grid.Targets {
		trace := plane.Trace(u.Weights, i)
		for layer, units := range u.Responses {
			for unit, a := range activations(&trace, layer) {
				units[unit] = append(units[unit], a)
			}
		}
	}
}
