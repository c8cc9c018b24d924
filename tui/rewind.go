package tui

import (
	"context"
	"fmt"
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/tui/view"
)

// rewind takes the race back to the cursor, or else by a quarter, and pauses it. With no cursor,
// a selected lane that has blown up goes back alone.
func (m *Model) rewind() {
	if lane := m.Lane(); m.Cursor == nil && (lane.Diverged > 0 || view.IsWild(lane)) {
		m.rescue(lane)
		return
	}
	spec := m.Frame.Spec
	for i := range m.Frame.Lanes {
		lane := &m.Frame.Lanes[i]
		to := lane.Iteration() * 3 / 4
		if m.Cursor != nil {
			to = int64(view.RowAt(&lane.Median, m.XColumn(), *m.Cursor)[metrics.Iteration])
		}
		spec = spec.Rewound(lane.Number, to)
	}
	m.makeChange(change{name: "the rewind", spec: spec, done: func() {
		m.Status.Paused, m.Cursor, m.Zoom = true, nil, nil
		at := format.Count(m.Lane().Iteration())
		m.say("Rewound to iteration " + at + " and paused. Change something, then space.")
	}})
}

// suddenFailure is the iterations within which new settings count as having failed at once.
const suddenFailure = 100

// rescue rewinds a lane to its last healthy row. If the settings that failed were in force there,
// it goes on at half their step or the automatic one, whichever is smaller.
func (m *Model) rescue(lane *race.LaneFrame) {
	// A huge step can saturate a network without raising its loss, so no row after the failing
	// settings began is trusted if they failed at once.
	to := lane.Iteration()
	if began := config.StretchAt(lane.Stretches(), to).From; to-began < suddenFailure {
		to = began
	}
	for _, run := range lane.Runs {
		if run.Now[metrics.Diverged] == 1 || lane.Diverged == 0 {
			to = min(to, lastHealthy(&run.Rows))
		}
	}
	spec, lab, failing := m.Frame.Spec.Rewound(lane.Number, to), m.Frame.Lab, lane.Settings
	m.makeChange(change{
		name: "the rewind",
		plan: func(ctx context.Context) (config.Spec, error) {
			rewound, _ := spec.Lane(lane.Number)
			if rewound.Present().String() != failing.String() || !failing.Method().Has("step") {
				return spec, nil
			}
			automatic, err := lab.Resolve(ctx, failing.Without("step"))
			if err != nil {
				return spec, err
			}
			step := min(failing.Number("step")/2, automatic.Number("step"))
			safer, err := failing.With("step", format.Exact(step))
			return spec.Edited(lane.Number, safer), err
		},
		done: func() {
			step := format.Number(m.Lane().Position[metrics.StepSize])
			m.say(fmt.Sprintf("Lane %d is back at iteration %s, with step %s.", lane.Number, format.Count(to), step))
		},
	})
}

// lastHealthy is the last iteration at which the objective was within twice its best so far: above it
// by no more than its size.
func lastHealthy(rows *metrics.History) (iteration int64) {
	lowest := math.Inf(1)
	for i, objective := range rows[metrics.Objective] {
		if objective < lowest {
			lowest = objective
		}
		if i == 0 || objective <= lowest+math.Abs(lowest) {
			iteration = int64(rows[metrics.Iteration][i])
		}
	}
	return iteration
}
