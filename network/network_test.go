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
	"sgdtui/network"
	"sgdtui/solvers/objective"
)

func normal(random *rand.Rand, count int) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = 0.7 * random.NormFloat64()
	}
	return values
}

// randomSet has the given number of classes, or none for regression.
func randomSet(random *rand.Rand, rows, features, classes int, sparse bool) *data.Set {
	set := &data.Set{Features: features, Dense: normal(random, rows*features), Targets: normal(random, rows)}
	if classes > 0 {
		set.Classes = strings.Split("abcdefghijklmnopqrstuvwxyz"[:classes], "")
		for i := range set.Targets {
			set.Targets[i] = float64(random.IntN(classes))
		}
	}
	if sparse {
		set.Sparse = &data.Sparse{Start: []int{0}}
		for row := range slices.Chunk(set.Dense, features) {
			for j, x := range row {
				if x > 0 {
					set.Sparse.Index, set.Sparse.Value = append(set.Sparse.Index, int32(j)), append(set.Sparse.Value, x)
				}
			}
			set.Sparse.Start = append(set.Sparse.Start, len(set.Sparse.Index))
		}
		set.Dense = nil
	}
	return set
}

// everyDenseModel runs a test on each loss, activation and kind of data, with seeded shapes.
func everyDenseModel(t *testing.T, test func(t *testing.T, p *network.Problem, random *rand.Rand)) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range network.LossNames() {
		loss := network.Loss(name)
		for _, classes := range []int{0, 2, 3, 11} {
			for _, activation := range []network.Activation{network.Sigmoid, network.Tanh, network.ReLU} {
				for depth := range 4 {
					form, err := loss.Form(classes)
					if err != nil {
						continue
					}
					model := network.Model{
						Activation:   activation,
						Loss:         loss,
						NoBias:       random.IntN(3) == 0,
						L2:           0.1,
						PenalizeBias: random.IntN(2) == 0,
					}
					for range depth {
						model.Hidden = append(model.Hidden, 1+random.IntN(4+8*random.IntN(2))) // many are narrow
					}
					set := randomSet(random, 2+random.IntN(30), 1+random.IntN(12), classes, random.IntN(2) == 0)
					for i := 0; form.Counts && i < set.Rows(); i++ {
						set.Targets[i] = float64(random.IntN(4))
					}
					t.Run(fmt.Sprint(model, classes, set.Sparse != nil), func(t *testing.T) {
						p, err := network.New(model, set)
						if err != nil {
							t.Fatal(err)
						}
						test(t, p, random)
					})
				}
			}
		}
	}
}

// everyModel adds convolutions and pools.
func everyModel(t *testing.T, test func(t *testing.T, p *network.Problem, random *rand.Rand)) {
	everyDenseModel(t, test)
	random := rand.New(rand.NewPCG(2, 3))
	for _, c := range imageCases {
		for _, activation := range []network.Activation{network.Tanh, network.ReLU} {
			t.Run(fmt.Sprint(c, activation), func(t *testing.T) {
				model := c.model(t, activation)
				model.NoBias = random.IntN(3) == 0
				test(t, bound(t, model, randomSet(random, 2+random.IntN(8), c.image.Size(), 3, false)), random)
			})
		}
	}
}

func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if apart := floats.Distance(got, want, 2); !(apart <= tolerance*(1+floats.Norm(want, 2))) {
		t.Errorf("%s is off by %g", what, apart)
	}
}

func TestBackpropagationMatchesFiniteDifferences(t *testing.T) {
	everyModel(t, func(t *testing.T, p *network.Problem, random *rand.Rand) {
		w, rows := normal(random, p.Shape().Dim), sample.Spread(p.Shape().Samples, p.Shape().Samples)
		mean := func(w []float64) float64 { return p.Score(w, rows).Loss / float64(len(rows)) }
		near(t, "the gradient", meanGradient(p, w, rows),
			fd.Gradient(nil, mean, w, &fd.Settings{Formula: fd.Central, Step: 1e-6}), 1e-8)
	})
}

