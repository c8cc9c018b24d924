package eigen

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// secondDifference has 2 on its diagonal and −1 beside it, all times scale. Its eigenvalue of greatest
// size is scale·(2 + 2cos(π/(n+1))), and entry i of that eigenvector is ±sin(iπ/(n+1)), by turns.
func secondDifference(n int, scale float64) Matrix {
	return Matrix{n, func(dst, v []float64) {
		floats.ScaleTo(dst, 2*scale, v)
		floats.AddScaled(dst[1:], -scale, v[:n-1])
		floats.AddScaled(dst[:n-1], -scale, v[1:])
	}}
}

func TestTheLeadingPairIsThatOfGreatestSize(t *testing.T) {
	const n = 9
	want := make([]float64, n)
	for i := range want {
		want[i] = math.Sqrt(2.0/(n+1)) * math.Sin(float64(i+1)*n*math.Pi/(n+1))
	}
	for _, scale := range []float64{3, -1e-9} {
		leading := secondDifference(n, scale).Leading(t.Context(), 40)
		if value := scale * (2 + 2*math.Cos(math.Pi/(n+1))); math.Abs(leading.Value/value-1) > 1e-7 {
			t.Errorf("the eigenvalue is %v, not %v", leading.Value, value)
		}
		if cosine := floats.Dot(leading.Vector(t.Context()), want); math.Abs(math.Abs(cosine)-1) > 1e-6 {
			t.Errorf("the eigenvector's product with the true one is %v", cosine)
		}
	}
}

func TestTheResidualIsThatOfTheVector(t *testing.T) {
	matrix := secondDifference(200, 1)
	leading := matrix.Leading(t.Context(), 6)
	vector, miss := leading.Vector(t.Context()), make([]float64, matrix.Size)
	matrix.Times(miss, vector)
	floats.AddScaled(miss, -leading.Value, vector)
	if got := floats.Norm(miss, 2); got < 0.01 || math.Abs(got-leading.Residual) > 1e-12 {
		t.Errorf("‖Av − λv‖ is %v, and the residual %v", got, leading.Residual)
	}
}

func TestMatricesWithNoLeadingDirection(t *testing.T) {
	for scale, want := range map[float64]float64{0: 0, math.NaN(): math.Inf(1), math.Inf(1): math.Inf(1)} {
		leading := secondDifference(5, scale).Leading(t.Context(), 10)
		if leading.Value != want || floats.HasNaN(leading.Vector(t.Context())) {
			t.Errorf("at a scale of %v the pair is %v and %v", scale, leading.Value, leading.Vector(t.Context()))
		}
	}
}
