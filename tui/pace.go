package tui

import (
	"context"
	"math"
	"slices"
	"time"

	"sgdtui/internal/race"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/theory/optimum"
	"sgdtui/tui/view"
)

const (
	frameTime = time.Second / 30
	// flatOutTime leaves more of the machine to a race that cannot keep up.
	flatOutTime = time.Second / 15
	// strideTime is how long the race runs before it looks for a waiting key.
	strideTime = 5 * time.Millisecond
	// longestCatchUp is the most lost time that is made up for, so that a stall does not end in a jump.
	longestCatchUp = 2 * flatOutTime
	// rateTime is how long ticks are counted for the rate on the screen.
	rateTime = time.Second / 2
	// mostTicks keeps a count of ticks finite at --speed max.
	mostTicks = 1e15
)

// speeds are the stops of the speed keys, in ticks a second.
var speeds = []float64{1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5, 2e5, 5e5, math.Inf(1)}

// clock turns time into ticks.
type clock struct {
	last     time.Time // when ticks were last handed out; zero after a pause
	owed     float64
	wakes    time.Time // no ticks are handed out before this
	measured bool      // the frame was measured where the lanes stand
	chosen   bool      // the user has set the speed
	paced    bool      // the user or a lesson has set the pace
	offered  *optimum.Result

	counted int64 // ticks done lately, for the rate
	since   time.Time
}

// suitedSpeed plays the data set's usual budget in half a minute or less.
func suitedSpeed(frame *race.Frame) float64 {
	const seconds, slowest = 30, 10
	at, _ := slices.BinarySearch(speeds, max(usualTicks(frame)/seconds, slowest))
	return speeds[at]
}

// usualTicks is the length of the data set's usual budget.
func usualTicks(frame *race.Frame) float64 {
	spec := frame.Spec.Unbounded().WithBudget()
	batch := math.Inf(1) // a tick's work at either pace
	for _, lane := range frame.Lanes {
		batch = min(batch, lane.Position[metrics.BatchSize])
	}
	if spec.Iters != nil {
		return float64(*spec.Iters)
	}
	return spec.Epochs * float64(frame.Lab.Samples()) / batch
}

// keepPace gives an idle race its next job.
func (m *Model) keepPace() {
	if m.running != nil {
		return
	}
	if len(m.watcher.saved) > 0 && m.form == nil {
		m.reload()
		return
	}
	// An optimum that arrives late is offered once, so that cancelling the replay sticks.
	if best := m.Frame.Lab.KnownOptimum(); best != m.Frame.Optimum && best != m.clock.offered {
		m.clock.offered = best
		refresh := func(ctx context.Context, r *race.Race) error { return r.Refresh(ctx) }
		m.start(&job{doing: "filling in the gap", run: refresh})
		return
	}
	m.tickOrRest()
}

func (m *Model) tickOrRest() {
	c := &m.clock
	if m.Status.Paused || m.Frame.Done || !m.ShowsRace() {
		c.last, c.since, c.wakes = time.Time{}, time.Time{}, time.Time{}
		if !c.measured {
			m.start(&job{doing: "measuring", run: func(context.Context, *race.Race) error { return nil }})
		}
		return
	}
	now, speed := time.Now(), m.Status.Speed
	if now.Before(c.wakes) {
		return
	}
	if c.last.IsZero() {
		c.last, c.owed = now.Add(-frameTime), 1
	}
	passed := now.Sub(c.last)
	owed := c.owed + speed*min(passed.Seconds(), max(longestCatchUp.Seconds(), 1/speed))
	untilTick := time.Duration((1 - min(owed, 1)) / speed * float64(time.Second))
	if wait := max(frameTime-passed, untilTick); wait > 0 && !math.IsInf(speed, 1) {
		c.wakes = now.Add(wait)
		m.after[quietEvent](wait, func() {}) // any message comes back here
		return
	}
	ticks := int64(min(owed, mostTicks))
	c.last, c.owed = now, min(owed-float64(ticks), 1)
	m.advance(ticks)
}

