package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

// quitGrace is how long the keys typed before q have to take effect.
const quitGrace = time.Second / 4

// leaving is how far the dashboard is on its way out.
type leaving int

const (
	staying          leaving = iota
	finishingKeys            // those that were typed before q
	finishingExports         // and none of the other keys
	cutShort                 // by a signal or by the terminal's end, so no result may replace a file
)

// quit ends the dashboard promptly, but not before the exports that were asked for are written.
func (m *Model) quit() {
	m.leaving = finishingKeys
	m.worker.yield.Store(true)
	m.after(quitGrace, func() {
		m.leaving = finishingExports
		var exports []keystroke
		for _, key := range m.waiting {
			if m.form != nil || opensForm(key) { // the rest is text
				break
			}
			if key.name == "e" || key.name == "E" {
				exports = append(exports, key)
			}
		}
		m.waiting = exports
	})
}

func (m *Model) keepLeaving() {
	switch {
	case m.running != nil && m.running.exports:
	case len(m.waiting) == 0 && (m.running == nil || m.leaving == finishingExports):
		m.exit()
	case m.leaving == finishingExports:
		m.running.cancel()
	}
}

func (m *Model) exit() { m.cmds = append(m.cmds, tea.Quit) }
