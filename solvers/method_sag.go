package solvers

import (
	"math"

	"sgdtui/solvers/engine"
)

func init() {
	registerTwin(&Method{
		Name: "sag", Family: engine.VarianceReduced, Rank: 20, Biased: true, Cost: "b, and n at first",
		Start: func(*Iteration) Rule { return sag{saga{Descent{Biased: true}}} },
		Work:  Work{Lazy: always},
	})
}

// sag sets tᵢ = ∇ℓᵢ(w) for i in B, then steps along mean(t) + l2·w. A gradient stays in that
// direction for an epoch, so large steps swing for many epochs.
type sag struct{ saga }

// A row drawn twice is refreshed once. With qⱼ = (1 − j/n)^b the chance that j given rows are all
// missed, the variance is [(q₁ − q₂)Σ‖uᵢ‖² + (q₂ − q₁²)‖Σuᵢ‖²]/n², and the bias is q₁·mean(u).
func (r sag) Estimate(it *Iteration) (Estimate, bool) {
	e, _ := r.saga.Estimate(it)
	n, b := float64(it.Shape().Samples), float64(it.BatchSize())
	e.Spread = func(m Moments) (variance, bias float64) {
		if b >= n {
			return 0, 0
		}
		// The differences of the q's vanish at large n, so they are written as ratios.
		q1 := math.Exp(b * math.Log1p(-1/n))
		single := -q1 * math.Expm1(b*math.Log1p(-1/(n-1)))
		paired := q1 * q1 * math.Expm1(b*math.Log1p(-1/((n-1)*(n-1))))
		return single*m.MeanSquare/n + paired*m.SquaredMean, q1 * math.Sqrt(m.SquaredMean)
	}
	return e, true
}

func (r sag) Clone() Rule { return r }
