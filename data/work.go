package data

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"sgdtui/internal/kernel/parallel"
)

// progressTotal is the total that Options.Progress is given.
const progressTotal = 1000

// job is one file load: its options, its report, and how far it has come.
type job struct {
	ctx     context.Context
	options Options
	report  *Report

	mu         sync.Mutex
	from, span float64 // of the present stage, as shares of the whole load
	done, size int64   // within the present stage
	told       int64
}

// stage begins size units of work, which take the given share of what is left of the load. The
// number of stages is not known at the start, and this way progress never goes back.
func (j *job) stage(share float64, size int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.from += j.span
	j.span, j.done, j.size = share*(1-j.from), 0, max(size, 1)
}

// advance counts work done in the present stage, and fails once the load is cancelled.
func (j *job) advance(units int) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.ctx.Err(); err != nil {
		return err
	}
	j.done = min(j.done+int64(units), j.size)
	reached := int64(progressTotal*(j.from+j.span*float64(j.done)/float64(j.size)) + 0.5)
	if reached > j.told && j.options.Progress != nil {
		j.told = reached
		j.options.Progress(reached, progressTotal)
	}
	return nil
}

// inParallel runs tasks 0 to n−1 on all cores as one stage. Tasks start in order and the error
// returned is the earliest task's, so the outcome does not depend on the number of cores.
func (j *job) inParallel(share float64, n int, task func(i int) error) error {
	j.stage(share, int64(n))
	var failedAt atomic.Pointer[int]
	return parallel.Each(n, func(i int) error {
		if at := failedAt.Load(); at != nil && *at < i {
			return nil
		}
		err := cmp.Or(task(i), j.advance(1))
		if err != nil {
			failedAt.Store(&i)
		}
		return err
	})
}
