package charts

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/paper"
	"sgdtui/internal/race/metrics"
	"sgdtui/themes"
)

// XColumns lists those that can be a figure's x axis.
var XColumns = []metrics.Column{metrics.Iteration, metrics.Epochs, metrics.Seconds, metrics.GradEvals}

// Options say what a figure of tables shows. Each zero value chooses for itself.
type Options struct {
	Columns  []metrics.Column // one panel each; by default the gap if there is one, else the loss
	Logs     metrics.Logs     // that the tables were read with
	X        *metrics.Column  // by default epochs if the lanes' iterations differ in cost
	LogX     bool
	LogY     *bool
	YRanges  []Range  // one for all the panels, or one for each
	Lanes    []int    // by number
	Labels   []string // one for each lane, or for each table
	Panels   *bool    // each table has its own; by default, if they show different problems
	NoBounds bool
	Raw      bool // noisy curves get no trend
	Theme    *themes.Theme
}

// OptionError is an option that the tables cannot satisfy.
type OptionError struct{ error }

func optionError(format string, args ...any) error { return OptionError{fmt.Errorf(format, args...)} }

// Range is the ends of an axis. One that is NaN fits the curves.
type Range struct{ Min, Max float64 }

// Apply gives the panel's y axis the range. If that reaches down to 0, the axis is linear.
func (r Range) Apply(p *picture.Panel) {
	if r.Min <= 0 || r.Max <= 0 {
		p.Y.Log = false
	}
	if math.IsNaN(r.Min + r.Max) {
		_, p.Y = p.Ranges()
	}
	if !math.IsNaN(r.Min) {
		if p.Y.Min, p.Y.Floor = r.Min, false; p.Y.Max <= r.Min {
			p.Y.Max = r.Min + max(math.Abs(r.Min), 1e-300)*9
		}
	}
	if !math.IsNaN(r.Max) {
		if p.Y.Max = r.Max; p.Y.Min >= r.Max {
			p.Y.Min = r.Max - max(math.Abs(r.Max), 1e-300)*0.9
		}
	}
}

// Figure charts the lanes of one or more tables, together or side by side.
func Figure(tables []*Table, o Options) (paper.Figure, error) {
	if *cmp.Or(o.Panels, new(differInProblem(tables))) {
		return sideBySide(tables, o)
	}
	figure := paper.Figure{Theme: cmp.Or(o.Theme, themes.Print())}
	entrants, err := gather(tables, o, figure.Theme)
	if err != nil {
		return figure, err
	}
	var columns []metrics.Column
	figure.Panels, columns, err = o.panels(tables, entrants)
	figure.Notes = o.notes(entrants, columns)
	return figure, err
}

// panels has one for each column, with all the entrants in it.
func (o Options) panels(tables []*Table, entrants []entrant) ([]*picture.Panel, []metrics.Column, error) {
	var panels []*picture.Panel
	lanes, summaries, aimed := make([]Lane, len(entrants)), summariesOf(entrants), tables[0]
	for i := range entrants {
		lanes[i] = entrants[i].Lane
	}
	if o.Columns == nil && aimed.Column != nil {
		o.Columns = []metrics.Column{*aimed.Column}
	}
	x, columns, err := o.axes(summaries)
	if err != nil {
		return nil, nil, err
	}
	for _, e := range entrants {
		if err := e.checkRises(x); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", tables[e.table].Name, err)
		}
	}
	for i, y := range columns {
		p := Panel(x, PrintedXAxis(x, o.LogX, summaries...), y, o.Logs, lanes)
		if len(tables) == 1 && x == metrics.Epochs && aimed.Epochs > p.X.Min {
			p.X.Max = min(p.X.Max, aimed.Epochs)
		}
		if p.Raw = o.Raw; o.LogY != nil {
			p.Y.Log = *o.LogY
		}
		for _, e := range entrants {
			if bound := e.bound(y); bound != nil && !o.NoBounds {
				p.Curves = append(p.Curves, Bound(Series(bound, x, y, e.From), e.Color))
			}
		}
		if len(tables) == 1 && aimed.Target != nil && *aimed.Column == y {
			level := picture.Series{X: []float64{p.X.Min, p.X.Max}, Y: []float64{*aimed.Target, *aimed.Target}}
			p.Curves = append(p.Curves, picture.Curve{Series: level, Label: "target", Stroke: picture.Dotted})
		}
		if len(o.YRanges) > 0 {
			o.YRanges[i%len(o.YRanges)].Apply(p)
		}
		panels = append(panels, p)
	}
	return panels, columns, nil
}

