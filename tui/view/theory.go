package view

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/theory"
	"sgdtui/tui/view/charts"
	"sgdtui/tui/view/styled"
)

// findings is what the theorems say of a frame.
type findings struct {
	constants []theory.Item
	verdicts  []theory.Verdict
	trouble   error // why there are none
}

func theoryStudies(s *State) []Study {
	frame := s.Frame
	return []Study{newStudy(frame.Lab, func(ctx context.Context) *findings {
		constants, err := frame.Lab.Constants(ctx)
		if err != nil {
			return &findings{trouble: err}
		}
		verdicts, err := frame.Verdicts(ctx)
		return &findings{constants.Items(), verdicts, err}
	})}
}

// theoryPage draws each bound over its lane's mean, and the theorems beneath.
func (d *drawing) theoryPage(body canvas.Area) {
	found := d.studied[findings]()
	if found == nil {
		d.notice(body, "Working out the constants…")
		return
	}
	if found.trouble != nil {
		d.notice(body, found.trouble.Error())
		return
	}
	verdicts := slices.DeleteFunc(slices.Clone(found.verdicts), func(v theory.Verdict) bool {
		return d.look.Lane(v.Lane) == nil
	})
	if len(verdicts) == 0 {
		return
	}
	selected := max(slices.IndexFunc(verdicts, func(v theory.Verdict) bool { return v.Lane == d.Selected }), 0)
	chart := styled.Beneath(body, d.theorems(verdicts, selected, image.Pt(body.Width(), body.Height()*2/5)))
	// The constants are there if the chart still has half of the view.
	if left := chart.Width() - constantsWidth(chart) - 2; 2*left*chart.Height() >= body.Width()*body.Height() {
		chart = d.constants(chart, found.constants)
	}
	d.panel(chart, func(area canvas.Area) { d.plotRace(area, d.theoryChart(verdicts, verdicts[selected].Quantity)) })
}

// theorems always spells out the selected lane's conditions, and the others' if there is room.
func (d *drawing) theorems(verdicts []theory.Verdict, selected int, room image.Point) []styled.Line {
	var blocks [][]styled.Line
	for _, v := range verdicts {
		blocks = append(blocks, d.verdictLines(v, room.X))
	}
	overflows := func() bool { return len(slices.Concat(blocks...)) > room.Y }
	if overflows() {
		for i := range blocks {
			if i != selected {
				blocks[i] = blocks[i][:1]
			}
		}
	}
	for len(blocks) > 1 && overflows() { // the lanes furthest from the selected one go
		if selected > len(blocks)/2 {
			blocks, selected = blocks[1:], selected-1
		} else {
			blocks = blocks[:len(blocks)-1]
		}
	}
	return slices.Concat(blocks...)
}

// theoryTerms are the symbols of the selected lane's theorem, and the problem's constants with their values.
func (d *drawing) theoryTerms() (terms styled.Glossary) {
	found := d.studied[findings]()
	if found == nil {
		return nil
	}
	for _, v := range found.verdicts {
		for _, symbol := range v.Symbols {
			names := func(item theory.Item) bool { return item.Name == symbol.Name }
			if v.Lane == d.Selected && !slices.ContainsFunc(found.constants, names) {
				terms = append(terms, styled.Term{Symbol: symbol.Name, Meaning: symbol.Meaning})
			}
		}
	}
	for _, item := range found.constants {
		symbol, meaning := item.Name+" = "+constantText(item), item.Meaning()+" ("+howFound(item)+")"
		terms = append(terms, styled.Term{Symbol: symbol, Meaning: meaning})
	}
	return terms
}

func constantText(item theory.Item) string {
	if !number.IsFinite(item.Value) { // as κ is where c = 0
		return format.None
	}
	return format.Number(item.Value)
}

// howFound is one word, such as "exact".
func howFound(item theory.Item) string {
	kind, _, _ := strings.Cut(item.How, ":")
	return kind
}

// On a screen under narrowTheory columns every line of text costs the picture a row, so it is set tightly.
const narrowTheory = 100

