package labs

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// deltaRows is the most rows over which [Lab.Deltas] takes its mean.
const deltaRows = 256

// Deltas is the size of δ in each layer of the network at w: its root mean square over the layer's units
// and the first training rows. It is nil if there is no network.
func (lab *Lab) Deltas(ctx context.Context, w []float64) (sizes []float64) {
	if lab.Network() == nil {
		return nil
	}
	rows := min(lab.Samples(), deltaRows)
	for row := 0; row < rows && ctx.Err() == nil; row++ {
		layers := lab.Network().Trace(w, row).Layers
		if row == 0 {
			sizes = make([]float64, len(layers))
		}
		for l, layer := range layers {
			sizes[l] = math.Hypot(sizes[l], floats.Norm(layer.Delta, 2)/math.Sqrt(float64(rows*len(layer.Delta))))
		}
	}
	return sizes
}
