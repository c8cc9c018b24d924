package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"sgdtui/internal/race"
	"sgdtui/solvers"
	"sgdtui/tui/view/dialog"
)

// openEditor opens a form with the selected lane's method and all its options.
func (m *Model) openEditor() {
	start := m.Lane().Settings
	shown := start // what the fields held before anything was typed
	method := dialog.Field{Label: "method", Placeholder: "type to search, or FILE.star"}
	list := m.methodChoices()
	for _, choice := range list {
		method.Choices = append(method.Choices, choice.Name)
	}
	fill := func(f *form, name string) {
		method.Value = name
		method.Hint = strings.Trim(strings.TrimSuffix(shown.Method().Summary, ".")+". "+shown.Method().Paper, ". ")
		f.Fields = []dialog.Field{method}
		for _, o := range shown.Method().Options {
			hint := o.Summary + ": " + o.Accepts()
			f.Fields = append(f.Fields, entry(o.Name, shown.Text(o.Name), o.Default, hint, o.Words...))
		}
	}

	m.form = &form{Title: fmt.Sprintf("Lane %d", m.Selected), list: list}
	if m.AllSelected {
		m.form.Title = "All lanes: what you change applies to each"
	}
	fill(m.form, start.Method().Name)
	m.form.changed = func(f *form, label string) {
		if label != "method" || namesOptions(f.value("method")) {
			return
		}
		_, to, err := m.parseMethod(f.value("method"))
		if err != nil || to.Method() == shown.Method() {
			return
		}
		shown = start
		if to.Method() != start.Method() {
			shown = withMethod(start, to.Method())
		}
		fill(f, f.value("method"))
	}
	m.form.submit = func(f *form) error {
		withFile, named, err := m.parseMethod(f.value("method"))
		if err != nil {
			return err
		}
		spec, err := m.edited(func(lane *race.LaneFrame) (solvers.Settings, error) {
			switch {
			case namesOptions(f.value("method")):
				return named, nil
			case named.Method() != start.Method():
				return typedSettings(f, withMethod(lane.Settings, named.Method()), shown)
			}
			return typedSettings(f, lane.Settings, shown)
		})
		if err != nil {
			return err
		}
		spec.MethodFiles = withFile.MethodFiles
		m.makeChange(change{name: "the edit", spec: spec, done: m.describeSelected, failed: m.reopen(f)})
		return nil
	}
}

// namesOptions reports whether a method is typed with its options, as -m takes it.
func namesOptions(text string) bool {
	return strings.Contains(text, ":") && !strings.HasSuffix(strings.ToLower(text), ".star")
}

// searchMethods opens the editor on a search of the methods.
func (m *Model) searchMethods() {
	m.openEditor()
	current := m.form.view().Chosen
	m.form.typeKey(pasted(tea.PasteMsg{}))
	m.form.Chosen = max(current, 0)
}

// typedSettings applies what was changed in the form to a lane's settings.
func typedSettings(f *form, lane, shown solvers.Settings) (_ solvers.Settings, err error) {
	for _, field := range f.Fields[1:] {
		value := f.valueOrDefault(field.Label)
		if value == shown.Text(field.Label) {
			continue
		}
		lane, err = lane.With(field.Label, value)
		if err != nil {
			return lane, err
		}
	}
	return lane, nil
}
