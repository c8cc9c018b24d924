package view

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/picture/canvas"
	"sgdtui/solvers"
	"sgdtui/tui/scene"
)

// numberWidth is the room for a line's number.
const numberWidth = 3

// listing writes the method, with what the iteration makes of each line, and then what its names mean.
func (d *drawing) listing(area canvas.Area, it *scene.Iteration) {
	lane := d.lanes[d.laneIndex(it.Lane)]
	x := area.Text(0, 0, string(lane.Marker)+" "+lane.Name, canvas.Strong(lane.Color))
	x = area.Text(x+2, 0, "iteration "+format.Count(it.Number), canvas.Strong(d.Theme.Text))
	if d.Frame.Spec.Seeds > 1 {
		area.Text(x+2, 0, "first seed", canvas.Ink(d.Theme.Dim))
	}
	width, room := area.Width(), area.Height()-1
	code, outcome, names := d.code(it, width, fullListing), d.outcome(it, width), d.names(it, width)
	for brevity := fullListing + 1; len(code)+len(outcome)+len(names) > room && brevity <= tersest; brevity++ {
		code = d.code(it, width, brevity)
	}
	if keep := max(room-len(outcome)-1, 0); len(code) > keep+1 {
		code = append(code[:keep:keep], textLine{{"   … z enlarges", canvas.Ink(d.Theme.Dim)}})
	}
	var gap []textLine
	if len(code)+len(outcome)+len(names)+3 <= room {
		gap = []textLine{nil}
	}
	for y, line := range slices.Concat(gap, code, gap, outcome, gap, names) {
		line.draw(area, y+1)
	}
}

// listingHeight changes little from one iteration to the next.
func (d *drawing) listingHeight(it *scene.Iteration, width int) int {
	return 4 + len(d.code(it, width, fullListing)) + len(d.outcome(it, width)) + len(d.names(it, width))
}

// Ways to save a listing's rows, each with those before it.
const (
	fullListing = iota
	onlyRun     // lines that do not run are left out
	tersest     // values that do not fit beside their line are too
)

func (d *drawing) code(it *scene.Iteration, width, brevity int) (lines []textLine) {
	t := d.Theme
	if it.Trace.Lines == nil {
		for line := range strings.Lines(it.Settings.Method().Equations) {
			for i, part := range canvas.Wrap(strings.TrimSpace(line), width-2) {
				lines = append(lines, textLine{{"  "[:min(2*i, 2)] + part, canvas.Ink(t.Text)}})
			}
		}
		return lines
	}
	shown := func(line solvers.TraceLine) bool {
		return line.Body && strings.TrimSpace(line.Text) != "" && (brevity < onlyRun || line.Runs > 0)
	}
	// Values stand in one column if there is room for it.
	column := 0
	for _, line := range it.Trace.Lines {
		if code, _ := splitComment(line.Text); shown(line) && numberWidth+canvas.Width(code)+2+fullValueWidth <= width {
			column = max(column, numberWidth+canvas.Width(code)+2)
		}
	}
	values := canvas.Ink(d.lanes[d.laneIndex(it.Lane)].Color)
	for i, line := range it.Trace.Lines {
		if !shown(line) {
			continue
		}
		code, _ := splitComment(line.Text)
		style, number := canvas.Ink(t.Text), format.Count(i+1)
		if line.Runs == 0 {
			style = canvas.Ink(t.Dim)
		}
		indent := strings.Repeat(" ", numberWidth+min(len(code)-len(strings.TrimLeft(code, " ")), width/3))
		row := textLine{{number + indent[min(len(number), numberWidth-1):], canvas.Ink(t.Dim)}}
		for j, part := range wrapCode(strings.TrimSpace(code), width-len(indent)) {
			if j > 0 {
				lines, row = append(lines, row), textLine{{text: indent + "  "}}
			}
			row = append(row, span{part, style})
		}
		// The choice of row rests on the line alone, so that the listing holds still as values change.
		start := max(row.width()+2, column)
		if need := valuesWidth(line, brevity); need == 0 || start+need > width && brevity == tersest && start+shortValueWidth > width {
			lines = append(lines, row)
			continue
		} else if start+need > width && brevity < tersest {
			lines, row, start = append(lines, row), nil, len(indent)+2
			if column > 0 {
				start = column
			}
		}
		lines = append(lines, append(row, span{text: strings.Repeat(" ", start-row.width())}, span{valuesText(line, width-start), values}))
	}
	return lines
}

// The room that a vector's value takes: as its norm alone, and with some entries.
const (
	shortValueWidth = 14
	fullValueWidth  = 30
)

func valuesWidth(line solvers.TraceLine, _ int) (width int) {
	for _, v := range line.Values {
		if width += shortValueWidth; v.Name == "" && v.Size == 0 {
			width -= 8
		}
	}
	return width
}

// splitComment also halves the indentation. A # in a line with a string may be part of that.
func splitComment(line string) (code, comment string) {
	if code = line; !strings.ContainsAny(line, `"'`) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
		code, comment, _ = strings.Cut(line, "#")
	}
	text := strings.TrimSpace(code)
	return strings.Repeat(" ", (strings.Index(code, text)+1)/2) + text, comment
}

func wrapCode(code string, width int) []string {
	if canvas.Width(code) <= width {
		return []string{code}
	}
	return canvas.Wrap(code, max(width-2, 1))
}

// valuesText shows as many of each vector's entries as fit.
func valuesText(line solvers.TraceLine, width int) (text string) {
	for entries := 4; entries >= 0; entries-- {
		var parts []string
		for _, v := range line.Values {
			parts = append(parts, valueText(v, entries))
		}
		if text = strings.Join(parts, "; "); line.Runs > 1 {
			text += " (last of " + format.Count(line.Runs) + ")"
		}
		if canvas.Width(text) <= width {
			break
		}
	}
	return canvas.Fit(text, width)
}

