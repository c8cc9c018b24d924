package optimum_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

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
	outlier := &data.Set{Features: 1, Dense: []float64{1, 1, 1}, Targets: []float64{1, 1, 13}}
	signs := &data.Set{
		Features: 1, Dense: []float64{1, 1, 1, 1}, Targets: []float64{0, 1, 1, 1}, Classes: []string{"a", "b"},
	}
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
		{signs, network.SquaredHinge, 0, "none", 0.5, 0.75}, // F = ¼(1 + w)² + ¾(1 − w)²
		{signs, network.SquaredHinge, 2, "none", 0.25, 0.875},
		{outlier, network.Huber, 0, "none", 1.5, 3.75}, // two misses of ½ balance the outlier's slope of 1
		{outlier, network.Huber, 1, "none", 0.6, 4.2},
		{line, network.Poisson, 0, "none", math.Ln2, 1.5*math.Log(3) - 2*math.Ln2},
		{line, network.Poisson, 0, "l1=0.5", math.Log(1.5), 1.5*math.Ln2 - 0.5},
		{signs, network.Hinge, 1, "none", 0.5, 0.875},
		{signs, network.Hinge, 0.1, "none", 1, 0.55},
	} {
		p := must(network.New(network.Model{Loss: c.loss, L2: c.l2, NoBias: true}, c.set))
		got, err := optimum.Solve(t.Context(), p, must(solvers.ParsePenalty(c.penalty)))
		if err != nil || math.Abs(got.Value-c.value) > got.Precision || got.Precision > 1e-13 ||
			math.Abs(got.Weights[0]-c.at) > 1e-7 {
			t.Errorf("%s, l2 %g, %s: got %+v, %v; want %g at %g", c.loss, c.l2, c.penalty, got, err, c.value, c.at)
		}
	}
}

func TestKnownMinimaWithFreeBiases(t *testing.T) {
	classes := func(count int, targets ...float64) *data.Set {
		return &data.Set{Features: 1, Dense: []float64{-1, 1, 1, 1}, Targets: targets, Classes: make([]string, count)}
	}
	line := &data.Set{Features: 1, Dense: []float64{0, 2}, Targets: []float64{10, 14}} // F = ½(w − 2)² at b = 12 − w
	entropy := 0.25*math.Log(4) + 0.75*math.Log(4.0/3)
	for _, c := range []struct {
		set     *data.Set
		loss    network.Loss
		l2      float64
		penalty string
		value   float64
		at      []float64 // nil if there is no one minimiser
	}{
		{line, network.Squared, 1, "none", 1, []float64{1, 11}},
		{line, network.Squared, 0, "tikhonov=1", 1, []float64{1, 11}},
		{line, network.Squared, 0, "l1=0.5", 0.875, []float64{1.5, 10.5}},
		{line, network.Squared, 0, "box=1", 0.5, []float64{1, 11}},
		{classes(2, 0, 1, 1, 1), network.Logistic, 1, "l1=1", entropy, []float64{0, math.Log(3)}},
		{classes(2, 1, 1, 1, 1), network.Logistic, 1, "none", 0, nil},
		{classes(3, 0, 1, 2, 2), network.Logistic, 1, "group=1", 1.5 * math.Ln2, nil},
		{classes(3, 1, 2, 2, 2), network.Logistic, 1, "l1=1", entropy, nil},
		{line, network.Huber, 1, "l1=2", 1.5, nil}, // w = 0, and any b from 11 to 13
		{line, network.Poisson, 0, "l1=3", 5*math.Log(10.0/12) + 7*math.Log(14.0/12), nil},
		{classes(2, 0, 1, 1, 1), network.SquaredHinge, 1, "l1=2", 0.75, []float64{0, 0.5}},
		{classes(2, 0, 1, 1, 1), network.Hinge, 1, "none", 0.375, nil}, // w = b = ½
		{classes(2, 0, 1, 1, 1), network.Hinge, 0, "l1=0.1", 0.1, nil},
	} {
		got, err := optimum.Solve(t.Context(), must(network.New(network.Model{Loss: c.loss, L2: c.l2}, c.set)),
			must(solvers.ParsePenalty(c.penalty)))
		if err != nil || math.Abs(got.Value-c.value) > got.Precision || got.Precision > 2e-14 ||
			got.Unique != (c.at != nil) || c.at != nil && !floats.EqualApprox(got.Weights, c.at, 1e-9) {
			t.Errorf("%s on %v, l2 %g, %s: got %+v, %v; want %g at %g",
				c.loss, c.set.Targets, c.l2, c.penalty, got, err, c.value, c.at)
		}
	}
}

