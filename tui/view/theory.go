package view

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/theory"
	"sgdtui/tui/view/charts"
)

// TheoryPage sets each lane's theorem against its curve.
const TheoryPage Page = 30

func init() {
	register(page{
		Page: TheoryPage, name: "theory", title: "Theory", draw: (*drawing).theoryPage, studies: theoryStudies,
		terms:   (*drawing).theoryTerms,
		noTable: true, offered: hasNetwork, // of any other objective it is not known whether the theorems apply
	})
}

// findings is what the theorems say of a frame.
type findings struct {
	constants []theory.Item
	verdicts  []theory.Verdict
	trouble   error // why there are none
}

func theoryStudies(s *State) []Study {
	frame := s.Frame
	return []Study{newStudy("theory", frame.Lab, func(ctx context.Context) *findings {
		constants, err := frame.Lab.Constants(ctx)
		if err != nil {
			return &findings{trouble: err}
		}
		verdicts, err := frame.Verdicts(ctx)
		return &findings{constants.Items(), verdicts, err}
	})}
}

// theoryPage draws each bound over its lane's mean, and the theorems beneath. The selected lane's
// conditions are always spelt out; the others' are if there is room.
func (d *drawing) theoryPage(body canvas.Area) {
	found := studied[findings](d.State, "theory")
	if found == nil || found.trouble != nil {
		text := "Working out the constants…"
		if found != nil {
			text = found.trouble.Error()
		}
		d.notice(body, text)
		return
	}
	var blocks, brief [][]textLine
	selected := 0
	for i := range found.verdicts {
		v := &found.verdicts[i]
		if at := d.laneIndex(v.Lane); at >= 0 {
			if v.Lane == d.Selected {
				selected = len(blocks)
			}
			block := d.verdictLines(at, v, body.Width())
			blocks, brief = append(blocks, block), append(brief, block[:1])
		}
	}
	if len(blocks) == 0 {
		return
	}
	room := body.Height() * 2 / 5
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
	chart := beneath(body, slices.Concat(blocks...))
	if left := chart.Width() - constantsWidth(chart) - 2; 2*left*chart.Height() >= body.Width()*body.Height() {
		chart = d.constants(chart, found.constants)
	}
	d.panel(chart, func(area canvas.Area) { d.plotRace(area, d.theoryChart(found.verdicts)) })
}

// theoryTerms are the symbols of the selected lane's theorem, and the problem's constants with their values.
func (d *drawing) theoryTerms() (terms []term) {
	found := studied[findings](d.State, "theory")
	if found == nil {
		return nil
	}
	for _, v := range found.verdicts {
		for _, symbol := range v.Symbols {
			names := func(item theory.Item) bool { return item.Name == symbol.Name }
			if v.Lane == d.Selected && !slices.ContainsFunc(found.constants, names) {
				terms = append(terms, term{symbol.Name, symbol.Meaning})
			}
		}
	}
	for _, item := range found.constants {
		terms = append(terms,
			term{item.Name + " = " + constantText(item), item.Meaning() + " (" + howFound(item) + ")"})
	}
	return terms
}

func constantText(item theory.Item) string {
	if math.IsNaN(item.Value) || math.IsInf(item.Value, 0) { // as κ is where c = 0
		return format.None
	}
	return format.Number(item.Value)
}

// howFound is one word, such as "exact".
func howFound(item theory.Item) string {
	kind, _, _ := strings.Cut(item.How, ":")
	return kind
}

func (d *drawing) verdictLines(at int, v *theory.Verdict, width int) []textLine {
	t, lane := d.Theme, d.lanes[at]
	pointer, outcome := " ", span{"  no bound", canvas.Ink(t.Dim)}
	if d.isSelected(&d.Frame.Lanes[at]) && !d.printing {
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
		{string(lane.Marker) + " " + lane.Name, canvas.Strong(lane.Color)},
		{"  " + v.Theorem, canvas.Ink(t.Text)}, outcome,
	}
	var facts []textLine
	for _, fact := range [][2]string{{"predicted ", v.Predicted}, {"fitted ", v.Fitted}} {
		if fact[1] != "" {
			facts = append(facts, textLine{{fact[0], canvas.Ink(t.Dim)}, {fact[1], canvas.Ink(t.Text)}})
		}
	}
	if !math.IsNaN(v.Floor) && !slices.ContainsFunc(v.Symbols, func(s theory.Symbol) bool { return s.Name == "A" }) {
		facts = append(facts, textLine{{"noise floor ≤ ", canvas.Ink(t.Dim)}, {format.Number(v.Floor), canvas.Ink(t.Text)}})
	}
	lines := []textLine{heading}
	if v.Statement != "" {
		for _, line := range canvas.Wrap(v.Statement, width-len(indentFor(width))) {
			lines = append(lines, textLine{{text: indentFor(width)}, {line, canvas.Strong(t.Text)}})
		}
	}
	var given []textLine
	for _, value := range v.Given {
		given = append(given, textLine{{value, canvas.Ink(t.Text)}})
	}
	lines = append(lines, flow(width, given...)...)
	return append(lines, flow(width, append(conditions, facts...)...)...)
}

