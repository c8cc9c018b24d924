// Package view draws the dashboard. Drawing is a function of a State, and computes nothing about
// the race. Each view says here what it studies and where its panels go, and the packages below make
// the panels.
package view

import (
	"maps"
	"reflect"
	"slices"

	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/dialog"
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
	Zoom      *picture.Span    // nil follows the race
	Cursor    *float64         // on the x axis
	YRange    *picture.Span    // of the main chart; nil fits the curves
	Beside    []metrics.Column // the charts beside the main one; nil leaves the choice to the view
	Labels    []string         // the lanes' names, in place of their own
	NoBounds  bool
	Steady    bool // the race is being moved by hand, so the ranges of its plane hold still
	Raw       bool // noisy curves get no trend

	Status  Status
	Message Message
	Keys    []dialog.KeyHint // the line of keys, most useful first
	Box     Box              // that is open
	Help    []dialog.KeyGroup
	About   []string // paragraphs
	Form    *dialog.Form
	Caption *Caption

	results map[reflect.Type]any // of the studies
	held    map[any]any          // the choices that an animation keeps; see hold
}

// Box is what can open over the view, to be read.
type Box int

// The boxes.
const (
	NoBox Box = iota
	HelpBox
	AboutBox // what is being learnt, and what was noticed on the way
	DefinitionsBox
)

// Pixels describes a terminal that draws them.
type Pixels struct {
	Cell       picture.Point // the size of one
	Paper, Ink themes.Color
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

// SmoothingRadii are the [picture.Panel.Smooth] of each level of smoothing.
var SmoothingRadii = []int{0, 3, 12}

// Ghost is a lane's curve from before a restart.
type Ghost struct {
	Lane  int
	Slot  int
	Curve metrics.Curve
}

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

// Lane is the selected lane.
func (s *State) Lane() *race.LaneFrame { return &s.Frame.Lanes[s.LaneIndex()] }

// LaneIndex is the selected lane's place in the frame.
func (s *State) LaneIndex() int { return max(s.laneIndex(s.Selected), 0) }

// laneIndex is −1 for a lane that has gone.
func (s *State) laneIndex(number int) int {
	return slices.IndexFunc(s.Frame.Lanes, func(l race.LaneFrame) bool { return l.Number == number })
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
