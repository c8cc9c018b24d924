package view

import (
	"fmt"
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
	if len(code)+len(outcome)+len(names) > room { // they are a key away
		names = nil
	}
	for brevity := fullListing + 1; len(code)+len(outcome) > room && brevity <= tersest; brevity++ {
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
				if i > 0 || line[0] == ' ' {
					part = "  " + part
				}
				lines = append(lines, textLine{{part, canvas.Ink(t.Text)}})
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
		if shown(line) && line.Values != nil {
			column = max(column, numberWidth+canvas.Width(withoutComment(line.Text))+2)
		}
	}
	if column+shortValueWidth+2 > width {
		column = 0
	}
	values := canvas.Ink(d.lanes[d.laneIndex(it.Lane)].Color)
	for i, line := range it.Trace.Lines {
		if !shown(line) {
			continue
		}
		code := withoutComment(line.Text)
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
		if need := valuesWidth(line); need == 0 || start+need > width && brevity == tersest && start+shortValueWidth > width {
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

// withoutComment also halves the indentation. A # in a line with a string may be part of that.
func withoutComment(line string) (code string) {
	if code = line; !strings.ContainsAny(line, `"'`) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
		code, _, _ = strings.Cut(line, "#")
	}
	text := strings.TrimSpace(code)
	return strings.Repeat(" ", (strings.Index(code, text)+1)/2) + text
}

func wrapCode(code string, width int) []string {
	if canvas.Width(code) <= width {
		return []string{code}
	}
	return canvas.Wrap(code, max(width-2, 1))
}

// outcome says what the iteration costs and achieves, or why it fails.
func (d *drawing) outcome(it *scene.Iteration, width int) []textLine {
	t := d.Theme
	if fault := it.Trace.Fault; fault != nil {
		return wrapped("It stops: "+format.PlainText(fault.Error()), width, canvas.Strong(t.Bad))
	}
	change := span{" rises by " + format.Number(it.After-it.Before), canvas.Ink(t.Bad)}
	if it.After == it.Before {
		change = span{" stays", canvas.Ink(t.Text)}
	} else if it.After < it.Before {
		change = span{" falls by " + format.Number(it.Before-it.After), canvas.Ink(t.Good)}
	}
	cost := textLine{{"cost ", canvas.Ink(t.Dim)}, {format.Number(it.Evals), canvas.Ink(t.Text)}, {" sample gradients", canvas.Ink(t.Dim)}}
	if it.Evals == math.Trunc(it.Evals) {
		cost[1].text, cost[2].text = format.Counted(int(it.Evals), "sample gradient"), ""
	}
	if it.Rows != nil && drawsOneBatch(it.Trace) {
		rows := strings.Trim(fmt.Sprint(it.Rows[:min(len(it.Rows), width)]), "[]")
		if room := width - cost.width() - 7; len(rows) > room {
			rows = rows[:strings.LastIndex(rows[:max(room-1, 0)], " ")+1] + "…"
		}
		lead := ", rows "
		if len(it.Rows) == 1 {
			lead = ", row "
		}
		cost = append(cost, span{lead, canvas.Ink(t.Dim)}, span{rows, canvas.Ink(t.Text)})
	}
	return []textLine{
		{{"objective ", canvas.Ink(t.Dim)}, {format.Number(it.Before), canvas.Ink(t.Text)}, change},
		cost,
	}
}

// drawsOneBatch reports whether the iteration samples just once, and at the lane's size.
func drawsOneBatch(trace *solvers.Trace) bool {
	all, plain := 0, 0
	for _, line := range trace.Lines {
		code := withoutComment(line.Text)
		all, plain = all+line.Runs*strings.Count(code, ".sample("), plain+line.Runs*strings.Count(code, ".sample()")
	}
	return all == 1 && plain == 1
}

var attribute = regexp.MustCompile(`\bs\.(\w+)`)

func (d *drawing) names(it *scene.Iteration, width int) []textLine {
	return glossary(width, d.defined(namesIn(it))...)
}

// namesIn explains those of the engine's names and the method's options that the listing uses.
func namesIn(it *scene.Iteration) (terms []term) {
	meanings := map[string]string{
		"w": "the weights", "g": "gradient estimate", "report": "the weights measured", "alpha": "the step, " + format.Number(it.Alpha),
		"k": "the iteration, " + format.Count(it.Trace.K), "n": format.Counted(it.Lab.Samples(), "row"), "batch": format.Counted(it.Settings.Batch(it.Lab.Samples()), "row"),
		"sample": "draws rows", "grad": "mean gradient", "loss": "mean loss", "ridge": "l2's gradient",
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
	add := func(name, shown string) {
		if meaning, known := meanings[name]; known {
			terms = append(terms, term{shown, meaning})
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
	return terms
}
