package view

import (
	"slices"

	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// remarks are the lines under the table. They give a lane's error, the selected one's first, or else
// tell a newcomer what the lanes are.
func (d *drawing) remarks(width int) (lines []textLine) {
	at := d.LaneIndex()
	if d.Lane().Fault == nil {
		at = slices.IndexFunc(d.Frame.Lanes, func(lane race.LaneFrame) bool { return lane.Fault != nil })
	}
	if at >= 0 {
		for _, line := range canvas.Wrap(canvas.Fit(d.Frame.Lanes[at].Fault.Error(), 3*width-30), width-2) {
			lines = append(lines, textLine{{string(d.lanes[at].Marker) + " ", canvas.Ink(d.lanes[at].Color)}, {line, canvas.Ink(d.Theme.Bad)}})
		}
		return lines
	}
	if d.Caption != nil || d.printing {
		return nil
	}
	dim := canvas.Ink(d.Theme.Dim)
	line := textLine{{"Each lane races a method", dim}}
	if width >= 150 && !d.Frame.Lab.Problem.IsFunction() {
		line[0].text += " on the same data"
	}
	// The less a lane's name says, the sooner it is explained.
	told := make([]textLine, len(d.lanes))
	room := width - line.width() - 1
	for i, habit := range habits {
		at := slices.IndexFunc(d.Frame.Lanes, func(lane race.LaneFrame) bool { return habitOf(lane.Settings) == i })
		if at < 0 {
			continue
		}
		if words := (textLine{{", ", dim}, {d.lanes[at].Name, canvas.Ink(d.lanes[at].Color)}, {" " + habit.text, dim}}); words.width() <= room {
			told[at], room = words, room-words.width()
		}
	}
	if line = append(line, slices.Concat(told...)...); len(line) > 1 {
		line[1].text = ": "
	}
	return []textLine{append(line, span{".", dim})}
}

// habit is a method's trait in plain words.
type habit struct {
	text string
	of   func(solvers.Settings) bool
}

// habitOf is the index of the first habit that the lane has, or -1.
func habitOf(s solvers.Settings) int {
	return slices.IndexFunc(habits, func(h habit) bool { return h.of(s) })
}

var habits = []habit{
	{"averages its iterates", follows(engine.AveragedStep)},
	{"shrinks its step", func(s solvers.Settings) bool {
		return follows(engine.PlainStep)(s) && s.Schedule().Kind != engine.Fixed
	}},
	{"remembers past gradients", follows(engine.TableCorrected)},
	{"corrects by a full gradient", follows(engine.AnchorCorrected)},
	{"grows its batch", follows(engine.GrowingBatch)},
	{"looks uphill first", named("sam")},
	{"solves the dual problem", named("sdca")},
	{"moves a block of weights", named("coordinate")},
	{"adds momentum to full gradients", named("fista")},
	{"reduces its noise", belongsTo(engine.VarianceReduced)},
	{"uses curvature", belongsTo(engine.SecondOrder)},
	{"adapts its steps", belongsTo(engine.Adaptive)},
	{"builds up speed", belongsTo(engine.Momentum)},
	{"is your own", belongsTo(engine.Custom)},
	{"has a fixed step", follows(engine.PlainStep)},
}

func named(name string) func(solvers.Settings) bool {
	return func(s solvers.Settings) bool { return s.Method().Name == name }
}

func belongsTo(family engine.Family) func(solvers.Settings) bool {
	return func(s solvers.Settings) bool { return s.Method().Family == family }
}

func follows(scheme engine.Scheme) func(solvers.Settings) bool {
	return func(s solvers.Settings) bool { return s.Method().Scheme == scheme }
}
