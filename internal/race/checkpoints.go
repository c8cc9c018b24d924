package race

import (
	"slices"
	"sync"
	"time"

	"sgdtui/internal/race/labs"
)

// checkpoints holds runs that no lane is advancing, oldest first.
type checkpoints struct {
	mu   sync.Mutex
	runs []*run
}

// offer saves a copy of a live run each time its work has grown by a quarter, so that going back
// replays at most a fifth of it.
func (c *checkpoints) offer(r *run) {
	size := r.solver.Footprint()
	copying := time.Duration(size) // about a nanosecond a byte
	if size > labs.CheckpointBytes/2 || r.spent-r.savedAt < max(20*time.Millisecond, 20*copying, r.spent/4) {
		return
	}
	r.savedAt = r.spent
	c.keep(r.clone())
}

// keep takes over a run that nobody else will change.
func (c *checkpoints) keep(r *run) {
	if r.iteration() == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.runs = append(c.runs, r)
	const mostRuns = 4096
	bytes, counted := int64(0), map[*float64]bool{}
	for i, kept := range slices.Backward(c.runs) {
		bytes += kept.solver.Footprint() + 8*int64(len(kept.trail)*len(kept.weights))
		if id, size := kept.history.Storage(); !counted[id] {
			bytes, counted[id] = bytes+size, true
		}
		if bytes > labs.CheckpointBytes || len(c.runs)-i > mostRuns {
			c.runs = slices.Delete(c.runs, 0, i+1)
			return
		}
	}
}

// forget drops the checkpoints that cannot serve a race on this lab with this optimum.
func (c *checkpoints) forget(current origin) {
	c.runs = slices.DeleteFunc(c.runs, func(r *run) bool { return r.lab != current.lab || r.best != current.best })
}