func (d *drawing) verdictLines(v theory.Verdict, width int) []styled.Line {
	t, lane := d.Theme, d.look.Lane(v.Lane)
	pointer, outcome := " ", styled.Ink("  no bound", t.Dim)
	if d.isMarked(v.Lane) {
		pointer = "▸"
	}
	var given, facts []styled.Line
	for _, value := range v.Given {
		given = append(given, styled.Line{styled.Ink(value, t.Text)})
	}
	for _, c := range v.Conditions {
		if c.Holds {
			facts = append(facts, styled.Line{styled.Ink("✓ "+c.Text, t.Good)})
			continue
		}
		outcome.Style = canvas.Ink(t.Bad)
		facts = append(facts, styled.Line{styled.Strong("✗ needs "+c.Text, t.Bad), styled.Ink(" → "+c.Remedy, t.Text)})
	}
	if v.Applies {
		outcome = styled.Ink("  ✓ applies", t.Good)
	}
	add := func(name, value string) {
		if value != "" {
			facts = append(facts, styled.Line{styled.Ink(name, t.Dim), styled.Ink(value, t.Text)})
		}
	}
	add("predicted ", v.Predicted)
	add("fitted ", v.Fitted)
	if !math.IsNaN(v.Floor) && !slices.ContainsFunc(v.Symbols, func(s theory.Symbol) bool { return s.Name == "A" }) {
		add("noise floor ≤ ", format.Number(v.Floor))
	}
	heading := styled.Line{
		styled.Strong(pointer, t.Text), styled.Strong(string(lane.Marker)+" "+lane.Name, lane.Color),
		styled.Ink("  "+v.Theorem, t.Text), outcome,
	}
	indent, gap := 4, 3
	if width < narrowTheory {
		indent, gap = 1, 2
	}
	return slices.Concat([]styled.Line{heading}, styled.Strong(v.Statement, t.Text).Wrap(width, styled.Blank(indent)),
		styled.Flow(given, width, indent, gap), styled.Flow(facts, width, indent, gap))
}

// The column of constants, in cells.
const (
	roomForMeanings = 110 // the least width of view in which they are explained
	constantWidth   = 13  // of a name and a value
	narrowConstants = 23
	widestConstants = 52
)

func constantsWidth(area canvas.Area) int {
	if area.Width() >= roomForMeanings {
		return min(area.Width()/3, widestConstants)
	}
	return narrowConstants
}

// constants takes a column on the right, with how each was found.
func (d *drawing) constants(area canvas.Area, items []theory.Item) (rest canvas.Area) {
	rest, column := area.SplitLeft(area.Width()-constantsWidth(area)-2, 2)
	_, notes := column.SplitLeft(constantWidth, 0)
	explain := howFound
	if area.Width() >= roomForMeanings {
		explain = func(item theory.Item) string { return item.Meaning() + " · " + item.How }
		rows := 1
		for _, item := range items {
			rows += len(canvas.Wrap(explain(item), notes.Width()))
		}
		if rows > area.Height() {
			explain = func(item theory.Item) string { return item.Meaning() + " · " + howFound(item) }
		}
	}
	column.Text(0, 0, "Constants", canvas.Strong(d.Theme.Text))
	y := 1
	for i, item := range items {
		column.Text(0, y, item.Name, canvas.Ink(d.Theme.Accent))
		column.TextRight(constantWidth-1, y, constantText(item), canvas.Ink(d.Theme.Text))
		text := explain(item)
		if y+len(canvas.Wrap(text, notes.Width()))+len(items)-i-1 > column.Height() { // every constant keeps a row
			text = canvas.Fit(text, notes.Width())
		}
		y = notes.Paragraph(y, text, canvas.Ink(d.Theme.Dim))
	}
	return rest
}

// theoryChart shows the lanes whose theorems bound the given quantity.
func (d *drawing) theoryChart(verdicts []theory.Verdict, quantity string) *picture.Panel {
	p := &picture.Panel{Title: quantity, X: d.xAxis, Y: picture.Axis{Log: !d.LinearY}, Raw: d.Raw}
	p.Note = "one seed · the bounds are on the mean"
	if seeds := d.Frame.Spec.Seeds; seeds > 1 {
		p.Note = fmt.Sprintf("mean of %d seeds", seeds)
	}
	along := func(s theory.Series) picture.Series {
		return picture.Series{X: [][]float64{s.Iteration, s.Epochs, s.Seconds}[d.x], Y: s.Y}
	}
	for _, v := range verdicts {
		lane := d.look.Lane(v.Lane)
		if v.Quantity != quantity {
			if !d.look.InPrint {
				p.Note += " · select " + lane.Name + " for its own chart"
			}
			continue
		}
		// A file may share the bound of its reference.
		isDrawn := slices.ContainsFunc(p.Curves, func(c picture.Curve) bool { return slices.Equal(c.Y, v.Bound.Y) })
		if !d.NoBounds && !isDrawn {
			p.Curves = append(p.Curves, charts.Bound(along(v.Bound), lane.Color))
			if v.Floor > 0 {
				p.Curves = append(p.Curves, d.level(v.Floor, "noise floor", lane.Color))
			}
		}
		p.Curves = append(p.Curves, lane.Curve(along(v.Measured)))
		p.Marks = append(p.Marks, lane.Marks(d.x)...)
	}
	d.applyYRange(p)
	return p
}
