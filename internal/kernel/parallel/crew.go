package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Crew shares out jobs that are too short for [Each], whose goroutines take tens of microseconds to
// wake. It hires only idle cores. Its helpers spin between jobs, and leave when none has come for a
// while, or when their cores are wanted. The zero value is ready, for one goroutine to use.
type Crew struct {
	helpers atomic.Int64
	task    atomic.Pointer[task]
}

type task struct {
	job        func(i int)
	jobs       int64
	next, done atomic.Int64
	panicked   atomic.Value
}

const (
	patience = 500 * time.Microsecond
	spins    = 2000 // between looks at the clock
)

// Hire returns how many goroutines will work, the caller included: from 1 to most.
func (c *Crew) Hire(most int) int {
	for int(c.helpers.Load())+1 < most {
		if int(busy.Add(1)) >= Workers() {
			busy.Add(-1)
			break
		}
		c.helpers.Add(1)
		go c.help()
	}
	return max(min(int(c.helpers.Load())+1, most), 1)
}

// Run calls job(0) … job(n−1), and waits for them all. The caller takes any that no helper has begun.
func (c *Crew) Run(n int, job func(i int)) {
	if n == 1 {
		job(0)
		return
	}
	t := &task{job: job, jobs: int64(n)}
	c.task.Store(t)
	t.work()
	for spun := 1; t.done.Load() < t.jobs; spun++ {
		if spun%spins == 0 {
			runtime.Gosched()
		}
	}
	if cause := t.panicked.Load(); cause != nil {
		panic(cause)
	}
}

func (t *task) work() {
	for i := t.next.Add(1) - 1; i < t.jobs; i = t.next.Add(1) - 1 {
		t.do(int(i))
	}
}

func (t *task) do(i int) {
	defer t.done.Add(1)
	defer keepPanic(&t.panicked)
	t.job(i)
}

func (c *Crew) help() {
	defer busy.Add(-1)
	defer c.helpers.Add(-1)
	var last *task
	for since := time.Now(); time.Since(since) < patience && int(busy.Load()) < Workers(); {
		for range spins {
			if t := c.task.Load(); t != last {
				t.work()
				last, since = t, time.Now()
				break
			}
		}
	}
}
