package view

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/solvers"
	"sgdtui/tui/chart"
)

var titles = map[race.Column]string{
	race.TrainLoss: "Loss", race.Gap: "Gap P(w) − P*", race.Objective: "Objective", race.ValLoss: "Validation loss",
	race.ValAccuracy: "Validation accuracy", race.TrainAccuracy: "Training accuracy", race.GradNorm: "Gradient norm",
	race.GradVariance: "Gradient variance", race.GradBias: "Gradient bias", race.Distance: "Distance ‖w − w*‖²",
	race.StepSize: "Step size", race.BatchSize: "Batch size", race.Nonzeros: "Non-zero parameters",
}

// Title names a column for people.
func Title(c race.Column) string { return titles[c] }

// IsLogarithmic reports whether the column is best seen on a log axis.
func IsLogarithmic(c race.Column) bool { return !isShare(c) && c != race.Nonzeros }

func isShare(c race.Column) bool { return c == race.TrainAccuracy || c == race.ValAccuracy }

// lanes lists the lanes in drawing order: the selected one last, so that it lies on top.
func (d *drawing) lanes() []*race.LaneFrame {
	var lanes []*race.LaneFrame
	for i := range d.Frame.Lanes {
		if i != d.LaneIndex() {
			lanes = append(lanes, &d.Frame.Lanes[i])
		}
	}
	return append(lanes, d.Lane())
}

func series(curve *race.Curve, x, y race.Column) chart.Series {
	return chart.Series{X: curve.Rows[x], Y: curve.Rows[y], Tip: &chart.Point{X: curve.Now[x], Y: curve.Now[y]}}
}

// IsWild reports whether the lane has diverged, or is on its way.
func IsWild(lane *race.LaneFrame) bool {
	start := lane.Median.Rows[race.Objective]
	return lane.Diverged == len(lane.Runs) || len(start) > 0 && !(lane.Median.Now[race.Objective] <= 30*start[0])
}

// label is a lane's name on a chart: its method, with its number if another lane has the same.
func (d *drawing) label(lane *race.LaneFrame) string {
	name := lane.Settings.Method().Name
	twin := func(other race.LaneFrame) bool {
		return other.Number != lane.Number && other.Settings.Method().Name == name
	}
	if slices.ContainsFunc(d.Frame.Lanes, twin) {
		return fmt.Sprint(lane.Number, " ", name)
	}
	return name
}

// newChart charts one column for some of the lanes.
func (d *drawing) newChart(y race.Column, lanes []*race.LaneFrame) *chart.Chart {
	x := d.XColumn()
	c := &chart.Chart{
		Title: titles[y], X: d.XAxis(), Cursor: d.Cursor, Absent: number.IsAbsent,
		Y: chart.Axis{Log: IsLogarithmic(y) && !d.LinearY, Percent: isShare(y)},
	}
	if y != race.StepSize && y != race.BatchSize {
		c.Smooth = SmoothingRadii[d.Smoothing]
	}
	for _, lane := range lanes {
		color, marker := d.look(lane.Number)
		line := chart.Line{Series: series(&lane.Median, x, y), Color: color, Marker: marker, Label: d.label(lane), Wild: IsWild(lane)}
		line.Favoured = lane.Number == d.Selected
		if len(lane.Runs) > 1 && y != race.StepSize {
			line.Low, line.High = new(series(&lane.Low, x, y)), new(series(&lane.High, x, y))
			line.Low.X, line.High.X, line.Low.Tip.X, line.High.Tip.X = line.X, line.X, line.Tip.X, line.Tip.X
		}
		c.Lines, c.Marks = append(c.Lines, line), append(c.Marks, d.marks(lane)...)
	}
	if y == race.GradVariance && d.Frame.Spec.Sampling != solvers.Uniform {
		c.Note = "as if with replacement"
	}
	return c
}

// marks are the edits that a lane has reached.
func (d *drawing) marks(lane *race.LaneFrame) (marks []chart.Mark) {
	color, _ := d.look(lane.Number)
	x, rows := d.XColumn(), &lane.Median.Rows
	for _, edit := range lane.Edits {
		if edit.Iteration > lane.Iteration() {
			break
		}
		at := lane.Position[x]
		if row := sort.SearchFloat64s(rows[race.Iteration], float64(edit.Iteration)); row < rows.Len() {
			at = rows[x][row]
		}
		marks = append(marks, chart.Mark{X: at, Color: color, Label: shortChange(edit.Change)})
	}
	return marks
}

