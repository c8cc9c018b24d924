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

// When a live run is worth a copy, by the work that it has done since its last.
const (
	leastWork   = 20 * time.Millisecond // less is replayed before anyone notices
	workPerCopy = 20                    // so copying takes a twentieth of the time at most
	workDivisor = 4                     // a quarter of all its work, so going back replays at most a fifth
)

// offer saves a copy of a live run if that is worth it.
func (c *checkpoints) offer(r *run) {
	size := r.solver.Footprint()
	copying := time.Duration(size) // about a nanosecond a byte
	if size > labs.CheckpointBytes/2 || r.spent-r.savedAt < max(leastWork, workPerCopy*copying, r.spent/workDivisor) {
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
			bytes += size
			counted[id] = true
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
