package tui

import (
	"cmp"
	"slices"
	"strings"

	"sgdtui/tui/view"
	"sgdtui/tui/view/dialog"
)

// turn is when a key may act.
type turn int

const (
	atOnce   turn = iota // it only changes what is shown
	inOrder              // after the keys before it have had their effect
	whenIdle             // it needs the race to itself
)

// binding is one or more keys, their help and what they do. act gets the place of the key in keys.
type binding struct {
	keys   []string
	shown  string // the keys as the help shows them, if that differs
	action string
	turn   turn
	act    func(m *Model, which int)
}

func one(key, action string, t turn, act func(*Model)) binding {
	return binding{keys: []string{key}, action: action, turn: t, act: func(m *Model, _ int) { act(m) }}
}

// pair binds a key that goes forward and one that goes back.
func pair(forward, back, action string, t turn, act func(m *Model, direction int)) binding {
	either := func(m *Model, which int) { act(m, 1-2*which) }
	return binding{keys: []string{forward, back}, action: action, turn: t, act: either}
}

func (b binding) as(shown string) binding {
	b.shown = shown
	return b
}

type keyGroup struct {
	title    string
	bindings []binding
}

// keyGroups is every key, as the help lists them. A binding with no action is not listed.
func keyGroups() []keyGroup {
	return []keyGroup{
		{"Run", []binding{
			one("space", "pause, resume", atOnce, (*Model).togglePause),
			one(".", "one iteration", whenIdle, (*Model).stepOnce),
			pair(">", "<", "faster, slower", atOnce, (*Model).changeSpeed),
			one("c", "pace by iteration or work", atOnce, (*Model).togglePace),
			one("r", "restart", whenIdle, (*Model).restart),
			pair("s", "S", "next, previous seed", whenIdle, (*Model).changeSeed),
			one("b", "rewind", whenIdle, (*Model).rewind),
			one("u", "undo", whenIdle, (*Model).undoLast),
			one("p", "next penalty", whenIdle, (*Model).nextPenalty),
			one("o", "set up data and model", inOrder, (*Model).openSetup),
		}},
		{"Lanes", []binding{
			{strings.Split("123456789", ""), "1-9 tab a", "select one, the next, all", inOrder, (*Model).selectNumber},
			pair("tab", "shift+tab", "", inOrder, (*Model).selectNext),
			one("a", "", inOrder, (*Model).selectAll),
			pair("m", "M", "next, previous method", whenIdle, (*Model).changeMethod),
			one("/", "search the methods", inOrder, (*Model).searchMethods),
			one("enter", "type exact values", inOrder, (*Model).openEditor),
			pair("+", "-", "step times, over √2", whenIdle, (*Model).changeStep),
			pair("=", "_", "", whenIdle, (*Model).changeStep),
			pair("]", "[", "batch doubled, halved", whenIdle, (*Model).changeBatch),
			one("d", "next step schedule", whenIdle, (*Model).nextSchedule),
			one("T", "tune every lane's step", whenIdle, (*Model).tune),
			one("n", "add, remove a lane", whenIdle, (*Model).addLane).as("n x"),
			one("x", "", whenIdle, (*Model).removeLane),
			one("f", "fork the lane", whenIdle, (*Model).forkLane),
		}},
		{"Charts", []binding{
			pair("v", "V", "next, previous view", atOnce, (*Model).changePage),
			pair("k", "K", "column in the main chart", atOnce, (*Model).changeColumn),
			pair("z", "Z", "enlarge the next panel", atOnce, (*Model).enlarge),
			one("g", "x: iteration, epochs, time", atOnce, (*Model).nextX),
			one("l", "log x, log y", atOnce, (*Model).toggleLogX).as("l y"),
			one("y", "", atOnce, (*Model).toggleLogY),
			one("w", "smoothing", atOnce, (*Model).nextSmoothing),
			one("i", "cursor, with a read-out", inOrder, (*Model).toggleCursor),
			pair("right", "left", "cursor, start, slice, unit", inOrder, (*Model).sideways).as("← →"),
			pair("shift+right", "shift+left", "", inOrder, (*Model).jumpSideways),
			pair("up", "down", "zoom; move start or slice", inOrder, (*Model).upOrDown).as("↑ ↓"),
			one("0", "show the whole race", inOrder, (*Model).unzoom),
			{shown: "mouse", action: "click, drag, wheel"},
		}},
		{"More", []binding{
			pair("}", "{", "turn an option up, down", whenIdle, (*Model).turnDial),
			pair("j", "J", "next, previous option", inOrder, (*Model).chooseDial),
			one("e", "export CSV and TOML", whenIdle, (*Model).exportSnapshot),
			one("E", "export a figure", whenIdle, (*Model).exportFigure),
			pair("pgdown", "pgup", "next, previous stage", whenIdle, (*Model).changeStage).as("pgdn pgup"),
			one("home", "", whenIdle, func(m *Model) { m.changeStage(0) }),
			one("D", "definitions, the problem", atOnce, toggling(view.DefinitionsBox)).as("D A"),
			one("A", "", atOnce, toggling(view.AboutBox)),
			one("t", "next theme", atOnce, (*Model).nextTheme),
			one("?", "help, close", atOnce, toggling(view.HelpBox)).as("? esc"),
			one("esc", "", inOrder, (*Model).closeSomething),
			one("q", "quit; --resume returns", inOrder, (*Model).quit),
		}},
	}
}

// findBinding reports false for a key that does nothing.
func findBinding(key keystroke) (b binding, which int, found bool) {
	for _, group := range keyGroups() {
		for _, b := range group.bindings {
			if which := slices.Index(b.keys, key.name); which >= 0 {
				return b, which, true
			}
		}
	}
	return binding{}, 0, false
}

func help() (groups []dialog.KeyGroup) {
	for _, group := range keyGroups() {
		listed := dialog.KeyGroup{Title: group.title}
		for _, b := range group.bindings {
			if b.action != "" {
				shown := cmp.Or(b.shown, strings.Join(b.keys, " "))
				listed.Keys = append(listed.Keys, dialog.KeyHint{Key: shown, Action: b.action})
			}
		}
		groups = append(groups, listed)
	}
	return groups
}
