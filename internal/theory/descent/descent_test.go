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
	for batch, variance := range map[int]float64{1: alpha * alpha / 2, 8: alpha * alpha / 16, 100: 0} {
		point, err := At(t.Context(), problem, []float64{w}, batch, solvers.Uniform)
		if err != nil {
			t.Fatal(err)
		}
		terms, err := point.Terms(t.Context(), alpha)
		if err != nil || math.Abs(terms.Gradient-alpha*(1-alpha/2)*w*w) > 1e-12 ||
			math.Abs(terms.Variance-variance) > 1e-12 {
			t.Errorf("batch %d: %+v, %v; the variance term should be %g", batch, terms, err, variance)
		}
	}
}

// Over two rows and batches of one, the expectation is a plain mean, whatever the loss.
func TestTheDecreaseIsTheMeanOverTheBatches(t *testing.T) {
	sample := func(g, w []float64, i int) float64 {
		y := float64(2*i - 1)
		g[0] = -y / (1 + math.Exp(y*w[0]))
		return math.Log1p(math.Exp(-y * w[0]))
	}
	problem, _ := solvers.Funcs{Samples: 2, Dim: 1, Sample: sample}.Problem()
	g, scratch := []float64{0}, []float64{0}
	value := func(w float64) float64 {
		return (sample(scratch, []float64{w}, 0) + sample(scratch, []float64{w}, 1)) / 2
	}
	const w, alpha = 0.4, 0.5
	want := value(w)
	for i := range 2 {
		sample(g, []float64{w}, i)
		want -= value(w-alpha*g[0]) / 2
	}
	point, _ := At(t.Context(), problem, []float64{w}, 1, solvers.Uniform)
	if terms, _ := point.Terms(t.Context(), alpha); math.Abs(terms.Decrease()-want) > 0.005*terms.Variance {
		t.Errorf("%+v, but the decrease is %g", terms, want)
	}
}

// With ℓᵢ = ½qᵢw² for q = 1 and 7, the rows are weighed by 1.6 and 8/11, and their gradients at 1
// are 1.6 and 56/11, about a mean of 4. F's curvature is 4, so the term is 2α² times the variance.
func TestTheVarianceTermFollowsImportanceSampling(t *testing.T) {
	q := []float64{1, 7}
	problem, _ := solvers.Funcs{Samples: 2, Dim: 1, Smoothness: q, Sample: func(g, w []float64, i int) float64 {
		g[0] = q[i] * w[0]
		return g[0] * w[0] / 2
	}}.Problem()
	for sampling, variance := range map[solvers.Sampling]float64{solvers.Importance: 2.4 * 12 / 11, solvers.Cyclic: 9} {
		point, _ := At(t.Context(), problem, []float64{1}, 1, sampling)
		if terms, _ := point.Terms(t.Context(), 0.1); math.Abs(terms.Variance-0.02*variance) > 1e-12 {
			t.Errorf("%s: the term is %g, want %g", sampling, terms.Variance, 0.02*variance)
		}
	}
}
