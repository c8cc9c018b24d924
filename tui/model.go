// Package tui is the dashboard: a Bubble Tea model that drives a race.
//
// Update never computes. It hands the race to one command at a time, which returns an immutable
// frame; keys that need the race wait their turn, and all others act at once.
package tui

import (
	"context"
	"reflect"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"sgdtui/internal/lesson"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/picture/pixels"
	"sgdtui/internal/race/autosave"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/export"
	"sgdtui/internal/race/labs"
	"sgdtui/themes"
	"sgdtui/tui/graphics"
	"sgdtui/tui/terminal"
	"sgdtui/tui/view"
)

// Options say what a dashboard opens with.
type Options struct {
	Spec   config.Spec
	Resume bool           // open where Spec stopped, and do not replay it on screen
	Lesson *lesson.Lesson // takes the place of Spec
	Stage  int            // at which the lesson opens, from 1
	Hooks  labs.Hooks

	Speed  float64 // ticks a second; 0 to suit the race, infinite for as many as possible
	Paused bool

	Colors   colorprofile.Profile
	Theme    string // empty to suit the terminal
	Graphics graphics.Protocol

	Folder   string         // for snapshots and figures
	Autosave *autosave.Slot // nil saves nothing
	Results  export.Results
}

// Model is the dashboard's state.
type Model struct {
	view.State
	options Options
	ctx     context.Context
	cancel  func()
	worker  *worker
	running *job        // nil while the race is idle
	waiting []keystroke // keys whose turn has not come
	cmds    []tea.Cmd   // to be returned by this Update
	clock   clock
	saver   *saver
	watcher watcher
	leaving leaving
	onPanic func() // deferred by every goroutine that is spawned

	undo       []undoStep
	form       *form
	stageState *stageState // nil outside a lesson
	drag       drag

	dialed      string         // the option that keys turn, in lanes that have it
	wantedStart *picture.Point // until the race is free to go there

	studies map[reflect.Type]*studyState

	facts     terminal.Facts
	themes    []themes.Theme
	palette   *pixels.Palette
	drawn     bool // nothing has changed since the last frame
	canvas    *canvas.Canvas
	layout    view.Layout
	messageID int
	written   []string // what was exported, to be repeated once the screen has gone
	failure   error    // what went wrong when the screen could no longer say so
}

// New returns a dashboard. Its work stops when ctx ends.
func New(ctx context.Context, options Options) *Model {
	m := &Model{options: options, canvas: canvas.New(options.Colors), worker: newWorker(options.Hooks)}
	m.ctx, m.cancel = context.WithCancel(ctx)
	m.saver = &saver{slot: options.Autosave}
	m.watcher = watcher{files: map[string]*watchedFile{}, cautioned: map[string]bool{}}
	m.Slots, m.studies = map[int]int{}, map[reflect.Type]*studyState{}
	m.onPanic = func() {}
	m.fitTerminal(terminal.Facts{})
	m.Column, m.X, m.Help = view.Automatic, view.Automatic, help()
	m.Status = view.Status{Paused: options.Paused || options.Resume, Speed: options.Speed}
	return m
}

// event is a message that carries its own handling, so that each kind of background work keeps
// its start and its end in one place.
type event = func()

// quietEvent is an event that needs no new frame, unless it shows a message.
type quietEvent func()

// spawn runs work off the screen's goroutine, then its event on it.
func (m *Model) spawn[E event | quietEvent](work func() E) {
	m.cmds = append(m.cmds, func() tea.Msg {
		defer m.onPanic()
		return work()
	})
}

// after runs an event once a delay has passed.
func (m *Model) after[E event | quietEvent](delay time.Duration, e E) {
	m.cmds = append(m.cmds, tea.Tick(delay, func(time.Time) tea.Msg { return e }))
}

// Init implements [tea.Model].
func (m *Model) Init() tea.Cmd {
	if m.options.Lesson != nil {
		m.openStage(max(m.options.Stage, 1))
	} else {
		m.open()
	}
	m.housekeep()
	m.keepWatching(m.options.Spec.Watched()) // from before a long opening
	return m.flush()
}

// Update takes a message, and returns the work that follows from it.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	if _, quiet := msg.(quietEvent); !quiet {
		m.drawn = false
	}
	switch msg := msg.(type) {
	case terminal.Facts:
		m.fitTerminal(msg)
	case tea.KeyPressMsg:
		m.press(pressed(msg))
	case tea.PasteMsg:
		m.press(pasted(msg))
	case tea.MouseMsg:
		m.mouse(msg)
	case event:
		msg()
	case quietEvent:
		msg()
	}
	m.takeWaitingKeys()
	if m.leaving != staying {
		m.keepLeaving()
	} else if m.Frame != nil {
		m.keepWatching(m.Frame.Spec.Watched())
		m.keepPace()
		m.keepStudiesFresh()
	}
	m.keepLesson()
	return m.flush()
}

func (m *Model) flush() tea.Cmd {
	cmd := tea.Batch(m.cmds...)
	m.cmds = nil
	return cmd
}