// advance runs up to the given number of ticks, but comes back for the next frame or a waiting key.
func (m *Model) advance(ticks int64) {
	w, pace, done := m.worker, m.Status.Pace, int64(0)
	m.start(&job{
		run: func(ctx context.Context, r *race.Race) error {
			began := time.Now()
			for done < ticks && !r.Done() {
				stride, from := min(w.stride, ticks-done), time.Now()
				if err := r.Advance(ctx, stride, pace); err != nil {
					return err
				}
				done += stride
				w.fitStride(stride, time.Since(from))
				if w.yield.Load() || time.Since(began) >= flatOutTime {
					break
				}
			}
			return nil
		},
		done: func() { m.count(done) },
	})
}

// fitStride makes the next stride last about strideTime. It at most doubles, as a short one says little.
func (w *worker) fitStride(ticks int64, taken time.Duration) {
	fitting := float64(ticks) * float64(strideTime) / float64(max(taken, 1))
	w.stride = max(int64(min(fitting, 2*float64(w.stride), mostTicks)), 1)
}

func (m *Model) count(ticks int64) {
	c := &m.clock
	if c.since.IsZero() {
		c.since, c.counted, m.Status.Rate = time.Now(), 0, 0
		return
	}
	c.counted += ticks
	if passed := time.Since(c.since); passed > rateTime {
		m.Status.Rate = float64(c.counted) / passed.Seconds()
		c.since, c.counted = time.Now(), 0
	}
}

// changeSpeed moves to the next stop up or down.
func (m *Model) changeSpeed(direction int) {
	at, exact := slices.BinarySearch(speeds, m.Status.Speed)
	if exact || direction < 0 {
		at += direction
	}
	m.Status.Speed = speeds[min(max(at, 0), len(speeds)-1)]
	m.clock.chosen, m.clock.wakes = true, time.Time{}
	m.clock.since, m.Status.Rate = time.Time{}, 0
}

func (m *Model) togglePause() {
	m.Status.Paused = !m.Status.Paused
	if !m.ShowsRace() || !m.Frame.Done || m.running != nil {
		return
	}
	m.Status.Paused = false
	m.runOn(nil)
}

// runOn lets a race that has ended go further: in a lesson, for the stage's length again.
func (m *Model) runOn(done func()) {
	stage := m.Caption
	m.start(&job{doing: "running on", done: done, run: func(ctx context.Context, r *race.Race) error {
		if stage != nil {
			return stage.RunOn(ctx, r)
		}
		r.RunOn()
		return nil
	}})
}

// stepOnce runs until the selected lane has made an iteration. By equal work that may take many ticks.
func (m *Model) stepOnce() {
	m.Status.Paused = true
	if m.Caption != nil && m.Frame.Done {
		m.runOn(m.stepLane)
		return
	}
	m.stepLane()
}

func (m *Model) stepLane() {
	pace, index, from := m.Status.Pace, m.LaneIndex(), m.Lane().Iteration()
	if pace == race.ByIteration || m.Lane().Done {
		m.advance(1)
		return
	}
	m.start(&job{run: func(ctx context.Context, r *race.Race) error {
		for {
			if err := r.Advance(ctx, 1, pace); err != nil {
				return err
			}
			frame, err := r.Frame(ctx, false)
			if err != nil || frame.Lanes[index].Done || frame.Lanes[index].Iteration() > from {
				return err
			}
		}
	}})
}

// suitPace gives the lanes equal work if their iterations differ in cost, as the x axis does.
func (m *Model) suitPace() {
	if m.clock.paced {
		return
	}
	m.Status.Pace = race.ByIteration
	if view.CostsDiffer(m.Frame) {
		m.Status.Pace = race.ByWork
	}
}

func (m *Model) togglePace() {
	m.clock.paced = true
	if m.Status.Pace == race.ByWork {
		m.Status.Pace = race.ByIteration
		m.say("Each tick is one iteration of every lane.")
	} else {
		m.Status.Pace = race.ByWork
		m.say("Each tick gives every lane the same number of gradient evaluations.")
	}
}
