package network_test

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
	"sgdtui/solvers/objective"
)

// scattered has two classes, and rows with between fewest and most non-zeros.
func scattered(random *rand.Rand, rows, features, fewest, most int) *data.Set {
	set := &data.Set{Features: features, Sparse: &data.Sparse{Start: []int{0}}, Classes: []string{"a", "b"}}
	for range rows {
		nonzeros := fewest + random.IntN(most-fewest+1)
		for k, stretch := 0, features/nonzeros; k < nonzeros; k++ {
			set.Sparse.Index = append(set.Sparse.Index, int32(k*stretch+random.IntN(stretch)))
		}
		set.Sparse.Start = append(set.Sparse.Start, len(set.Sparse.Index))
		set.Targets = append(set.Targets, float64(random.IntN(2)))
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
		{"short", scattered(random, 48_000, 123, 14, 14)},
		{"ragged", scattered(random, 48_000, 123, 7, 21)},
		{"wide", scattered(random, 20_000, 47_000, 37, 111)},
		{"dense", randomSet(random, 20_000, 54, 2, false)},
		{"narrow", randomSet(random, 20_000, 8, 3, false)},
		{"classes", randomSet(random, 4000, 64, 10, false)},
	} {
		p, err := network.New(network.Model{Loss: network.Logistic}, c.set)
		if err != nil {
			b.Fatal(err)
		}
		w, dst := normal(random, p.Shape().Dim), make([]float64, p.Shape().Dim)
		rows, g, curvature := sample.Spread(c.set.Rows(), c.set.Rows()), p.NewGradients(), p.NewCurvature()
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

// BenchmarkIteration times a method's steps on networks.
func BenchmarkIteration(b *testing.B) {
	lecture := network.Model{Hidden: []int{4, 4}, Activation: network.Sigmoid, Loss: network.Squared}
	for _, c := range []struct {
		name, method            string
		model                   network.Model
		rows, features, classes int
		steps                   int64
	}{
		{"lecture", "sgd:step=0.5,batch=10", lecture, 800, 3, 2, 2000},
		{"lecture-saga", "saga:step=0.1,batch=10", lecture, 800, 3, 2, 2000},
		{"lecture-svrg", "svrg:step=0.1,batch=10", lecture, 800, 3, 2, 2000},
		{"lecture-dynamic", "dynamic:step=0.1,batch=10,rule=norm", lecture, 800, 3, 2, 100},
		{"small", "adam:step=0.001,batch=32",
			network.Model{Hidden: []int{32}, Activation: network.ReLU, Loss: network.Logistic}, 1500, 64, 10, 200},
		{"image", "adam:step=0.001,batch=64",
			network.Model{Hidden: []int{128}, Activation: network.ReLU, Loss: network.Logistic}, 10_000, 784, 10, 4},
	} {
		b.Run(c.name, func(b *testing.B) {
			p := must(network.New(c.model,
				randomSet(rand.New(rand.NewPCG(1, 1)), c.rows, c.features, c.classes, false)))
			timeSteps(b, p, c.method, c.steps)
		})
	}
}

// BenchmarkImages times Adam in float32 on images of noise.
func BenchmarkImages(b *testing.B) {
	const rows, pixels = 2000, 28 * 28
	random := rand.New(rand.NewPCG(1, 1))
	set := randomSet(random, rows, 1, 10, false)
	set.Features, set.Dense = pixels, nil
	set.Bytes = &data.Bytes{Shift: make([]float64, pixels), Divisor: slices.Repeat([]float64{255}, pixels)}
	for range rows * pixels {
		set.Bytes.Values = append(set.Bytes.Values, byte(random.IntN(256)))
	}
	for _, c := range []struct{ name, hidden, batch string }{
		{"image", "128", "64"},
		{"wide", "512,256", "128"},
		{"small-conv", "c5x8,p2,c5x16,p2,64", "64"},
		{"odd-conv", "c5x7,p2,c5x19,p2,70", "64"},
		{"conv", "c3x32,p2,c3x64,p2,128", "64"},
	} {
		b.Run(c.name, func(b *testing.B) {
			model := imageCase{shape(28, 28, 1), c.hidden}.model(b, network.ReLU)
			model.Float32 = true
			timeSteps(b, must(network.New(model, set)), "adam:step=0.001,batch="+c.batch, 2)
		})
	}
}

func timeSteps(b *testing.B, p *network.Problem, method string, steps int64) {
	s := must(solvers.New(b.Context(), solvers.Setup{Problem: p, Start: p.InitialWeights(1)},
		must(solvers.Parse(method))))
	least := math.Inf(1) // which other work on the machine disturbs less than the mean
	for done := steps; b.Loop(); done += steps {
		start := time.Now()
		if err := s.Run(b.Context(), solvers.Iterations(done)); err != nil {
			b.Fatal(err)
		}
		least = min(least, float64(time.Since(start))/float64(steps))
	}
	b.ReportMetric(least, "ns/step")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
