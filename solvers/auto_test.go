package solvers_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"sgdtui/data"
	"sgdtui/internal/theory/optimum"
	"sgdtui/network"
	"sgdtui/solvers"
)

// separable has one-hot rows whose class a rule decides. The curvature then all but vanishes near
// the optimum, and the theorems' steps are far too small.
func separable(rows int) *data.Set {
	const columns, values = 8, 4
	random := rand.New(rand.NewPCG(3, 3))
	set := &data.Set{Features: columns * values, Dense: make([]float64, rows*columns*values), Classes: []string{"a", "b"}}
	for i := range rows {
		for column := range columns {
			set.Row(i)[column*values+random.IntN(values)] = 1
		}
		set.Targets = append(set.Targets, max(set.Row(i)[0], set.Row(i)[values]))
	}
	return set
}

func objectiveAfter(t *testing.T, setup solvers.Setup, method string, epochs float64) float64 {
	s := start(t, setup, method)
	if err := s.Run(t.Context(), solvers.Epochs(epochs, setup.Problem.Shape().Samples)); err != nil {
		t.Fatal(err)
	}
	return measure(t, setup, s).Objective
}

func TestAutomaticStepsKeepUpWithTheBest(t *testing.T) {
	setup := setupOn(separable(600), 1.0/600)
	least := must(optimum.Solve(t.Context(), setup.Problem.(*network.Problem), solvers.Penalty{})).Value
	for _, method := range []string{"sgd:batch=10", "asgd:batch=10", "saga:batch=10", "svrg:batch=10", "sag:batch=10", "sag:batch=1", "dynamic:batch=10", "adam:batch=10"} {
		best := math.Inf(1)
		for power := -10; power <= 5; power++ {
			best = min(best, objectiveAfter(t, setup, fmt.Sprint(method, ",step=", math.Ldexp(1, power)), 30)-least)
		}
		if got := objectiveAfter(t, setup, method, 60) - least; !(got <= 3*max(best, 1e-13)) {
			t.Errorf("%s ends 60 epochs at a gap of %.2g, and the best step ends 30 at %.2g", start(t, setup, method).Settings(), got, best)
		}
	}
}

func TestAutomaticStepsLearnFromUnscaledData(t *testing.T) {
	set, _ := twins(150, 4, 2, 1)
	for i := range set.Dense {
		set.Dense[i] *= 1e4
	}
	problem := must(network.New(network.Model{Hidden: []int{8}, Activation: network.ReLU, Loss: network.Logistic}, set))
	setup := solvers.Setup{Problem: problem, Start: problem.InitialWeights(1)}
	for _, method := range []string{"sgd", "momentum", "saga", "adam"} {
		if got := objectiveAfter(t, setup, method, 30); !(got < 0.4) {
			t.Errorf("%s ends at %g, where chance is 0.69", start(t, setup, method).Settings(), got)
		}
	}
}

func TestAutomaticStepsIgnoreSeedAndBudget(t *testing.T) {
	setup := denseSetup(100, 4, 0.01, 3)
	want := start(t, setup, "sgd").Settings().String()
	setup.Seed, setup.Budget = 99, solvers.Iterations(7)
	if got := start(t, setup, "sgd").Settings().String(); got != want {
		t.Errorf("%s became %s", want, got)
	}
}
