package figure

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"unique"

	"sgdtui/data"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
	"sgdtui/internal/race/sheet"
)

// Read reads a race's CSV file, with its rows in any order. It needs the columns lane and iteration,
// and passes over those that it does not know.
func Read(r io.Reader) (*Table, error) {
	runs := map[runKey][]row{}
	err := sheet.Read(r, []string{"lane", race.Iteration.String()}, func(line *sheet.Row) error {
		key := runKey{lane: int(line.Whole("lane"))}
		if line.Cell("seed") != "" {
			key.seed = line.Whole("seed")
		}
		runs[key] = append(runs[key], parse(line))
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, errors.New("there are no rows; write a race with sgdtui run --out FILE.csv")
	}
	return assemble(runs)
}

type runKey struct {
	lane int
	seed int64
}

func assemble(runs map[runKey][]row) (*Table, error) {
	table := &Table{}
	for _, key := range slices.SortedFunc(maps.Keys(runs), func(a, b runKey) int {
		return cmp.Or(cmp.Compare(a.lane, b.lane), cmp.Compare(a.seed, b.seed))
	}) {
		rows := runs[key]
		slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.values[race.Iteration], b.values[race.Iteration]) })
		for i := 1; i < len(rows); i++ {
			if at := rows[i].values[race.Iteration]; at == rows[i-1].values[race.Iteration] {
				return nil, fmt.Errorf("lines %d and %d both hold iteration %.0f of lane %d with the same seed; to join races, give their lanes different numbers",
					rows[i-1].line, rows[i].line, at, key.lane)
			}
		}
		if n := len(table.lanes); n == 0 || table.lanes[n-1].number != key.lane {
			table.lanes = append(table.lanes, &lane{number: key.lane})
		}
		l := table.lanes[len(table.lanes)-1]
		l.runs = append(l.runs, &run{key.seed, rows})
	}
	return table, nil
}

func parse(line *sheet.Row) row {
	// Text is interned, because a cell would keep its whole line in memory.
	text := func(name string) string { return unique.Make(data.PlainText(line.Cell(name))).Value() }
	number := func(name string) float64 {
		if line.Cell(name) == "" {
			return number.Absent()
		}
		return line.Number(name)
	}
	parsed := row{line: line.Line, method: text("method"), event: text("event"), bound: number("bound"), boundOf: text("bound_of")}
	for c := range race.NumColumns {
		switch name := c.String(); c {
		case race.Iteration:
			parsed.values[c] = float64(line.Whole(name))
		case race.Estimated, race.Diverged, race.VarianceSampled:
			if set, err := strconv.ParseBool(cmp.Or(line.Cell(name), "false")); err != nil {
				line.Refuse(name, "which is neither true nor false")
			} else if set {
				parsed.values[c] = 1
			}
		default:
			parsed.values[c] = number(name)
		}
	}
	return parsed
}
