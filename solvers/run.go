package solvers

import (
	"context"
	"math"
)

// Budget is where a run stops: at a number of iterations or of sample gradients, whichever comes first.
type Budget struct {
	Iterations int64
	Evals      float64
}

// Endless is the budget that is never reached.
func Endless() Budget { return Budget{math.MaxInt64, math.Inf(1)} }

// Iterations is a budget of so many iterations.
func Iterations(count int64) Budget { return Budget{count, math.Inf(1)} }

// Epochs is a budget of so many passes' worth of sample gradients.
func Epochs(epochs float64, samples int) Budget {
	// Fractional charges add up with rounding, which must not cost an extra iteration.
	return Budget{math.MaxInt64, epochs * float64(samples) * (1 - 1e-12)}
}

// And is the budget that ends with the first of the two.
func (b Budget) And(other Budget) Budget {
	return Budget{min(b.Iterations, other.Iterations), min(b.Evals, other.Evals)}
}

// Iterations is the number of iterations done, by this method and any before it.
func (s *Solver) Iterations() int64 { return s.iterations }

// Reached reports whether the run has used up the budget or cannot go on.
func (s *Solver) Reached(b Budget) bool {
	return s.iterations >= b.Iterations || s.evals >= b.Evals || s.diverged
}

// Run steps until the budget is reached. If ctx ends first, the run stands at a whole iteration.
func (s *Solver) Run(ctx context.Context, to Budget) error {
	stride := int64(1e5/(IterationCost(*s.shape, s.penalty, s.settings)+500)) + 1
	for !s.Reached(to) {
		if err := ctx.Err(); err != nil {
			return err
		}
		for left := stride; left > 0 && !s.Reached(to); left-- {
			if err := s.Step(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
