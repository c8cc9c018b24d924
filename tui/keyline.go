package tui

import (
	"slices"
	"strings"

	"sgdtui/tui/view"
	"sgdtui/tui/view/dialog"
)

// hints reads keys and their actions from a text such as "q:quit|?:help".
func hints(text string) (list []dialog.KeyHint) {
	for item := range strings.SplitSeq(text, "|") {
		key, action, _ := strings.Cut(item, ":")
		list = append(list, dialog.KeyHint{Key: key, Action: action})
	}
	return list
}

const pageTurns = "pgdn:next|pgup:back"

// keyLine lists the keys most useful just now. As many show as fit, and the last two always do.
func (m *Model) keyLine() []dialog.KeyHint {
	var line []dialog.KeyHint
	switch {
	case m.ShowsRace():
		line = m.raceKeys()
	case m.ShowsSweep():
		line = hints(m.runKeys())
	case m.Caption == nil || m.running != nil:
		line = hints("esc:cancel")
	case !m.Caption.Ready:
		line = hints("home:try again|" + pageTurns)
	default:
		line = hints(pageTurns)
	}
	return append(line, hints("?:help|q:quit")...)
}

// runKeys are space and, in a lesson, the keys of its stages.
func (m *Model) runKeys() string {
	keys := "space:pause"
	if m.Caption != nil && m.ShowsRace() && m.Frame.Done {
		keys = "space:run on"
	} else if m.Status.Paused {
		keys = "space:run"
	}
	if m.Caption != nil {
		keys += "|" + pageTurns + "|home:afresh"
	}
	return keys
}

func (m *Model) raceKeys() []dialog.KeyHint {
	var dial []dialog.KeyHint
	if _, has := m.dial(); has && (m.Page == view.GeometryPage || m.Steady || m.dialed != "") {
		dial = []dialog.KeyHint{{Key: "{}", Action: m.dialText()}}
	}
	if m.Cursor != nil {
		const keys = "←→:move|↑↓:zoom|0:all|b:rewind here|k:column|i:close|w:smooth|z:enlarge|shift+←→:jump"
		return slices.Concat(dial, hints(keys))
	}
	keys := m.arrowKeys() + m.runKeys()
	if m.HasSymbols() {
		keys += "|D:definitions"
	}
	if m.Steps() {
		keys += "|.:one iteration"
	}
	keys += "|tab:lane|m/:method|+-:step|[]:batch"
	if dial != nil {
		keys += "|j:option"
	}
	keys += "|v:view|e:export|<>:speed|s:seed|d:schedule|enter:edit|f:fork|b:rewind|u:undo" +
		"|i:cursor|o:setup|T:tune|t:theme"
	return slices.Concat(dial, hints(keys))
}

// arrowKeys say what the arrows do in a view that has its own use for them.
func (m *Model) arrowKeys() string {
	switch {
	case m.MovesStart():
		return "←↑↓→:start|"
	case m.CanSlice():
		return "↑↓:slice|←→:axes|"
	case m.PicksImage():
		return "←→:image|"
	case m.PicksUnit():
		return "←→:unit|"
	case m.Page == view.ProximalPage:
		return "←→:weight|"
	}
	return ""
}