// PrintedXAxis ends where the lanes do. Only a screen needs room for them to go on.
func PrintedXAxis(x metrics.Column, log bool, lanes ...*metrics.Summary) picture.Axis {
	axis := XAxis(x, log, lanes...)
	if _, last := Extent(x, lanes...); last > axis.Min {
		axis.Max = last
	}
	return axis
}

// Bound is a theorem's bound on the curve of that colour.
func Bound(series picture.Series, color themes.Color) picture.Curve {
	return picture.Curve{Series: series, Color: color, Label: "bound", Stroke: picture.Dashed, Guide: true}
}

func (o Options) axes(lanes []*metrics.Summary) (x metrics.Column, ys []metrics.Column, err error) {
	filled := func(columns []metrics.Column) []metrics.Column {
		return slices.DeleteFunc(slices.Clone(columns), func(c metrics.Column) bool {
			return !slices.ContainsFunc(lanes, func(lane *metrics.Summary) bool { return Has(lane, c) })
		})
	}
	check := func(c metrics.Column, all []metrics.Column) error {
		if have := filled(all); !slices.Contains(have, c) {
			return optionError("%s has no values here; these have: %s", o.Logs.Name(c), cmp.Or(ColumnNames(have, o.Logs), "none"))
		}
		return nil
	}
	if x = metrics.Iteration; o.X != nil {
		x, err = *o.X, check(*o.X, XColumns)
	} else if costsDiffer(lanes) {
		x = metrics.Epochs
	}
	for _, y := range o.Columns {
		err = cmp.Or(err, check(y, ColumnsWith(o.Logs)))
	}
	if ys = o.Columns; len(ys) == 0 {
		if ys = filled(append([]metrics.Column{metrics.Gap}, Columns...)); len(ys) == 0 {
			return x, nil, errors.New("there are no values to draw, such as train_loss or gap")
		}
		ys = ys[:1]
	}
	if len(o.YRanges) > 1 && len(o.YRanges) != len(ys) {
		err = cmp.Or(err, optionError("--y-range has %d ranges for %s; give one, or one for each", len(o.YRanges), format.Counted(len(ys), "panel")))
	}
	return x, ys, err
}

// ColumnNames lists columns for a message.
func ColumnNames(columns []metrics.Column, logs metrics.Logs) string {
	var names []string
	for _, c := range columns {
		names = append(names, logs.Name(c))
	}
	return strings.Join(names, ", ")
}

// costsDiffer reports whether an iteration bought more work in one lane than in another.
func costsDiffer(lanes []*metrics.Summary) bool {
	cheapest, dearest := math.Inf(1), 0.0
	for _, lane := range lanes {
		if cost := lane.Median.Now[metrics.Epochs] / lane.Median.Now[metrics.Iteration]; number.IsFinite(cost) {
			cheapest, dearest = min(cheapest, cost), max(dearest, cost)
		}
	}
	return dearest > cheapest*1.001 // a spreadsheet rounds epochs
}

// notes explains the ink that the figure uses, and no other.
func (o Options) notes(entrants []entrant, columns []metrics.Column) (notes []string) {
	fewest, most, estimated, sampled := math.MaxInt, 0, false, false
	for _, e := range entrants {
		fewest, most = min(fewest, e.Seeds), max(most, e.Seeds)
		estimated, sampled = estimated || Flagged(e.Summary, metrics.Estimated), sampled || Flagged(e.Summary, metrics.VarianceSampled)
	}
	if fewest < most {
		notes = append(notes, fmt.Sprintf("median and quartiles of %d to %d seeds", fewest, most))
	} else if most > 1 {
		notes = append(notes, fmt.Sprintf("median and quartiles of %d seeds", most))
	}
	if o.X != nil && *o.X == metrics.Seconds && len(entrants) > 1 {
		notes = append(notes, metrics.SecondsCaveat)
	}
	if estimated {
		notes = append(notes, "some values are estimated on a subsample")
	}
	if sampled && slices.Contains(columns, metrics.GradVariance) {
		notes = append(notes, "some variances are sampled")
	}
	return notes
}

// Flagged reports whether any row of the lane has the flag set.
func Flagged(s *metrics.Summary, flag metrics.Column) bool {
	return s.Mean.Now[flag] > 0 || slices.ContainsFunc(s.Mean.Rows[flag], func(v float64) bool { return v > 0 })
}
