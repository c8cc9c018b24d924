package solvers_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"sgdtui/data"
	"sgdtui/network"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
	"sgdtui/solvers/objective"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// builtIn leaves out the method that an example registers.
func builtIn() []*solvers.Method {
	return slices.DeleteFunc(solvers.Methods(), func(m *solvers.Method) bool { return m.Family == engine.Custom })
}

// twins returns one seeded set twice: dense, and with only its non-zeros stored.
func twins(rows, features, classes int, density float64) (dense, sparse *data.Set) {
	random := rand.New(rand.NewPCG(uint64(rows), uint64(features)))
	dense = &data.Set{
		Features: features, Dense: make([]float64, rows*features), Classes: []string{"a", "b", "c"}[:classes],
	}
	stored := &data.Sparse{Start: []int{0}}
	for i := range rows {
		class := i % classes
		dense.Targets = append(dense.Targets, float64(class))
		for j := range features {
			if random.Float64() < density {
				x := random.NormFloat64() + math.Cos(float64(j*(class+1)+2*class))
				dense.Dense[i*features+j] = x
				stored.Index, stored.Value = append(stored.Index, int32(j)), append(stored.Value, x)
			}
		}
		stored.Start = append(stored.Start, len(stored.Index))
	}
	return dense, &data.Set{Features: features, Sparse: stored, Targets: dense.Targets, Classes: dense.Classes}
}

func setupOn(set *data.Set, l2 float64, hidden ...int) solvers.Setup {
	problem := must(network.New(network.Model{Hidden: hidden, Activation: network.Tanh, Loss: network.Logistic, L2: l2},
		set))
	return solvers.Setup{Problem: problem, Seed: 7, Start: problem.InitialWeights(7)}
}

func denseSetup(rows, features int, l2 float64, hidden ...int) solvers.Setup {
	set, _ := twins(rows, features, 2, 1)
	return setupOn(set, l2, hidden...)
}

func start(t testing.TB, setup solvers.Setup, method string) *solvers.Solver {
	t.Helper()
	s, err := solvers.New(t.Context(), setup, must(solvers.Parse(method)))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// advance returns the reported weights after some more iterations.
func advance(t testing.TB, s *solvers.Solver, iterations int) []float64 {
	t.Helper()
	err := cmp.Or(s.Advance(t.Context(), solvers.Iterations(s.Iterations()+int64(iterations))), s.Fault())
	if err != nil {
		t.Fatal(err)
	}
	return s.Weights(nil)
}

func measure(t testing.TB, setup solvers.Setup, s *solvers.Solver) solvers.Measurement {
	return must(solvers.NewMeter(setup.Problem, nil).Measure(t.Context(), s))
}

// sampleGradient is ∇ℓᵢ(w), without the l2 term.
func sampleGradient(p solvers.Problem, w []float64, row int) []float64 {
	g, dst := p.NewGradients(), make([]float64, len(w))
	g.Eval(objective.Plain(w), []int32{int32(row)})
	g.AddTo(objective.Plain(dst), 1)
	return dst
}

// ridgeGradient is l2·w, but 0 at a network's biases.
func ridgeGradient(p solvers.Problem, w []float64) []float64 {
	dst := floats.ScaleTo(make([]float64, len(w)), p.Shape().L2, w)
	for _, layer := range p.(*network.Problem).Layers() {
		clear(dst[layer.Index(1, 0):][:layer.Units])
	}
	return dst
}

func fullGradient(t testing.TB, p solvers.Problem, w []float64) []float64 {
	dst := make([]float64, len(w))
	must(solvers.NewMeter(p, nil).Gradient(t.Context(), dst, w))
	return dst
}

func near(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if apart := floats.Distance(got, want, 2); !(apart <= tolerance*(floats.Norm(want, 2)+1e-3)) {
		t.Errorf("%s is %g away:\n got %v\nwant %v", what, apart, got[:min(len(got), 6)], want[:min(len(want), 6)])
	}
}

// spy is a problem that notes which rows are evaluated.
type spy struct {
	solvers.Problem
	rows *[]int32
}

type spyGradients struct {
	objective.Gradients
	rows *[]int32
}

func (s spy) NewGradients() objective.Gradients {
	return spyGradients{s.Problem.NewGradients(), s.rows}
}

func (g spyGradients) Eval(w objective.Vector, rows []int32) bool {
	*g.rows = append(*g.rows, rows...)
	return g.Gradients.Eval(w, rows)
}

// stream is the first sample indices that every method reads under this setup.
func stream(t testing.TB, setup solvers.Setup, count int) (rows []int32) {
	setup.Problem = spy{setup.Problem, &rows}
	advance(t, start(t, setup, "sgd:step=1e-9,batch=1"), count)
	return rows
}
