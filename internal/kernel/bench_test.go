package kernel

import (
	"fmt"
	"testing"
	"time"
)

// The benchmarks chain the calls of a whole iteration, since on small shapes the wait for one
// kernel's stores to reach the next one's loads counts as much as the arithmetic.

// timeOnEveryPath times the step that prepare returns, which is given the iteration's number.
func timeOnEveryPath(b *testing.B, name string, prepare func(*bench) func(i int)) {
	b.Run(name, func(b *testing.B) {
		onEveryPath(b, func(b *testing.B) {
			source := newBench(0)
			source.allocate = func(n int) []float64 { return make([]float64, n) }
			step := prepare(source)
			for i := 0; b.Loop(); i++ {
				step(i)
			}
		})
	})
}

// BenchmarkProducts reports the fastest call, since the mean on a busy machine says little.
func BenchmarkProducts(b *testing.B) {
	for _, s := range []shape{{64, 784, 128}, {55, 868, 141}, {32, 64, 32}} {
		source := newBench(0)
		source.allocate = func(n int) []float64 { return make([]float64, n) }
		a, w, z := source.floats(s.m*s.k), source.floats(s.k*s.n), source.floats(s.m*s.n)
		run := func(name string, product func()) {
			b.Run(fmt.Sprint(name, s), func(b *testing.B) {
				onEveryPath(b, func(b *testing.B) {
					fastest := time.Hour
					for b.Loop() {
						began := time.Now()
						product()
						fastest = min(fastest, time.Since(began))
					}
					b.ReportMetric(float64(2*s.m*s.k*s.n)/float64(fastest), "GFLOP/s")
				})
			})
		}
		run("Affine", func() { Affine(z, a, w, nil, s.m, s.k, s.n) })
		run("AddOuter", func() { AddOuter(w, nil, 1e-9, a, z, s.m, s.k, s.n) })
	}
}

func BenchmarkLinear(b *testing.B) {
	const samples, k = 1024, 54
	for _, m := range []int{1, 10, 256} {
		timeOnEveryPath(b, fmt.Sprint(m), func(b *bench) func(int) {
			x, w, z := b.floats((samples+m)*k), b.floats(k), b.floats(m)
			return func(i int) {
				rows := x[i%samples*k:]
				Affine(z, rows, w, nil, m, k, 1)
				Sigmoid(z, z)
				for j := range z {
					z[j] -= float64((i + j) & 1)
				}
				ScaleTo(w, 1-1e-6, w)
				AddOuter(w, nil, -0.01/float64(m), rows, z, m, k, 1)
			}
		})
	}
}

func BenchmarkSoftmax(b *testing.B) {
	const m, n = 32, 10
	timeOnEveryPath(b, fmt.Sprint(m, n), func(b *bench) func(int) {
		z, p := b.floats(m*n), b.floats(m*n)
		return func(int) {
			ShiftRows(p, z, m, n)
			Exp(p, p)
			NormalizeRows(p, p, m, n)
		}
	})
}

func BenchmarkSparse(b *testing.B) {
	const samples, nonZeros, features = 512, 70, 47000
	for _, n := range []int{1, 4, 20, 128} {
		timeOnEveryPath(b, fmt.Sprint(n), func(b *bench) func(int) {
			index, value := b.rows(samples*nonZeros, features), b.floats(samples*nonZeros)
			w, z := b.floats(features*n), b.floats(n)
			return func(i int) {
				start := i % samples * nonZeros
				row := index[start:][:nonZeros]
				SparseAffine(z, 1, row, value[start:], w, nil)
				Tanh(z, z)
				SparseAddOuter(w, -1e-9, row, value[start:], z)
			}
		})
	}
}
