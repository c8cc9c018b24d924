package step

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/picture/canvas"
	"sgdtui/solvers"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/look"
	"sgdtui/tui/view/styled"
)

const numberWidth = 3

// brevity is a way to save a listing's rows, together with those before it.
type brevity int

const (
	inFull  brevity = iota
	onlyRun         // lines that do not run are left out
	tersest         // values that do not fit beside their line are too
)

// listing is an iteration set to a width.
type listing struct {
	*scene.Iteration
	theme *themes.Theme
	color themes.Color // of the lane
	width int
}

// Listing is the method, with what the iteration makes of each line, and then what its names mean.
func Listing(l *look.Look, it *scene.Iteration, size image.Point) []styled.Line {
	t, lane := l.Theme, l.Lane(it.Lane)
	set := listing{it, t, lane.Color, size.X}
	heading := styled.Line{
		styled.Strong(string(lane.Marker)+" "+lane.Name, lane.Color),
		styled.Strong("  iteration "+format.Count(it.Number), t.Text),
	}
	if lane.Seeds > 1 {
		heading = append(heading, styled.Ink("  first seed", t.Dim))
	}
	code, outcome, names, room := set.code(inFull), set.outcome(), Names(it).Footnote(size.X, t), size.Y-1
	if len(code)+len(outcome)+len(names) > room { // they are a key away
		names = nil
	}
	for saving := onlyRun; len(code)+len(outcome) > room && saving <= tersest; saving++ {
		code = set.code(saving)
	}
	if keep := max(room-len(outcome)-1, 0); len(code) > keep+1 {
		code = append(code[:keep], styled.Line{styled.Ink("   … z enlarges", t.Dim)})
	}
	var gap []styled.Line
	if len(code)+len(outcome)+len(names)+3 <= room {
		gap = []styled.Line{nil}
	}
	return slices.Concat([]styled.Line{heading}, gap, code, gap, outcome, gap, names)
}

// ListingHeight is that of the whole listing. It changes little from one iteration to the next.
func ListingHeight(l *look.Look, it *scene.Iteration, width int) int {
	return len(Listing(l, it, image.Pt(width, math.MaxInt)))
}

// equations stand for the code of a method that has no listing.
func (l listing) equations() (lines []styled.Line) {
	for line := range strings.Lines(l.Settings.Method().Equations) {
		for i, part := range canvas.Wrap(strings.TrimSpace(line), l.width-2) {
			if i > 0 || line[0] == ' ' {
				part = "  " + part
			}
			lines = append(lines, styled.Line{styled.Ink(part, l.theme.Text)})
		}
	}
	return lines
}

func (l listing) code(saving brevity) (lines []styled.Line) {
	if l.Trace.Lines == nil {
		return l.equations()
	}
	isShown := func(line solvers.TraceLine) bool {
		return line.Body && strings.TrimSpace(line.Text) != "" && (saving < onlyRun || line.Runs > 0)
	}
	column := 0 // in which all values stand, if there is room for it
	for _, line := range l.Trace.Lines {
		if isShown(line) && line.Values != nil {
			column = max(column, numberWidth+canvas.Width(withoutComment(line.Text))+2)
		}
	}
	if column+shortValueWidth+2 > l.width {
		column = 0
	}
	for i, line := range l.Trace.Lines {
		if isShown(line) {
			lines = append(lines, l.codeLine(i+1, line, column, saving)...)
		}
	}
	return lines
}

// codeLine has a line's values beside it or else under it. The choice rests on the line alone, so that the
// listing holds still as values change.
func (l listing) codeLine(number int, line solvers.TraceLine, column int, saving brevity) (rows []styled.Line) {
	code, color := withoutComment(line.Text), l.theme.Text
	if line.Runs == 0 {
		color = l.theme.Dim
	}
	indent := numberWidth + min(len(code)-len(strings.TrimLeft(code, " ")), l.width/3)
	lead := styled.Ink(fmt.Sprintf("%-*s ", indent-1, format.Count(number)), l.theme.Dim)
	for _, part := range wrapCode(strings.TrimSpace(code), l.width-indent) {
		rows = append(rows, styled.Line{lead, styled.Ink(part, color)})
		lead = styled.Blank(indent + 2)
	}
	start, need := max(rows[len(rows)-1].Width()+2, column), valuesWidth(line)
	switch {
	case need == 0, saving == tersest && start+min(need, shortValueWidth) > l.width:
		return rows
	case saving < tersest && start+need > l.width:
		rows, start = append(rows, nil), cmp.Or(column, indent+2)
	}
	last := &rows[len(rows)-1]
	*last = append(*last, styled.Blank(start-last.Width()), styled.Ink(valuesText(line, l.width-start), l.color))
	return rows
}

// withoutComment also halves the indentation. A # in a line with a string may be part of that.
func withoutComment(code string) string {
	if !strings.ContainsAny(code, `"'`) && !strings.HasPrefix(strings.TrimSpace(code), "#") {
		code, _, _ = strings.Cut(code, "#")
	}
	text := strings.TrimSpace(code)
	return strings.Repeat(" ", (strings.Index(code, text)+1)/2) + text
}

func wrapCode(code string, width int) []string {
	if canvas.Width(code) <= width {
		return []string{code}
	}
	return canvas.Wrap(code, width-2)
}

// outcome says what the iteration achieves and costs, or why it fails.
func (l listing) outcome() []styled.Line {
	t := l.theme
	if fault := l.Trace.Fault; fault != nil {
		return styled.Strong("It stops: "+format.PlainText(fault.Error()), t.Bad).Wrap(l.width)
	}
	change := styled.Ink(" rises by "+format.Number(l.After-l.Before), t.Bad)
	if l.After == l.Before {
		change = styled.Ink(" stays", t.Text)
	} else if l.After < l.Before {
		change = styled.Ink(" falls by "+format.Number(l.Before-l.After), t.Good)
	}
	objective := styled.Line{styled.Ink("objective ", t.Dim), styled.Ink(format.Number(l.Before), t.Text), change}
	return []styled.Line{objective, l.cost()}
}

func (l listing) cost() styled.Line {
	t, evals := l.theme, format.Number(l.Evals)+" sample gradients"
	if l.Evals == math.Trunc(l.Evals) {
		evals = format.Counted(int(l.Evals), "sample gradient")
	}
	cost := styled.Line{styled.Ink("cost ", t.Dim), styled.Ink(evals, t.Text)}
	if l.Rows == nil || !drawsOneBatch(l.Trace) {
		return cost
	}
	lead, rows := ", rows ", strings.Trim(fmt.Sprint(l.Rows[:min(len(l.Rows), l.width)]), "[]")
	if room := l.width - cost.Width() - len(lead); len(rows) > room {
		rows = rows[:strings.LastIndex(rows[:max(room-1, 0)], " ")+1] + "…"
	}
	if len(l.Rows) == 1 {
		lead = ", row "
	}
	return append(cost, styled.Ink(lead, t.Dim), styled.Ink(rows, t.Text))
}

// drawsOneBatch reports whether the iteration samples just once, and at the lane's size.
func drawsOneBatch(trace *solvers.Trace) bool {
	all, plain := 0, 0
	for _, line := range trace.Lines {
		code := withoutComment(line.Text)
		all += line.Runs * strings.Count(code, ".sample(")
		plain += line.Runs * strings.Count(code, ".sample()")
	}
	return all == 1 && plain == 1
}
