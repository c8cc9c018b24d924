package tui

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"sgdtui/internal/race"
	"sgdtui/solvers"
)

// openEditor opens a form with the selected lane's method and all its options.
func (m *Model) openEditor() {
	start := m.Lane().Settings
	shown := start // what the fields held before anything was typed
	method := field{label: "method", placeholder: "type to search, or FILE.star"}
	list := m.methodChoices()
	for _, choice := range list {
		method.choices = append(method.choices, choice.Name)
	}
	fill := func(f *form) {
		method.value, method.hint = shown.Method().Name, shown.Method().Summary+". "+shown.Method().Paper
		f.fields = []field{method}
		for _, o := range shown.Method().Options {
			f.fields = append(f.fields, field{o.Name, shown.Text(o.Name), o.Default, o.Summary + ": " + o.Accepts(), o.Words})
		}
	}

	m.form = &form{title: fmt.Sprintf("Lane %d", m.Selected), list: list}
	if m.AllSelected {
		m.form.title = "All lanes: what you change applies to each"
	}
	fill(m.form)
	m.form.changed = func(f *form, label string) {
		if to, err := solvers.Lookup(f.value("method")); label == "method" && err == nil && to != shown.Method() {
			if shown = switched(start, to); to == start.Method() {
				shown = start
			}
			fill(f)
		}
	}
	m.form.submit = func(f *form) error {
		spec, err := m.edited(func(lane *race.LaneFrame) (solvers.Settings, error) {
			return typedSettings(f, lane.Settings, start, shown)
		})
		if err == nil {
			m.become(change{name: "the edit", spec: spec, done: m.describeSelected, failed: m.reopen(f)})
		}
		return err
	}
}

// searchMethods opens the editor on a search of the methods.
func (m *Model) searchMethods() {
	m.openEditor()
	current := m.form.view().Chosen
	m.form.typeKey(tea.KeyMsg{Type: tea.KeyRunes})
	m.form.chosen = max(current, 0)
}

// typedSettings applies what was changed in the form to a lane's settings.
func typedSettings(f *form, lane, start, shown solvers.Settings) (solvers.Settings, error) {
	if text := f.value("method"); strings.Contains(text, ":") { // as -m takes it
		return solvers.Parse(text)
	}
	method, err := solvers.Lookup(f.value("method"))
	if err != nil {
		return lane, err
	}
	if method != start.Method() {
		lane = switched(lane, method)
	}
	for _, field := range f.fields[1:] {
		value := strings.TrimSpace(field.value)
		if value == "" {
			value = field.placeholder
		}
		if value != shown.Text(field.label) {
			if lane, err = lane.With(field.label, value); err != nil {
				return lane, err
			}
		}
	}
	return lane, nil
}
