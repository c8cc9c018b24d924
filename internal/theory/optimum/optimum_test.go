package optimum_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"sgdtui/data"
	"sgdtui/internal/theory/optimum"
	"sgdtui/network"
	"sgdtui/solvers"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestKnownMinima(t *testing.T) {
	line := &data.Set{Features: 1, Dense: []float64{1, 1}, Targets: []float64{1, 3}} // F = ½(w − 2)² + ½
	signs := &data.Set{Features: 1, Dense: []float64{1, 1, 1, 1}, Targets: []float64{0, 1, 1, 1}, Classes: []string{"a", "b"}}
	for _, c := range []struct {
		set       *data.Set
		loss      network.Loss
		l2        float64
		penalty   string
		at, value float64
	}{
		{line, network.Squared, 0, "none", 2, 0.5},
		{line, network.Squared, 1, "none", 1, 1.5},
		{line, network.Squared, 0, "tikhonov=1", 1, 1.5},
		{line, network.Squared, 0, "l1=0.5", 1.5, 1.375},
		{line, network.Squared, 0, "l1=3", 0, 2.5},
		{line, network.Squared, 0, "group=0.5", 1.5, 1.375},
		{line, network.Squared, 0, "box=1", 1, 1},
		{signs, network.Logistic, 0, "none", math.Log(3), 0.25*math.Log(4) + 0.75*math.Log(4.0/3)},
		{signs, network.Hinge, 1, "none", 0.5, 0.875},
		{signs, network.Hinge, 0.1, "none", 1, 0.55},
	} {
		p := must(network.New(network.Model{Loss: c.loss, L2: c.l2, NoBias: true}, c.set))
		got, err := optimum.Solve(t.Context(), p, must(solvers.ParsePenalty(c.penalty)))
		if err != nil || math.Abs(got.Value-c.value) > got.Precision || got.Precision > 1e-13 || math.Abs(got.Weights[0]-c.at) > 1e-7 {
			t.Errorf("%s, l2 %g, %s: got %+v, %v; want %g at %g", c.loss, c.l2, c.penalty, got, err, c.value, c.at)
		}
	}
}

// Proximal gradient descent shares no code with the solve, and must end on the same value.
func TestGradientDescentEndsOnTheCertifiedValue(t *testing.T) {
	for _, source := range []string{"logistic", "least-squares", "sparse-text"} {
		set := must(data.Load(t.Context(), data.Options{Source: source, Samples: 90, Seed: 3})).Train
		sets, loss := []*data.Set{set}, network.Squared
		if set.Classes != nil {
			three := *set
			three.Classes, three.Targets = []string{"a", "b", "c"}, append([]float64{2, 2, 2, 2, 2}, set.Targets[5:]...)
			sets, loss = append(sets, &three), network.Logistic
		}
		for _, set := range sets {
			p := must(network.New(network.Model{Loss: loss, L2: 0.1}, set))
			for _, text := range []string{"none", "l1=0.003", "tikhonov=0.1", "group=0.003", "box=0.05"} {
				t.Run(fmt.Sprint(source, len(set.Classes), text), func(t *testing.T) {
					penalty := must(solvers.ParsePenalty(text))
					best := must(optimum.Solve(t.Context(), p, penalty))
					s := must(solvers.New(t.Context(), solvers.Setup{Problem: p, Penalty: penalty, Start: p.InitialWeights(0)}, must(solvers.Parse("gd"))))
					for range 600 {
						_ = s.Step(t.Context())
					}
					if reached := must(solvers.NewMeter(p, nil).Measure(t.Context(), s)).Objective; math.Abs(reached-best.Value) > 1e-14 || best.Precision > 1e-14 || !best.Unique {
						t.Errorf("gd ends %g above P* = %g ± %g", reached-best.Value, best.Value, best.Precision)
					}
				})
			}
		}
	}
}

func TestNoOptimumWithoutConvexityOrAfterCancelling(t *testing.T) {
	set := must(data.Load(t.Context(), data.Options{Source: "logistic"})).Train
	if best, err := optimum.Solve(t.Context(), must(network.New(network.Model{Hidden: []int{2}, Activation: network.Tanh, Loss: network.Logistic}, set)), solvers.Penalty{}); err == nil {
		t.Errorf("a network has the optimum %+v", best)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := optimum.Solve(ctx, must(network.New(network.Model{Loss: network.Logistic, L2: 0.1}, set)), solvers.Penalty{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
