package network

import (
	"math"
	"testing"
)

// AddLogCosh puts one more entry in the table of losses, until the test ends.
func AddLogCosh(t *testing.T) Loss {
	before := losses
	t.Cleanup(func() { losses = before })
	losses = append(losses[:len(losses):len(losses)], LossForm{
		Name: "log-cosh", tasks: []task{regression}, mostSlope: 1,
		Formula: "log cosh(a − y)", Delta: "tanh(a − y)", Output: "z", Target: "target",
		function: pointwise{
			value:     func(z, y float64) float64 { return math.Log(math.Cosh(z - y)) },
			slope:     func(z, y float64) float64 { return math.Tanh(z - y) },
			curvature: func(z, y float64) float64 { return math.Pow(math.Cosh(z-y), -2) },
			most:      1,
		}.on,
	})
	return "log-cosh"
}
