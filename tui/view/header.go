package view

import (
	"fmt"
	"image"
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
	"sgdtui/solvers/objective"
	"sgdtui/tui/view/styled"
)

// tabs names the views, and points a newcomer onwards where there is room.
func (d *drawing) tabs(area canvas.Area) {
	t, shown, x := d.Theme, d.shown(), 0
	d.layout.Tabs = map[Page]image.Rectangle{}
	for _, p := range d.Pages() {
		style := canvas.Ink(t.Dim)
		if p == shown {
			style = canvas.Style{Fg: t.Accent, Bg: t.Wash(t.Accent, 0.18), Bold: true, Reverse: !t.Washes}
		}
		title := " " + pages[p].title + " "
		if p == shown && t.Monochrome() { // the terminal may show no styles at all
			title = "[" + pages[p].title + "]"
		}
		end := area.Text(x, 0, title, style)
		d.layout.Tabs[p] = area.Sub(x, 0, end-x, 1).Bounds
		x = end
	}
	const command = "sgdtui lesson"
	if room := area.Width() - x - 2 - len(command); room >= 0 && d.Caption == nil && !d.look.InPrint {
		lead := styled.FirstFitting(room, "New to these methods? Run ", "To learn: ", "")
		end := area.TextRight(area.Width(), 0, command, canvas.Ink(t.Accent))
		area.TextRight(end, 0, lead, canvas.Ink(t.Dim))
	}
}

func (d *drawing) header(area canvas.Area) {
	t := d.Theme
	x := area.Text(0, 0, "sgdtui", canvas.Strong(t.Accent)) + 2
	if !d.ShowsRace() {
		if d.Caption != nil {
			d.stageHeader(area, x)
		}
		return
	}
	end := d.standing(area)
	problem := area.Sub(x, 0, end-x-2, 1)
	parts := d.problemParts()
	x = problem.Text(0, 0, parts[0], canvas.Strong(t.Text))
	for _, part := range parts[1:] {
		if x+3+canvas.Width(part) <= problem.Width() {
			x = problem.Text(x, 0, " · "+part, canvas.Ink(t.Dim))
		}
	}
}

// standing writes how far the race has come at the right of the header, and returns where that starts.
func (d *drawing) standing(area canvas.Area) (end int) {
	t := d.Theme
	state, color := "▶ running", t.Good
	switch {
	case d.Status.Busy != "":
		state, color = "… working", t.Accent
	case d.Frame.Done:
		state, color = "■ finished", t.Dim
	case d.Status.Paused:
		state, color = "‖ paused", t.Accent
	}
	end = area.Width() + 2
	if !d.look.InPrint {
		end = area.TextRight(area.Width(), 0, fmt.Sprintf("%-9s", state), canvas.Strong(color))
	}
	iteration := 0.0
	for _, lane := range d.Frame.Lanes {
		iteration = max(iteration, lane.Position[metrics.Iteration])
	}
	seeds := fmt.Sprint(d.Frame.Spec.Seed)
	if d.Frame.Spec.Seeds > 1 {
		seeds += fmt.Sprintf(" ×%d", d.Frame.Spec.Seeds)
	}
	counted := "iter"
	if area.Width() >= 110 {
		counted = "iteration"
	}
	fields := [][2]string{{"", d.speed()}, {counted, format.Count(iteration)}, {"seed", seeds}}
	if d.look.InPrint {
		fields = fields[1:]
	}
	for _, field := range fields {
		end = area.TextRight(end-2, 0, field[1], canvas.Ink(t.Text))
		if field[0] != "" {
			end = area.TextRight(end-1, 0, field[0], canvas.Ink(t.Dim))
		}
	}
	return end
}

// problemParts describes the problem, the most telling part first.
func (d *drawing) problemParts() []string {
	lab := d.Frame.Lab
	p := lab.Problem
	parts := []string{format.PlainText(lab.Report.Name)}
	if p.IsOwn() {
		parts[0] = p.Title()
	}
	if lab.Report.Target != "" {
		parts = append(parts, "target "+canvas.Fit(format.PlainText(lab.Report.Target), 20))
	}
	if p.Penalty.Kind != objective.NoPenalty {
		parts = append(parts, p.Penalty.String())
	}
	weights, rows := format.Counted(lab.Train.Shape().Dim, "weight"), "n = "+format.Count(lab.Samples())
	switch {
	case !p.IsOwn():
		parts = append(parts, lab.Architecture(), lab.LossTitle()+" loss", rows)
	case !p.IsFunction():
		parts = append(parts, weights, rows)
	case lab.Noise() > 0:
		parts = append(parts, "noise "+format.Number(lab.Noise()), weights)
	default:
		parts = append(parts, "no noise", weights)
	}
	if *p.L2 > 0 {
		parts = append(parts, "l2 = "+format.Number(*p.L2))
	}
	if p.Sampling != solvers.Uniform {
		parts = append(parts, string(p.Sampling))
	}
	return parts
}

// lagging is the share of the speed asked for under which the header gives the real one too.
const lagging = 0.7

func (d *drawing) speed() string {
	s := d.Status
	text := format.Short(s.Speed) + "/s"
	running := !s.Paused && !d.Frame.Done && s.Rate > 0
	switch {
	case math.IsInf(s.Speed, 1) && running:
		text = "max " + format.Short(s.Rate) + "/s"
	case math.IsInf(s.Speed, 1):
		text = "max"
	case running && s.Rate < lagging*s.Speed:
		text = format.Short(s.Rate) + " of " + text
	}
	if s.Pace == race.ByWork {
		text += " by work"
	}
	return text
}
