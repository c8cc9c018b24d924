package view

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/internal/theory"
	"sgdtui/tui/chart"
)

// Theory is what the theorems say of a frame.
type Theory struct {
	Constants []theory.Item
	Verdicts  []theory.Verdict
	Trouble   string // why there are none
}

// theoryPage draws each bound over its lane's mean, and the theorems beneath. The selected lane's
// conditions are always spelt out; the others' are if there is room.
func (d *drawing) theoryPage(body canvas.Area) {
	if d.Theory == nil || d.Theory.Trouble != "" {
		text := "Working out the constants…"
		if d.Theory != nil {
			text = d.Theory.Trouble
		}
		body.Centered(min(canvas.Width(text), 70), 3).Paragraph(0, text, canvas.Ink(d.Theme.Dim))
		return
	}
	var blocks, brief [][]textLine
	selected := 0
	for i := range d.Theory.Verdicts {
		v := &d.Theory.Verdicts[i]
		if lane := d.frameLane(v.Lane); lane != nil {
			if v.Lane == d.Selected {
				selected = len(blocks)
			}
			block := d.verdictLines(lane, v, body.Width())
			blocks, brief = append(blocks, block), append(brief, block[:1])
		}
	}
	if len(blocks) == 0 {
		return
	}
	room := body.Height() * 11 / 20
	if len(slices.Concat(blocks...)) > room {
		brief[selected] = blocks[selected]
		blocks = brief
	}
	for len(blocks) > 1 && len(slices.Concat(blocks...)) > room { // the lanes furthest from the selected one go
		if selected > len(blocks)/2 {
			blocks, selected = blocks[1:], selected-1
		} else {
			blocks = blocks[:len(blocks)-1]
		}
	}
	lines := slices.Concat(blocks...)
	if d.FullScreen {
		lines = nil
	}
	picture, text := body.SplitBottom(len(lines))
	for y, line := range lines {
		line.draw(text, y)
	}
	d.theoryChart(d.constants(picture))
}

func (d *drawing) frameLane(number int) *race.LaneFrame {
	if at := slices.IndexFunc(d.Frame.Lanes, func(l race.LaneFrame) bool { return l.Number == number }); at >= 0 {
		return &d.Frame.Lanes[at]
	}
	return nil
}

// textLine is a row of text in several styles.
type textLine []span

type span struct {
	text  string
	style canvas.Style
}

func (l textLine) width() (width int) {
	for _, s := range l {
		width += canvas.Width(s.text)
	}
	return width
}

func (l textLine) draw(area canvas.Area, y int) {
	x := 0
	for _, s := range l {
		if x < area.Width() {
			x = area.Text(x, y, s.text, s.style)
		}
	}
}

// flow lays items out in as few indented lines as hold them.
func flow(width int, items ...textLine) (lines []textLine) {
	const indent = "    "
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && lines[last].width()+3+item.width() <= width {
			lines[last] = append(append(lines[last], span{text: "   "}), item...)
			continue
		}
		if len(item) > 1 && len(indent)+item.width() > width {
			lines, item = append(lines, textLine{{text: indent}, item[0]}), append(textLine{{text: " "}}, item[1:]...)
		}
		lines = append(lines, append(textLine{{text: indent}}, item...))
	}
	return lines
}

