// Package view draws the dashboard. Drawing is a function of a State, and computes nothing about
// the race.
package view

import (
	"image"
	"maps"
	"math"
	"slices"
	"sort"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/charts"
)

// Automatic is a column that nobody has chosen, so that the race decides.
const Automatic metrics.Column = -1

// State is all that is on the screen.
type State struct {
	Theme  *themes.Theme
	Frame  *race.Frame // nil until the race has opened
	Ghosts []Ghost
	Slots  map[int]int // each lane's place in the palette

	Selected    int // a lane's number
	AllSelected bool

	Page      Page
	Enlarged  int     // the view's panel that has all its room, from 1; 0 for none
	Pixels    *Pixels // nil draws in cells
	Slice     scene.Slice
	Image     int // the training row whose feature maps are shown
	Unit      int // of the network, or the weight, whose numbers are worked out; any number will do
	Column, X metrics.Column
	LogX      bool
	LinearY   bool
	Smoothing int              // an index into SmoothingRadii
	Zoom      *Window          // nil follows the race
	Cursor    *float64         // on the x axis
	YRange    *charts.Range    // of the main chart; nil fits the curves
	Beside    []metrics.Column // the charts beside the main one; nil leaves the choice to the view
	Labels    []string         // the lanes' names, in place of their own
	NoBounds  bool
	Steady    bool // the race is being moved by hand, so the ranges of its plane hold still
	Raw       bool // noisy curves get no trend

	Status  Status
	Message Message
	Keys    []KeyHint // the line of keys, most useful first
	Help    []KeyGroup
	About   []string // paragraphs in a box; nil while it is closed
	Defines bool     // the box of the view's definitions is open
	Form    *Form
	Caption *Caption

	results map[string]any // of the studies, by name
	held    map[any]any    // the choices that an animation keeps; see hold
}

// Pixels describes a terminal that draws them.
type Pixels struct {
	Cell       picture.Point // the size of one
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
	c.Slots, c.results = maps.Clone(s.Slots), maps.Clone(s.results)
	if s.Caption != nil {
		c.Caption = new(*s.Caption)
	}
	return &c
}

// Axis is a range of values and how it is shown.
type Axis = picture.Axis

// Series is points in order of x.
type Series = picture.Series

// Plot says where a chart's data went on the screen.
type Plot struct {
	Bounds image.Rectangle
	X      Axis
}

// XAt is the x at the middle of a column of the screen.
func (p Plot) XAt(column int) float64 {
	return p.X.At((float64(column-p.Bounds.Min.X) + 0.5) / float64(max(p.Bounds.Dx(), 1)))
}

// Plane says where a picture of the weights went. With one weight, its Y has no range.
type Plane struct {
	Plot
	Y Axis
}

// At is the weights at the middle of a cell of the screen.
func (p Plane) At(cell image.Point) picture.Point {
	up := (float64(p.Bounds.Max.Y-cell.Y) - 0.5) / float64(p.Bounds.Dy())
	return picture.Point{X: p.XAt(cell.X), Y: p.Y.At(up)}
}

// SmoothingRadii are the points averaged on each side, for each level of smoothing.
var SmoothingRadii = []int{0, 4, 16}

// Ghost is a lane's curve from before a restart.
type Ghost struct {
	Lane  int
	Slot  int
	Curve metrics.Curve
}

// Window is a range of an axis.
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
	Plots    []Plot                  // the charts along the race's x axis
	Planes   []Plane                 // the pictures on which a click moves the start
	Drawings []*picture.Drawing      // every picture
	Lanes    map[int]image.Rectangle // rows of the table, by lane number
	// Panels are the view's panels. While one is enlarged, the others are empty.
	Panels  []image.Rectangle
	Tabs    map[Page]image.Rectangle
	Images  []Image
	Covered []image.Rectangle // by boxes and messages, so that no image may show there
}

// Lane is the selected lane.
func (s *State) Lane() *race.LaneFrame { return &s.Frame.Lanes[s.LaneIndex()] }

