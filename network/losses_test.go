package network_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"sgdtui/data"
	"sgdtui/internal/sample"
	"sgdtui/internal/theory/optimum"
	"sgdtui/network"
	"sgdtui/solvers"
)

// The added loss has no kernel, and these are the models for which other losses take one.
func TestOneEntryAddsALoss(t *testing.T) {
	const rows, step = 40, 0.05
	loss := network.AddLogCosh(t)
	for name, c := range map[string]struct {
		hidden []int
		sparse bool
	}{"linear": {}, "narrow": {hidden: []int{3}}, "sparse": {sparse: true}} {
		random := rand.New(rand.NewPCG(3, 4))
		set := randomSet(random, rows, 4, 0, c.sparse)
		p := must(network.New(network.Model{Hidden: c.hidden, Activation: network.Tanh, Loss: loss, L2: 0.1}, set))
		setup := solvers.Setup{Problem: p, Sampling: solvers.Cyclic, Start: normal(random, p.Shape().Dim)}
		run := func(method string, iterations int64) *solvers.Solver {
			s := must(solvers.New(t.Context(), setup, must(solvers.Parse(method))))
			if err := s.Run(t.Context(), solvers.Iterations(iterations)); err != nil {
				t.Fatal(err)
			}
			return s
		}

		want := slices.Clone(setup.Start)
		for row := range int32(rows) {
			term := func(w []float64) float64 {
				return math.Log(math.Cosh(p.Outputs(w, []int32{row})[0]-set.Targets[row])) + new(p.Shape()).Ridge(w)
			}
			floats.AddScaled(want, -step, fd.Gradient(nil, term, want, &fd.Settings{Formula: fd.Central, Step: 1e-6}))
		}
		near(t, name+": an epoch of SGD", run(fmt.Sprint("sgd:batch=1,step=", step), rows).Weights(nil), want, 1e-8)

		setup.Sampling = solvers.Uniform
		for _, method := range []string{"saga:batch=1,step=0.05", "svrg:batch=2,step=0.1"} {
			end := must(solvers.NewMeter(p, nil).Measure(t.Context(), run(method, 20_000)))
			if end.GradNorm > 1e-4 { // SGD's noise at such a step leaves a hundred times that
				t.Errorf("%s: %s ends with a gradient of %g", name, method, end.GradNorm)
			}
			if p.Convex() {
				best := must(optimum.Solve(t.Context(), p, solvers.Penalty{}))
				near(t, name+": the optimum", []float64{end.Objective, best.Precision}, []float64{best.Value, 0}, 1e-14)
			}
		}
	}
}

func TestALossRefusesWhatItCannotTake(t *testing.T) {
	numbers := &data.Set{Features: 1, Dense: []float64{1, 2}, Targets: []float64{3, -0.5}}
	classes := &data.Set{Features: 1, Dense: []float64{1, 2}, Targets: []float64{0, 1}, Classes: []string{"a", "b"}}
	for _, c := range []struct {
		loss network.Loss
		set  *data.Set
		want string
	}{
		{"cauchy", numbers, "choose squared, logistic, hinge, squared-hinge, huber or poisson"},
		{network.SquaredHinge, numbers, "choose the loss squared, huber or poisson, or the task classify"},
		{network.Huber, classes, "choose the loss squared, logistic, hinge or squared-hinge, or the task regress"},
		{network.Poisson, numbers, "targets from 0 up, and one is -0.5"},
	} {
		_, err := network.New(network.Model{Loss: c.loss}, c.set)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives the error %v, want one with %q", c.loss, err, c.want)
		}
	}
}

// Near its least the loss is y·d²/2, where the plain formula's terms are 10¹⁶ times as large.
func TestPoissonKeepsItsDigitsOnLargeCounts(t *testing.T) {
	const count, miss = 1e9, 1e-7
	set := &data.Set{Features: 1, Dense: []float64{1}, Targets: []float64{count}}
	p := must(network.New(network.Model{Loss: network.Poisson, NoBias: true}, set))
	got := p.Score([]float64{math.Log(count) + miss}, sample.Spread(1, 1)).Loss
	near(t, "the loss", []float64{got / (count * miss * miss / 2)}, []float64{1}, 1e-6)
}

// The softmax's slope is longest at (1, −1, 0, …), where it is sure of a wrong class.
func TestTheSoftmaxsSlopeHasASquaredLengthOfAtMostTwo(t *testing.T) {
	set := randomSet(rand.New(rand.NewPCG(1, 2)), 10, 2, 5, false)
	if got := must(network.New(network.Model{Loss: network.Logistic}, set)).MostSquaredSlope(); got != 2 {
		t.Errorf("got %g", got)
	}
}
