package charts

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unique"

	"sgdtui/internal/kernel/number"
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

type row struct {
	values                        metrics.Row
	method, label, event, boundOf string
	bound                         float64
	line                          int
}

func byIteration(a, b row) int {
	return cmp.Compare(a.values[metrics.Iteration], b.values[metrics.Iteration])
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
		slices.SortStableFunc(rows, byIteration)
		for i := 1; i < len(rows); i++ {
			if at := rows[i].values[metrics.Iteration]; at == rows[i-1].values[metrics.Iteration] {
				return nil, fmt.Errorf("lines %d and %d both hold iteration %.0f of lane %d with the same seed; "+
					"give each race as a file of its own", rows[i-1].line, rows[i].line, at, key.lane)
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

// verdicts are the events that say how a run ended, with their flags.
var verdicts = map[string]metrics.Column{"diverged": metrics.Diverged, metrics.EndedAbove: metrics.AboveStart}

func parse(line *sheet.Row, logs metrics.Logs) row {
	// Text is interned, because a cell would keep its whole line in memory.
	text := func(name string) string { return unique.Make(naming.Plain(line.Text(name))).Value() }
	value := func(name string) float64 {
		if line.Cell(name) == "" {
			return number.Absent()
		}
		return line.Number(name)
	}
	parsed := row{
		line: line.Line, method: text("method"), label: text("label"), event: text("event"),
		bound: value("bound"), boundOf: text("bound_of"),
	}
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
	for verdict, column := range verdicts {
		edits, found := strings.CutSuffix(parsed.event, verdict)
		if found && (edits == "" || strings.HasSuffix(edits, "; ")) {
			parsed.event, parsed.values[column] = strings.TrimSuffix(edits, "; "), 1
		}
	}
	return parsed
}
