package tui

import (
	"context"

	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/solvers"
)

// change is a step from the present race to another.
type change struct {
	name string // for the message when it is undone
	spec config.Spec
	// plan works the spec out, if that takes time.
	plan         func(context.Context) (config.Spec, error)
	leavesGhosts bool                       // the present curves stay as ghosts
	versions     map[string]*solvers.Method // of the method files, if it changes them
	// rerun runs the race on once it has changed, in place of what a lesson would do. Such a change is
	// undone together with those of its name just before it.
	rerun  func(context.Context, *race.Race) error
	done   func()
	failed func(error)
}

type undoStep struct {
	name     string
	spec     config.Spec
	selected int
	versions map[string]*solvers.Method
}

const mostUndoSteps = 200

// makeChange makes a change that u can undo.
func (m *Model) makeChange(c change) {
	before := undoStep{c.name, m.Frame.Spec, m.Selected, m.watcher.versions}
	lab, ghosts, stage := m.Frame.Lab, m.ghosts(), m.Caption
	if c.versions == nil {
		c.versions = m.watcher.versions
	}
	m.start(&job{
		doing: "making " + c.name, failed: c.failed,
		run: func(ctx context.Context, r *race.Race) (err error) {
			spec := c.spec
			if c.plan != nil {
				spec, err = c.plan(ctx)
			}
			if err != nil {
				return err
			}
			if c.leavesGhosts { // a fresh race, whatever space did to the last
				r.StopConverged(m.options.Lesson == nil)
			}
			if c.leavesGhosts && stage != nil {
				spec = stage.Budgeted(spec)
			}
			err = r.Become(ctx, withVersions(spec, c.versions))
			switch {
			case err != nil:
				return err
			case c.rerun != nil:
				return c.rerun(ctx, r)
			case stage == nil || !r.Done():
				return nil
			}
			return stage.RunOn(ctx, r) // so that a change made after the end shows its effect
		},
		done: func() {
			if last := len(m.undo) - 1; c.rerun == nil || last < 0 || m.undo[last].name != c.name {
				m.undo = append(m.undo[max(len(m.undo)-mostUndoSteps+1, 0):], before)
			}
			m.watcher.versions = c.versions
			if c.leavesGhosts && m.Frame.Lab == lab {
				m.Ghosts, m.Zoom, m.Cursor = ghosts, nil, nil
			}
			c.done()
		},
	})
}

// undoLast returns the whole race to the moment before the last change.
func (m *Model) undoLast() {
	if len(m.undo) == 0 {
		m.say("There is nothing to undo.")
		return
	}
	last := m.undo[len(m.undo)-1]
	m.start(&job{
		doing: "undoing " + last.name,
		run:   func(ctx context.Context, r *race.Race) error { return r.Become(ctx, last.spec) },
		done: func() {
			m.undo, m.Selected, m.Ghosts = m.undo[:len(m.undo)-1], last.selected, nil
			m.watcher.versions = last.versions
			m.say("Back to the moment before " + last.name + ".")
		},
	})
}
