package tui

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"sgdtui/internal/format"
	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
)

// longIteration is when the screen says that an iteration is still going on, and can be cancelled.
const longIteration = time.Second

// track is the race, and what the screen may know of the work being done on it.
type track struct {
	mu       sync.Mutex // held by the command that owns the race
	race     *race.Race
	stride   int64       // ticks between looks at the clock
	yield    atomic.Bool // a key is waiting for the race
	progress atomic.Pointer[progress]
}

type progress struct {
	doing string
	share float64
}

func newTrack(hooks labs.Hooks) *track {
	t := &track{}
	hooks.Progress = t.report
	t.race = race.New(hooks)
	return t
}

func (t *track) report(doing string, share float64) { t.progress.Store(&progress{doing, share}) }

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

	cancel  func()
	began   time.Time
	watched bool
}

// start hands the idle race to a job.
func (m *Model) start(j *job) {
	var ctx context.Context
	ctx, j.cancel = context.WithCancel(m.ctx)
	m.running, j.began = j, time.Now()
	t := m.track
	t.yield.Store(false)
	t.report(j.doing, -1)
	m.spawn(func() event {
		defer j.cancel()
		t.mu.Lock()
		defer t.mu.Unlock()
		if j.doing != "" {
			t.stride = 1 // an iteration may now cost far more
		}
		err := j.run(ctx, t.race)
		var frame *race.Frame
		if t.race.Lab() != nil { // even a failed job may have moved the race
			frame, _ = t.race.Frame(m.ctx, j.doing != "")
		}
		return func() { m.finish(j, frame, err) }
	})
	if j.doing != "" {
		m.watch()
	}
}

// watch shows the running job's progress, unless it ends at once.
func (m *Model) watch() {
	j := m.running
	if j.watched {
		return
	}
	j.watched = true
	var poll event
	poll = func() {
		if m.running != j {
			return
		}
		p := m.track.progress.Load()
		m.Status.Busy, m.Status.Share = p.doing, p.share
		if j.doing == "" && len(m.waiting) > 0 {
			m.Status.Busy, m.Status.Share = fmt.Sprintf("key %s acts after this iteration", m.waiting[0].name), -1
		} else if taken := time.Since(j.began); j.doing == "" && taken > longIteration {
			m.Status.Busy, m.Status.Share = fmt.Sprintf("this iteration has taken %.0f s", taken.Seconds()), -1
		}
		m.after(100*time.Millisecond, poll)
	}
	if m.Frame != nil && m.Frame.Lab.Large() { // where nothing does
		poll()
	} else {
		m.after(10*time.Millisecond, poll)
	}
}

// lookAround does, a few times a second, what no message prompts.
func (m *Model) lookAround() {
	if m.running != nil && time.Since(m.running.began) > longIteration {
		m.watch()
	}
	limitGarbage()
	m.later(time.Second/4, m.lookAround)
}

func (m *Model) finish(j *job, frame *race.Frame, err error) {
	m.running, m.Status.Busy = nil, ""
	if frame != nil {
		defer m.tellCautions()
		defer m.tellFaults(m.Frame) // over whatever the job has to say
		m.adopt(frame, j.doing != "")
	}
	switch {
	case err == nil && m.ctx.Err() == nil && j.done != nil:
		j.done()
	case err == nil, m.leaving == hurrying && !j.exports:
	case m.Frame == nil && m.options.Lesson == nil:
		m.failure = err
		m.exit()
	case errors.Is(err, context.Canceled) && j.doing == "":
	case errors.Is(err, context.Canceled):
		m.say("Cancelled.")
	case j.failed != nil:
		j.failed(err)
	default:
		m.complain(sentence(err))
	}
}

// sentence makes an error fit to show.
func sentence(err error) string { return format.PlainText(strings.ReplaceAll(err.Error(), "\n", "; ")) }

// closed ends a text with a full stop, unless it has an end, so that another sentence can follow.
func closed(text string) string {
	if strings.HasSuffix(text, "?") || strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}

// interrupt stops the work that the screen shows as in hand, and forgets the keys behind it.
func (m *Model) interrupt() {
	if m.running.cancel(); m.running.doing == "" {
		m.Status.Paused = true
		m.say("The iteration was cancelled. Space tries it again; x removes a lane.")
	}
	m.waiting, m.wantedStart, m.Status.Busy = nil, nil, ""
}
