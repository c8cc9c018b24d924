package dialog

import (
	"cmp"
	"fmt"

	"sgdtui/internal/picture/canvas"
	"sgdtui/tui/view/styled"
)

// Form is a dialog of labelled values.
type Form struct {
	Title     string
	Fields    []Field
	Focus     int
	Caret     int // in runes; negative while the whole value is selected
	Error     string
	List      []Choice // what the focused field may be
	Chosen    int      // in List; negative for none
	Searching bool     // the List is what the typing has left
}

// Choice is one row of a Form's list.
type Choice struct{ Group, Name, Summary string }

// Field is one row of a Form.
type Field struct {
	Label, Value string
	Placeholder  string // shown for an empty value
	Hint         string
	Choices      []string // that the arrows step through
}

// Form scrolls its fields and its list so that the focus shows.
func (s Screen) Form(f *Form) {
	const labelWidth, chrome, leastList = 13, 8, 9
	t := s.Theme
	width, room := 64, s.Height()-chrome
	fields, listed := min(len(f.Fields), room), 0
	if f.List != nil { // it takes the room of the fields furthest from the focus, if it must
		width, fields = min(s.Width()-6, 96), min(fields, room-leastList)
		listed = min(room-fields, 24)
	}
	inside := s.Open(width, fields+listed+chrome-2, f.Title)
	first := min(max(f.Focus-fields/2, 0), len(f.Fields)-fields)
	s.choices(inside.Sub(0, fields+2, width, listed-1), f)
	for y, field := range f.Fields[first : first+fields] {
		i, row := first+y, inside.Sub(0, 1+y, width, 1)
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
			if field.Choices != nil {
				row.Set(labelWidth, 0, '‹', canvas.Strong(t.Accent))
				row.Set(labelWidth+3+cmp.Or(end, canvas.Width(field.Placeholder)), 0, '›', canvas.Strong(t.Accent))
			}
		default:
			s.textWithCaret(value, []rune(field.Value+" "), f.Caret)
		}
	}
	note, style := f.Fields[f.Focus].Hint, canvas.Ink(t.Dim)
	if f.Error != "" {
		note, style = f.Error, canvas.Ink(t.Bad)
	} else if f.Searching {
		note = "Type to search, or name a FILE.star. ↑↓ choose; tab shows its options."
	}
	inside.Sub(0, fields+listed+2, width, 3).Paragraph(0, note, style)
	inside.Text(0, fields+listed+5, "↑↓ field  ←→ choose or edit  enter apply  esc cancel", canvas.Ink(t.Dim))
}

// textWithCaret scrolls long text so that the caret shows.
func (s Screen) textWithCaret(area canvas.Area, text []rune, caret int) {
	from := max(caret-area.Width(), 0)
	for canvas.Width(string(text[from:caret])) > area.Width()-2 {
		from++
	}
	x := area.Text(0, 0, string(text[from:caret]), canvas.Ink(s.Theme.Text))
	x = area.Text(x, 0, string(text[caret]), canvas.Style{Fg: s.Theme.Accent, Reverse: true})
	area.Text(x, 0, string(text[caret+1:]), canvas.Ink(s.Theme.Text))
}

// choices lists the form's choices under their groups, scrolled so that the chosen one shows.
func (s Screen) choices(area canvas.Area, f *Form) {
	const nameWidth = 15
	t := s.Theme
	var lines []styled.Line
	chosen := 0
	for i, choice := range f.List {
		if i == 0 || choice.Group != f.List[i-1].Group {
			lines = append(lines, styled.Line{styled.Strong(choice.Group, t.Accent)})
		}
		name := fmt.Sprintf("%-*s ", nameWidth, choice.Name)
		line := styled.Line{styled.Ink("  "+name, t.Text), styled.Ink(choice.Summary, t.Dim)}
		if i == f.Chosen {
			chosen = len(lines)
			line = styled.Line{styled.Strong("▸ "+name, t.Text), styled.Ink(choice.Summary, t.Text)}
		}
		lines = append(lines, line)
	}
	rows := min(area.Height(), len(lines))
	first := min(max(chosen-rows/2, 0), len(lines)-rows)
	for y, line := range lines[first : first+rows] {
		if first+y == chosen && f.Chosen >= 0 {
			area.Sub(0, y, area.Width()-2, 1).ShadeAll(t.Wash(t.Accent, 0.13))
		}
		styled.Draw(area.Sub(0, y, area.Width()-2, 1), line)
		if rows < len(lines) { // a scroll bar
			glyph := '│'
			if at := y * len(lines) / rows; at >= first && at < first+rows {
				glyph = '┃'
			}
			area.Set(area.Width()-1, y, glyph, canvas.Ink(t.Dim))
		}
	}
}
