package charts

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/naming"
)

// recordedLane has the rows of each seed, by iteration.
type recordedLane struct {
	number int
	seed   int64 // the first
	runs   [][]row
}

func (l *recordedLane) start() metrics.Row { return l.runs[0][0].values }

// samples is the number of training rows, as the work in an epoch tells it.
func (l *recordedLane) samples() float64 {
	end := l.runs[0][len(l.runs[0])-1].values
	return end[metrics.GradEvals] / end[metrics.Epochs]
}

// summary combines the seeds as a running race does, each row by the values that pick gives for it.
func (l *recordedLane) summary(pick func(*row) metrics.Row) *metrics.Summary {
	curves := make([]metrics.Curve, len(l.runs))
	for i, rows := range l.runs {
		for j := range rows[:len(rows)-1] {
			for c, v := range pick(&rows[j]) {
				curves[i].Rows[c] = append(curves[i].Rows[c], v)
			}
		}
		curves[i].Now = pick(&rows[len(rows)-1])
	}
	return new(metrics.Summarize(curves))
}

// bound is the mean of the seeds' bounds on a column, in that column, because the theorems bound
// expectations. It breaks at each edit, and is nil if there never is one.
func (l *recordedLane) bound(of metrics.Column) *metrics.Curve {
	bounds := func(r row) bool { return r.boundOf == of.String() && number.IsFinite(r.bound) }
	if !slices.ContainsFunc(l.runs, func(rows []row) bool { return slices.ContainsFunc(rows, bounds) }) {
		return nil
	}
	mean := &l.summary(func(r *row) metrics.Row {
		values := r.values
		values[of], values[metrics.Diverged] = number.Absent(), 0
		if bounds(*r) {
			values[of] = r.bound
		}
		return values
	}).Mean
	for _, edit := range l.edits() {
		if at := sort.SearchFloat64s(mean.Rows[metrics.Iteration], float64(edit.Iteration)); at < mean.Rows.Len() {
			mean.Rows[of][at] = math.NaN()
		}
	}
	return mean
}

// furthest is the run that has seen every edit.
func (l *recordedLane) furthest() []row {
	return slices.MaxFunc(l.runs, func(a, b []row) int { return byIteration(a[len(a)-1], b[len(b)-1]) })
}

// identity names the lane's methods in the order that it used them. Its traits are its step and batch
// where it starts to differ from earlier lanes.
func (l *recordedLane) identity(from int64) naming.Identity {
	rows := l.furthest()
	var used []string
	for i := range rows {
		if len(used) == 0 || used[len(used)-1] != rows[i].method {
			used = append(used, rows[i].method)
		}
	}
	if len(used) > 3 {
		used = []string{used[0], "…", used[len(used)-1]}
	}
	start := &rows[0].values
	at := slices.IndexFunc(rows, func(r row) bool { return r.values[metrics.Iteration] > float64(from) })
	if from > 0 && at >= 0 {
		start = &rows[at].values
	}
	return naming.Identity{
		Number: l.number, Label: rows[len(rows)-1].label,
		Method: cmp.Or(strings.Join(used, " → "), fmt.Sprint("lane ", l.number)),
		Traits: []string{"b=" + format.Count(start[metrics.BatchSize]), "α=" + format.Number(start[metrics.StepSize])},
	}
}

// edits lists the events of the run that has seen them all.
func (l *recordedLane) edits() (edits []config.Edit) {
	rows := l.furthest()
	for i := range rows {
		if r := &rows[i]; r.event != "" {
			change := strings.ReplaceAll(r.event, "; ", ",")
			edits = append(edits, config.Edit{Iteration: int64(r.values[metrics.Iteration]), Change: change})
		}
	}
	return edits
}

// sharedPast is the last iteration up to which two lanes have the same rows, but for their times.
func (l *recordedLane) sharedPast(other *recordedLane) (shared int64) {
	for i := range min(len(l.runs[0]), len(other.runs[0])) {
		a, b := &l.runs[0][i], &other.runs[0][i]
		for c := range metrics.NumColumns {
			differs := math.Float64bits(a.values[c]) != math.Float64bits(b.values[c])
			if differs && c != metrics.Seconds || a.method != b.method {
				return shared
			}
		}
		shared = int64(a.values[metrics.Iteration])
	}
	return shared
}

// checkRises makes sure that a column can be the x axis.
func (l *recordedLane) checkRises(x metrics.Column) error {
	for _, rows := range l.runs {
		before := 0.0
		for i := range rows {
			at := rows[i].values[x]
			if !number.IsFinite(at) || at < before {
				return fmt.Errorf("line %d: %s is missing or falls, so it cannot be the x axis; choose another",
					rows[i].line, x)
			}
			before = at
		}
	}
	return nil
}
