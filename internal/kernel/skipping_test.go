package kernel

import (
	"testing"

	"sgdtui/internal/kernel/parallel"
)

// Plain AddOuter skips nothing, and is the reference for both the lists' twin and their assembly.
var skippingCall = call{
	shapes: append(grid([]int{1, 17, 64}, []int{56, 57, 115}, []int{1, 2, 7, 8, 13}),
		shape{65, 112, 5}, shape{131, 58, 18}),
	run: func(b *bench, m, k, n int) {
		c, a, d := mostlyZeroProduct(b, m, k, n)
		var o Outer[float64]
		o.Reset(new(parallel.Crew), a, d, m, k, n)
		o.list(new(parallel.Crew))
		o.AddRows(&float64Set, c, -0.3, 0, k)
	},
}

// mostlyZeroProduct has a d whose first column is full, and whose third is empty.
func mostlyZeroProduct(b *bench, m, k, n int) (c, a, d []float64) {
	c, a, d = b.floats(k*n), b.floats(m*k), b.floats(m*n)
	for i := range d {
		if i%n == 2 || i%n > 0 && b.random.IntN(3) > 0 {
			d[i] *= 0
		}
	}
	return c, a, d
}

func TestSkippingZerosChangesNoProduct(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for i, s := range skippingCall.shapes {
			want := newBench(0)
			c, a, d := mostlyZeroProduct(want, s.m, s.k, s.n)
			addOuterGo(c, nil, -0.3, a, d, s.m, s.k, s.n, s.k)
			compare(t, s, skippingCall.on(newBench(i%8), s), want, epsilon*float64(4+s.m))
		}
	})
}

func TestZerosAreSkippedWhereThatPays(t *testing.T) {
	s := shape{20, 200, 19}
	_, _, d := mostlyZeroProduct(newBench(0), s.m, s.k, s.n)
	if !worthSkipping(d, s.m, s.k, s.n) || worthSkipping(newBench(0).floats(len(d)), s.m, s.k, s.n) {
		t.Error("want the zeros skipped, and a full matrix taken as it is")
	}
}
