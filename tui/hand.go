package tui

import (
	"context"
	"fmt"
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
)

// redrawWork is the most multiply-adds of a race that is run afresh, to its end, at every touch.
const redrawWork = 3e8

// usualRows is about the most rows that a run records unless it is told how many.
const usualRows = 1400

// startMoves is how many presses of an arrow take the start across its picture.
const startMoves = 40

// isSmall reports whether the race can be redrawn as fast as a key is pressed.
func isSmall(lab *labs.Lab, spec config.Spec) bool { return redrawCost(lab, spec) <= redrawWork }

// redrawCost is about the multiply-adds of the whole race. One with no end is taken to its data set's usual
// budget.
func redrawCost(lab *labs.Lab, spec config.Spec) float64 {
	shape, budget, work := lab.Train.Shape(), spec.Restarted().WithBudget().Budget(lab.Samples()), 0.0
	row := 1e4 // the calls that measure one
	if !lab.Problem.IsFunction() {
		row += lab.RecordingCost() / 8 // a pass in blocks is about so much faster than small batches
	}
	for _, lane := range spec.Lanes {
		settings := lane.Present()
		iterations := min(float64(budget.Iterations), budget.Evals/settings.EvalsPerIteration(shape))
		rows := min(iterations, usualRows)
		if spec.RecordEvery > 0 {
			rows = iterations / float64(spec.RecordEvery)
		}
		work += iterations*lab.IterationCost(settings) + rows*row
	}
	return work * float64(spec.Seeds)
}

// redraw starts the race afresh as spec has it and, if it is small, runs all of it at once.
func (m *Model) redraw(name string, spec config.Spec, done func()) {
	if spec = spec.Restarted(); m.Caption != nil {
		spec = m.Caption.Budgeted(spec)
	}
	small, stops := isSmall(m.Frame.Lab, spec), m.options.Lesson == nil
	ticks, pace := int64(math.Ceil(usualTicks(m.Frame))), m.Status.Pace
	m.become(change{
		name: name, spec: spec, repeats: true,
		then: func(ctx context.Context, r *race.Race) (err error) {
			r.StopConverged(stops)
			switch {
			case !small:
			case spec.Iters != nil || spec.Epochs > 0:
				_, err = r.Finish(ctx)
			default:
				err = r.Advance(ctx, ticks, pace)
			}
			return err
		},
		done: func() {
			m.Steady, m.Ghosts = true, nil
			done()
		},
	})
}

// startPoint is where the selected lane began, or where the start is on its way to.
func (m *Model) startPoint() picture.Point {
	if m.wantedStart != nil {
		return *m.wantedStart
	}
	w := m.Lane().Runs[0].Weights
	if trail := m.Lane().Trail; len(trail) > 0 {
		w = trail[0].Weights
	}
	return picture.Point{X: w[0], Y: w[len(w)-1]}
}

func (m *Model) showsStart() bool {
	_, _, shown := m.StartAxes()
	return shown
}

// withRepeats takes the presses of two opposite keys that wait their turn, and adds them to a direction. So
// a key that is held down never gets ahead of the picture.
func (m *Model) withRepeats(direction int, forward, back string) int {
	for ; len(m.waiting) > 0; m.waiting = m.waiting[1:] {
		switch m.waiting[0].name {
		case forward:
			direction++
		case back:
			direction--
		default:
			return direction
		}
	}
	return direction
}

// nudgeStart moves the start by so many presses of the arrows.
func (m *Model) nudgeStart(across, up int) {
	x, y, _ := m.StartAxes()
	at, move := m.startPoint(), (x.Max-x.Min)/startMoves
	if y.HasRange() || up == 0 {
		m.placeStart(picture.Point{X: at.X + float64(across)*move, Y: at.Y + float64(up)*move})
	}
}

// placeStart asks for a new start. Of those asked for while the race is busy, only the last is tried.
func (m *Model) placeStart(at picture.Point) {
	x, _, _ := m.StartAxes()
	grain := math.Pow10(int(math.Floor(math.Log10((x.Max - x.Min) / 200)))) // so that it is short to write down
	round := func(v float64) float64 { return number.Round(math.Round(v/grain)*grain, 12) + 0 }
	m.wantedStart = &picture.Point{X: round(at.X), Y: round(at.Y)}
	m.track.yield.Store(true)
	m.keepStartMoving()
}

func (m *Model) keepStartMoving() {
	at := m.wantedStart
	if at == nil || m.running != nil {
		return
	}
	m.wantedStart = nil
	spec, dim := m.Frame.Spec, m.Frame.Lab.Train.Shape().Dim
	if dim > 2 { // the problem has changed meanwhile
		return
	}
	spec.Start, spec.WeightsIn, spec.WeightsChecksum = []float64{at.X, at.Y}[:dim], "", ""
	m.redraw("the move of the start", spec, func() {
		m.say(fmt.Sprintf("Restarted from --start %s. u undoes it.", format.PlainText(startText(spec.Start))))
	})
}
