package view

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/naming"
	"sgdtui/solvers/engine"
	"sgdtui/solvers/objective"
	"sgdtui/themes"
	"sgdtui/tui/view/charts"
)

// Charted lists the columns that the main chart can show of this race.
func (s *State) Charted() []metrics.Column {
	return slices.DeleteFunc(charts.ColumnsWith(s.Frame.Lab.Logs()), func(c metrics.Column) bool { return !s.Has(c) })
}

// IsWild reports whether the lane has diverged, or is on its way.
func IsWild(lane *race.LaneFrame) bool {
	return lane.Diverged == len(lane.Runs) || charts.IsWild(&lane.Summary)
}

// LaneNames names the frame's lanes by what differs among them.
func LaneNames(frame *race.Frame) []string {
	identities := make([]naming.Identity, len(frame.Lanes))
	for i := range frame.Lanes {
		identities[i] = naming.IdentityOf(frame.Lanes[i].Number, frame.Lanes[i].Settings)
	}
	return naming.Names(identities)
}

// chartLanes describes the frame's lanes, in its order.
func (s *State) chartLanes() []charts.Lane {
	lanes, names := make([]charts.Lane, len(s.Frame.Lanes)), LaneNames(s.Frame)
	copy(names, s.Labels)
	starts := make([]string, len(lanes))
	for i := range lanes {
		lane := &s.Frame.Lanes[i]
		reached := sort.Search(len(lane.Edits), func(e int) bool { return lane.Edits[e].Iteration > lane.Iteration() })
		lanes[i] = charts.Lane{Summary: &lane.Summary, Name: names[i], Seeds: len(lane.Runs), Wild: IsWild(lane), Edits: lane.Edits[:reached]}
		lanes[i].Color, lanes[i].Marker = s.look(lane.Number)
		if starts[i] = lane.Method.Without("label").String(); s.Frame.Spec.WeightsIn != "" {
			starts[i] += fmt.Sprint(" from ", cmp.Or(lane.WeightsOf, lane.Number))
		}
		for j := range i {
			if earlier := &s.Frame.Lanes[j]; starts[j] == starts[i] {
				lanes[i].From = max(lanes[i].From, sharedPast(&earlier.Lane, &lane.Lane))
			}
		}
	}
	return lanes
}

// sharedPast is the iteration up to which two lanes with one start are the same run.
func sharedPast(a, b *config.Lane) int64 {
	shared, same := min(a.Iteration(), b.Iteration()), 0
	for same < min(len(a.Edits), len(b.Edits)) && a.Edits[same] == b.Edits[same] {
		same++
	}
	for _, edits := range [][]config.Edit{a.Edits, b.Edits} {
		if same < len(edits) {
			shared = min(shared, edits[same].Iteration)
		}
	}
	return shared
}

// selected is the selected lane as charts show it.
func (d *drawing) selected() *charts.Lane { return &d.lanes[d.LaneIndex()] }

// stacked lists the lanes with the selected one last, so that it lies on top.
func (d *drawing) stacked() []charts.Lane {
	at := d.LaneIndex()
	return slices.Concat(d.lanes[:at], d.lanes[at+1:], d.lanes[at:at+1])
}

// chart shows one column for some of the lanes, as the keys have set it up.
func (d *drawing) chart(y metrics.Column, lanes []charts.Lane) *picture.Panel {
	p := charts.Panel(d.x, d.xAxis, y, d.Frame.Lab.Logs(), lanes)
	p.Y.Log, p.Smooth, p.Raw = p.Y.Log && !d.LinearY, SmoothingRadii[d.Smoothing], d.Raw
	if y == d.MainColumn() {
		d.applyYRange(p)
	}
	var notes []string
	for _, note := range []struct {
		text    string
		applies bool
	}{
		{"as if with replacement", y == metrics.GradVariance && d.withoutReplacement()},
		{"standardised", d.Frame.Lab.Standardised() && slices.Contains([]metrics.Column{metrics.TrainLoss, metrics.ValLoss, metrics.Objective, metrics.Gap}, y)},
		{"P* as the file states it", y == metrics.Gap && d.Frame.Optimum != nil && d.Frame.Optimum.Stated},
		{"estimated", d.Frame.Lab.Large() && y == d.MainColumn()},
		{"sampled", y == metrics.GradVariance && slices.ContainsFunc(lanes, func(l charts.Lane) bool { return l.Mean.Now[metrics.VarianceSampled] > 0 })},
		{"seconds compare implementations", d.x == metrics.Seconds && len(lanes) > 1 && y == d.MainColumn()},
		{"smoothed", p.Smooth > 0 && y == d.MainColumn()},
		{"median, quartiles", d.Frame.Spec.Seeds > 1 && y == d.MainColumn()},
		{"finding P*…", d.Frame.Optimum == nil && d.Frame.Lab.Solving() && y == d.MainColumn()},
	} {
		if note.applies {
			notes = append(notes, note.text)
		}
	}
	p.Note = strings.Join(notes, " · ")
	if best := d.Frame.Optimum; y == metrics.Gap && best != nil && slices.ContainsFunc(lanes, func(l charts.Lane) bool { return l.Median.Now[y] <= best.Precision }) {
		label := "floor: P* is known no better"
		if best.Stated {
			label = "floor: rounding"
		}
		p.Curves = append(p.Curves, d.level(best.Precision, label, d.Theme.Dim))
	}
	return p
}

