package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"sgdtui/tui/view"
)

// mostWaiting keeps a key held down behind slow work from acting long after it was let go.
const mostWaiting = 256

func opensForm(key tea.KeyMsg) bool {
	return key.Type == tea.KeyEnter || key.String() == "o" || key.String() == "/"
}

// takesText reports whether the next key may be text. Behind a key that opens a dialog, any may be.
func (m *Model) takesText() bool { return m.form != nil || slices.ContainsFunc(m.waiting, opensForm) }

// press acts on a key now, or keeps it for its turn.
func (m *Model) press(key tea.KeyMsg) {
	switch mayBeText := m.takesText(); {
	case m.leaving != staying:
		if key.Type == tea.KeyCtrlC { // whoever insists need not wait for an export
			m.exit()
		}
	case key.Type == tea.KeyCtrlC, key.String() == "q" && !mayBeText:
		m.quit()
	case key.Type == tea.KeyEsc && m.Status.Busy != "":
		m.interrupt()
	case m.mayAct(key) && (len(m.waiting) == 0 || !mayBeText && m.turnOf(key) == atOnce):
		m.keepViewsToExport()
		m.act(key)
	case len(m.waiting) < mostWaiting:
		m.waiting = append(m.waiting, key)
		if m.running != nil {
			m.track.yield.Store(true)
			m.watch()
		}
	}
}

func (m *Model) turnOf(key tea.KeyMsg) turn {
	if m.form != nil {
		if key.Type == tea.KeyEnter {
			return whenIdle
		}
		return atOnce
	}
	b, _, _ := findBinding(key)
	return b.turn
}

func (m *Model) mayAct(key tea.KeyMsg) bool {
	if m.running == nil {
		return true
	}
	if m.Frame == nil {
		return false
	}
	turn := m.turnOf(key)
	return turn == atOnce || turn == inOrder && m.running.doing == ""
}

func (m *Model) takeWaitingKeys() {
	if m.leaving == staying {
		m.keepStartMoving()
	}
	for len(m.waiting) > 0 && m.mayAct(m.waiting[0]) {
		key := m.waiting[0]
		m.waiting = m.waiting[1:]
		m.act(key)
	}
	if len(m.waiting) > 0 {
		m.track.yield.Store(true)
	} else {
		m.overtaken = nil
	}
}

func (m *Model) act(key tea.KeyMsg) {
	if m.form != nil {
		m.formKey(key)
		return
	}
	b, which, found := findBinding(key)
	if !found || !m.ShowsRace() && !slices.Contains([]string{"q", " ", "pgdown", "pgup", "home", "t", "?", "esc"}, key.String()) {
		return
	}
	m.Message = view.Message{}
	if key.Type != tea.KeyEsc && !slices.Contains([]string{"?", "A", "D"}, key.String()) {
		m.closeBoxes()
	}
	b.act(m, which)
}
