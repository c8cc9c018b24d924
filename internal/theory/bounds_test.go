package theory

import (
	"math"
	"testing"

	"sgdtui/data"
	"sgdtui/internal/theory/optimum"
	"sgdtui/network"
	"sgdtui/solvers"
)

// On F = ½(w − 2)² + ½, made of two rows, L = c = M = 1. So a step of ½ has the noise floor
// αLM/(2c) = ¼, and halves the bound's distance from it in each iteration.
func TestTheFixedStepBoundOnAQuadratic(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	train, err := network.New(network.Model{Loss: network.Squared, NoBias: true},
		&data.Set{Features: 1, Dense: []float64{1, 1}, Targets: []float64{1, 3}})
	check(err)
	best, err := optimum.Solve(t.Context(), train, solvers.Penalty{})
	check(err)
	constants, err := Problem{
		Train: train, Sampling: solvers.Uniform, Optimum: best,
	}.Constants(t.Context(), func(float64) {})
	check(err)
	settings, err := solvers.Parse("sgd:step=0.5,batch=1")
	check(err)

	follower := constants.Follow([]Stretch{{Settings: settings}})
	for k, want := range []float64{2.25, 1.25, 0.75, 0.5} {
		got, of := follower.Bound(Point{Iteration: float64(k), Gap: 2.25})
		if of != "gap" || !(math.Abs(got-want) <= 1e-9) {
			t.Errorf("after %d iterations the bound is %g on %q, want %g on the gap", k, got, of, want)
		}
	}
}
