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
	"sgdtui/internal/race/config"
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
	YRanges  []picture.Span // one for all the panels, or one for each; an end that is NaN fits the curves
	Lanes    []int          // by number
	Labels   []string       // one for each lane, or for each table
	Panels   *bool          // each table has its own; by default, if they show different problems
	NoBounds bool
	Raw      bool // noisy curves get no trend
	Theme    *themes.Theme
}

// Figure charts the lanes of one or more tables, together or side by side.
func Figure(tables []*Table, o Options) (figure paper.Figure, err error) {
	var known []int
	for _, table := range tables {
		for _, lane := range table.lanes {
			known = append(known, lane.number)
		}
	}
	if err := CheckLanes(o.Lanes, known); err != nil {
		return figure, err
	}
	o.Theme = cmp.Or(o.Theme, themes.Print())
	if *cmp.Or(o.Panels, new(differInProblem(tables))) {
		return o.sideBySide(tables)
	}
	entrants, err := o.entrantsOf(tables)
	if err != nil {
		return figure, err
	}
	if err := nameApart(entrants, tables, o.Labels); err != nil {
		return figure, err
	}
	panels, columns, err := o.panels(tables, entrants)
	return paper.Figure{Theme: o.Theme, Panels: panels, Notes: o.notes(entrants, columns)}, err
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
		p.Raw = o.Raw
		if o.LogY != nil {
			p.Y.Log = *o.LogY
		}
		for _, e := range entrants {
			if bound := e.bound(y); bound != nil && !o.NoBounds {
				p.Curves = append(p.Curves, Bound(Series(bound, x, y, e.From), e.Color))
			}
		}
		if len(tables) == 1 && aimed.Target != nil && *aimed.Column == y {
			p.Curves = append(p.Curves, Level(p.X.Span, *aimed.Target, "target"))
		}
		if len(o.YRanges) > 0 {
			p.SetYRange(o.YRanges[i%len(o.YRanges)])
		}
		panels = append(panels, p)
	}
	return panels, columns, nil
}

func (o Options) axes(lanes []*metrics.Summary) (x metrics.Column, ys []metrics.Column, err error) {
	x, ys = metrics.Iteration, o.Columns
	if o.X != nil {
		x, err = *o.X, o.checkFilled(*o.X, filled(XColumns, lanes))
	} else if costsDiffer(lanes) {
		x = metrics.Epochs
	}
	for _, y := range ys {
		err = cmp.Or(err, o.checkFilled(y, filled(ColumnsWith(o.Logs), lanes)))
	}
	if len(ys) == 0 {
		ys = filled(append([]metrics.Column{metrics.Gap}, Columns...), lanes)
		if len(ys) == 0 {
			return x, nil, errors.New("there are no values to draw, such as train_loss or gap")
		}
		ys = ys[:1]
	}
	if len(o.YRanges) > 1 && len(o.YRanges) != len(ys) {
		err = cmp.Or(err, config.Wrongf("--y-range has %d ranges for %s; give one, or one for each",
			len(o.YRanges), format.Counted(len(ys), "panel")))
	}
	return x, ys, err
}

// filled is those of the columns in which any lane has a value.
func filled(columns []metrics.Column, lanes []*metrics.Summary) []metrics.Column {
	isPresent := func(v float64) bool { return !number.IsAbsent(v) }
	return slices.DeleteFunc(slices.Clone(columns), func(c metrics.Column) bool {
		return !slices.ContainsFunc(lanes, func(l *metrics.Summary) bool { return ever(&l.Median, c, isPresent) })
	})
}

func (o Options) checkFilled(c metrics.Column, filled []metrics.Column) error {
	if slices.Contains(filled, c) {
		return nil
	}
	names := cmp.Or(ColumnNames(filled, o.Logs), "none")
	return config.Wrongf("%s has no values here; these have: %s", o.Logs.Name(c), names)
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
	isSet := func(flag float64) bool { return flag > 0 }
	fewest, most, estimated, sampled := math.MaxInt, 0, false, false
	for _, e := range entrants {
		fewest, most = min(fewest, e.Seeds), max(most, e.Seeds)
		estimated = estimated || ever(&e.Mean, metrics.Estimated, isSet)
		sampled = sampled || ever(&e.Mean, metrics.VarianceSampled, isSet)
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
