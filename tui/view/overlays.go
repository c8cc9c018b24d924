package view

import (
	"cmp"

	"sgdtui/internal/picture/canvas"
)

// KeyHint is a key and what it does.
type KeyHint struct{ Key, Action string }

// KeyGroup is one block of the help.
type KeyGroup struct {
	Title string
	Keys  []KeyHint
}

// keyLine shows as many hints as fit, and always the last two.
func (d *drawing) keyLine(area canvas.Area) {
	width := func(h KeyHint) int { return canvas.Width(h.Key) + canvas.Width(h.Action) + 3 }
	always, room := max(len(d.Keys)-2, 0), area.Width()+2
	for _, hint := range d.Keys[always:] {
		room -= width(hint)
	}
	x := 0
	for i, hint := range d.Keys {
		if i >= always || x+width(hint) <= room {
			x = area.Text(x, 0, hint.Key, canvas.Strong(d.Theme.Text))
			x = area.Text(x+1, 0, hint.Action, canvas.Ink(d.Theme.Dim)) + 2
		}
	}
}

func (d *drawing) box(screen canvas.Area, width, height int, title string) canvas.Area {
	screen.Centered(width+6, height+2).Clear()
	return screen.Centered(width+4, height+2).Box(title, canvas.Ink(d.Theme.Accent), canvas.Strong(d.Theme.Text))
}

// help lays the groups out in two columns.
func (d *drawing) help(screen canvas.Area) {
	const columnWidth, keyWidth = 37, 9
	half, spacing := len(d.Help)/2, 0
	if screen.Height() >= MinHeight+2 {
		spacing = 1
	}
	columns, height := [][]KeyGroup{d.Help[:half], d.Help[half:]}, 0
	for _, groups := range columns {
		rows := -spacing
		for _, group := range groups {
			rows += 1 + len(group.Keys) + spacing
		}
		height = max(height, rows)
	}
	inside := d.box(screen, 2*columnWidth+2, height, "Keys · esc closes")
	for i, groups := range columns {
		column, y := inside.Sub(i*(columnWidth+2), 0, columnWidth, height), 0
		for _, group := range groups {
			column.Text(0, y, group.Title, canvas.Strong(d.Theme.Accent))
			for _, hint := range group.Keys {
				y++
				column.Text(0, y, hint.Key, canvas.Strong(d.Theme.Text))
				column.Text(keyWidth+1, y, hint.Action, canvas.Ink(d.Theme.Text.Mix(d.Theme.Dim, 0.5)))
			}
			y += 1 + spacing
		}
	}
}

// Form is a dialog of labelled values.
type Form struct {
	Title  string
	Fields []Field
	Focus  int
	Caret  int // in runes; negative while the whole value is selected
	Hint   string
	Error  string
	List   []Choice // what the focused field may be
	Chosen int      // in List; negative for none
}

// Choice is one row of a Form's list.
type Choice struct{ Group, Name, Summary string }

// Field is one row of a Form.
type Field struct {
	Label, Value string
	Placeholder  string // shown for an empty value
	Cycles       bool   // the arrows step through choices
}

func (d *drawing) form(screen canvas.Area) {
	const width, labelWidth = 64, 13
	t, f := d.Theme, d.Form
	inside := d.box(screen, width, len(f.Fields)+6, f.Title)
	for i, field := range f.Fields {
		row := inside.Sub(0, 1+i, width, 1)
		value, label := row.Sub(labelWidth+2, 0, width-labelWidth-4, 1), canvas.Ink(t.Dim)
		if i == f.Focus {
			row.ShadeAll(t.Wash(t.Accent, 0.13))
			row.Set(0, 0, '▸', canvas.Strong(t.Text))
			label = canvas.Strong(t.Text)
		}
		row.Text(2, 0, field.Label, label)
		if field.Value == "" {
			value.Text(0, 0, field.Placeholder, canvas.Ink(t.Dim))
		}
		switch {
		case i != f.Focus:
			value.Text(0, 0, field.Value, canvas.Ink(t.Text))
		case f.Caret < 0:
			end := value.Text(0, 0, field.Value, canvas.Style{Fg: t.Accent, Bold: true, Reverse: true})
			if field.Cycles {
				row.Set(labelWidth, 0, '‹', canvas.Strong(t.Accent))
				row.Set(labelWidth+3+cmp.Or(end, canvas.Width(field.Placeholder)), 0, '›', canvas.Strong(t.Accent))
			}
		default:
			d.textWithCaret(value, []rune(field.Value+" "), f.Caret)
		}
	}
	note, style := f.Hint, canvas.Ink(t.Dim)
	if f.Error != "" {
		note, style = f.Error, canvas.Ink(t.Bad)
	}
	inside.Sub(0, len(f.Fields)+2, width, 3).Paragraph(0, note, style)
	inside.Text(0, len(f.Fields)+5, "↑↓ field  ←→ choose or edit  enter apply  esc cancel", canvas.Ink(t.Dim))
}

// textWithCaret scrolls long text so that the caret shows.
func (d *drawing) textWithCaret(area canvas.Area, text []rune, caret int) {
	from := max(caret-area.Width(), 0)
	for canvas.Width(string(text[from:caret])) > area.Width()-2 {
		from++
	}
	x := area.Text(0, 0, string(text[from:caret]), canvas.Ink(d.Theme.Text))
	x = area.Text(x, 0, string(text[caret]), canvas.Style{Fg: d.Theme.Accent, Reverse: true})
	area.Text(x, 0, string(text[caret+1:]), canvas.Ink(d.Theme.Text))
}