func (d *drawing) verdictLines(lane *race.LaneFrame, v *theory.Verdict, width int) []textLine {
	t := d.Theme
	color, marker := d.look(v.Lane)
	pointer, outcome := " ", span{"  no bound", canvas.Ink(t.Dim)}
	if d.isSelected(lane) {
		pointer = "▸"
	}
	var conditions []textLine
	for _, c := range v.Conditions {
		if c.Holds {
			conditions = append(conditions, textLine{{"✓ " + c.Text, canvas.Ink(t.Good)}})
			continue
		}
		outcome.style = canvas.Ink(t.Bad)
		conditions = append(conditions, textLine{{"✗ needs " + c.Text, canvas.Strong(t.Bad)}, {" → " + c.Remedy, canvas.Ink(t.Text)}})
	}
	if v.Applies {
		outcome = span{"  ✓ applies", canvas.Ink(t.Good)}
	}
	heading := textLine{
		{pointer, canvas.Strong(t.Text)},
		{fmt.Sprintf("%c %d %s", marker, v.Lane, lane.Settings.Method().Name), canvas.Strong(color)},
		{"  " + v.Theorem, canvas.Ink(t.Text)}, outcome,
	}
	var facts []textLine
	for _, fact := range [][2]string{{"predicted ", v.Predicted}, {"fitted ", v.Fitted}} {
		if fact[1] != "" {
			facts = append(facts, textLine{{fact[0], canvas.Ink(t.Dim)}, {fact[1], canvas.Ink(t.Text)}})
		}
	}
	if !math.IsNaN(v.Floor) {
		facts = append(facts, textLine{{"noise floor ≤ ", canvas.Ink(t.Dim)}, {format.Number(v.Floor), canvas.Ink(t.Text)}})
	}
	lines := []textLine{heading}
	if v.Statement != "" {
		for _, line := range canvas.Wrap(v.Statement, width-2) {
			lines = append(lines, textLine{{text: "    "[:min(4, width-canvas.Width(line))]}, {line, canvas.Strong(t.Text)}})
		}
	}
	return append(lines, flow(width, append(conditions, facts...)...)...)
}

// constants takes a column on the right, with how each was found if the screen is wide.
func (d *drawing) constants(area canvas.Area) (rest canvas.Area) {
	if d.FullScreen {
		return area
	}
	width := 23
	if area.Width() >= 116 {
		width = area.Width() / 3
	}
	rest, column := area.SplitLeft(area.Width()-width-2, 2)
	column = d.heading(column, "Constants", "")
	y := 0
	for _, item := range d.Theory.Constants {
		column.Text(0, y, item.Name, canvas.Ink(d.Theme.Accent))
		value := format.Number(item.Value)
		if math.IsNaN(item.Value) {
			value = format.None
		}
		column.TextRight(12, y, value, canvas.Ink(d.Theme.Text))
		how := column.Sub(13, 0, width-13, column.Height())
		if column.Height() >= 2*len(d.Theory.Constants) && width > 23 {
			y = how.Paragraph(y, item.How, canvas.Ink(d.Theme.Dim))
		} else {
			kind, _, _ := strings.Cut(item.How, ":")
			how.Text(0, y, kind, canvas.Ink(d.Theme.Dim))
			y++
		}
	}
	return rest
}

// theoryChart shows the lanes whose theorems bound the same quantity as the selected lane's.
func (d *drawing) theoryChart(area canvas.Area) {
	verdicts := d.Theory.Verdicts
	chosen := max(slices.IndexFunc(verdicts, func(v theory.Verdict) bool { return v.Lane == d.Selected }), 0)
	c := &chart.Chart{
		Title: verdicts[chosen].Quantity, Note: "━ mean over seeds  ╍ bound  ┅ floor", X: d.XAxis(), Y: chart.Axis{Log: !d.LinearY},
		Cursor: d.Cursor, Absent: number.IsAbsent, LabelWidth: 8,
	}
	if d.Frame.Spec.Seeds == 1 {
		c.Note = "━ one seed  ╍ bound on the mean  ┅ floor"
	}
	along := func(s theory.Series) chart.Series {
		return chart.Series{X: [][]float64{s.Iteration, s.Epochs, s.Seconds}[d.XColumn()], Y: s.Y}
	}
	for _, v := range verdicts {
		lane := d.frameLane(v.Lane)
		if lane == nil || v.Quantity != c.Title {
			continue
		}
		color, marker := d.look(v.Lane)
		wild := IsWild(lane)
		if !math.IsNaN(v.Floor) {
			level := chart.Series{X: []float64{c.X.Min, c.X.Max}, Y: []float64{v.Floor, v.Floor}}
			c.Lines = append(c.Lines, chart.Line{Series: level, Color: d.Theme.Tint(color, 0.6), Stroke: chart.Dotted})
		}
		c.Lines = append(c.Lines,
			chart.Line{Series: along(v.Bound), Color: color, Stroke: chart.Dashed, Wild: wild},
			chart.Line{Series: along(v.Measured), Color: color, Marker: marker, Label: d.label(lane), Wild: wild})
		c.Marks = append(c.Marks, d.marks(lane)...)
	}
	d.plot(area, c)
}
