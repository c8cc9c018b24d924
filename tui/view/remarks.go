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
	of   any // a method's scheme, name or family
}

// shrinking stands for the scheme of plain SGD with a schedule.
const shrinking = "shrinking"

// habitOf is the index of the first habit that the lane has, or -1.
func habitOf(s solvers.Settings) int {
	method := s.Method()
	traits := []any{method.Scheme, method.Name, method.Family}
	if method.Scheme == engine.PlainStep && s.Schedule().Kind != engine.Fixed {
		traits[0] = shrinking
	}
	return slices.IndexFunc(habits, func(h habit) bool { return slices.Contains(traits, h.of) })
}

// habits come first where a method's name says least, since there may not be room for all.
var habits = []habit{
	{"averages its iterates", engine.AveragedStep},
	{"shrinks its step", shrinking},
	{"remembers past gradients", engine.TableCorrected},
	{"corrects by a full gradient", engine.AnchorCorrected},
	{"grows its batch", engine.GrowingBatch},
	{"looks uphill first", "sam"},
	{"solves the dual problem", "sdca"},
	{"moves a block of weights", "coordinate"},
	{"adds momentum to full gradients", "fista"},
	{"reduces its noise", engine.VarianceReduced},
	{"uses curvature", engine.SecondOrder},
	{"adapts its steps", engine.Adaptive},
	{"builds up speed", engine.Momentum},
	{"is your own", engine.Custom},
	{"has a fixed step", engine.PlainStep},
}
