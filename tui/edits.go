package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/sweep"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// laneEdit gives a lane's new settings, or says why it has none.
type laneEdit func(lane *race.LaneFrame) (solvers.Settings, error)

// hasOverflowed reports whether no edit can move the lane. One that has only grown may yet come back.
func hasOverflowed(lane *race.LaneFrame) bool { return lane.Diverged == len(lane.Runs) && lane.Done }

// edited is the race with the selected lanes edited. It fails only if none of them can be.
func (m *Model) edited(edit laneEdit) (config.Spec, error) {
	return m.editedFrom(m.Frame.Spec, func(lane *race.LaneFrame) (solvers.Settings, error) {
		if hasOverflowed(lane) {
			return lane.Settings, errors.New("it has diverged; b rewinds it with a smaller step")
		}
		return edit(lane)
	})
}

// editedFrom is edited for lanes that stand where spec has them.
func (m *Model) editedFrom(spec config.Spec, edit laneEdit) (config.Spec, error) {
	took := false
	var refusal error
	for i := range m.Frame.Lanes {
		lane := &m.Frame.Lanes[i]
		if !m.AllSelected && lane.Number != m.Selected {
			continue
		}
		settings, err := edit(lane)
		if err != nil {
			refusal = cmp.Or(refusal, fmt.Errorf("lane %d: %w", lane.Number, err))
			continue
		}
		spec, took = spec.Edited(lane.Number, settings), true
	}
	if took {
		return spec, nil
	}
	return spec, refusal
}

func (m *Model) edit(edit laneEdit) { m.editThen(edit, m.describeSelected) }

func (m *Model) editThen(edit laneEdit, done func()) {
	spec, err := m.edited(edit)
	if err != nil {
		m.complain(errorText(err))
		return
	}
	m.makeChange(change{name: "the edit", spec: spec, done: done})
}

func (m *Model) describeSelected() {
	lane, who := m.Lane(), "All lanes edited; lane"
	if !m.AllSelected {
		who = "Lane"
	}
	text := fmt.Sprintf("%s %d: %s", who, lane.Number, lane.Settings.Method().Name)
	if lane.Settings.Method().Has("step") {
		text += ", " + lane.Settings.Text("schedule") + " step " + format.Number(lane.Position[metrics.StepSize])
	}
	m.say(text + ", batch " + format.Count(lane.Position[metrics.BatchSize]) + ". u undoes it.")
}

func (m *Model) changeMethod(direction int) {
	m.editThen(func(lane *race.LaneFrame) (solvers.Settings, error) {
		return withMethod(lane.Settings, cycle(m.usableMethods(), lane.Settings.Method(), direction)), nil
	}, func() {
		method := m.Lane().Settings.Method()
		var family []string
		for _, other := range m.usableMethods() {
			if other == method {
				family = append(family, "["+other.Name+"]")
			} else if other.Family == method.Family {
				family = append(family, other.Name)
			}
		}
		m.say(fmt.Sprintf("Lane %d, %s: %s. / searches every family; u undoes it.",
			m.Selected, method.Family, strings.Join(family, " ")))
	})
}

func checkOption(lane *race.LaneFrame, option string) error {
	if method := lane.Settings.Method(); !method.Has(option) {
		return fmt.Errorf("%s has no %s to change", method.Name, option)
	}
	return nil
}

func (m *Model) changeStep(direction int) {
	m.edit(func(lane *race.LaneFrame) (solvers.Settings, error) {
		step := lane.Settings.Number("step") * math.Pow(math.Sqrt2, float64(direction))
		// Two presses make a round number again, but for the last bits.
		if round := number.Round(step, 12); math.Abs(round-step) < 1e-15*step {
			step = round
		}
		settings, err := lane.Settings.With("step", format.Exact(step))
		return settings, cmp.Or(checkOption(lane, "step"), err)
	})
}

func (m *Model) changeBatch(direction int) {
	all := float64(m.Frame.Lab.Samples())
	m.edit(func(lane *race.LaneFrame) (solvers.Settings, error) {
		if err := checkOption(lane, "batch"); err != nil {
			return lane.Settings, err
		}
		before := min(lane.Settings.Number("batch"), all)
		batch := min(max(math.Floor(math.Ldexp(before, direction)), 1), all)
		switch {
		case batch == before && direction > 0:
			return lane.Settings, errors.New("the batch is the whole training set already")
		case batch == before:
			return lane.Settings, errors.New("the batch is one sample already")
		}
		return lane.Settings.With("batch", format.Exact(batch))
	})
}

func (m *Model) nextSchedule() {
	m.edit(func(lane *race.LaneFrame) (solvers.Settings, error) {
		change := "warmup=0,schedule=" + cycle(engine.ScheduleNames(), lane.Settings.Text("schedule"), 1)
		// Halving takes the step to 0 in the end, and one that the method logs is not the scheduled one.
		if step := lane.Position[metrics.StepSize]; step > 0 && !lane.Settings.Method().LogsStep() {
			change += ",step=" + format.Exact(step)
		}
		settings, err := lane.Settings.Apply(change)
		return settings, cmp.Or(checkOption(lane, "schedule"), err)
	})
}

func (m *Model) tune() {
	frame, w := m.Frame, m.worker
	var found []string
	m.makeChange(change{
		name: "the tuning",
		plan: func(ctx context.Context) (config.Spec, error) {
			spec := frame.Spec
			report := func(share float64) { w.report("tuning the steps", share) }
			tuned, err := sweep.Tune(ctx, frame.Lab, spec, report)
			for i, settings := range tuned {
				if lane := frame.Lanes[i]; settings.Method().Has("step") && !hasOverflowed(&lane) {
					spec = spec.Edited(lane.Number, settings)
					found = append(found, settings.Method().Name+" "+format.Number(settings.Number("step")))
				}
			}
			return spec, err
		},
		done: func() {
			m.say("Tuned steps: " + cmp.Or(strings.Join(found, ", "), "none") + ". r restarts with them; u undoes it.")
		},
	})
}
