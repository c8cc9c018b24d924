package tui

import (
	"fmt"
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
)

const (
	// startMoves is how many presses of an arrow take the start across its picture.
	startMoves = 40
	// startPlaces is the fewest places across the picture that the start is rounded to, to be short to write.
	startPlaces = 200
)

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
	grain := math.Pow10(int(math.Floor(math.Log10((x.Max - x.Min) / startPlaces))))
	round := func(v float64) float64 { return number.Round(math.Round(v/grain)*grain, 12) + 0 } // + 0 turns −0 to 0
	m.wantedStart = &picture.Point{X: round(at.X), Y: round(at.Y)}
	m.worker.yield.Store(true)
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
	m.rerun("the move of the start", spec, func() {
		m.say(fmt.Sprintf("Restarted from --start %s. u undoes it.", format.PlainText(startText(spec.Start))))
	})
}
