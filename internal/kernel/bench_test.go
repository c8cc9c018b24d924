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

// A trainer fits a network to random targets under the squared loss.
type trainer struct {
	sizes             []int
	samples, batch    int
	forward, backward func(y, x []float64)
	adam              bool
}

func (t trainer) prepare(b *bench) func(int) {
	const batches = 256
	samples, m, last := t.samples, t.batch, len(t.sizes)-1
	var outputs, deltas [][]float64
	starts := []int{0}
	for l, n := range t.sizes {
		outputs, deltas = append(outputs, b.floats(m*n)), append(deltas, b.floats(m*n))
		if l < last {
			starts = append(starts, starts[l]+(n+1)*t.sizes[l+1])
		}
	}
	count := starts[last]
	w, g, first, second := b.floats(count), b.floats(count), make([]float64, count), make([]float64, count)
	ScaleTo(w, 0.1, w)
	x, y, targets := b.floats(samples*t.sizes[0]), b.floats(samples*t.sizes[last]), b.floats(m*t.sizes[last])
	order := b.rows(batches*m, samples)
	moments := &Moments[float64]{Beta1: 0.9, Beta2: 0.999, Gain: 0.001, Keep: 1, Step: 1e-5, Eps: 1e-8}
	into, scale := w, -0.01/float64(m)
	if t.adam {
		into, scale = g, 1/float64(m)
	}
	return func(i int) {
		rows := order[i%batches*m:][:m]
		GatherRows(outputs[0], x, rows, t.sizes[0])
		GatherRows(targets, y, rows, t.sizes[last])
		for l := range last {
			k, n, layer := t.sizes[l], t.sizes[l+1], w[starts[l]:]
			Affine(outputs[l+1], outputs[l], layer, layer[k*n:], m, k, n)
			t.forward(outputs[l+1], outputs[l+1])
		}
		Combine(deltas[last], 1, outputs[last], -1, targets)
		if t.adam {
			clear(g)
		}
		for l := last - 1; l >= 0; l-- {
			k, n, layer := t.sizes[l], t.sizes[l+1], into[starts[l]:]
			t.backward(deltas[l+1], outputs[l+1])
			if l > 0 {
				MulTransposed(deltas[l], deltas[l+1], w[starts[l]:], m, k, n)
			}
			AddOuter(layer, layer[k*n:], scale, outputs[l], deltas[l+1], m, k, n)
		}
		if t.adam {
			Adaptive(w, g, first, second, moments)
		}
	}
}

func BenchmarkNetwork(b *testing.B) {
	for _, t := range []trainer{
		{[]int{3, 4, 4, 2}, 800, 10, Sigmoid, SigmoidBack, false},
		{[]int{3, 5, 3, 2}, 800, 12, Sigmoid, SigmoidBack, false},
		{[]int{2, 2, 3, 2}, 800, 1, Sigmoid, SigmoidBack, false},
		{[]int{64, 32, 10}, 1500, 32, ReLU, ReLUBack, true},
		{[]int{71, 37, 10}, 1500, 27, ReLU, ReLUBack, true},
		{[]int{784, 128, 10}, 10000, 64, ReLU, ReLUBack, true},
		{[]int{868, 141, 10}, 10000, 55, ReLU, ReLUBack, true},
	} {
		timeOnEveryPath(b, fmt.Sprint(t.sizes, t.batch), t.prepare)
	}
}

// BenchmarkProducts reports the fastest call, since the mean on a busy machine says little.
func BenchmarkProducts(b *testing.B) {
	for _, s := range []shape{{64, 784, 128}, {55, 868, 141}, {32, 64, 32}} {
		source := newBench(0)
		source.allocate = aligned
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
