package charts

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/paper"
	"sgdtui/internal/race"
	"sgdtui/themes"
)

// XColumns lists those that can be a figure's x axis.
var XColumns = []race.Column{race.Iteration, race.Epochs, race.Seconds, race.GradEvals}

// Options say what a figure of tables shows. Each zero value chooses for itself.
type Options struct {
	Columns  []race.Column // one panel each; by default the gap if there is one, else the loss
	X        *race.Column  // by default epochs if the lanes' iterations differ in cost
	LogX     bool
	LogY     *bool
	YRanges  []Range  // one for all the panels, or one for each
	Lanes    []int    // by number
	Labels   []string // one for each lane, or for each table
	NoBounds bool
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

const mostLanes = 4 * race.MaxLanes

// entrant is a lane of one of a figure's tables.
type entrant struct {
	Lane
	*recordedLane
	table int
}

// Figure charts the lanes of one or more tables together.
func Figure(tables []*Table, o Options) (paper.Figure, error) {
	figure := paper.Figure{Theme: cmp.Or(o.Theme, themes.Print())}
	entrants, err := gather(tables, o, figure.Theme)
	if err != nil {
		return figure, err
	}
	lanes, summaries := make([]Lane, len(entrants)), make([]*race.Summary, len(entrants))
	for i := range entrants {
		lanes[i], summaries[i] = entrants[i].Lane, entrants[i].Summary
	}
	x, columns, err := o.axes(summaries)
	if err != nil {
		return figure, err
	}
	for _, e := range entrants {
		if err := e.checkRises(x); err != nil {
			return figure, fmt.Errorf("%s: %w", tables[e.table].Name, err)
		}
	}
	for i, y := range columns {
		p := Panel(x, XAxis(x, o.LogX, summaries...), y, lanes)
		if o.LogY != nil {
			p.Y.Log = *o.LogY
		}
		for _, e := range entrants {
			if bound := e.bound(y); bound != nil && !o.NoBounds {
				p.Curves = append(p.Curves, Bound(Series(bound, x, y, e.From), e.Color))
			}
		}
		if len(o.YRanges) > 0 {
			o.YRanges[i%len(o.YRanges)].Apply(p)
		}
		figure.Panels = append(figure.Panels, p)
	}
	figure.Notes = notes(entrants, columns)
	return figure, nil
}

// Bound is a theorem's bound on the curve of that colour.
func Bound(series picture.Series, color themes.Color) picture.Curve {
	return picture.Curve{Series: series, Color: color, Label: "bound", Stroke: picture.Dashed, Guide: true}
}

func gather(tables []*Table, o Options, theme *themes.Theme) (entrants []entrant, err error) {
	var known []int
	for t, table := range tables {
		first := len(entrants)
		for i := range table.lanes {
			lane := &table.lanes[i]
			if known = append(known, lane.number); len(o.Lanes) > 0 && !slices.Contains(o.Lanes, lane.number) {
				continue
			}
			if len(entrants) == mostLanes {
				return nil, optionError("a figure takes up to %d lanes; choose some with --lanes", mostLanes)
			}
			e := entrant{Lane{Summary: lane.summary(func(r *row) race.Row { return r.values }), Seeds: len(lane.runs), Edits: lane.edits()}, lane, t}
			for _, earlier := range entrants[first:] {
				e.From = max(e.From, lane.sharedPast(earlier.recordedLane))
			}
			slot := len(entrants)
			if len(tables) == 1 { // so that a lane looks the same in every figure of its race
				slot = max(lane.number-1, 0)
			}
			e.Color, e.Marker = theme.Lane(slot)
			e.Wild = IsWild(e.Summary)
			entrants = append(entrants, e)
		}
	}
	if err := CheckLanes(o.Lanes, known); err != nil {
		return nil, err
	}
	return entrants, name(entrants, tables, o.Labels)
}

// CheckLanes reports a lane that was asked for and is not among those known.
func CheckLanes(asked, known []int) error {
	for _, number := range asked {
		if !slices.Contains(known, number) {
			list := fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(known))))
			return optionError("there is no lane %d; the lanes are %s", number, strings.ReplaceAll(strings.Trim(list, "[]"), " ", ", "))
		}
	}
	return nil
}

