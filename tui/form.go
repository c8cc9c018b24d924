package tui

import (
	"cmp"
	"slices"
	"strings"

	"sgdtui/tui/view/dialog"

	"charm.land/bubbles/v2/textinput"
)

// form is a dialog being filled in.
type form struct {
	title  string
	fields []field
	focus  int
	input  textinput.Model
	typing bool // until then, the first character replaces the value and the arrows choose
	error  string

	// The first field may search a list. found is what the typing in it has left, and chosen is
	// what the field takes when the typing ends.
	list, found []dialog.Choice
	chosen      int

	// changed may rebuild the other fields once one has a new value.
	changed func(f *form, label string)
	submit  func(f *form) error
}

type field struct {
	label, value string
	placeholder  string
	hint         string
	choices      []string
}

// field is a blank one, which nothing shows, if the form has none with the label.
func (f *form) field(label string) *field {
	at := slices.IndexFunc(f.fields, func(other field) bool { return other.label == label })
	if at < 0 {
		return &field{}
	}
	return &f.fields[at]
}

func (f *form) value(label string) string { return strings.TrimSpace(f.field(label).value) }

// valueOrDefault takes an empty field for what it shows.
func (f *form) valueOrDefault(label string) string {
	return cmp.Or(f.value(label), f.field(label).placeholder)
}

func (f *form) empty(labels ...string) {
	for _, label := range labels {
		f.field(label).value = ""
	}
}

func (f *form) view() *dialog.Form {
	if f == nil {
		return nil
	}
	shown := &dialog.Form{Title: f.title, Focus: f.focus, Caret: -1, Hint: f.fields[f.focus].hint, Error: f.error}
	if f.typing {
		shown.Caret = f.input.Position()
	}
	if f.isSearching() {
		shown.List, shown.Chosen = f.found, f.chosen
		shown.Hint = "Type to search, or name a FILE.star. ↑↓ choose; tab shows its options."
	} else if f.focus == 0 {
		shown.List = f.list
		shown.Chosen = slices.IndexFunc(f.list, func(c dialog.Choice) bool { return c.Name == f.fields[0].value })
	}
	for _, field := range f.fields {
		shown.Fields = append(shown.Fields, dialog.Field{
			Label: field.label, Value: field.value, Placeholder: field.placeholder, Cycles: field.choices != nil,
		})
	}
	return shown
}

func (f *form) isSearching() bool { return f.typing && f.focus == 0 && len(f.found) > 0 }

func (m *Model) formKey(key keystroke) {
	f := m.form
	current := &f.fields[f.focus]
	f.error = ""
	switch name := key.name; {
	case name == "esc":
		m.form = nil
	case name == "enter":
		f.commit()
		m.form = nil
		if err := f.submit(f); err != nil {
			m.reopen(f)(err)
		}
	case f.isSearching() && name == "down":
		f.chosen = (f.chosen + 1) % len(f.found)
	case f.isSearching() && name == "up":
		f.chosen = (f.chosen + len(f.found) - 1) % len(f.found)
	case name == "down" || name == "tab":
		f.commit()
		f.focus = (f.focus + 1) % len(f.fields)
	case name == "up" || name == "shift+tab":
		f.commit()
		f.focus = (f.focus + len(f.fields) - 1) % len(f.fields)
	case !f.typing && current.choices != nil && name == "right":
		current.value = cycle(current.choices, current.value, 1)
		f.changed(f, current.label)
	case !f.typing && slices.Contains(current.choices, current.value) && name == "left":
		current.value = cycle(current.choices, current.value, -1)
		f.changed(f, current.label)
	default:
		f.typeKey(key)
	}
}

func (f *form) typeKey(key keystroke) {
	current := &f.fields[f.focus]
	if !f.typing {
		f.input, f.typing = textinput.New(), true
		f.input.CharLimit = 4096
		f.input.KeyMap.Paste.SetEnabled(false) // the terminal's own paste works; this one runs a program
		f.input.Focus()
		if !key.isText {
			f.input.SetValue(current.value)
		}
	}
	f.input, _ = f.input.Update(key.msg) // its command only blinks a cursor that is not shown
	current.value = f.input.Value()
	if f.focus == 0 {
		f.found, f.chosen = search(f.list, current.value)
	}
}

// commit ends the typing in a field.
func (f *form) commit() {
	if f.isSearching() {
		f.fields[0].value = f.found[f.chosen].Name
	}
	if f.typing {
		f.typing = false
		f.changed(f, f.fields[f.focus].label)
	}
}

// reopen brings a form back with the reason why it was refused, so that nothing typed is lost.
func (m *Model) reopen(f *form) func(error) {
	return func(err error) { f.error, m.form = errorText(err), f }
}
