package tui

import (
	"cmp"
	"slices"
	"strings"

	"sgdtui/internal/kernel/number"
	"sgdtui/tui/view/dialog"

	"charm.land/bubbles/v2/textinput"
)

// form is a dialog being filled in.
type form struct {
	dialog.Form
	input  textinput.Model
	typing bool            // until then, the first character replaces the value and the arrows choose
	list   []dialog.Choice // that the first field may search

	// changed may rebuild the other fields once one has a new value.
	changed func(f *form, label string)
	submit  func(f *form) error
}

func entry(label, value, placeholder, hint string, choices ...string) dialog.Field {
	return dialog.Field{Label: label, Value: value, Placeholder: placeholder, Hint: hint, Choices: choices}
}

// field is a blank one, which nothing shows, if the form has none with the label.
func (f *form) field(label string) *dialog.Field {
	at := slices.IndexFunc(f.Fields, func(other dialog.Field) bool { return other.Label == label })
	if at < 0 {
		return &dialog.Field{}
	}
	return &f.Fields[at]
}

func (f *form) value(label string) string { return strings.TrimSpace(f.field(label).Value) }

// valueOrDefault takes an empty field for what it shows.
func (f *form) valueOrDefault(label string) string {
	return cmp.Or(f.value(label), f.field(label).Placeholder)
}

func (f *form) empty(labels ...string) {
	for _, label := range labels {
		f.field(label).Value = ""
	}
}

func (f *form) view() *dialog.Form {
	if f == nil {
		return nil
	}
	shown := f.Form
	shown.Caret = -1
	if f.typing {
		shown.Caret = f.input.Position()
	}
	if f.Focus > 0 {
		shown.List = nil
	} else if !f.Searching {
		shown.List = f.list
		shown.Chosen = slices.IndexFunc(f.list, func(c dialog.Choice) bool { return c.Name == f.Fields[0].Value })
	}
	return &shown
}

func (m *Model) formKey(key keystroke) {
	f := m.form
	current, by := &f.Fields[f.Focus], 1
	if key.name == "up" || key.name == "shift+tab" || key.name == "left" {
		by = -1
	}
	f.Error = ""
	switch name := key.name; {
	case name == "esc":
		m.form = nil
	case name == "enter":
		f.commit()
		m.form = nil
		if err := f.submit(f); err != nil {
			m.reopen(f)(err)
		}
	case f.Searching && (name == "down" || name == "up"):
		f.Chosen = number.Wrap(f.Chosen+by, len(f.List))
	case name == "down" || name == "tab" || name == "up" || name == "shift+tab":
		f.commit()
		f.Focus = number.Wrap(f.Focus+by, len(f.Fields))
	case !f.typing && current.Choices != nil && name == "right",
		!f.typing && slices.Contains(current.Choices, current.Value) && name == "left":
		current.Value = cycle(current.Choices, current.Value, by)
		f.changed(f, current.Label)
	default:
		f.typeKey(key)
	}
}

func (f *form) typeKey(key keystroke) {
	current := &f.Fields[f.Focus]
	if !f.typing {
		f.input, f.typing = textinput.New(), true
		f.input.CharLimit = 4096
		f.input.KeyMap.Paste.SetEnabled(false) // the terminal's own paste works; this one runs a program
		f.input.Focus()
		if !key.isText {
			f.input.SetValue(current.Value)
		}
	}
	f.input, _ = f.input.Update(key.msg) // its command only blinks a cursor that is not shown
	current.Value = f.input.Value()
	if f.Focus == 0 {
		f.List, f.Chosen = search(f.list, current.Value)
		f.Searching = len(f.List) > 0
	}
}

// commit ends the typing in a field.
func (f *form) commit() {
	if f.Searching {
		f.Fields[0].Value, f.Searching = f.List[f.Chosen].Name, false
	}
	if f.typing {
		f.typing = false
		f.changed(f, f.Fields[f.Focus].Label)
	}
}

// reopen brings a form back with the reason why it was refused, so that nothing typed is lost.
func (m *Model) reopen(f *form) func(error) {
	return func(err error) { f.Error, m.form = errorText(err), f }
}
