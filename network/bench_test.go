package network_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"sgdtui/data"
	"sgdtui/network"
	"sgdtui/solvers/engine"
	"sgdtui/solvers/objective"
)

// scattered has two classes, and rows with between half and one and a half times the given non-zeros.
func scattered(random *rand.Rand, rows, features, nonzeros int) *data.Set {
	set := &data.Set{Features: features, Sparse: &data.Sparse{Start: []int{0}}, Classes: []string{"a", "b"}}
	for range rows {
		index := make([]int32, nonzeros/2+random.IntN(nonzeros))
		for k := range index {
			index[k] = random.Int32N(int32(features))
		}
		slices.Sort(index)
		set.Sparse.Index = append(set.Sparse.Index, slices.Compact(index)...)
		set.Sparse.Start, set.Targets = append(set.Sparse.Start, len(set.Sparse.Index)), append(set.Targets, float64(random.IntN(2)))
	}
	set.Sparse.Value = normal(random, len(set.Sparse.Index))
	return set
}

// BenchmarkFullPass times linear models on all their rows.
func BenchmarkFullPass(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		name string
		set  *data.Set
	}{
		{"short", scattered(random, 48_000, 123, 14)},
		{"wide", scattered(random, 20_000, 47_000, 74)},
		{"dense", randomSet(random, 20_000, 54, 2, false)},
		{"narrow", randomSet(random, 20_000, 8, 3, false)},
		{"classes", randomSet(random, 4000, 64, 10, false)},
	} {
		p, err := network.New(network.Model{Loss: network.Logistic}, c.set)
		if err != nil {
			b.Fatal(err)
		}
		w, dst := normal(random, p.Shape().Dim), make([]float64, p.Shape().Dim)
		rows, g, curvature := engine.SpreadRows(c.set.Rows(), c.set.Rows()), p.NewGradients(), p.NewCurvature()
		curvature.At(w, rows)
		pass := func(after func()) func() {
			return func() {
				for block := range slices.Chunk(rows, p.Shape().Block) {
					g.Eval(objective.Plain(w), block)
					after()
				}
			}
		}
		run := func(name string, work func()) {
			b.Run(c.name+"/"+name, func(b *testing.B) {
				for b.Loop() {
					work()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*c.set.Stored()), "ns/value")
			})
		}
		run("gradient", pass(func() { g.AddTo(objective.Plain(dst), 1) }))
		run("measure", pass(func() { g.Score(); g.AddTo(objective.Plain(dst), 1); g.SumSquares() }))
		run("score", func() { p.Score(w, rows) })
		run("curvature", func() { curvature.At(w, rows) })
		run("product", func() { curvature.Times(dst, w) })
	}
}
