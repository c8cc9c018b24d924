package view

import (
	"fmt"
	"image"
	"math"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/solvers"
)

// The smallest screen on which the dashboard is whole.
const (
	MinWidth  = 80
	MinHeight = 24
)

// drawing is one pass over the screen.
type drawing struct {
	*State
	layout Layout
}

// Draw fills the screen.
func Draw(screen canvas.Area, s *State) Layout {
	d := &drawing{s, Layout{Lanes: map[int]image.Rectangle{}}}
	if screen.Width() < MinWidth || screen.Height() < MinHeight {
		d.tooSmall(screen)
		return d.layout
	}
	roomy := screen.Height() >= 32
	header, body := screen.Inset(1, 0).SplitTop(1)
	body, footer := body.SplitBottom(1)
	notes := screen.Inset(1, 0)
	if roomy {
		_, body = body.SplitTop(1)
		body, _ = body.SplitBottom(1)
		notes, _ = notes.SplitBottom(1)
	}
	d.header(header)
	if s.Caption != nil {
		body = d.caption(body, roomy)
	}
	switch {
	case s.ShowsSweep():
		d.sweepChart(body)
	case s.Frame == nil || s.Caption != nil && s.Caption.Waiting:
		d.progress(body.Centered(60, 2))
	default:
		d.page(body)
	}
	d.keyLine(footer)
	d.message(notes)
	switch {
	case s.Form != nil:
		d.form(screen)
	case s.Help != nil:
		d.help(screen)
	}
	return d.layout
}

func (d *drawing) tooSmall(screen canvas.Area) {
	text := fmt.Sprintf("The terminal is too small: %d×%d, and sgdtui needs %d×%d. The race goes on; q quits.",
		screen.Width(), screen.Height(), MinWidth, MinHeight)
	lines := canvas.Wrap(text, min(screen.Width(), 44))
	screen.Centered(44, len(lines)).Paragraph(0, text, canvas.Ink(d.Theme.Text))
}

func (d *drawing) page(body canvas.Area) {
	if d.Page == TheoryPage {
		d.theoryPage(body)
		return
	}
	body, table := body.SplitBottom(min(len(d.Frame.Lanes), max(body.Height()/3+1, 4)) + 1)
	if d.FullScreen && d.Cursor == nil {
		body = body.Join(table)
	} else {
		d.table(table)
		if body.Height() >= 24 {
			body, _ = body.SplitBottom(1)
		}
	}
	switch {
	case d.FullScreen:
		d.plot(body, d.mainChart(d.lanes(), body))
	case d.Page == SideBySide:
		d.sideBySide(body)
	case d.Page == ModelPage:
		d.modelPage(body)
	default:
		d.overview(body)
	}
}

func (d *drawing) header(area canvas.Area) {
	t := d.Theme
	x := area.Text(0, 0, "sgdtui", canvas.Strong(t.Accent)) + 2
	if d.Frame == nil {
		return
	}
	state, color := "▶ running", t.Good
	switch {
	case d.Status.Busy != "":
		state, color = "… working", t.Accent
	case d.Frame.Done:
		state, color = "■ finished", t.Dim
	case d.Status.Paused:
		state, color = "‖ paused", t.Accent
	}
	end := area.TextRight(area.Width(), 0, fmt.Sprintf("%-9s", state), canvas.Strong(color))
	iteration := 0.0
	for _, lane := range d.Frame.Lanes {
		iteration = max(iteration, lane.Position[race.Iteration])
	}
	seeds := fmt.Sprint(d.Frame.Spec.Seed)
	if d.Frame.Spec.Seeds > 1 {
		seeds += fmt.Sprintf(" ×%d", d.Frame.Spec.Seeds)
	}
	counted := "iter"
	if area.Width() >= 110 {
		counted = "iteration"
	}
	for _, field := range [][2]string{{"", d.speed()}, {counted, format.Count(iteration)}, {"seed", seeds}} {
		end = area.TextRight(end-2, 0, field[1], canvas.Ink(t.Text))
		if field[0] != "" {
			end = area.TextRight(end-1, 0, field[0], canvas.Ink(t.Dim))
		}
	}

	problem := area.Sub(x, 0, end-x-2, 1)
	parts := d.problemParts()
	x = problem.Text(0, 0, parts[0], canvas.Strong(t.Text))
	for _, part := range parts[1:] {
		if x+3+canvas.Width(part) <= problem.Width() {
			x = problem.Text(x, 0, " · "+part, canvas.Ink(t.Dim))
		}
	}
}

// problemParts describes the problem, the most telling part first.
func (d *drawing) problemParts() []string {
	lab := d.Frame.Lab
	p := lab.Problem
	parts := []string{lab.Report.Name}
	if p.Penalty.Kind != solvers.NoPenalty {
		parts = append(parts, p.Penalty.String())
	}
	parts = append(parts, lab.Network(), string(p.Loss)+" loss", "n = "+format.Count(lab.Samples()))
	if *p.L2 > 0 {
		parts = append(parts, "l2 = "+format.Number(*p.L2))
	}
	if p.Sampling != solvers.Uniform {
		parts = append(parts, string(p.Sampling))
	}
	return parts
}

func (d *drawing) speed() string {
	s := d.Status
	text := format.Short(s.Speed) + "/s"
	running := !s.Paused && !d.Frame.Done && s.Rate > 0
	switch {
	case math.IsInf(s.Speed, 1) && running:
		text = "max " + format.Short(s.Rate) + "/s"
	case math.IsInf(s.Speed, 1):
		text = "max"
	case running && s.Rate < 0.7*s.Speed:
		text = format.Short(s.Rate) + " of " + text
	}
	if s.Pace == race.ByWork {
		text += " by work"
	}
	return text
}

// progress shows the long work in hand, on one row.
func (d *drawing) progress(area canvas.Area) {
	const width = 20
	x := area.Text(0, 0, canvas.Fit(d.Status.Busy, area.Width()-width-20), canvas.Ink(d.Theme.Text))
	if share := d.Status.Share; share >= 0 && d.Status.Busy != "" {
		filled := int(min(share, 1) * width)
		x = area.Text(x+1, 0, strings.Repeat("━", filled), canvas.Ink(d.Theme.Accent))
		x = area.Text(x, 0, strings.Repeat("╌", width-filled), canvas.Ink(d.Theme.Dim))
		x = area.Text(x+1, 0, fmt.Sprintf("%.0f%%", 100*min(share, 1)), canvas.Ink(d.Theme.Text))
	}
	if d.Status.Busy != "" {
		area.Text(x+2, 0, "esc cancels", canvas.Ink(d.Theme.Dim))
	}
}

// message takes as many of the area's last rows as it needs.
func (d *drawing) message(area canvas.Area) {
	if d.Status.Busy != "" && d.Frame != nil && (d.Caption == nil || !d.Caption.Waiting) {
		_, row := area.SplitBottom(1)
		row.Clear()
		d.progress(row)
		return
	}
	if d.Message.Text == "" {
		return
	}
	style := canvas.Ink(d.Theme.Accent)
	if d.Message.Trouble {
		style = canvas.Strong(d.Theme.Bad)
	}
	_, rows := area.SplitBottom(min(len(canvas.Wrap(d.Message.Text, area.Width())), 4))
	rows.Clear()
	rows.Paragraph(0, d.Message.Text, style)
}
