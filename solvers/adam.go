package solvers

import (
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

// Adam follows torch.optim: m ← β₁·m + (1−β₁)·gₖ, v ← β₂·v + (1−β₂)·gₖ², and
// w ← w − α·m̂/(√v̂ + eps) with m̂ = m/(1 − β₁ᵏ) and v̂ = v/(1 − β₂ᵏ).
// AdamW first shrinks w by 1 − α·decay.
func init() {
	options := func(more ...Option) []Option {
		return append(engine.BatchOptions(engine.Fixed,
			Option{Name: "beta1", Default: "0.9", Summary: "smoothing of the gradient", Numbers: engine.Fraction},
			Option{Name: "beta2", Default: "0.999", Summary: "smoothing of the squared gradient", Numbers: engine.Fraction},
			epsOption("1e-08")), more...)
	}
	Register(&Method{
		Name: "adam", Family: engine.Adaptive, Rank: 30, Cost: "b",
		Summary: "RMSprop with momentum and a correction for the start",
		Paper:   "Kingma and Ba, Adam: a method for stochastic optimization (2015)",
		Options: options(),
		Start:   func(it *Iteration) Rule { return newAdam(it, 0) },
		Tuning:  engine.Tuning{Guess: 0.003},
	})
	Register(&Method{
		Name: "adamw", Family: engine.Adaptive, Rank: 40, Cost: "b",
		Summary: "Adam with weight decay outside the gradient",
		Paper:   "Loshchilov and Hutter, Decoupled weight decay regularization (2019)",
		Options: options(Option{Name: "decay", Default: "0.01", Summary: "weight decay for each unit of step", Numbers: engine.NonNegative}),
		Start:   func(it *Iteration) Rule { return newAdam(it, it.Settings().Number("decay")) },
		Tuning:  engine.Tuning{Guess: 0.003},
	})
}

func newAdam(it *Iteration, decay float64) Rule {
	beta1, beta2, eps := it.Settings().Number("beta1"), it.Settings().Number("beta2"), it.Settings().Number("eps")
	log1, log2 := math.Log(beta1), math.Log(beta2)
	return newAdaptive(it, func(k int64, alpha float64) kernel.Moments {
		correct1, correct2 := -math.Expm1(float64(k)*log1), math.Sqrt(-math.Expm1(float64(k)*log2))
		return kernel.Moments{
			Beta1: beta1, Beta2: beta2, Gain: 1 - beta2,
			Keep: 1 - alpha*decay, Step: alpha * correct2 / correct1, Eps: eps * correct2,
		}
	})
}

// adaptive is the state of the methods that divide each coordinate's step by the root of its
// past squared gradients. They differ only in the coefficients of iteration k.
type adaptive struct {
	engine.PlainEstimate
	coefficients func(k int64, alpha float64) kernel.Moments
	g, m, v      []float64
	now          kernel.Moments
}

func newAdaptive(it *Iteration, coefficients func(k int64, alpha float64) kernel.Moments) Rule {
	return &adaptive{coefficients: coefficients, g: it.NewVector(), m: it.NewVector(), v: it.NewVector()}
}

func (r *adaptive) Step(it *Iteration) error {
	if err := it.Grad(r.g, it.W(), it.Sample(it.BatchSize())); err != nil {
		return err
	}
	r.now = r.coefficients(it.K(), it.Alpha())
	kernel.Adaptive(it.W(), r.g, r.m, r.v, &r.now)
	return nil
}

func (r *adaptive) TwinState(*Iteration) map[string]any { return map[string]any{"m": r.m, "v": r.v} }

func (r *adaptive) Clone() Rule {
	return &adaptive{coefficients: r.coefficients, g: slices.Clone(r.g), m: slices.Clone(r.m), v: slices.Clone(r.v)}
}

func epsOption(value string) Option {
	return Option{Name: "eps", Default: value, Summary: "added to the root, against division by 0", Numbers: engine.Positive}
}
