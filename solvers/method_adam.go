package solvers

import (
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/solvers/engine"
)

func init() {
	registerTwin(&Method{
		Name: "adam", Family: engine.Adaptive, Rank: 30, Cost: "b",
		Start: func(it *Iteration) Rule { return newAdam(it, 0) },
	})
	registerTwin(&Method{
		Name: "adamw", Family: engine.Adaptive, Rank: 40, Cost: "b",
		Start: func(it *Iteration) Rule { return newAdam(it, it.Settings().Number("decay")) },
	})
}

// adam is adam.star and adamw.star in one pass over the weights:
//
//	m ← β₁·m + (1−β₁)·gₖ,  v ← β₂·v + (1−β₂)·gₖ²,
//	w ← (1 − α·decay)·w − α·m̂/(√v̂ + eps),  with m̂ = m/(1 − β₁ᵏ) and v̂ = v/(1 − β₂ᵏ).
type adam[T kernel.Float] struct {
	engine.PlainEstimate
	beta1, beta2, eps, decay float64
	log1, log2               float64 // of the betas, since a power costs as much as a small iteration

	m, v []T
	pass kernel.Moments[T]
	step func(from int, w, g []T) // stepPiece, bound once
}

func newAdam(it *Iteration, decay float64) Rule {
	if it.inFloat32() {
		return newAdamIn[float32](it, decay)
	}
	return newAdamIn[float64](it, decay)
}

func newAdamIn[T kernel.Float](it *Iteration, decay float64) Rule {
	beta1, beta2 := it.Settings().Number("beta1"), it.Settings().Number("beta2")
	r := &adam[T]{
		beta1: beta1, beta2: beta2, eps: it.Settings().Number("eps"), decay: decay,
		log1: math.Log(beta1), log2: math.Log(beta2), m: make([]T, it.Shape().Dim), v: make([]T, it.Shape().Dim),
	}
	r.step = r.stepPiece
	return r
}

func (r *adam[T]) Step(it *Iteration) error {
	k, alpha := float64(it.K()), it.Alpha()
	mBias, rootVBias := -math.Expm1(k*r.log1), math.Sqrt(-math.Expm1(k*r.log2)) // 1 − β₁ᵏ and √(1 − β₂ᵏ)
	r.pass = kernel.Moments[T]{
		Beta1: T(r.beta1), Beta2: T(r.beta2), Gain: T(1 - r.beta2),
		Keep: T(1 - alpha*r.decay), Step: T(alpha * rootVBias / mBias), Eps: T(r.eps * rootVBias),
	}
	if kernel.IsFloat32[T]() {
		r.pass.Eps = max(r.pass.Eps, leastFloat32)
	}
	return eachPiece(it, it.Sample(it.BatchSize()), r.step)
}

// leastFloat32 keeps a tiny eps from rounding to 0, which would make 0/0 of a dead unit's step.
const leastFloat32 = 0x1p-126

func (r *adam[T]) stepPiece(from int, w, g []T) {
	kernel.SetOf[T]().Adaptive(w, g, r.m[from:], r.v[from:], &r.pass)
}

func (r *adam[T]) twinState(it *Iteration) map[string]any {
	m, v := it.NewVector(), it.NewVector()
	kernel.Convert(m, r.m)
	kernel.Convert(v, r.v)
	return map[string]any{"m": m, "v": v}
}

func (r *adam[T]) Clone() Rule {
	c := *r
	c.m, c.v, c.step = slices.Clone(r.m), slices.Clone(r.v), c.stepPiece
	return &c
}
