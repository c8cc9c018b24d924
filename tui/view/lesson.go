package view

import (
	"slices"
	"strings"

	"sgdtui/internal/lesson"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/internal/race/metrics"
	"sgdtui/tui/view/charts"
)

// Caption is a lesson's stage, and how far it has come.
type Caption struct {
	*lesson.Stage
	Lesson *lesson.Lesson
	Number int // of the stage, from 1

	Ready      bool // its race has opened, or its sweep has run
	Chart      *lesson.Chart
	Revealed   int                // how many of the sweep's values are on show
	Conclusion *lesson.Conclusion // nil until the run has ended and been judged
}

// NewCaption is a lesson's stage, counted from 1, before it has opened.
func NewCaption(l *lesson.Lesson, number int) *Caption {
	stage := &l.Stages[number-1]
	return &Caption{Stage: stage, Lesson: l, Number: number, Ready: stage.Text != ""}
}

// ShowsRace reports whether the frame is on the screen. A lesson's sweep or text may have its place.
func (s *State) ShowsRace() bool {
	c := s.Caption
	return s.Frame != nil && (c == nil || c.Ready && c.Sweep == nil && c.Text == "")
}

// ShowsSweep reports whether a lesson's sweep has the screen.
func (s *State) ShowsSweep() bool { return s.Caption != nil && s.Caption.Chart != nil }

// Arrange shows the frame as the caption's stage asks.
func (s *State) Arrange(c *Caption) {
	column := func(name string) metrics.Column {
		if column, named := lesson.ColumnNamed(name); named {
			return column
		}
		return Automatic
	}
	s.Page = FirstPage(s.Frame.Lab)
	if page, named := PageNamed(c.View); named && slices.Contains(s.Pages(), page) {
		s.Page = page
	}
	s.Enlarged, s.Column, s.X, s.LogX, s.LinearY = c.Panel, column(c.Column), column(c.X), c.LogX, c.LinearY
	s.Ghosts, s.Zoom, s.Cursor, s.YRange, s.Beside, s.Smoothing = nil, nil, nil, nil, nil, 0
	s.Selected, s.AllSelected, s.Slots = s.Frame.Lanes[max(s.laneIndex(c.Select), 0)].Number, false, c.Lesson.Slots(s.Frame.Spec.Lanes)
	if c.XRange != nil {
		s.Zoom = &Window{c.XRange[0], c.XRange[1]}
	}
	if c.YRange != nil {
		s.YRange = &charts.Range{Min: c.YRange[0], Max: c.YRange[1]}
	}
	if c.Beside != nil {
		s.Beside = []metrics.Column{}
		for _, name := range *c.Beside {
			s.Beside = append(s.Beside, column(name))
		}
	}
}

// isWaiting reports whether the stage has yet to be started.
func (s *State) isWaiting() bool {
	if !s.ShowsRace() {
		return s.ShowsSweep() && s.Status.Paused && s.Caption.Revealed == 0
	}
	return s.Status.Paused && !s.Frame.Done && !slices.ContainsFunc(s.Frame.Lanes, func(l race.LaneFrame) bool { return l.Iteration() > 0 })
}

func wrapped(text string, width int, style canvas.Style) (lines []textLine) {
	if text != "" {
		for _, line := range canvas.Wrap(text, width) {
			lines = append(lines, textLine{{line, style}})
		}
	}
	return lines
}

// clipped keeps so many lines, and says so if that loses any.
func clipped(lines []textLine, most int, style canvas.Style) []textLine {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:max(most-1, 0)], textLine{{"… a larger terminal shows the rest", style}})
}

// stageText sets a stage's text in a column that is easy to read.
func (d *drawing) stageText(body canvas.Area) {
	width := min(body.Width()-2, 76)
	var lines []textLine
	for _, paragraph := range d.Caption.Paragraphs() {
		if lines = append(lines, nil); !paragraph.Listing {
			lines = append(lines, wrapped(paragraph.Text, width, canvas.Ink(d.Theme.Text))...)
			continue
		}
		for line := range strings.SplitSeq(paragraph.Text, "\n") {
			lines = append(lines, textLine{{line, canvas.Strong(d.Theme.Accent)}})
		}
	}
	lines = clipped(lines, body.Height(), canvas.Ink(d.Theme.Dim))
	left := (body.Width() - width) / 2
	column := body.Sub(left, (body.Height()-len(lines))/3, body.Width()-left, len(lines))
	drawLines(column, lines)
}