// name tells the lanes of a table apart, and then the tables.
func name(entrants []entrant, tables []*Table, labels []string) error {
	if len(labels) != 0 && len(labels) != len(entrants) && (len(labels) != len(tables) || len(tables) == 1) {
		return optionError("--labels has %s; give one for each of the %d lanes, or of several files", format.Counted(len(labels), "label"), len(entrants))
	}
	identities, names := make([][]Identity, len(tables)), []string{}
	for _, e := range entrants {
		identities[e.table] = append(identities[e.table], e.identity(e.From))
	}
	for _, ofTable := range identities {
		names = append(names, Names(ofTable)...)
	}
	clash := len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
	for i := range entrants {
		switch e := &entrants[i]; {
		case len(labels) == len(entrants):
			e.Name = labels[i]
		case len(labels) > 0:
			e.Name = labels[e.table] + ": " + names[i]
		case clash:
			e.Name = shortName(tables, e.table) + ": " + names[i]
		default:
			e.Name = names[i]
		}
		diverged, e := 0, &entrants[i]
		for _, rows := range e.runs {
			diverged += int(rows[len(rows)-1].values[race.Diverged])
		}
		e.Name += Casualties(diverged, e.Seeds)
	}
	return nil
}

// Casualties is what a figure adds to the name of a lane with seeds that diverged.
func Casualties(diverged, seeds int) string {
	switch {
	case diverged == 0:
		return ""
	case seeds == 1:
		return " (diverged)"
	}
	return fmt.Sprintf(" (%d of %d diverged)", diverged, seeds)
}

// shortName is a table's name without its ending and, unless that is needed, its folder.
func shortName(tables []*Table, at int) string {
	name := tables[at].Name
	if !slices.ContainsFunc(tables, func(t *Table) bool { return t.Name != name && filepath.Base(t.Name) == filepath.Base(name) }) {
		name = filepath.Base(name)
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}

func (o Options) axes(lanes []*race.Summary) (x race.Column, ys []race.Column, err error) {
	filled := func(columns []race.Column) []race.Column {
		return slices.DeleteFunc(slices.Clone(columns), func(c race.Column) bool {
			return !slices.ContainsFunc(lanes, func(lane *race.Summary) bool { return Has(lane, c) })
		})
	}
	check := func(c race.Column, all []race.Column) error {
		if have := filled(all); !slices.Contains(have, c) {
			return optionError("%s has no values here; these have: %s", c, cmp.Or(ColumnNames(have), "none"))
		}
		return nil
	}
	if x = race.Iteration; o.X != nil {
		x, err = *o.X, check(*o.X, XColumns)
	} else if costsDiffer(lanes) {
		x = race.Epochs
	}
	for _, y := range o.Columns {
		err = cmp.Or(err, check(y, Columns))
	}
	if ys = o.Columns; len(ys) == 0 {
		if ys = filled(append([]race.Column{race.Gap}, Columns...)); len(ys) == 0 {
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
func ColumnNames(columns []race.Column) string {
	var names []string
	for _, c := range columns {
		names = append(names, c.String())
	}
	return strings.Join(names, ", ")
}

// costsDiffer reports whether an iteration bought more work in one lane than in another.
func costsDiffer(lanes []*race.Summary) bool {
	cheapest, dearest := math.Inf(1), 0.0
	for _, lane := range lanes {
		if cost := lane.Median.Now[race.Epochs] / lane.Median.Now[race.Iteration]; number.IsFinite(cost) {
			cheapest, dearest = min(cheapest, cost), max(dearest, cost)
		}
	}
	return dearest > cheapest*1.001 // a spreadsheet rounds epochs
}

// notes explains the ink that the figure uses, and no other.
func notes(entrants []entrant, columns []race.Column) (notes []string) {
	fewest, most, estimated, sampled := math.MaxInt, 0, false, false
	for _, e := range entrants {
		fewest, most = min(fewest, e.Seeds), max(most, e.Seeds)
		estimated, sampled = estimated || Flagged(e.Summary, race.Estimated), sampled || Flagged(e.Summary, race.VarianceSampled)
	}
	if fewest < most {
		notes = append(notes, fmt.Sprintf("median and quartiles of %d to %d seeds", fewest, most))
	} else if most > 1 {
		notes = append(notes, fmt.Sprintf("median and quartiles of %d seeds", most))
	}
	if estimated {
		notes = append(notes, "some values are estimated on a subsample")
	}
	if sampled && slices.Contains(columns, race.GradVariance) {
		notes = append(notes, "some variances are sampled")
	}
	return notes
}

// Flagged reports whether any row of the lane has the flag set.
func Flagged(s *race.Summary, flag race.Column) bool {
	return s.Mean.Now[flag] > 0 || slices.ContainsFunc(s.Mean.Rows[flag], func(v float64) bool { return v > 0 })
}
