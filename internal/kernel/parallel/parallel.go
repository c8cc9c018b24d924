// Package parallel spreads independent jobs over the processor's cores.
package parallel

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

var (
	reserved atomic.Int64
	// busy counts the goroutines that compute, less the one that started it all.
	busy atomic.Int64
)

// Workers is how many goroutines may compute at once.
func Workers() int { return max(runtime.GOMAXPROCS(0)-int(reserved.Load()), 1) }

// ReserveThread adds a thread that no worker takes, until release is called. Go lets a woken
// goroutine wait 10 ms for a busy thread, but the system runs a woken thread at once.
func ReserveThread() (release func()) {
	before := runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	reserved.Add(1)
	return func() {
		runtime.GOMAXPROCS(before)
		reserved.Add(-1)
	}
}

// Each calls job(0) … job(n−1), as many at once as there are cores, and waits for them all.
// It returns the error of the lowest job that failed, so the outcome never depends on timing.
// A job's panic is raised in the caller, where the dashboard can restore the terminal.
func Each(n int, job func(i int) error) error {
	errs := make([]error, n)
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			errs[i] = job(int(i))
		}
	}
	var helpers sync.WaitGroup
	var panicked atomic.Value
	for range min(n, Workers()) - 1 {
		busy.Add(1)
		helpers.Go(func() {
			defer busy.Add(-1)
			defer keepPanic(&panicked)
			work()
		})
	}
	work()
	busy.Add(-1)
	helpers.Wait()
	busy.Add(1)
	if cause := panicked.Load(); cause != nil {
		panic(cause)
	}
	return cmp.Or(errs...)
}

// keepPanic, when deferred, stops a panic and stores its cause.
func keepPanic(in *atomic.Value) {
	if cause := recover(); cause != nil {
		in.Store(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
	}
}
