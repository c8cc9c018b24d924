package solvers

import (
	"context"
	"math/rand/v2"

	"sgdtui/internal/sample"
	"sgdtui/solvers/internal/update"
	"sgdtui/solvers/objective"

	"sgdtui/solvers/engine"
)

// Iteration is all that a [Rule] sees of its run. It charges the run for each sample that it reads.
type Iteration struct {
	setup    Setup
	shape    *Shape
	penalty  Penalty
	settings Settings
	schedule engine.Schedule
	batch    int // at most the number of samples

	iterate update.Updater
	stream  sample.Stream
	progress

	// Iterations done: in all, since the method started, and since its schedule did.
	iterations, ofMethod, ofSchedule int64

	// These hold for one call of the rule.
	ctx   context.Context
	until Budget
	taken int64

	allRows []int32
	workspace
}

// progress is what an iteration adds to a run. A cancelled one takes it back, with the stream.
type progress struct {
	gradients int64 // of samples
	partials  int64 // each of which reads one column
	choices   rand.PCG
	ownRows   rand.PCG
	diverged  bool
}

// workspace holds nothing between iterations.
type workspace struct {
	grads, tabular objective.Gradients
	steps          update.Steps
	hessian        *Hessian
	shares, losses []float64 // of a block of weighted rows
	gradient       []float64
	rounded        []float32
}

func (it *Iteration) evals() float64 {
	return float64(it.gradients) + float64(it.partials)*float64(it.shape.Samples)/float64(it.shape.Dim)
}

// Context ends when the iteration is no longer wanted.
func (it *Iteration) Context() context.Context { return it.ctx }

// Commit has the rest of this Step go on even if the context ends, once it cannot be taken back.
func (it *Iteration) Commit() { it.ctx = context.Background() }

// W is the iterate, which Step changes in place.
func (it *Iteration) W() []float64 { return it.iterate.W() }

// ReadW copies the iterate to dst. Unlike W it never alters a run's rounding, so it suits a
// [Reporter] and an [Estimator].
func (it *Iteration) ReadW(dst []float64) { it.iterate.Read(dst) }

// NewVector returns zeros, as many as there are weights.
func (it *Iteration) NewVector() []float64 { return make([]float64, it.shape.Dim) }

// K is the number of this iteration, from 1. Between iterations it is that of the next.
func (it *Iteration) K() int64 { return it.ofMethod + 1 }

// Alpha is this iteration's step, as scheduled.
func (it *Iteration) Alpha() float64 { return it.schedule.At(it.ofSchedule + 1) }

// BatchSize is the batch setting, or the number of samples if that is less or there is none.
func (it *Iteration) BatchSize() int { return it.batch }

// Settings has the method's options, with automatic values resolved.
func (it *Iteration) Settings() Settings { return it.settings }

// Shape describes the problem. It must not be changed.
func (it *Iteration) Shape() *Shape { return it.shape }

// Penalty is the objective's term g.
func (it *Iteration) Penalty() Penalty { return it.penalty }

// Constants are those of the samples as the run weighs them. It reports false unless the problem is
// smooth and convex.
func (it *Iteration) Constants() (Constants, bool) { return it.setup.Constants(it.settings) }

// Prox applies the penalty's proximal operator to w, in place.
func (it *Iteration) Prox(w []float64, alpha float64) { it.penalty.Prox(w, alpha, it.shape) }

// Ridge sets dst to the gradient of the l2 term.
func (it *Iteration) Ridge(dst, w []float64) { it.shape.RidgeGradient(dst, w) }

// Random is a uniform number from 0 to below 1, from the run's own seeded stream.
func (it *Iteration) Random() float64 { return float64(it.choices.Uint64()>>11) / (1 << 53) }

// Below is a uniform whole number from 0 to n−1, from the run's own seeded stream.
func (it *Iteration) Below(n int) int { return sample.Below(it.choices.Uint64(), n) }

// Sample draws the next batch of the run's stream, which stays valid until Step returns. A size of n
// or more is the whole set, and takes nothing from the stream.
func (it *Iteration) Sample(size int) Batch {
	if size >= it.shape.Samples {
		return it.All()
	}
	rows := it.stream.Next(size)
	if it.shape.Uncached {
		it.grads.Prefetch(it.stream.Peek(min(size, it.shape.Block)))
	}
	return Batch{Rows: rows, Weights: it.stream.By().Weights()}
}

// SampleBy is Sample with a distribution of the method's own, whatever the run's sampling.
func (it *Iteration) SampleBy(by *objective.Distribution, size int) Batch {
	if size >= it.shape.Samples {
		return it.All()
	}
	rows := make([]int32, size)
	for i := range rows {
		rows[i] = by.Draw(it.ownRows.Uint64())
	}
	return Batch{Rows: rows, Weights: by.Weights()}
}

// All is every row. It must not be changed.
func (it *Iteration) All() Batch {
	if it.allRows == nil {
		it.allRows = sample.Sequence(it.shape.Samples)
	}
	return Batch{Rows: it.allRows}
}

// Rehearsal is a copy on which a clone of the rule can take the next step, leaving the run alone.
// Variant 0 draws what the run will draw. Any other draws batches of its own, with replacement,
// and the run's own random numbers.
func (it *Iteration) Rehearsal(variant uint64) *Iteration {
	c := it.clone()
	if variant != 0 {
		seed := variant<<40 + uint64(it.iterations)
		c.stream = sample.NewStream(sample.Uniform, it.stream.By(), it.shape.Samples, seed)
		c.ownRows = sample.NewSource(seed, sample.OwnRows)
	}
	c.ctx, c.until = it.ctx, Iterations(it.iterations+1)
	return &c
}

// Again readies a rehearsal for another try, and lets go of the batches that it has drawn.
func (it *Iteration) Again() { it.stream.Mark() }

func (it *Iteration) clone() Iteration {
	c := *it
	c.iterate, c.stream = it.iterate.Clone(), it.stream.Clone()
	c.workspace = workspace{grads: it.setup.Problem.NewGradients()}
	return c
}