// roomForMeanings is the least width of view in which the constants are explained.
const roomForMeanings = 110

func constantsWidth(area canvas.Area) int {
	if area.Width() >= roomForMeanings {
		return min(area.Width()/3, 52)
	}
	return 23
}

// constants takes a column on the right, with how each was found.
func (d *drawing) constants(area canvas.Area, items []theory.Item) (rest canvas.Area) {
	width, explain := constantsWidth(area), howFound
	if area.Width() >= roomForMeanings {
		explain = func(item theory.Item) string { return item.Meaning() + " · " + item.How }
		rows := 1
		for _, item := range items {
			rows += len(canvas.Wrap(explain(item), width-13))
		}
		if rows > area.Height() {
			explain = func(item theory.Item) string { return item.Meaning() + " · " + howFound(item) }
		}
	}
	rest, column := area.SplitLeft(area.Width()-width-2, 2)
	column = d.heading(column, "Constants", "")
	y := 0
	for i, item := range items {
		column.Text(0, y, item.Name, canvas.Ink(d.Theme.Accent))
		column.TextRight(12, y, constantText(item), canvas.Ink(d.Theme.Text))
		how, text := column.Sub(13, 0, width-13, column.Height()), explain(item)
		if y+len(canvas.Wrap(text, how.Width()))+len(items)-i-1 > column.Height() { // every constant keeps a row
			text = canvas.Fit(text, how.Width())
		}
		y = how.Paragraph(y, text, canvas.Ink(d.Theme.Dim))
	}
	return rest
}

// theoryChart shows the lanes whose theorems bound the same quantity as the selected lane's.
func (d *drawing) theoryChart(verdicts []theory.Verdict) *picture.Panel {
	chosen := max(slices.IndexFunc(verdicts, func(v theory.Verdict) bool { return v.Lane == d.Selected }), 0)
	p := &picture.Panel{Title: verdicts[chosen].Quantity, Note: "one seed · the bounds are on the mean", X: d.xAxis, Y: Axis{Log: !d.LinearY}, Raw: d.Raw}
	if seeds := d.Frame.Spec.Seeds; seeds > 1 {
		p.Note = fmt.Sprintf("mean of %d seeds", seeds)
	}
	along := func(s theory.Series) Series {
		return Series{X: [][]float64{s.Iteration, s.Epochs, s.Seconds}[d.x], Y: s.Y}
	}
	for _, v := range verdicts {
		at := d.laneIndex(v.Lane)
		if at < 0 {
			continue
		}
		lane := &d.lanes[at]
		if v.Quantity != p.Title {
			if !d.printing {
				p.Note += " · select " + lane.Name + " for its own chart"
			}
			continue
		}
		isDrawn := func(c picture.Curve) bool { return slices.Equal(c.Y, v.Bound.Y) } // as where a file shares its reference's
		if !d.NoBounds && !slices.ContainsFunc(p.Curves, isDrawn) {
			p.Curves = append(p.Curves, charts.Bound(along(v.Bound), lane.Color))
			if v.Floor > 0 {
				p.Curves = append(p.Curves, d.level(v.Floor, "noise floor", lane.Color))
			}
		}
		p.Curves = append(p.Curves, picture.Curve{Series: along(v.Measured), Color: lane.Color, Marker: lane.Marker, Label: lane.Name, Wild: lane.Wild})
		p.Marks = append(p.Marks, lane.Marks(d.x)...)
	}
	d.applyYRange(p)
	return p
}
