// Package view draws the dashboard. Drawing is a function of a State, and computes nothing about
// the race.
package view

import (
	"image"
	"maps"
	"slices"
	"sort"
	"strings"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
	"sgdtui/solvers"
	"sgdtui/themes"
	"sgdtui/tui/chart"
	"sgdtui/tui/scene"
)

// Page is one of the views.
type Page int

// The pages.
const (
	Overview Page = iota
	SideBySide
	ModelPage
	TheoryPage
	NumPages
)

// Automatic is a column that nobody has chosen, so that the race decides.
const Automatic race.Column = -1

// Charted lists the columns that the main chart can show.
var Charted = []race.Column{
	race.TrainLoss, race.Gap, race.Objective, race.ValLoss, race.ValAccuracy, race.TrainAccuracy, race.GradNorm,
	race.GradVariance, race.GradBias, race.Distance, race.StepSize, race.BatchSize, race.Nonzeros,
}

// State is all that is on the screen.
type State struct {
	Theme  *themes.Theme
	Frame  *race.Frame // nil until the race has opened
	Ghosts []Ghost
	Slots  map[int]int // each lane's place in the palette

	Selected    int // a lane's number
	AllSelected bool

	Page       Page
	FullScreen bool
	Enlarged   int     // the view's panel that has all its room, from 1; 0 for none
	Pixels     *Pixels // nil draws in cells
	Slice      scene.Slice
	Column, X  race.Column
	LogX       bool
	LinearY    bool
	Smoothing  int      // an index into SmoothingRadii
	Zoom       *Window  // nil follows the race
	Cursor     *float64 // on the x axis

	Status  Status
	Message Message
	Keys    []KeyHint // the line of keys, most useful first
	Help    []KeyGroup
	About   []string // paragraphs in a box; nil while it is closed
	Form    *Form
	Caption *Caption

	Boundary  *scene.Boundary
	Landscape *scene.Landscape
	Theory    *Theory
	space     *scene.Space
}

// Pixels describes a terminal that draws them.
type Pixels struct {
	Cell       image.Point // the size of one
	Paper, Ink themes.Color
}

// Image is a part of the screen that is drawn in pixels, under any text in its cells.
type Image struct {
	Cells image.Rectangle
	// Paint draws on a background that is already there. It may run later, on any goroutine.
	Paint func(dst *image.RGBA)
}

// Copy is a state that stays as it is while this one changes.
func (s *State) Copy() *State {
	c := *s
	c.Slots = maps.Clone(s.Slots)
	if s.Caption != nil {
		c.Caption = new(*s.Caption)
	}
	return &c
}

// What the keys and the mouse need of a chart.
type (
	Axis   = chart.Axis
	Plot   = chart.Plot
	Series = chart.Series
)

// SmoothingRadii are the points averaged on each side, for each level of smoothing.
var SmoothingRadii = []int{0, 4, 16}

// Ghost is a lane's curve from before a restart.
type Ghost struct {
	Lane  int
	Slot  int
	Curve race.Curve
}

// Window is a range of the x axis.
type Window struct{ Min, Max float64 }

// Status is what the race is doing.
type Status struct {
	Paused bool
	Speed  float64 // ticks a second asked for; infinite for as many as possible
	Rate   float64 // ticks a second achieved
	Pace   race.Pace
	Busy   string  // long work in hand
	Share  float64 // how much of it is done; negative if unknown
}

// Message is a line for the user.
type Message struct {
	Text    string
	Trouble bool
}

// Layout says where things went, for the mouse.
type Layout struct {
	Plots []chart.Plot
	Lanes map[int]image.Rectangle // rows of the table, by lane number
	// Panels are the view's panels. While one is enlarged, the others are empty.
	Panels  []image.Rectangle
	Tabs    map[Page]image.Rectangle
	Images  []Image
	Covered []image.Rectangle // by boxes and messages, so that no image may show there
}

// Lane is the selected lane.
func (s *State) Lane() *race.LaneFrame { return &s.Frame.Lanes[s.LaneIndex()] }

// LaneIndex is the selected lane's place in the frame.
func (s *State) LaneIndex() int {
	return max(slices.IndexFunc(s.Frame.Lanes, func(l race.LaneFrame) bool { return l.Number == s.Selected }), 0)
}

func (s *State) isSelected(lane *race.LaneFrame) bool {
	return s.AllSelected || lane.Number == s.Selected
}