func valueText(v solvers.TraceValue, entries int) string {
	name, isBatch := strings.TrimPrefix(v.Name, "s."), strings.HasPrefix(v.Text, "rows")
	lead := name + " = "
	if name == "" {
		lead = ""
	}
	if v.Size == 0 {
		return lead + v.Text
	}
	var first []string
	for _, x := range v.First[:min(entries, len(v.First))] {
		if isBatch {
			first = append(first, format.Count(x))
		} else {
			first = append(first, format.Number(x))
		}
	}
	if len(first) < v.Size {
		first = append(first, "…")
	}
	norm := "‖" + name + "‖ = " + format.Number(v.Number)
	switch {
	case isBatch && entries == 0:
		return format.Counted(v.Size, "row")
	case isBatch:
		return "rows " + strings.Join(first, " ")
	case v.Size == 1:
		return lead + format.Number(v.First[0])
	case entries == 0:
		return norm
	case entries >= v.Size && v.Size == 2:
		return lead + "(" + strings.Join(first, ", ") + ")"
	}
	return norm + "  (" + strings.Join(first, ", ") + ")"
}

// outcome says what the iteration costs and achieves, or why it fails.
func (d *drawing) outcome(it *scene.Iteration, width int) (lines []textLine) {
	t := d.Theme
	if fault := it.Trace.Fault; fault != nil {
		for _, line := range canvas.Wrap("It stops: "+format.PlainText(fault.Error()), width) {
			lines = append(lines, textLine{{line, canvas.Strong(t.Bad)}})
		}
		return lines
	}
	change := span{" rises by " + format.Number(it.After-it.Before), canvas.Ink(t.Bad)}
	if it.After == it.Before {
		change = span{" stays", canvas.Ink(t.Text)}
	} else if it.After < it.Before {
		change = span{" falls by " + format.Number(it.Before-it.After), canvas.Ink(t.Good)}
	}
	return []textLine{
		{{"objective ", canvas.Ink(t.Dim)}, {format.Number(it.Before), canvas.Ink(t.Text)}, change},
		{{"cost ", canvas.Ink(t.Dim)}, {format.Number(it.Evals), canvas.Ink(t.Text)}, {" sample gradients", canvas.Ink(t.Dim)}},
	}
}

var attribute = regexp.MustCompile(`\bs\.(\w+)`)

// names explains those of the engine's names and the method's options that the listing uses.
func (d *drawing) names(it *scene.Iteration, width int) []textLine {
	meanings := map[string]string{
		"w": "the weights", "g": "gradient estimate", "report": "the weights measured", "alpha": "the step, " + format.Number(it.Alpha),
		"k": "the iteration, " + format.Count(it.Trace.K), "n": format.Counted(it.Lab.Samples(), "row"), "batch": format.Counted(it.Settings.Batch(it.Lab.Samples()), "row"),
		"sample": "draws " + format.Counted(it.Batch, "row"), "grad": "mean gradient", "loss": "mean loss", "ridge": "l2's gradient",
		"table": "each row's gradient", "hessp": "Hessian times a vector", "random": "uniform from 0 to 1", "prox": "does nothing here",
	}
	if penalty := it.Lab.Problem.Penalty; penalty.Kind != solvers.NoPenalty {
		meanings["prox"] = "applies " + penalty.String()
	}
	for _, option := range it.Settings.Method().Options {
		if !option.IsCommon() {
			meanings[option.Name] = "= " + format.PlainText(it.Settings.Text(option.Name))
		}
	}
	var items []textLine
	add := func(name, shown string) {
		if meaning, known := meanings[name]; known {
			items = append(items, textLine{{shown + " ", canvas.Ink(d.Theme.Text)}, {meaning, canvas.Ink(d.Theme.Dim)}})
			delete(meanings, name)
		}
	}
	for _, line := range it.Trace.Lines {
		for _, match := range attribute.FindAllStringSubmatch(line.Text, -1) {
			if line.Body {
				add(match[1], match[0])
			}
		}
	}
	if it.Trace.Lines == nil {
		meanings["F"] = "the mean loss, with l2"
		add("w", "w")
		if add("F", "F"); !math.IsNaN(it.Alpha) {
			add("alpha", "α")
		}
		for _, option := range it.Settings.Method().Options {
			add(option.Name, option.Name)
		}
	}
	return glossary(width, items...)
}

// glossary lays items out in as few lines as hold them.
func glossary(width int, items ...textLine) (lines []textLine) {
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && lines[last].width()+2+item.width() <= width {
			lines[last] = append(append(lines[last], span{text: "  "}), item...)
		} else {
			lines = append(lines, slices.Clone(item))
		}
	}
	return lines
}

// defined is a glossary's items, from symbols and their meanings in turn.
func (d *drawing) defined(pairs ...string) (items []textLine) {
	for pair := range slices.Chunk(pairs, 2) {
		items = append(items, textLine{{pair[0] + " ", canvas.Ink(d.Theme.Text)}, {pair[1], canvas.Ink(d.Theme.Dim)}})
	}
	return items
}

func drawLines(area canvas.Area, lines []textLine) {
	for y, line := range lines {
		line.draw(area, y)
	}
}

// beneath writes lines at the foot of an area, and returns the rest.
func beneath(area canvas.Area, lines []textLine) canvas.Area {
	above, below := area.SplitBottom(len(lines))
	drawLines(below, lines)
	return above
}
