package view

import (
	"fmt"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
)

// Caption is a lesson's words for the stage on screen.
type Caption struct {
	Lesson, Title        string
	Stage, Stages        int // from 1
	Watch, Try, Happened string
	Finished             bool

	Waiting bool        // for a sweep
	Chart   *SweepChart // its result
}

// SweepChart is the result of a stage that is a sweep, drawn on log axes.
type SweepChart struct {
	XLabel, YLabel string
	Names          []string
	Lines          []Series
}

// caption takes the top of the body, and returns the rest. Its height does not change when the
// stage ends, so the charts stay where they are.
func (d *drawing) caption(body canvas.Area, roomy bool) canvas.Area {
	c, t := d.Caption, d.Theme
	width := body.Width() - 2
	lines := func(text string) int {
		if text == "" {
			return 0
		}
		return len(canvas.Wrap(text, width))
	}
	height := 1 + min(max(lines(c.Watch)+lines(c.Try), lines(c.Happened)), body.Height()/4)
	area, rest := body.SplitTop(height)
	if roomy {
		_, rest = rest.SplitTop(1)
	}
	area.ShadeAll(t.Wash(t.Accent, 0.1))
	for y := range height {
		area.Set(0, y, '▌', canvas.Ink(t.Accent))
	}
	text := area.Sub(2, 0, width, height)
	place := fmt.Sprintf("%s %d/%d", c.Lesson, c.Stage, c.Stages)
	if c.Finished && c.Stage < c.Stages {
		place += " · pgdown goes on"
	}
	end := text.TextRight(width-1, 0, place, canvas.Ink(t.Dim))
	text.Sub(0, 0, end-1, 1).Text(0, 0, c.Title, canvas.Strong(t.Accent))
	if c.Finished && c.Happened != "" {
		text.Paragraph(1, c.Happened, canvas.Ink(t.Good))
		return rest
	}
	text.Paragraph(text.Paragraph(1, c.Watch, canvas.Ink(t.Text)), c.Try, canvas.Ink(t.Accent))
	return rest
}

func (d *drawing) sweepChart() *picture.Panel {
	s := d.Caption.Chart
	p := &picture.Panel{Title: s.YLabel, X: Axis{Log: true, Label: s.XLabel}, Y: Axis{Log: true}}
	for i, line := range s.Lines {
		color, marker := d.Theme.Lane(i)
		p.Curves = append(p.Curves, picture.Curve{Series: line, Color: color, Marker: marker, Label: s.Names[i]})
	}
	return p
}
