package labs

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"sgdtui/internal/format"
	"sgdtui/internal/theory/optimum"
)

// optimumSearch is the solve for P*, which runs beside the race.
type optimumSearch struct {
	cancel func()
	done   chan struct{}
	result *optimum.Result
	err    error

	waiting atomic.Int32 // callers of Optimum; its progress is of no interest without one
}

const solving = "solving for the optimum"

func startSearch(lab *Lab) *optimumSearch {
	ctx, cancel := context.WithCancel(context.Background())
	s := &optimumSearch{cancel: cancel, done: make(chan struct{})}
	switch {
	case lab.File() != nil && !lab.Problem.NoGap:
		s.result, s.err = lab.statedLeast()
	case !lab.Convex() && lab.File() == nil:
		s.err = errors.New("the problem is not convex")
	case lab.Problem.NoGap:
		s.err = errors.New("the race has no-gap set")
	default:
		go s.solve(ctx, lab)
		return s
	}
	close(s.done)
	return s
}

func (s *optimumSearch) solve(ctx context.Context, lab *Lab) {
	defer close(s.done)
	budget := optimum.Budget{Passes: lab.Problem.GapEpochs, Progress: func(share float64) {
		if s.waiting.Load() > 0 {
			lab.hooks.Tell(solving, share)
		}
	}}
	s.result, s.err = optimum.SolveWithin(ctx, lab.Network(), lab.Problem.Penalty, budget)
	if errors.Is(s.err, optimum.ErrOverBudget) {
		suggested := 10 * max(budget.Passes, 200)
		s.err = fmt.Errorf("%w, and --gap-epochs %s gives it longer", s.err, format.Digits(suggested, 1))
	}
}

// Optimum waits for the certified or stated minimum. Its error is the context's, or says why there is none.
func (lab *Lab) Optimum(ctx context.Context) (*optimum.Result, error) {
	if lab.Solving() {
		lab.hooks.Tell(solving, -1)
		lab.optimum.waiting.Add(1)
		defer lab.optimum.waiting.Add(-1)
		select {
		case <-lab.optimum.done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return lab.optimum.result, lab.optimum.err
}

// Solving reports whether the search for the optimum is still going on.
func (lab *Lab) Solving() bool {
	select {
	case <-lab.optimum.done:
		return false
	default:
		return true
	}
}

// KnownOptimum is that minimum if it has been found by now, and otherwise nil.
func (lab *Lab) KnownOptimum() *optimum.Result {
	if lab.Solving() {
		return nil
	}
	return lab.optimum.result
}
