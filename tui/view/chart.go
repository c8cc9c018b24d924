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

// chartLanes describes the frame's lanes, in its order.
func (s *State) chartLanes() []charts.Lane {
	lanes, names := make([]charts.Lane, len(s.Frame.Lanes)), s.Frame.LaneNames()
	copy(names, s.Labels)
	starts := make([]string, len(lanes))
	for i := range lanes {
		lane := &s.Frame.Lanes[i]
		isAhead := func(edit int) bool { return lane.Edits[edit].Iteration > lane.Iteration() }
		lanes[i] = charts.Lane{
			Summary: &lane.Summary, Number: lane.Number, Name: names[i], Seeds: len(lane.Runs), Wild: IsWild(lane),
			Edits: lane.Edits[:sort.Search(len(lane.Edits), isAhead)],
		}
		lanes[i].Color, lanes[i].Marker = s.Theme.Lane(s.Slots[lane.Number])
		starts[i] = lane.Method.Without("label").String()
		if s.Frame.Spec.WeightsIn != "" {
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

// stacked lists the lanes with the selected one last, so that it lies on top.
func (d *drawing) stacked() []charts.Lane {
	lanes, at := d.look.Lanes, d.LaneIndex()
	return slices.Concat(lanes[:at], lanes[at+1:], lanes[at:at+1])
}

// chart shows one column for some of the lanes, as the keys have set it up.
func (d *drawing) chart(y metrics.Column, lanes []charts.Lane) *picture.Panel {
	p := charts.Panel(d.x, d.xAxis, y, d.Frame.Lab.Logs(), lanes)
	p.Y.Log, p.Smooth, p.Raw = p.Y.Log && !d.LinearY, SmoothingRadii[d.Smoothing], d.Raw
	if y == d.MainColumn() {
		d.applyYRange(p)
	}
	p.Note = d.chartNote(y, lanes)
	best := d.Frame.Optimum
	isAtFloor := func(l charts.Lane) bool { return l.Median.Now[y] <= best.Precision }
	if y == metrics.Gap && best != nil && slices.ContainsFunc(lanes, isAtFloor) {
		label := "floor: P* is known no better"
		if best.Stated {
			label = "floor: rounding"
		}
		p.Curves = append(p.Curves, d.level(best.Precision, label, d.Theme.Dim))
	}
	return p
}

// chartNote says what a reader must know of the values. What holds for every chart is said on the main one.
func (d *drawing) chartNote(y metrics.Column, lanes []charts.Lane) string {
	lab, best := d.Frame.Lab, d.Frame.Optimum
	isMain, isVariance := y == d.MainColumn(), y == metrics.GradVariance
	isSampled := func(l charts.Lane) bool { return l.Mean.Now[metrics.VarianceSampled] > 0 }
	var notes []string
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(isVariance && d.withoutReplacement(), "as if with replacement")
	note(charts.IsLoss(y) && lab.Standardised(), "standardised")
	note(y == metrics.Gap && best != nil && best.Stated, "P* as the file states it")
	note(isMain && lab.Large(), "estimated")
	note(isVariance && slices.ContainsFunc(lanes, isSampled), "sampled")
	note(isMain && d.x == metrics.Seconds && len(lanes) > 1, "seconds compare implementations")
	note(isMain && d.Smoothing > 0, "smoothed")
	note(isMain && d.Frame.Spec.Seeds > 1, "median, quartiles")
	note(isMain && best == nil && lab.Solving(), "finding P*…")
	return strings.Join(notes, " · ")
}

func (d *drawing) applyYRange(p *picture.Panel) {
	if d.YRange != nil {
		p.SetYRange(*d.YRange)
	}
}

func (d *drawing) withoutReplacement() bool {
	return slices.ContainsFunc(d.Frame.Lanes, func(l race.LaneFrame) bool {
		return l.Settings.Method().Has("batch") && !l.Settings.Sampling(d.Frame.Spec.Sampling).Replaces()
	})
}

// level is a labelled line across a chart.
func (d *drawing) level(y float64, label string, color themes.Color) picture.Curve {
	curve := charts.Level(d.xAxis.Span, y, label)
	curve.Color, curve.Guide = color, true
	return curve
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
			series := charts.Series(&ghost.Curve, d.x, y, 0)
			p.Curves = append(p.Curves, picture.Curve{Series: series, Color: color, Stroke: picture.Faint, Guide: true})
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
		// The most telling come first.
		columns := []metrics.Column{metrics.GradVariance, metrics.BatchSize, metrics.StepSize, metrics.ValLoss}
		if kind := d.Frame.Lab.Problem.Penalty.Kind; kind == objective.L1 || kind == objective.Group {
			columns = slices.Insert(columns, 0, metrics.Nonzeros)
		}
		columns = append(d.Frame.Lab.Logs().Columns(), columns...) // a file logs what its author wants to see
		columns = slices.DeleteFunc(columns, func(c metrics.Column) bool { return unwanted(c) || !d.varies(c) })
		columns = columns[:min(len(columns), most)]
		slices.Reverse(columns)
		return columns
	})
}

// probes is how many of a curve's values are looked at to see whether it varies. A change between them
// would hardly show.
const probes = 256

// varies reports whether any lane changes the column. Until the race has begun, that is judged from the
// settings, so that the charts do not move when it does.
func (d *drawing) varies(c metrics.Column) bool {
	return slices.ContainsFunc(d.Frame.Lanes, func(lane race.LaneFrame) bool {
		now, values, method := lane.Median.Now[c], lane.Median.Rows[c], lane.Settings.Method()
		switch {
		case c == metrics.StepSize && method.LogsStep():
			return true
		case number.IsAbsent(now):
			return false
		case c == metrics.StepSize && method.Has("schedule") && lane.Settings.Schedule().Kind != engine.Fixed:
			return true
		case len(values) == 0:
			return c != metrics.StepSize && c != metrics.BatchSize && now != 0
		}
		for i := 0; i < len(values); i += len(values)/probes + 1 {
			if values[i] != now && !number.IsAbsent(values[i]) {
				return true
			}
		}
		return false
	})
}
