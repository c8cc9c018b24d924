package view

import (
	"slices"

	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
	"sgdtui/tui/view/styled"
)

// remarks are the lines under the table. They give a lane's error, the selected one's first, or else
// tell a newcomer what the lanes are.
func (d *drawing) remarks(width int) []styled.Line {
	at := d.LaneIndex()
	if d.Lane().Fault == nil {
		at = slices.IndexFunc(d.Frame.Lanes, func(lane race.LaneFrame) bool { return lane.Fault != nil })
	}
	if at >= 0 {
		lane := d.look.Lanes[at]
		text := canvas.Fit(d.Frame.Lanes[at].Fault.Error(), 3*width-30) // three lines, once wrapped
		return styled.Ink(text, d.Theme.Bad).Wrap(width, styled.Ink(string(lane.Marker)+" ", lane.Color))
	}
	if d.Caption != nil || d.look.InPrint {
		return nil
	}
	return []styled.Line{d.introduction(width)}
}

func (d *drawing) introduction(width int) styled.Line {
	dim := d.Theme.Dim
	line := styled.Line{styled.Ink("Each lane races a method", dim)}
	if width >= 150 && !d.Frame.Lab.Problem.IsFunction() {
		line[0].Text += " on the same data"
	}
	told := make([]styled.Line, len(d.look.Lanes))
	room := width - line.Width() - 1
	for i, habit := range habits {
		at := slices.IndexFunc(d.Frame.Lanes, func(lane race.LaneFrame) bool { return habitOf(lane.Settings) == i })
		if at < 0 {
			continue
		}
		lane := d.look.Lanes[at]
		words := styled.Line{styled.Ink(", ", dim), styled.Ink(lane.Name, lane.Color), styled.Ink(" "+habit.text, dim)}
		if words.Width() <= room {
			told[at] = words
			room -= words.Width()
		}
	}
	line = append(line, slices.Concat(told...)...)
	if len(line) > 1 {
		line[1].Text = ": "
	}
	return append(line, styled.Ink(".", dim))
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

// habits come first where a method's name says least, since there may not be room for all.
var habits = []habit{
	{"averages its iterates", follows(engine.AveragedStep)},
	{"shrinks its step", shrinksItsStep},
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

func shrinksItsStep(s solvers.Settings) bool {
	return s.Method().Scheme == engine.PlainStep && s.Schedule().Kind != engine.Fixed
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
