package solvers

import (
	"cmp"
	"context"
	"math"
	"slices"

	"sgdtui/internal/sample"
	"sgdtui/solvers/objective"
)

// Estimator is a Rule that can say what its next gradient estimate will be. A [Meter] gives a variance
// only for such a rule, or for one that embeds [engine.PlainEstimate].
type Estimator interface {
	// Estimate must not change the run. It reports false if there is no estimate.
	Estimate(it *Iteration) (Estimate, bool)
}

// Estimate describes a gradient estimate as a constant plus the mean, over a batch, of
//
//	uᵢ = Weight·∇ℓᵢ(At) − MinusWeight·tᵢ,
//
// where tᵢ is ∇ℓᵢ(Minus), an entry of Table, or 0. SGD's has only its Batch.
type Estimate struct {
	Batch int       // rows in the batch; 0 if the estimate is not random
	At    []float64 // nil for the reported weights
	Minus []float64
	Table *GradientTable
	// By is how the rows are drawn, if that is not by the run's own sampling.
	By *objective.Distribution
	// A weight of 0 stands for 1.
	Weight, MinusWeight float64

	// Spread, if set, gives the variance and bias of an estimate that is not that mean.
	Spread  func(Moments) (variance, bias float64)
	Sampled bool // Spread's variance comes from a few batches
}

// Moments are sums over all samples. The first two are 0 for an Estimate that is not random.
type Moments struct {
	MeanSquare      float64 // mean of ‖uᵢ‖²/(n·pᵢ), where row i is drawn with probability pᵢ
	SquaredMean     float64 // ‖mean of uᵢ‖²
	SquaredGradient float64 // ‖∇F‖²
}

func (e *Estimate) subtracts() bool { return e.Minus != nil || e.Table != nil }

// isPlain reports whether the gradients at the reported weights say all.
func (e *Estimate) isPlain() bool { return e.Batch == 0 || e.At == nil && !e.subtracts() }

// scale is the factor that evaluate leaves out.
func (e *Estimate) scale() float64 {
	if e.subtracts() {
		return cmp.Or(e.MinusWeight, 1)
	}
	return cmp.Or(e.Weight, 1)
}

// evaluate turns the rows' gradients at the reported weights into uᵢ/scale.
func (e *Estimate) evaluate(g objective.Gradients, rows []int32) {
	if e.At != nil {
		g.Eval(objective.Plain(e.At), rows)
	}
	if ratio := cmp.Or(e.Weight, 1) / e.scale(); ratio != 1 {
		g.Weigh(slices.Repeat([]float64{ratio}, len(rows)))
	}
	if e.Table != nil {
		e.Table.memory.Subtract(g)
	} else if e.Minus != nil {
		g.SubtractAt(objective.Plain(e.Minus))
	}
}

func (e *Estimate) spread(seen Moments) (variance, bias float64) {
	seen.MeanSquare *= e.scale() * e.scale()
	seen.SquaredMean *= e.scale() * e.scale()
	variance, bias = (seen.MeanSquare-seen.SquaredMean)/float64(max(e.Batch, 1)), math.NaN()
	const rounding = 1e-13 // of the sums, which is all that equal rows differ by
	if seen.MeanSquare-seen.SquaredMean < rounding*seen.MeanSquare {
		variance = 0
	}
	if e.Spread != nil {
		variance, bias = e.Spread(seen)
	}
	return max(variance, 0), bias // rounding can take a true 0 just below
}

// nextEstimate reports false if the method does not say what its next estimate will be.
func (s *Solver) nextEstimate(ctx context.Context) (Estimate, bool) {
	if s.fault != nil {
		return Estimate{}, false
	}
	switch rule := s.rule.(type) {
	case Estimator:
		s.it.ctx = ctx
		return rule.Estimate(&s.it)
	case interface{ EstimatesPlainly() }:
		return Estimate{Batch: s.BatchSize()}, true
	}
	return Estimate{}, false
}

// OtherDraws is a rehearsal with batches and random numbers of its own. They differ with the run's
// seed and its iteration, so that the errors of a sampled variance average out.
func (it *Iteration) OtherDraws() *Iteration {
	choices := it.choices
	variant := choices.Uint64() | 1
	other := it.Rehearsal(variant)
	other.choices = sample.NewSource(variant+uint64(it.iterations), sample.Choices)
	return other
}