func (s *State) look(lane int) (themes.Color, rune) { return s.Theme.Lane(s.Slots[lane]) }

// Has reports whether any lane records the column.
func (s *State) Has(c race.Column) bool {
	if c == race.Gap && s.Frame.Lab.Large() {
		return false // only its first and last rows have one
	}
	return slices.ContainsFunc(s.Frame.Lanes, func(l race.LaneFrame) bool { return !number.IsAbsent(l.Median.Now[c]) })
}

// MainColumn is what the main chart shows: the user's choice, else the gap if there is one, else the loss.
func (s *State) MainColumn() race.Column {
	switch {
	case s.Column != Automatic && s.Has(s.Column):
		return s.Column
	case s.Has(race.Gap):
		return race.Gap
	}
	return race.TrainLoss
}

// XColumn is the x axis: the user's choice, else epochs if an iteration means different work in
// different lanes.
func (s *State) XColumn() race.Column {
	if s.X != Automatic {
		return s.X
	}
	if CostsDiffer(s.Frame) {
		return race.Epochs
	}
	return race.Iteration
}

// CostsDiffer reports whether an iteration means different work in different lanes.
func CostsDiffer(frame *race.Frame) bool {
	first := costOf(frame.Lanes[0].Method)
	return len(frame.Lanes) > 1 && slices.ContainsFunc(frame.Lanes, func(lane race.LaneFrame) bool {
		return costOf(lane.Method) != first || costOf(lane.Settings) != first
	})
}

// costOf is equal for settings whose iterations cost the same, set-up aside.
func costOf(settings solvers.Settings) string {
	m := settings.Method()
	cost := strings.TrimSuffix(m.Cost, ", and n at first")
	if !slices.Contains([]string{"b", "2b", "n"}, cost) {
		cost += ownOptions(settings)
	}
	return cost + " " + settings.Text("batch")
}

// Extent is how far the furthest lane has come on the x axis, and the first x above 0.
func (s *State) Extent() (first, last float64) {
	x := s.XColumn()
	for i := range s.Frame.Lanes {
		curve := &s.Frame.Lanes[i].Median
		last = max(last, curve.Now[x])
		if xs := curve.Rows[x]; len(xs) > 1 && xs[1] > 0 && (first == 0 || xs[1] < first) {
			first = xs[1]
		}
	}
	if first == 0 {
		first = min(last, 1)
	}
	return first, last
}

// XAxis is the x axis that all charts share.
func (s *State) XAxis() chart.Axis {
	x := s.XColumn()
	axis := chart.Axis{Log: s.LogX, Label: x.String()}
	first, last := s.Extent()
	switch {
	case s.Zoom != nil:
		axis.Min, axis.Max = s.Zoom.Min, s.Zoom.Max
	case last == 0 && s.LogX:
		axis.Min, axis.Max = 1, 10
	case s.LogX:
		axis.Min, axis.Max = first, chart.RoundUp(max(last, 10*first))
	case x == race.Iteration:
		axis.Max = chart.RoundUp(max(last, 10))
	default:
		axis.Max = chart.RoundUp(last)
	}
	return axis
}

// RowAt is the curve's row nearest to a place on the x axis.
func RowAt(curve *race.Curve, x race.Column, at float64) race.Row {
	xs := curve.Rows[x]
	after := sort.SearchFloat64s(xs, at)
	row := curve.Now
	if after < len(xs) {
		row = curve.Rows.Row(after)
	}
	if after > 0 && at-xs[after-1] < row[x]-at {
		return curve.Rows.Row(after - 1)
	}
	return row
}

// reading is the lane's row under the cursor, or else its latest.
func (s *State) reading(lane *race.LaneFrame) race.Row {
	if s.Cursor == nil {
		return lane.Position
	}
	return RowAt(&lane.Median, s.XColumn(), *s.Cursor)
}

// ownOptions lists the method's own options that have been set, as in " option=b".
func ownOptions(settings solvers.Settings) string {
	text := ""
	for _, o := range settings.Method().Options {
		if !o.IsCommon() && settings.Text(o.Name) != o.Default {
			text += " " + o.Name + "=" + settings.Text(o.Name)
		}
	}
	return text
}

// ShowsSweep reports whether a lesson's sweep has the screen, in place of a race.
func (s *State) ShowsSweep() bool { return s.Caption != nil && s.Caption.Chart != nil }