// Differences of gradients are kept as factors. They must act as the whole vectors would.
func TestFactoredDifferencesMatchWholeVectors(t *testing.T) {
	everyModel(t, func(t *testing.T, p *network.Problem, random *rand.Rand) {
		dim, rows := p.Shape().Dim, []int32{1, 0}
		old, now := objective.Plain(normal(random, dim)), objective.Plain(normal(random, dim))
		g, want, squares := p.NewGradients(), make([]float64, dim), 0.0
		for i := range rows {
			difference := objective.Plain(make([]float64, dim))
			g.Eval(now, rows[i:i+1])
			g.AddTo(difference, 1)
			g.Eval(old, rows[i:i+1])
			g.AddTo(difference, -1)
			floats.Add(want, difference.Values)
			squares += floats.Dot(difference.Values, difference.Values)
		}
		table := g.(objective.Tabular).NewTable()
		g.Eval(old, rows)
		table.Store(g)
		for name, subtract := range map[string]func(objective.Gradients){
			"SubtractAt": func(g objective.Gradients) { g.SubtractAt(old) },
			"Subtract":   table.Subtract,
			"Exchange":   table.Clone().Exchange,
		} {
			got := make([]float64, dim)
			g.Eval(now, rows)
			subtract(g)
			g.AddTo(objective.Plain(got), 1)
			near(t, name, got, want, 1e-13)
			near(t, name+"'s squares", []float64{g.SumSquares()}, []float64{squares}, 1e-12)
		}
	})
}

func TestLookingAtGradientsLeavesTheirBits(t *testing.T) {
	everyModel(t, func(t *testing.T, p *network.Problem, random *rand.Rand) {
		w, rows, g := normal(random, p.Shape().Dim), []int32{1, 0, 1}, p.NewGradients()
		want, got := meanGradient(p, w, rows), make([]float64, len(w))
		g.Eval(objective.Plain(w), rows)
		score := g.Score()
		g.SumSquares()
		g.AddTo(objective.Plain(got), 1.0/3)
		near(t, "the gradient", got, want, 0)
		near(t, "the loss", []float64{score.Loss}, []float64{p.Score(w, rows).Loss}, 1e-14)
		g.SubtractAt(objective.Plain(w))
		if g.SumSquares() != 0 {
			t.Errorf("a gradient less itself has squares of %g", g.SumSquares())
		}
	})
}

func TestAWeightCountsARowSoManyTimes(t *testing.T) {
	everyModel(t, func(t *testing.T, p *network.Problem, random *rand.Rand) {
		w, g := normal(random, p.Shape().Dim), p.NewGradients()
		got := make([]float64, len(w))
		g.Eval(objective.Plain(w), []int32{1, 0})
		g.Weigh([]float64{2, 1})
		g.AddTo(objective.Plain(got), 1.0/3)
		near(t, "the gradient", got, meanGradient(p, w, []int32{1, 0, 1}), 1e-14)
	})
}

func TestEvalReportsOverflow(t *testing.T) {
	everyModel(t, func(t *testing.T, p *network.Problem, random *rand.Rand) {
		w, g := normal(random, p.Shape().Dim), p.NewGradients()
		rows := sample.Spread(p.Shape().Samples, p.Shape().Samples)
		if !g.Eval(objective.Plain(w), rows) {
			t.Error("ordinary weights overflow")
		}
		for _, size := range []float64{1e60, math.NaN()} {
			w = slices.Repeat([]float64{size}, len(w))
			if g.Eval(objective.Plain(w), rows) != (floats.Norm(p.Outputs(w, rows), 2) < 1e50) {
				t.Errorf("the verdict on weights of %g is wrong", size)
			}
		}
	})
}

func TestLogisticLossDoesNotOverflow(t *testing.T) {
	set := &data.Set{Features: 1, Dense: []float64{1, 1}, Targets: []float64{0, 1}, Classes: []string{"no", "yes"}}
	p, err := network.New(network.Model{Loss: network.Logistic, NoBias: true}, set)
	if err != nil {
		t.Fatal(err)
	}
	wrong, right := p.Score([]float64{1e5}, []int32{0}), p.Score([]float64{50}, []int32{1})
	if wrong.Loss != 1e5 || math.Abs(right.Loss/math.Exp(-50)-1) > 1e-13 {
		t.Errorf("the losses are %g and %g", wrong.Loss, right.Loss)
	}
}

func TestTheTableGrowsWithWidthsAndNotWithWeights(t *testing.T) {
	p, err := network.New(network.Model{Hidden: []int{128}, Activation: network.ReLU, Loss: network.Logistic},
		randomSet(rand.New(rand.NewPCG(1, 1)), 100, 784, 10, false))
	if err != nil {
		t.Fatal(err)
	}
	if got := p.Shape().TableBytes; got > 100*8*(2*128+10+8) {
		t.Errorf("the table takes %d bytes", got)
	}
}