func (d *drawing) applyYRange(p *picture.Panel) {
	if d.YRange != nil {
		d.YRange.Apply(p)
	}
}

func (d *drawing) withoutReplacement() bool {
	return slices.ContainsFunc(d.Frame.Lanes, func(l race.LaneFrame) bool {
		return l.Settings.Method().Has("batch") && !l.Settings.Sampling(d.Frame.Spec.Sampling).Replaces()
	})
}

// level is a labelled line across a chart.
func (d *drawing) level(y float64, label string, color themes.Color) picture.Curve {
	series := picture.Series{X: []float64{d.xAxis.Min, d.xAxis.Max}, Y: []float64{y, y}}
	return picture.Curve{Series: series, Color: color, Label: label, Stroke: picture.Dotted, Guide: true}
}

// quiet takes the words off a chart that stands beside one that has them.
func quiet(p *picture.Panel) *picture.Panel {
	p.Unnamed, p.X.Label = true, ""
	for i := range p.Marks {
		p.Marks[i].Label = ""
	}
	return p
}

// addGhosts draws the curves from before a restart behind the others: all, or one lane's.
func (d *drawing) addGhosts(p *picture.Panel, y metrics.Column, only int) {
	for i := range d.Ghosts {
		if ghost := &d.Ghosts[i]; only == 0 || only == ghost.Lane {
			color, _ := d.Theme.Lane(ghost.Slot)
			p.Curves = append(p.Curves, picture.Curve{Series: charts.Series(&ghost.Curve, d.x, y, 0), Color: color, Stroke: picture.Faint, Guide: true})
		}
	}
}

// sideColumns picks the columns to chart beside the main one: those asked for, or else up to so many
// that are not flat. None is shown twice.
func (d *drawing) sideColumns(most int) []metrics.Column {
	unwanted := func(c metrics.Column) bool { return c == d.MainColumn() || !d.Has(c) }
	if d.Beside != nil {
		return slices.DeleteFunc(slices.Clone(d.Beside), unwanted)
	}
	return hold(d, "side columns", func() []metrics.Column {
		columns := []metrics.Column{metrics.GradVariance, metrics.BatchSize, metrics.StepSize, metrics.ValLoss} // the most telling first
		if kind := d.Frame.Lab.Problem.Penalty.Kind; kind == objective.L1 || kind == objective.Group {
			columns = slices.Insert(columns, 0, metrics.Nonzeros)
		}
		columns = append(d.Frame.Lab.Logs().Columns(), columns...) // a file logs what its author wants to see
		columns = slices.DeleteFunc(columns, func(c metrics.Column) bool { return unwanted(c) || d.isFlat(c) })
		columns = columns[:min(len(columns), most)]
		slices.Reverse(columns)
		return columns
	})
}

// isFlat reports whether every lane keeps the column at one value. Until the race has begun, that
// is judged from the settings, so that the charts do not move when it does.
func (d *drawing) isFlat(c metrics.Column) bool {
	return !slices.ContainsFunc(d.Frame.Lanes, func(lane race.LaneFrame) bool {
		now, values := lane.Median.Now[c], lane.Median.Rows[c]
		switch {
		case c == metrics.StepSize && lane.Settings.Method().LogsStep():
			return true
		case number.IsAbsent(now):
			return false
		case c == metrics.StepSize && lane.Settings.Method().Has("schedule") && lane.Settings.Schedule().Kind != engine.Fixed:
			return true
		case len(values) == 0:
			return c != metrics.StepSize && c != metrics.BatchSize && now != 0
		}
		for i := 0; i < len(values); i += len(values)/256 + 1 { // a change between these would hardly show
			if values[i] != now && !number.IsAbsent(values[i]) {
				return true
			}
		}
		return false
	})
}