// Proximal gradient descent shares no iteration with the solve, and must end on the same value.
func TestGradientDescentEndsOnTheCertifiedValue(t *testing.T) {
	for _, source := range []string{"logistic", "least-squares", "sparse-text"} {
		set := must(data.Load(t.Context(), data.Options{Source: source, Samples: 90, Seed: 3})).Train
		sets, loss := []*data.Set{set}, network.Squared
		if set.Classes != nil {
			three := *set
			three.Classes, three.Targets = []string{"a", "b", "c"},
				append(slices.Repeat([]float64{2}, 15), set.Targets[15:]...)
			sets, loss = append(sets, &three), network.Logistic
		}
		for _, set := range sets {
			for _, penalizeBias := range []bool{false, true} {
				p := must(network.New(network.Model{Loss: loss, L2: 0.1, PenalizeBias: penalizeBias}, set))
				for _, text := range []string{"none", "l1=0.003", "tikhonov=0.1", "group=0.003", "box=0.05"} {
					t.Run(fmt.Sprint(source, len(set.Classes), text, penalizeBias), func(t *testing.T) {
						penalty := must(solvers.ParsePenalty(text))
						best := must(optimum.Solve(t.Context(), p, penalty))
						s := must(solvers.New(t.Context(), solvers.Setup{
							Problem: p, Penalty: penalty, Start: p.InitialWeights(0),
						}, must(solvers.Parse("gd"))))
						if err := s.Run(t.Context(), solvers.Iterations(500)); err != nil {
							t.Fatal(err)
						}
						reached := must(solvers.NewMeter(p, nil).Measure(t.Context(), s)).Objective
						if math.Abs(reached-best.Value) > 1e-14 || best.Precision > 1e-14 ||
							best.Unique != (penalizeBias || len(set.Classes) < 3) {
							t.Errorf("gd ends %g above P* = %g ± %g; unique: %t",
								reached-best.Value, best.Value, best.Precision, best.Unique)
						}
					})
				}
			}
		}
	}
}

// Where numbers near 10¹² differ only in their last digits, a result must be right or absent.
func TestHugeNumbersGiveNoFalseOptimum(t *testing.T) {
	build := func(offset, targetOffset float64, classes []string) *data.Set {
		random := rand.New(rand.NewPCG(1, 1))
		set := &data.Set{Features: 2, Classes: classes}
		for range 200 {
			a, b := float64(random.IntN(9)), float64(random.IntN(9))
			y := targetOffset + a - b + float64(random.IntN(5))
			if classes != nil {
				y = min(max(y-2, 0), 1)
			}
			set.Dense, set.Targets = append(set.Dense, offset+a, offset+b), append(set.Targets, y)
		}
		return set
	}
	for _, c := range []struct {
		loss    network.Loss
		classes []string
	}{{network.Squared, nil}, {network.Logistic, []string{"a", "b"}}} {
		for _, l2 := range []float64{0, 0.005} {
			model := network.Model{Loss: c.loss, L2: l2}
			// A free bias undoes offsets.
			want := must(optimum.Solve(t.Context(), must(network.New(model, build(0, 0, c.classes))),
				solvers.Penalty{})).Value
			for _, offsets := range [][2]float64{{1e3, 0}, {1e6, 1e6}, {1e9, 0}, {1e12, 0}, {1e12, 1e12}, {0, 1e12}} {
				if c.classes != nil {
					offsets[1] = 0
				}
				got, err := optimum.Solve(t.Context(),
					must(network.New(model, build(offsets[0], offsets[1], c.classes))), solvers.Penalty{})
				if err != nil && (offsets[0] == 1e3 || !strings.Contains(err.Error(), "--scale")) ||
					err == nil && (math.Abs(got.Value-want) > got.Precision+1e-14 || got.Precision > 1e-3*want) {
					t.Errorf("%s, l2 %g, offsets %g: got %+v, %v; want %g", c.loss, l2, offsets, got, err, want)
				}
			}
		}
	}
}

func TestAnExactFitAndRepeatedColumnsKeepTheirOptimum(t *testing.T) {
	for want, targets := range map[float64][]float64{0: {1, 3, 5}, 1: {0, 3, 0}} {
		set := &data.Set{Features: 3, Dense: []float64{0, 0, 0, 0.1, 0.3, 0, 0.2, 0.6, 0}, Targets: targets}
		got, err := optimum.Solve(t.Context(), must(network.New(network.Model{Loss: network.Squared}, set)),
			solvers.Penalty{})
		if err != nil || math.Abs(got.Value-want) > got.Precision || got.Precision > 1e-14 || got.Unique {
			t.Errorf("got %+v, %v; want %g", got, err, want)
		}
	}
}

func TestNoOptimumWithoutConvexityOrAfterCancelling(t *testing.T) {
	set := must(data.Load(t.Context(), data.Options{Source: "logistic"})).Train
	best, err := optimum.Solve(t.Context(), must(network.New(network.Model{
		Hidden: []int{2}, Activation: network.Tanh, Loss: network.Logistic,
	}, set)), solvers.Penalty{})
	if err == nil {
		t.Errorf("a network has the optimum %+v", best)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = optimum.Solve(ctx, must(network.New(network.Model{Loss: network.Logistic, L2: 0.1}, set)),
		solvers.Penalty{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