// minorChart has no room for words.
func (d *drawing) minorChart(y race.Column, lanes []*race.LaneFrame) *chart.Chart {
	c := d.newChart(y, lanes)
	c.X.Label = ""
	for i := range c.Marks {
		c.Marks[i].Label = ""
	}
	return c
}

// mainChart adds the validation loss, the ghosts, labels and a legend.
func (d *drawing) mainChart(lanes []*race.LaneFrame, area canvas.Area) *chart.Chart {
	x, y := d.XColumn(), d.MainColumn()
	c := d.newChart(y, lanes)
	var under []chart.Line
	var notes []string
	for i := range d.Ghosts {
		ghost := &d.Ghosts[i]
		if len(lanes) == len(d.Frame.Lanes) || lanes[0].Number == ghost.Lane {
			color, _ := d.Theme.Lane(ghost.Slot)
			line := chart.Line{Series: series(&ghost.Curve, x, y), Color: d.Theme.Tint(color, 0.3), Stroke: chart.Behind, Aside: true}
			if d.Theme.Monochrome() {
				line.Stroke = chart.Dashed
			}
			under = append(under, line)
		}
	}
	if y == race.TrainLoss && d.Has(race.ValLoss) {
		// Twice the noise would bury the race. The column of its own shows the validation loss raw.
		radius, note := min(lanes[0].Median.Rows.Len()/64, 12), "━ training  ┅ validation"
		if radius > 0 && c.Smooth == 0 {
			note += " trend"
		}
		notes = append(notes, note)
		for i, lane := range lanes {
			color := d.Theme.Tint(c.Lines[i].Color, 0.62)
			under = append(under, chart.Line{Series: series(&lane.Median, x, race.ValLoss), Color: color, Stroke: chart.Dotted, Smooth: radius, Wild: c.Lines[i].Wild})
		}
	}
	for _, note := range []struct {
		text    string
		applies bool
	}{
		{c.Note, c.Note != ""},
		{"estimated", d.Frame.Lab.Large()},
		{"smoothed", c.Smooth > 0},
		{"median, quartiles", d.Frame.Spec.Seeds > 1},
		{"finding P*…", d.Frame.Optimum == nil && d.Frame.Lab.Solving()},
		{"at its floor", y == race.Gap && slices.ContainsFunc(lanes, d.atFloor)},
	} {
		if note.applies {
			notes = append(notes, note.text)
		}
	}
	for _, line := range c.Lines {
		c.LabelWidth = max(c.LabelWidth, min(len(line.Label), area.Width()/6))
	}
	c.LabelWidth = max(c.LabelWidth, min(len(c.X.Label)-1, area.Width()/8))
	c.Note, c.Lines = strings.Join(notes, " · "), append(under, c.Lines...)
	return c
}

func (d *drawing) atFloor(lane *race.LaneFrame) bool {
	return lane.Median.Now[race.Gap] <= d.Frame.Optimum.Precision
}

// shortChange cuts an edit down to what tells it from others.
func shortChange(change string) string {
	if method, ok := strings.CutPrefix(change, "method="); ok {
		name, _, _ := strings.Cut(method, ":")
		return "→ " + name
	}
	if _, rest, ok := strings.Cut(change, "schedule="); ok {
		name, _, _ := strings.Cut(rest, ",")
		return name
	}
	if step, err := strconv.ParseFloat(strings.TrimPrefix(change, "step="), 64); err == nil {
		return "step=" + format.Number(step)
	}
	return canvas.Fit(change, 24)
}

func (d *drawing) plot(area canvas.Area, c *chart.Chart) {
	d.layout.Plots = append(d.layout.Plots, c.Draw(area, d.Theme))
}

func (d *drawing) overview(body canvas.Area) {
	main, side := body.SplitLeft(body.Width()*62/100, 2)
	step, variance := side.SplitTop(side.Height() * 45 / 100)
	lanes := d.lanes()
	d.plot(main, d.mainChart(lanes, main))
	if step.Height() >= 12 {
		step, _ = step.SplitBottom(1)
	}
	d.plot(step, d.minorChart(race.StepSize, lanes))
	d.plot(variance, d.minorChart(race.GradVariance, lanes))
}
