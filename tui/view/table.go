package view

import (
	"fmt"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/internal/race/metrics"
	"sgdtui/tui/view/styled"
)

type tableColumn struct {
	heading     string
	width       int
	leastScreen int
	left        bool
	text        func(lane *race.LaneFrame, row *metrics.Row) string
}

func recorded(heading string, width int, c metrics.Column) tableColumn {
	return tableColumn{heading: heading, width: width, text: func(_ *race.LaneFrame, row *metrics.Row) string {
		switch {
		case c == metrics.GradVariance && row[metrics.VarianceSampled] > 0:
			return "~" + format.Digits(row[c], 2)
		case c == metrics.Epochs:
			return format.Short(row[c])
		}
		return c.Format(row[c])
	}}
}

// needing keeps the column off a screen that is narrower than width.
func (c tableColumn) needing(width int) tableColumn {
	c.leastScreen = width
	return c
}

var scheduleColumn = tableColumn{
	heading: "schedule", width: 8, left: true,
	text: func(lane *race.LaneFrame, _ *metrics.Row) string { return lane.Settings.Text("schedule") },
}

// scoreColumn is the measure of a model that means most to people.
func (d *drawing) scoreColumn() tableColumn {
	switch standardised := d.Frame.Lab.Standardised(); {
	case d.Has(metrics.ValAccuracy):
		return recorded("val acc", 7, metrics.ValAccuracy)
	case d.Has(metrics.TrainAccuracy):
		return recorded("acc", 7, metrics.TrainAccuracy)
	case standardised && d.Has(metrics.ValRMSE):
		return recorded("val rmse", 8, metrics.ValRMSE)
	case standardised && d.Has(metrics.TrainRMSE):
		return recorded("rmse", 8, metrics.TrainRMSE)
	}
	return recorded("val loss", 8, metrics.ValLoss)
}

func (d *drawing) tableColumns() []tableColumn {
	main, score, loss := d.MainColumn(), d.scoreColumn(), recorded("loss", 8, metrics.TrainLoss)
	columns := []tableColumn{
		recorded("step", 8, metrics.StepSize), scheduleColumn.needing(104), recorded("batch", 6, metrics.BatchSize),
	}
	switch main {
	case metrics.TrainLoss, metrics.ValAccuracy, metrics.GradVariance, metrics.StepSize, metrics.BatchSize:
		columns = append(columns, loss)
	default: // the main chart's value is always there to be read, in place of the loss if need be
		name := d.Frame.Lab.Logs().Name(main)
		columns = append(columns, loss.needing(92), recorded(name, max(len(name), 8), main))
	}
	if d.Has(metrics.ValLoss) && score.heading != "val loss" && main != metrics.ValLoss {
		columns = append(columns, recorded("val loss", 8, metrics.ValLoss).needing(116))
	}
	iteration := recorded("iteration", 11, metrics.Iteration).needing(138)
	if d.Frame.Lab.Problem.IsFunction() { // it has no score
		iteration = iteration.needing(92)
	} else {
		columns = append(columns, score)
	}
	columns = append(columns, recorded("variance", 8, metrics.GradVariance))
	if main != metrics.GradNorm {
		columns = append(columns, recorded("grad norm", 9, metrics.GradNorm).needing(150))
	}
	seconds := recorded("seconds", 8, metrics.Seconds).needing(165)
	return append(columns, iteration, recorded("epochs", 6, metrics.Epochs), seconds)
}

// A row's room for the pointer, the number and the marker before its name, and for the state at its end.
const nameStart, stateWidth = 6, 11

// tableHeight is the rows that the table takes of a body's, with its heading.
func tableHeight(lanes, rows int) int { return min(lanes, max(rows/3, 4)) + 1 }

// fitTable chooses the columns. The lanes' names come before the lesser ones.
func (d *drawing) fitTable(width int) (columns []tableColumn, nameWidth, gap int) {
	columns = slices.DeleteFunc(d.tableColumns(), func(c tableColumn) bool { return c.leastScreen > width+2 })
	nameWidth = 8
	for _, lane := range d.look.Lanes {
		nameWidth = max(nameWidth, canvas.Width(lane.Name))
	}
	spare := func() int {
		left := width - nameStart - stateWidth - nameWidth
		for _, c := range columns {
			left -= c.width + 1
		}
		return left
	}
	for _, lesser := range []string{"seconds", "grad norm", "schedule", "batch", "variance"} {
		if spare() < 0 {
			columns = slices.DeleteFunc(columns, func(c tableColumn) bool { return c.heading == lesser })
		}
	}
	if spare() >= len(columns) {
		return columns, nameWidth, 2
	}
	return columns, nameWidth + min(spare(), 0), 1
}

// namesWithin cuts the lanes' names to a width, and keeps the parts in which they differ.
func (d *drawing) namesWithin(width int) []string {
	var names []string
	for _, lane := range d.look.Lanes {
		names = append(names, lane.Name)
	}
	return format.ShortenApart(names, func(name string) string { return canvas.Fit(name, width) })
}

