package tui

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
)

const (
	// longIteration is when the screen says that an iteration is still going on, and can be cancelled.
	longIteration = time.Second
	// briefJob is how long a job may take and show no progress, which would only flicker.
	briefJob = 10 * time.Millisecond
	// progressEvery is how often a job's progress is read.
	progressEvery = time.Second / 10
	// housekeepEvery is how often the dashboard does what no message prompts.
	housekeepEvery = time.Second / 4
)

// worker holds the race, and what the screen may know of the work being done on it.
type worker struct {
	mu       sync.Mutex // held by the command that owns the race
	race     *race.Race
	stride   int64       // ticks between looks at the clock
	yield    atomic.Bool // a key is waiting for the race
	progress atomic.Pointer[progress]
}

const unknownShare = -1

type progress struct {
	doing string
	share float64
}

func newWorker(hooks labs.Hooks) *worker {
	w := &worker{stride: 1}
	hooks.Progress = w.report
	w.race = race.New(hooks)
	return w
}

func (w *worker) report(doing string, share float64) { w.progress.Store(&progress{doing, share}) }

// job is one turn with the race.
type job struct {
	doing string // empty for ticks, which are routine
	run   func(ctx context.Context, r *race.Race) error
	// done runs on the screen's goroutine once the new frame is in place.
	done func()
	// failed takes the place of showing the error.
	failed func(error)
	// exports says that the work writes a file for the user, so that quitting waits for it.
	exports bool

	cancel func()
	began  time.Time
	onShow bool // its progress
}

func (j *job) isTicks() bool { return j.doing == "" }

// start hands the idle race to a job.
func (m *Model) start(j *job) {
	var ctx context.Context
	ctx, j.cancel = context.WithCancel(m.ctx)
	m.running, j.began = j, time.Now()
	w := m.worker
	w.yield.Store(false)
	w.report(j.doing, unknownShare)
	m.spawn(func() event {
		defer j.cancel()
		w.mu.Lock()
		defer w.mu.Unlock()
		if !j.isTicks() {
			w.stride = 1 // an iteration may now cost far more
		}
		err := j.run(ctx, w.race)
		var frame *race.Frame
		if w.race.Lab() != nil { // even a failed job may have moved the race
			frame, _ = w.race.Frame(m.ctx, !j.isTicks())
		}
		return func() { m.finish(j, frame, err) }
	})
	if !j.isTicks() {
		m.showProgress()
	}
}

// showProgress shows how far the running job is, unless it ends at once.
func (m *Model) showProgress() {
	j := m.running
	if j.onShow {
		return
	}
	j.onShow = true
	m.after(briefJob, func() { m.pollProgress(j) })
}

func (m *Model) pollProgress(j *job) {
	if m.running != j {
		return
	}
	p, taken := *m.worker.progress.Load(), time.Since(j.began)
	if j.isTicks() && len(m.waiting) > 0 {
		p = progress{fmt.Sprintf("key %s acts after this iteration", m.waiting[0].name), unknownShare}
	} else if j.isTicks() && taken > longIteration {
		p = progress{fmt.Sprintf("this iteration has taken %.0f s", taken.Seconds()), unknownShare}
	}
	m.Status.Busy, m.Status.Share = p.doing, p.share
	m.after(progressEvery, func() { m.pollProgress(j) })
}

func (m *Model) housekeep() {
	if m.running != nil && time.Since(m.running.began) > longIteration {
		m.showProgress()
	}
	limitGarbage()
	m.after[quietEvent](housekeepEvery, m.housekeep)
}

func (m *Model) finish(j *job, frame *race.Frame, err error) {
	m.running, m.Status.Busy = nil, ""
	if frame == nil {
		m.tellOutcome(j, err)
		return
	}
	before := m.Frame
	m.showFrame(frame, !j.isTicks())
	m.tellOutcome(j, err)
	m.tellFaults(before) // over whatever the job had to say
	m.tellCautions()
}

func (m *Model) tellOutcome(j *job, err error) {
	switch {
	case err == nil && m.ctx.Err() == nil && j.done != nil:
		j.done()
	case err == nil, m.leaving == finishingExports && !j.exports:
	case m.Frame == nil && m.options.Lesson == nil:
		m.failure = err
		m.exit()
	case errors.Is(err, context.Canceled) && j.isTicks():
	case errors.Is(err, context.Canceled):
		m.say("Cancelled.")
	case j.failed != nil:
		j.failed(err)
	default:
		m.complain(errorText(err))
	}
}

// interrupt stops the work that the screen shows as in hand, and forgets the keys behind it.
func (m *Model) interrupt() {
	m.running.cancel()
	if m.running.isTicks() {
		m.Status.Paused = true
		m.say("The iteration was cancelled. Space tries it again; x removes a lane.")
	}
	m.waiting, m.wantedStart, m.Status.Busy = nil, nil, ""
}
