package network_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"sgdtui/network"
	"sgdtui/solvers/objective"
)

// Repeated, the implicit step must end between the loss's own slopes on either side of its output.
func TestImplicitSlopesSettleOnTheLossesOwn(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for loss, classes := range map[network.Loss]int{network.Squared: 0, network.Logistic: 2, network.Hinge: 2} {
		linear := objective.LinearOf(must(network.New(network.Model{Loss: loss}, randomSet(random, 2, 1, classes, false))).NewGradients())
		for range 200 {
			z, q, a, target := 5*random.NormFloat64(), math.Pow(10, 6*random.Float64()-3), 0.0, float64(random.IntN(2))
			for range 6 {
				next := linear.ImplicitSlope(z, q, a, target)
				z, a = z-q*(next-a), next
			}
			sides := make([]float64, 2)
			linear.Slope(sides, []float64{z - 1e-9, z + 1e-9}, []float64{target, target})
			if !(a >= sides[0]-1e-12 && a <= sides[1]+1e-12) {
				t.Fatalf("%s, q %g: the slope at %g is %g, and the step gives %g", loss, q, z, sides, a)
			}
		}
	}
}