// reading is the lane's row under the cursor, or else its latest.
func (s *State) reading(lane *race.LaneFrame) metrics.Row {
	if s.Cursor == nil {
		return lane.Position
	}
	return RowAt(&lane.Median, s.XColumn(), *s.Cursor)
}

func (d *drawing) table(area canvas.Area) {
	t := d.Theme
	columns, nameWidth, gap := d.fitTable(area.Width())
	cells := func(y int, style canvas.Style, text func(tableColumn) string) int {
		x := nameStart + nameWidth
		for _, c := range columns {
			x += c.width + gap
			if c.left {
				area.Text(x-c.width, y, text(c), style)
			} else {
				area.TextRight(x, y, text(c), style)
			}
		}
		return x + gap + 1
	}

	area.Text(nameStart, 0, "lane", canvas.Ink(t.Dim))
	stateAt := cells(0, canvas.Ink(t.Dim), func(c tableColumn) string { return c.heading })
	if d.Cursor == nil {
		area.Text(stateAt, 0, "state", canvas.Ink(t.Dim))
	} else {
		area.Text(stateAt, 0, "cursor", canvas.Strong(t.Accent))
	}
	rows, lanes, names := area.Height()-1, d.Frame.Lanes, d.namesWithin(nameWidth)
	first := min(max(d.LaneIndex()-rows/2, 0), max(len(lanes)-rows, 0))
	if rows < len(lanes) {
		area.Text(0, 0, fmt.Sprintf("↕ %d", len(lanes)), canvas.Ink(t.Dim))
	}
	for y := 1; y <= rows && first+y <= len(lanes); y++ {
		lane, line := &lanes[first+y-1], area.Sub(0, y, area.Width(), 1)
		d.layout.Lanes[lane.Number] = line.Bounds
		color, marker := d.Theme.Lane(d.Slots[lane.Number])
		if d.isMarked(lane.Number) {
			line.ShadeAll(t.Wash(color, 0.13))
			line.Set(0, 0, '▸', canvas.Strong(t.Text))
		}
		line.TextRight(3, 0, fmt.Sprint(lane.Number), canvas.Ink(t.Dim))
		line.Set(4, 0, marker, canvas.Ink(color))
		line.Sub(nameStart, 0, nameWidth, 1).Text(0, 0, names[first+y-1], canvas.Strong(color))
		row := d.reading(lane)
		cells(y, canvas.Ink(t.Text), func(c tableColumn) string { return c.text(lane, &row) })
		state, style := d.laneState(lane, &row, area.Width()-stateAt)
		end := line.Text(stateAt, 0, state, style)
		if area.Width()-stateAt >= 64 && end <= stateAt+10 { // there is room to say what the method is
			line.Text(stateAt+12, 0, lane.Settings.Method().Summary, canvas.Ink(t.Dim))
		}
	}
}

// laneState says the most that fits.
func (d *drawing) laneState(lane *race.LaneFrame, row *metrics.Row, width int) (string, canvas.Style) {
	at := format.Count(row[metrics.Iteration])
	choices, style := []string{"running"}, canvas.Ink(d.Theme.Dim)
	switch bias := row[metrics.GradBias]; {
	case d.Cursor != nil:
		choices, style = []string{"iteration " + at, "k = " + at, at}, canvas.Ink(d.Theme.Accent)
	case lane.Fault != nil:
		choices, style = []string{"stopped by an error", "error"}, canvas.Strong(d.Theme.Bad)
	case lane.Diverged == len(lane.Runs):
		choices = []string{"diverged; b rewinds", "diverged"}
		style = canvas.Strong(d.Theme.Bad)
	case lane.Diverged > 0:
		count := fmt.Sprintf("%d/%d", lane.Diverged, len(lane.Runs))
		choices = []string{count + " seeds diverged", count + " diverged", count + " div."}
		style = canvas.Ink(d.Theme.Bad)
	case IsWild(lane):
		choices, style = []string{"blowing up; b rewinds", "blowing up"}, canvas.Ink(d.Theme.Bad)
	case lane.AboveStart > 0:
		choices, style = aboveStart(lane), canvas.Ink(d.Theme.Bad)
	case lane.Converged:
		choices, style = []string{"converged"}, canvas.Ink(d.Theme.Good)
	case !number.IsAbsent(bias):
		choices = []string{"bias " + format.Number(bias), "bias " + format.Digits(bias, 1)}
	case lane.Done:
		choices = []string{"finished"}
	case d.Status.Paused:
		choices = []string{"paused"}
	}
	return styled.FirstFitting(width, choices...), style
}

// aboveStart words a lane with seeds above their start, which have failed if it is done.
func aboveStart(lane *race.LaneFrame) []string {
	count := ""
	if lane.AboveStart < len(lane.Runs) {
		count = fmt.Sprintf("%d/%d ", lane.AboveStart, len(lane.Runs))
	}
	if lane.Done {
		return []string{count + "failed: above start", count + "failed"}
	}
	return []string{count + "above its start", count + "above start", count + "above"}
}
