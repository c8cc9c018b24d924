package view

import (
	"slices"
	"strings"

	"sgdtui/internal/lesson"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/internal/race/metrics"
	"sgdtui/tui/view/styled"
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
		if column, named := metrics.Named(name); named {
			return column
		}
		return Automatic
	}
	s.Page = FirstPage(s.Frame.Lab)
	if page, named := PageNamed(c.View); named && slices.Contains(s.Pages(), page) {
		s.Page = page
	}
	s.Enlarged, s.Column, s.X, s.LogX, s.LinearY = c.Panel, column(c.Column), column(c.X), c.LogX, c.LinearY
	s.Zoom, s.YRange = spanOf(c.XRange), spanOf(c.YRange)
	s.Ghosts, s.Cursor, s.Beside, s.Smoothing = nil, nil, nil, 0
	s.Selected, s.AllSelected = s.Frame.Lanes[max(s.laneIndex(c.Select), 0)].Number, false
	s.Slots = c.Lesson.Slots(s.Frame.Spec.Lanes)
	if c.Beside != nil {
		s.Beside = []metrics.Column{}
		for _, name := range *c.Beside {
			s.Beside = append(s.Beside, column(name))
		}
	}
}

// spanOf is a stage's range, or nil if it has none.
func spanOf(ends []float64) *picture.Span {
	if ends == nil {
		return nil
	}
	return &picture.Span{Min: ends[0], Max: ends[1]}
}

// isWaiting reports whether the stage has yet to be started.
func (s *State) isWaiting() bool {
	if !s.ShowsRace() {
		return s.ShowsSweep() && s.Status.Paused && s.Caption.Revealed == 0
	}
	hasBegun := func(l race.LaneFrame) bool { return l.Iteration() > 0 }
	return s.Status.Paused && !s.Frame.Done && !slices.ContainsFunc(s.Frame.Lanes, hasBegun)
}

// stageText sets a stage's text in a column that is easy to read.
func (d *drawing) stageText(body canvas.Area) {
	width := min(body.Width()-2, 76)
	var lines []styled.Line
	for _, paragraph := range d.Caption.Paragraphs() {
		lines = append(lines, nil)
		if !paragraph.Listing {
			lines = append(lines, styled.Ink(paragraph.Text, d.Theme.Text).Wrap(width)...)
			continue
		}
		for line := range strings.SplitSeq(paragraph.Text, "\n") {
			lines = append(lines, styled.Line{styled.Strong(line, d.Theme.Accent)})
		}
	}
	lines = styled.Clipped(lines, body.Height(), d.Theme)
	left := (body.Width() - width) / 2
	column := body.Sub(left, (body.Height()-len(lines))/3, body.Width()-left, len(lines))
	styled.Draw(column, lines...)
}