// LaneIndex is the selected lane's place in the frame.
func (s *State) LaneIndex() int { return max(s.laneIndex(s.Selected), 0) }

// laneIndex is −1 for a lane that has gone.
func (s *State) laneIndex(number int) int {
	for i := range s.Frame.Lanes {
		if s.Frame.Lanes[i].Number == number {
			return i
		}
	}
	return -1
}

// laneThat is the selected lane if it suits a view, or else the first that does; nil if none does.
func (s *State) laneThat(suits func(solvers.Settings) bool) *race.LaneFrame {
	if suits(s.Lane().Settings) {
		return s.Lane()
	}
	if at := slices.IndexFunc(s.Frame.Lanes, func(l race.LaneFrame) bool { return suits(l.Settings) }); at >= 0 {
		return &s.Frame.Lanes[at]
	}
	return nil
}

func (s *State) isSelected(lane *race.LaneFrame) bool {
	return s.AllSelected || lane.Number == s.Selected
}

func (s *State) look(lane int) (themes.Color, rune) { return s.Theme.Lane(s.Slots[lane]) }

// Has reports whether any lane records the column.
func (s *State) Has(c metrics.Column) bool {
	if c == metrics.Gap && s.Frame.Lab.Large() {
		return false // only its first and last rows have one
	}
	return slices.ContainsFunc(s.Frame.Lanes, func(l race.LaneFrame) bool { return !number.IsAbsent(l.Median.Now[c]) })
}

// MainColumn is what the main chart shows: the user's choice, else the gap if there is one, else the loss.
func (s *State) MainColumn() metrics.Column {
	switch {
	case s.Column != Automatic && s.Has(s.Column):
		return s.Column
	case s.Has(metrics.Gap):
		return metrics.Gap
	}
	return metrics.TrainLoss
}

// XColumn is the x axis: the user's choice, else epochs if an iteration means different work in
// different lanes.
func (s *State) XColumn() metrics.Column {
	if s.X != Automatic {
		return s.X
	}
	if CostsDiffer(s.Frame) {
		return metrics.Epochs
	}
	return metrics.Iteration
}

// CostsDiffer reports whether an iteration means different work in different lanes.
func CostsDiffer(frame *race.Frame) bool {
	if lab := frame.Lab; lab.Problem.IsFunction() && lab.Noise() == 0 {
		return false // a batch of any size gives the exact gradient
	}
	shape, cheapest, dearest := frame.Lab.Train.Shape(), math.Inf(1), 0.0
	for i := range frame.Lanes {
		for _, settings := range []solvers.Settings{frame.Lanes[i].Method, frame.Lanes[i].Settings} {
			cost := settings.EvalsPerIteration(shape)
			if settings.Method().Scheme == engine.GrowingBatch {
				cost = math.Inf(1)
			}
			cheapest, dearest = min(cheapest, cost), max(dearest, cost)
		}
	}
	return len(frame.Lanes) > 1 && (dearest > 1.001*cheapest || math.IsInf(dearest, 1))
}

func (s *State) summaries() []*metrics.Summary {
	summaries := make([]*metrics.Summary, len(s.Frame.Lanes))
	for i := range summaries {
		summaries[i] = &s.Frame.Lanes[i].Summary
	}
	return summaries
}

// Extent is the first x above 0, and how far the furthest lane has come on the x axis.
func (s *State) Extent() (first, last float64) { return charts.Extent(s.XColumn(), s.summaries()...) }

// XAxis is the x axis that all charts share.
func (s *State) XAxis() Axis {
	axis := charts.XAxis(s.XColumn(), s.LogX, s.summaries()...)
	if s.Zoom != nil {
		axis.Min, axis.Max = s.Zoom.Min, s.Zoom.Max
	}
	return axis
}

// RowAt is the curve's row nearest to a place on the x axis.
func RowAt(curve *metrics.Curve, x metrics.Column, at float64) metrics.Row {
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
func (s *State) reading(lane *race.LaneFrame) metrics.Row {
	if s.Cursor == nil {
		return lane.Position
	}
	return RowAt(&lane.Median, s.XColumn(), *s.Cursor)
}
