// Package source is what the readers of all formats share: a file's text, its lines, the limits on
// its size, and the progress and the log of a load.
package source

import (
	"cmp"
	"context"
	"io"
	"sync"

	"sgdtui/internal/kernel/parallel"
)

// progressTotal is the total that Job.Progress is given.
const progressTotal = 1000

// Job is one load: what it has decided, and how far it has come.
type Job struct {
	Context  context.Context
	Stdin    io.Reader               // what "-" reads; may be nil
	Progress func(done, total int64) // may be nil
	Log

	mu         sync.Mutex
	from, span float64 // of the present stage, as shares of the whole load
	done, size int64   // within the present stage
	told       int64
}

// Stage begins size units of work, which take the given share of what is left of the load. The
// number of stages is not known at the start, and this way progress never goes back.
func (j *Job) Stage(share float64, size int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.from += j.span
	j.span, j.done, j.size = share*(1-j.from), 0, max(size, 1)
}

// Advance counts work done in the present stage, and fails once the load is cancelled.
func (j *Job) Advance(units int) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.Context.Err(); err != nil {
		return err
	}
	j.done = min(j.done+int64(units), j.size)
	reached := int64(progressTotal*(j.from+j.span*float64(j.done)/float64(j.size)) + 0.5)
	if reached > j.told && j.Progress != nil {
		j.told = reached
		j.Progress(reached, progressTotal)
	}
	return nil
}

// InParallel runs tasks 0 to n−1 on all cores as one stage, and returns the earliest one's error.
func (j *Job) InParallel(share float64, n int, task func(i int) error) error {
	j.Stage(share, int64(n))
	return parallel.Each(n, func(i int) error {
		if err := j.Advance(1); err != nil {
			return err
		}
		return task(i)
	})
}

// Finish takes the progress to its total, and fails if the load was cancelled.
func (j *Job) Finish() error {
	j.Stage(1, 1)
	return cmp.Or(j.Advance(1), j.Context.Err())
}
