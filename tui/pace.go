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
)

// speeds are the stops of the speed keys, in ticks a second.
var speeds = []float64{1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5, 2e5, 5e5, math.Inf(1)}

// clock turns time into ticks.
type clock struct {
	last     time.Time // when ticks were last handed out; zero after a pause
	owed     float64
	alarm    int // tags the one timer that counts
	sleeping bool
	measured bool // the frame was measured where the lanes stand
	chosen   bool // the user has set the speed
	paced    bool // the user or a lesson has set the pace
	offered  *optimum.Result

	counted int64 // ticks done lately, for the rate
	since   time.Time
}

// suitedSpeed plays the data set's usual budget in half a minute or less.
func suitedSpeed(frame *race.Frame) float64 {
	at, _ := slices.BinarySearch(speeds, max(usualTicks(frame)/30, 10))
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
		m.start(&job{doing: "filling in the gap", run: func(ctx context.Context, r *race.Race) error { return r.Refresh(ctx) }})
		return
	}
	m.tickOrRest()
}

func (m *Model) tickOrRest() {
	c := &m.clock
	if m.Status.Paused || m.Frame.Done || !m.ShowsRace() {
		c.last, c.since, c.sleeping = time.Time{}, time.Time{}, false
		if !c.measured {
			m.start(&job{doing: "measuring", run: func(context.Context, *race.Race) error { return nil }})
		}
		return
	}
	if c.sleeping {
		return
	}
	now, speed := time.Now(), m.Status.Speed
	if c.last.IsZero() {
		c.last, c.owed = now.Add(-frameTime), 1
	}
	passed := now.Sub(c.last)
	owed := c.owed + speed*min(passed.Seconds(), max(2*flatOutTime.Seconds(), 1/speed))
	if wait := max(frameTime-passed, time.Duration((1-min(owed, 1))/speed*float64(time.Second))); wait > 0 && !math.IsInf(speed, 1) {
		c.sleeping = true
		c.alarm++
		alarm := c.alarm
		m.later(wait, func() { c.sleeping = c.sleeping && c.alarm != alarm })
		return
	}
	ticks := int64(min(owed, 1e15))
	c.last, c.owed = now, min(owed-float64(ticks), 1)
	m.advance(ticks)
}

// advance runs up to the given number of ticks, but comes back for the next frame or a waiting key.
func (m *Model) advance(ticks int64) {
	t, pace, done := m.track, m.Status.Pace, int64(0)
	m.start(&job{
		run: func(ctx context.Context, r *race.Race) error {
			for began := time.Now(); done < ticks && !r.Done() && (done == 0 || !t.yield.Load() && time.Since(began) < flatOutTime); {
				stride, from := min(max(t.stride, 1), ticks-done), time.Now()
				if err := r.Advance(ctx, stride, pace); err != nil {
					return err
				}
				done += stride
				fitting := float64(stride) * float64(strideTime) / float64(max(time.Since(from), 1))
				t.stride = int64(min(fitting, 2*float64(max(t.stride, 1)), 1e9))
			}
			return nil
		},
		done: func() { m.count(done) },
	})
}

func (m *Model) count(ticks int64) {
	c := &m.clock
	if c.since.IsZero() {
		c.since, c.counted, m.Status.Rate = time.Now(), 0, 0
		return
	}
	c.counted += ticks
	if passed := time.Since(c.since); passed > time.Second/2 {
		m.Status.Rate, c.since, c.counted = float64(c.counted)/passed.Seconds(), time.Now(), 0
	}
}

// changeSpeed moves to the next stop up or down.
func (m *Model) changeSpeed(direction int) {
	at, exact := slices.BinarySearch(speeds, m.Status.Speed)
	if exact || direction < 0 {
		at += direction
	}
	m.Status.Speed = speeds[min(max(at, 0), len(speeds)-1)]
	m.clock.chosen, m.clock.sleeping, m.clock.since, m.Status.Rate = true, false, time.Time{}, 0
}

func (m *Model) togglePause() {
	m.Status.Paused = !m.Status.Paused
	if !m.ShowsRace() || !m.Frame.Done || m.running != nil {
		return
	}
	m.Status.Paused = false
	caption := m.Caption
	m.start(&job{doing: "running on", run: func(ctx context.Context, r *race.Race) error { return runOn(ctx, r, caption) }})
}

// stepOnce runs until the selected lane has made an iteration. By equal work that may take many ticks.
func (m *Model) stepOnce() {
	m.Status.Paused = true
	if stage := m.Caption; stage != nil && m.Frame.Done {
		m.start(&job{doing: "running on", run: func(ctx context.Context, r *race.Race) error { return stage.RunOn(ctx, r) }, done: m.stepLane})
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
			if frame, err := r.Frame(ctx, false); err != nil || frame.Lanes[index].Done || frame.Lanes[index].Iteration() > from {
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
	if m.Status.Pace = race.ByIteration; view.CostsDiffer(m.Frame) {
		m.Status.Pace = race.ByWork
	}
}

func (m *Model) togglePace() {
	m.Status.Pace, m.clock.paced = race.ByWork-m.Status.Pace, true
	m.say([]string{"Each tick is one iteration of every lane.", "Each tick gives every lane the same number of gradient evaluations."}[m.Status.Pace])
}
