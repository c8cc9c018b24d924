package charts

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unique"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/naming"
	"sgdtui/internal/race/sheet"
)

// Table is a race as its CSV file tells it.
type Table struct {
	Name      string         // of the file
	Title     string         // of its panel, if that is not to come from the name
	LaneNames map[int]string // by number, in a panel of its own, if they are not to come from the rows
	// Column, if set, is what to draw by default, and Target a value of it to mark.
	Column *metrics.Column
	Target *float64
	Epochs float64 // the budget, if known: a run's last iteration may go far past it

	lanes []recordedLane
}

func (t *Table) numbers() (numbers []int) {
	for _, lane := range t.lanes {
		numbers = append(numbers, lane.number)
	}
	return numbers
}

// recordedLane has the rows of each seed, by iteration.
type recordedLane struct {
	number int
	seed   int64 // the first
	runs   [][]row
}

type row struct {
	values                        metrics.Row
	method, label, event, boundOf string
	bound                         float64
	line                          int
}

type runKey struct {
	lane int
	seed int64
}

// Read reads a race's CSV file, with its rows in any order. It needs the columns lane and iteration,
// and passes over those that it does not know, unless the logs name them.
func Read(r io.Reader, logs ...string) (*Table, error) {
	runs := map[runKey][]row{}
	err := sheet.Read(r, []string{"lane", metrics.Iteration.String()}, func(line *sheet.Row) error {
		key := runKey{lane: int(line.Whole("lane"))}
		if line.Cell("seed") != "" {
			key.seed = line.Whole("seed")
		}
		runs[key] = append(runs[key], parse(line, logs))
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, errors.New("there are no rows; write a race with sgdtui run --out FILE.csv")
	}
	table := &Table{}
	for _, key := range slices.SortedFunc(maps.Keys(runs), func(a, b runKey) int {
		return cmp.Or(cmp.Compare(a.lane, b.lane), cmp.Compare(a.seed, b.seed))
	}) {
		rows := runs[key]
		slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.values[metrics.Iteration], b.values[metrics.Iteration]) })
		for i := 1; i < len(rows); i++ {
			if at := rows[i].values[metrics.Iteration]; at == rows[i-1].values[metrics.Iteration] {
				return nil, fmt.Errorf("lines %d and %d both hold iteration %.0f of lane %d with the same seed; give each race as a file of its own",
					rows[i-1].line, rows[i].line, at, key.lane)
			}
		}
		if n := len(table.lanes); n == 0 || table.lanes[n-1].number != key.lane {
			table.lanes = append(table.lanes, recordedLane{number: key.lane, seed: key.seed})
		}
		lane := &table.lanes[len(table.lanes)-1]
		lane.runs = append(lane.runs, rows)
	}
	return table, nil
}

func parse(line *sheet.Row, logs metrics.Logs) row {
	// Text is interned, because a cell would keep its whole line in memory.
	text := func(name string) string { return unique.Make(naming.Plain(line.Text(name))).Value() }
	value := func(name string) float64 {
		if line.Cell(name) == "" {
			return number.Absent()
		}
		return line.Number(name)
	}
	parsed := row{line: line.Line, method: text("method"), label: text("label"), event: text("event"), bound: value("bound"), boundOf: text("bound_of")}
	for c := range metrics.NumColumns {
		name := logs.Name(c)
		if name == "" {
			parsed.values[c] = number.Absent()
			continue
		}
		switch c {
		case metrics.Iteration:
			parsed.values[c] = float64(line.Whole(name))
		case metrics.Estimated, metrics.Diverged, metrics.AboveStart, metrics.VarianceSampled:
			if set, err := strconv.ParseBool(cmp.Or(line.Cell(name), "false")); err != nil {
				line.Refuse(name, "which is neither true nor false")
			} else if set {
				parsed.values[c] = 1
			}
		default:
			parsed.values[c] = value(name)
		}
	}
	for verdict, column := range map[string]metrics.Column{"diverged": metrics.Diverged, metrics.EndedAbove: metrics.AboveStart} {
		edits, found := strings.CutSuffix(parsed.event, verdict)
		if found && (edits == "" || strings.HasSuffix(edits, "; ")) {
			parsed.event, parsed.values[column] = strings.TrimSuffix(edits, "; "), 1
		}
	}
	return parsed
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
		if values[of], values[metrics.Diverged] = number.Absent(), 0; bounds(*r) {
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
	return slices.MaxFunc(l.runs, func(a, b []row) int {
		return cmp.Compare(a[len(a)-1].values[metrics.Iteration], b[len(b)-1].values[metrics.Iteration])
	})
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
	if at := slices.IndexFunc(rows, func(r row) bool { return r.values[metrics.Iteration] > float64(from) }); from > 0 && at >= 0 {
		start = &rows[at].values
	}
	return naming.Identity{
		Number: l.number, Label: rows[len(rows)-1].label, Method: cmp.Or(strings.Join(used, " → "), fmt.Sprint("lane ", l.number)),
		Traits: []string{"b=" + format.Count(start[metrics.BatchSize]), "α=" + format.Number(start[metrics.StepSize])},
	}
}

// edits lists the events of the run that has seen them all.
func (l *recordedLane) edits() (edits []config.Edit) {
	rows := l.furthest()
	for i := range rows {
		if r := &rows[i]; r.event != "" {
			edits = append(edits, config.Edit{Iteration: int64(r.values[metrics.Iteration]), Change: strings.ReplaceAll(r.event, "; ", ",")})
		}
	}
	return edits
}

// sharedPast is the last iteration up to which two lanes have the same rows, but for their times.
func (l *recordedLane) sharedPast(other *recordedLane) (shared int64) {
	for i := range min(len(l.runs[0]), len(other.runs[0])) {
		a, b := &l.runs[0][i], &other.runs[0][i]
		for c := range metrics.NumColumns {
			if c != metrics.Seconds && math.Float64bits(a.values[c]) != math.Float64bits(b.values[c]) || a.method != b.method {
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
				return fmt.Errorf("line %d: %s is missing or falls, so it cannot be the x axis; choose another", rows[i].line, x)
			}
			before = at
		}
	}
	return nil
}
