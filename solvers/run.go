package solvers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"sgdtui/solvers/objective"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/number"
)

// Budget is where a run stops: at a number of iterations or of sample gradients, whichever comes first.
// Where one field sets a limit, the other may be left out.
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

// limits fills in a field that was left out.
func (b Budget) limits() Budget {
	switch {
	case b.Iterations == 0 && b.Evals > 0 && b.Evals < math.Inf(1):
		b.Iterations = math.MaxInt64
	case b.Evals == 0 && b.Iterations > 0 && b.Iterations < math.MaxInt64:
		b.Evals = math.Inf(1)
	}
	return b
}

// isFinite reports whether the budget ends. The zero value stands for one that is not known.
func (b Budget) isFinite() bool { return b != Budget{} && b != Endless() }

// And is the budget that ends with the first of the two.
func (b Budget) And(other Budget) Budget {
	b, other = b.limits(), other.limits()
	first := Budget{min(b.Iterations, other.Iterations), min(b.Evals, other.Evals)}
	if first.Iterations == 0 || first.Evals == 0 {
		return Iterations(0)
	}
	return first
}

// Reached reports whether the run has used up the budget or cannot go on.
func (s *Solver) Reached(b Budget) bool {
	b = b.limits()
	return s.it.iterations >= b.Iterations || s.it.evals() >= b.Evals || s.it.diverged || s.fault != nil
}

// ErrDiverged is in the error of a run whose numbers have overflowed.
var ErrDiverged = errors.New("diverged")

// Run steps until the budget is reached, which counts from the start of the run. How a run is cut into
// calls never changes its numbers.
//
// It fails with [ErrDiverged] if the model's outputs or the weights overflow, with the method's own
// error if that stops it, and with the context's if that ends. The run then stands at a whole iteration.
// A run that is only getting worse is no error: a [Meter] shows that.
func (s *Solver) Run(ctx context.Context, to Budget) error {
	if err := s.Advance(ctx, to); err != nil {
		return err
	}
	if s.fault != nil {
		return s.fault
	}
	if s.it.diverged || !number.IsFinite(kernel.Norm(s.Weights(nil))) {
		return s.divergence()
	}
	return nil
}

// Advance is [Solver.Run] for a caller to whom a failed run is a result, as in a race or a search for a step.
// Its only error is the context's. [Solver.Diverged] and [Solver.Fault] say why a run has stopped short.
func (s *Solver) Advance(ctx context.Context, to Budget) error {
	to = to.limits()
	for !s.Reached(to) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.step(ctx, to); err != nil && s.fault == nil {
			return err
		}
	}
	return nil
}

// Step does one iteration, which takes longer than one of Run's. It fails as [Solver.Run] does, but makes no
// pass to check the weights. If the context ends, the solver stays as it was.
func (s *Solver) Step(ctx context.Context) error {
	if s.fault != nil {
		return s.fault
	}
	if err := s.step(ctx, Iterations(s.it.iterations+1)); err != nil || !s.it.diverged {
		return err
	}
	return s.divergence()
}

func (s *Solver) divergence() error {
	return fmt.Errorf("%s %w by iteration %d", s.Settings(), ErrDiverged, s.Iterations())
}

// step calls the rule once. It takes at least one iteration, and none past the budget.
func (s *Solver) step(ctx context.Context, until Budget) error {
	it := &s.it
	before := it.progress
	it.ctx, it.until, it.taken = ctx, until, 1
	it.stream.Mark()
	if err := s.rule.Step(it); err != nil {
		it.progress = before
		it.stream.Rewind()
		if !errors.Is(err, ctx.Err()) {
			s.fault = err
		}
		return err
	}
	if it.diverged { // unless the problem itself has failed, and can say why
		s.fault = cmp.Or(objective.FaultOf(it.grads), objective.FaultOf(it.tabular))
	}
	if it.gradients == before.gradients && it.partials == before.partials {
		it.gradients += int64(it.batch) // or a method at rest would never use up a budget of work
	}
	it.iterations += it.taken
	it.ofMethod += it.taken
	it.ofSchedule += it.taken
	if s.PeriodOver() && s.isShortOfBudget() {
		it.ofSchedule-- // the last step is held, since starting over would undo the decay
	}
	return s.fault
}

// isShortOfBudget reports whether a period that was meant to use up the budget has not, as happens
// where an iteration's work is random.
func (s *Solver) isShortOfBudget() bool {
	return s.it.schedule.Tau == s.it.setup.iterations(s.it.settings) && !s.Reached(s.it.setup.Budget)
}
