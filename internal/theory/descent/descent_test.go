package descent

import (
	"math"
	"testing"

	"sgdtui/solvers"
)

// With ℓᵢ = ½(w − yᵢ)² and every yᵢ at ±1, the terms are α(1 − α/2)w² and α²/(2b).
func TestTermsOfAQuadratic(t *testing.T) {
	problem, err := solvers.Funcs{Samples: 100, Dim: 1, Sample: func(g, w []float64, i int) float64 {
		g[0] = w[0] - float64(2*(i%2)-1)
		return g[0] * g[0] / 2
	}}.Problem()
	if err != nil {
		t.Fatal(err)
	}
	const w, alpha = 3.0, 0.2
	for _, c := range []struct {
		batch           int
		variance, slack float64
	}{
		{1, alpha * alpha / 2, 1e-12}, // every batch errs by exactly 1
		{8, alpha * alpha / 16, 3 * math.Sqrt(2.0/Batches) * alpha * alpha / 16},
		{100, 0, 0},
	} {
		point, err := At(t.Context(), problem, []float64{w}, c.batch)
		if err != nil {
			t.Fatal(err)
		}
		terms, err := point.Terms(t.Context(), alpha)
		if err != nil || math.Abs(terms.Gradient-alpha*(1-alpha/2)*w*w) > 1e-12 || math.Abs(terms.Variance-c.variance) > c.slack {
			t.Errorf("batch %d: %+v, %v; the variance term should be %g", c.batch, terms, err, c.variance)
		}
	}
}
