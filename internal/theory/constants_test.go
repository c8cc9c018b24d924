package theory

import (
	"math"
	"slices"
	"testing"

	"sgdtui/data"
	"sgdtui/internal/theory/optimum"
	"sgdtui/network"
	"sgdtui/solvers"
)

// The rows are x = 1 and x = 3, so XᵀX/n = 5, and l2 is 1.
func TestEachLossHasItsOwnConstants(t *testing.T) {
	nan := math.NaN()
	// Under the squared hinge w* = −2/11, where the rows' gradients are −26/11 and 30/11.
	for loss, want := range map[network.Loss][]float64{ // L, Lₘ, c, M, M_V
		network.Huber:        {6, 10, 1, 5, 0},
		network.SquaredHinge: {11, 19, 1, 2 * (28.0 / 11) * (28.0 / 11), 36},
		network.Poisson:      {nan, nan, 1, nan, 0},
		network.Hinge:        {nan, nan, 1, 5, 0},
	} {
		set := &data.Set{Features: 1, Dense: []float64{1, 3}, Targets: []float64{1, 0}}
		if !loss.OnlyRegresses() {
			set.Classes = []string{"a", "b"}
		}
		train, err := network.New(network.Model{Loss: loss, L2: 1, NoBias: true}, set)
		if err != nil {
			t.Fatal(err)
		}
		best, _ := optimum.Solve(t.Context(), train, solvers.Penalty{})
		c, err := Problem{Train: train, Optimum: best}.Constants(t.Context(), func(float64) {})
		got := []float64{c.L, c.LMax, c.C, c.M, c.MV}
		same := func(x, y float64) bool { return math.Abs(x-y) < 1e-9 || math.IsNaN(x) && math.IsNaN(y) }
		if err != nil || best == nil || !slices.EqualFunc(got, want, same) {
			t.Errorf("%s has the constants %v, want %v: %v", loss, got, want, err)
		}
	}
}
