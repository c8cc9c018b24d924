package kernel

import (
	"math"
	"slices"
	"testing"
)

// ulps is count units in the last place of x.
func ulps(count, x float64) float64 {
	return count * (math.Nextafter(math.Abs(x), math.Inf(1)) - math.Abs(x))
}

// wholeRange has edge cases, every magnitude, and a fine grid where the functions bend.
func wholeRange() []float64 {
	points := []float64{0, math.NaN(), math.Inf(1), math.MaxFloat64, math.SmallestNonzeroFloat64, 745.1, 745.2}
	for x := 1e-310; x < 1e300; x *= 1.37 {
		points = append(points, x)
	}
	for x := 0.0; x < 760; x += 0.0003 * (1 + x) {
		// On amd64 math.Exp overflows from 709.44 on, a little early, so there it is no reference.
		if x < 709.4 || x > 709.8 {
			points = append(points, x)
		}
	}
	for _, x := range points {
		points = append(points, -x)
	}
	return points
}

func TestActivationsAreAccurateOverTheWholeRange(t *testing.T) {
	x := wholeRange()
	for name, f := range map[string]func(y, x []float64){"Exp": Exp, "Sigmoid": Sigmoid, "Tanh": Tanh,
		"Softplus": Softplus} {
		got, want := slices.Clone(x), slices.Clone(x)
		onPlainPath(func() { f(want, x) })
		onVectorPaths(t, func(t *testing.T) {
			f(got, x)
			for i := range x {
				if !near(got[i], want[i], ulps(4, want[i])) {
					t.Fatalf("%s(%v) = %v, want %v", name, x[i], got[i], want[i])
				}
				alone := []float64{x[i]}
				f(alone, alone)
				if !near(alone[0], got[i], 0) {
					t.Fatalf("%s(%v) = %v alone, but %v among others", name, x[i], alone[0], got[i])
				}
			}
		})
	}
}

func TestAdaptiveStepIsAccurateAtEveryScale(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for square := 1e-280; square < 1e308; square *= 1.7 {
			const n = 13 // so that every way of taking a root has a turn
			w := make([]float64, n)
			adaptive(w, make([]float64, n), slices.Repeat([]float64{-1}, n), slices.Repeat([]float64{square}, n),
				&Moments[float64]{Beta1: 1, Beta2: 1, Step: 1})
			for i, want := 0, 1/math.Sqrt(square); i < n; i++ {
				if !near(w[i], want, ulps(3, want)) {
					t.Fatalf("with v = %v step %d is %v, want %v", square, i, w[i], want)
				}
			}
		}
	})
}

func TestMomentsOfADeadUnitNeverTurnSubnormal(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		w, g, m, v := []float64{1}, []float64{0}, []float64{-1}, []float64{1}
		for range 1200 {
			adaptive(w, g, m, v, &Moments[float64]{Beta1: 0.5, Beta2: 0.5, Gain: 0.5, Keep: 1, Step: 0.01, Eps: 1e-8})
			for _, moment := range []float64{-m[0], v[0]} {
				if moment != 0 && moment < 0x1p-1022 {
					t.Fatalf("a moment fell to %v", moment)
				}
			}
		}
		if m[0] != 0 || v[0] != 0 || !near(w[0], 1.024, 1e-3) {
			t.Errorf("ended with w = %v, m = %v, v = %v", w, m, v)
		}
	})
}

func TestProductsOnAWorkedExample(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		a, b, d := []float64{1, 2, 3, 4, 5, 6}, []float64{1, 0, -1, 2, 3, 1}, []float64{1, -1, 2, 3}
		forward, back, bias := make([]float64, 4), make([]float64, 6), []float64{10, 20}
		Affine(forward, a, b, bias, 2, 3, 2)
		MulTransposed(back, d, b, 2, 3, 2)
		AddOuter(b, bias, 2, a, d, 2, 3, 2)
		got := slices.Concat(forward, back, b, bias)
		want := []float64{18, 27, 27, 36, 1, -3, 2, 2, 4, 9, 19, 22, 23, 28, 33, 31, 16, 24}
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestTheLimitCapsThePath(t *testing.T) {
	fastest := paths[len(paths)-1].name
	want := map[string]string{"": fastest, "unknown": fastest, "go": "go"}
	for _, path := range paths {
		want[path.name] = path.name
	}
	for limit, path := range want {
		if got := paths[fastestUpTo(limit)].name; got != path {
			t.Errorf("limit %q chooses %s, want %s", limit, got, path)
		}
	}
}

func TestShiftRowsFindsANegativeMaximum(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		x := []float64{-3, -1, -2, -900, -800, math.Inf(-1)}
		ShiftRows(x, x, 2, 3)
		if want := []float64{-2, 0, -1, -100, 0, math.Inf(-1)}; !slices.Equal(x, want) {
			t.Errorf("got %v, want %v", x, want)
		}
	})
}
