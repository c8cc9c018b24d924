package solvers_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"sgdtui/data"
	"sgdtui/internal/sample"
	"sgdtui/network"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// benchSet has rows of about unit length, dense if perRow is 0, and otherwise with that many draws
// of a feature by Zipf's law.
func benchSet(rows, features, perRow, classes int) *data.Set {
	random := rand.New(rand.NewPCG(1, 2))
	set := &data.Set{Features: features, Classes: []string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"}[:classes]}
	if perRow > 0 {
		set.Sparse = &data.Sparse{Start: []int{0}}
	}
	for range rows {
		set.Targets = append(set.Targets, float64(random.IntN(classes)))
		for j := 0; perRow == 0 && j < features; j++ {
			set.Dense = append(set.Dense, random.NormFloat64()/math.Sqrt(float64(features)))
		}
		if sparse := set.Sparse; sparse != nil {
			index := make([]int32, perRow)
			for p := range index {
				index[p] = int32(10*math.Pow(1+float64(features)/10, random.Float64()) - 10)
			}
			for _, j := range slices.Compact(slices.Sorted(slices.Values(index))) {
				sparse.Index, sparse.Value = append(sparse.Index, j), append(sparse.Value, 1/math.Sqrt(float64(perRow)))
			}
			sparse.Start = append(sparse.Start, len(sparse.Index))
		}
	}
	return set.Subset(sample.Spread(rows, rows)) // on huge pages, as a loaded set is
}

// BenchmarkMethods times every method on each kind of problem, for each sample gradient charged.
func BenchmarkMethods(b *testing.B) {
	for _, kind := range []struct {
		name                            string
		rows, features, perRow, classes int
		hidden                          []int
	}{
		{"dense", 200_000, 54, 0, 2, nil}, {"short", 48_000, 123, 14, 2, nil}, {"wide", 20_000, 47_000, 74, 2, nil},
		{"network", 1500, 64, 0, 10, []int{32}},
	} {
		b.Run(kind.name, func(b *testing.B) {
			model := network.Model{
				Hidden: kind.hidden, Activation: network.ReLU, Loss: network.Logistic, L2: 1 / float64(kind.rows),
			}
			problem := must(network.New(model, benchSet(kind.rows, kind.features, kind.perRow, kind.classes)))
			methods := []string{"sgd:batch=1", "asgd:batch=1", "saga:batch=1", "svrg:batch=1"}
			for _, m := range builtIn() {
				methods = append(methods, m.Name)
			}
			for _, method := range methods {
				b.Run(method, func(b *testing.B) { benchmarkMethod(b, problem, must(solvers.Parse(method))) })
			}
		})
	}
}

func benchmarkMethod(b *testing.B, problem *network.Problem, settings solvers.Settings) {
	setup := solvers.Setup{Problem: problem, Start: problem.InitialWeights(1)}
	if settings.Method().NeedsPenalty {
		setup.Penalty = solvers.Penalty{Kind: solvers.L1, Strength: 1e-5}
	}
	if settings.Method().Has("step") {
		settings = must(settings.With("step", "0.01"))
	}
	s := must(solvers.New(b.Context(), setup, settings))
	advance(b, s, 1)
	first, elapsed, evals, fastest := s.Clone(), 0.0, 0.0, math.Inf(1)
	var before, after []float64
	for b.Loop() {
		before = s.Weights(before)
		began, from := time.Now(), s.Evals()
		err := s.Advance(b.Context(), solvers.Epochs(s.Evals()+2000, 1))
		if err != nil || s.Reached(solvers.Endless()) {
			b.Fatal("the run stopped: ", err, s.Fault())
		}
		took, charged := float64(time.Since(began)), s.Evals()-from
		after = s.Weights(after)
		if settings.Method().Family == engine.SecondOrder && slices.Equal(before, after) {
			s = first.Clone() // at the minimum it is charged for doing nothing
			continue
		}
		elapsed, evals, fastest = elapsed+took, evals+charged, min(fastest, took/charged)
	}
	b.ReportMetric(elapsed/evals, "ns/sample")
	b.ReportMetric(fastest, "fastest-ns/sample") // steadier on a busy machine
	b.ReportMetric(0, "ns/op")
}
