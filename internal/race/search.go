package race

import (
	"context"
	"errors"

	"sgdtui/internal/theory/optimum"
)

// optimumSearch is the solve for P*, which runs beside the race.
type optimumSearch struct {
	cancel func()
	done   chan struct{}
	result *optimum.Result
	err    error
}

func startSearch(lab *Lab) *optimumSearch {
	ctx, cancel := context.WithCancel(context.Background())
	s := &optimumSearch{cancel: cancel, done: make(chan struct{})}
	switch {
	case !lab.Train.Convex():
		s.err = errors.New("the problem is not convex")
	case lab.Problem.NoGap:
		s.err = errors.New("the race has no-gap set")
	default:
		go func() {
			s.result, s.err = optimum.Solve(ctx, lab.Train, lab.Problem.Penalty)
			close(s.done)
		}()
		return s
	}
	close(s.done)
	return s
}

// Optimum waits for the certified minimum. Its error is the context's, or says why there is none.
func (lab *Lab) Optimum(ctx context.Context) (*optimum.Result, error) {
	if lab.Solving() {
		lab.hooks.progress("solving for the optimum", -1)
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

// KnownOptimum is the certified minimum if it has been found by now, and otherwise nil.
func (lab *Lab) KnownOptimum() *optimum.Result {
	if lab.Solving() {
		return nil
	}
	return lab.optimum.result
}
