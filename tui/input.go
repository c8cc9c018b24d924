package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"sgdtui/tui/view"
)

// mostWaiting keeps a key held down behind slow work from acting long after it was let go.
const mostWaiting = 256

// keystroke is a key that was pressed, or a text that was pasted.
type keystroke struct {
	name   string  // as the bindings have it
	isText bool    // it is typed into a field, and does not edit what is there
	msg    tea.Msg // for a field's text input
}

func pressed(msg tea.KeyPressMsg) keystroke { return keystroke{msg.String(), msg.Text != "", msg} }

// pasted has a name that is bound to nothing, so that no text acts as keys.
func pasted(msg tea.PasteMsg) keystroke { return keystroke{"paste", true, msg} }

func opensForm(key keystroke) bool {
	return key.name == "enter" || key.name == "o" || key.name == "/"
}

// awaitsFigure reports whether the key E waits its turn. The view must then stay as it is.
func (m *Model) awaitsFigure() bool {
	return slices.ContainsFunc(m.waiting, func(key keystroke) bool { return key.name == "E" })
}

// press acts on a key now, or keeps it for its turn.
func (m *Model) press(key keystroke) {
	// Behind a key that opens a form, any key may be text.
	mayBeText := m.form != nil || slices.ContainsFunc(m.waiting, opensForm)
	switch {
	case m.leaving != staying:
		if key.name == "ctrl+c" { // whoever insists need not wait for an export
			m.exit()
		}
	case key.name == "ctrl+c", key.name == "q" && !mayBeText:
		m.quit()
	case key.name == "esc" && m.Status.Busy != "":
		m.interrupt()
	case m.mayAct(key) && (len(m.waiting) == 0 || !mayBeText && m.turnOf(key) == atOnce && !m.awaitsFigure()):
		m.act(key)
	case len(m.waiting) < mostWaiting:
		m.waiting = append(m.waiting, key)
		if m.running != nil {
			m.worker.yield.Store(true)
			m.showProgress()
		}
	}
}

func (m *Model) turnOf(key keystroke) turn {
	if m.form != nil {
		if key.name == "enter" {
			return whenIdle
		}
		return atOnce
	}
	b, _, _ := findBinding(key)
	return b.turn
}

func (m *Model) mayAct(key keystroke) bool {
	if m.running == nil {
		return true
	}
	if m.Frame == nil {
		return false
	}
	turn := m.turnOf(key)
	return turn == atOnce || turn == inOrder && m.running.isTicks()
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
		m.worker.yield.Store(true)
	}
}

var (
	keysThatNeedNoRace = []string{"q", "space", "pgdown", "pgup", "home", "t", "?", "esc"}
	// keysOfBoxes open and close the boxes over the view themselves. Any other key closes them.
	keysOfBoxes = []string{"?", "A", "D", "esc"}
)

func (m *Model) act(key keystroke) {
	if m.form != nil {
		m.formKey(key)
		return
	}
	b, which, found := findBinding(key)
	if !found || !m.ShowsRace() && !slices.Contains(keysThatNeedNoRace, key.name) {
		return
	}
	m.Message = view.Message{}
	if !slices.Contains(keysOfBoxes, key.name) {
		m.Box = view.NoBox
	}
	b.act(m, which)
}

// withRepeats takes the presses of two opposite keys that wait their turn, and adds them to a direction. So
// a key that is held down never gets ahead of the picture.
func (m *Model) withRepeats(direction int, forward, back string) int {
	for ; len(m.waiting) > 0; m.waiting = m.waiting[1:] {
		switch m.waiting[0].name {
		case forward:
			direction++
		case back:
			direction--
		default:
			return direction
		}
	}
	return direction
}
