package charts

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/naming"
)

const mostLanes = 4 * config.MaxLanes

type entrant struct {
	Lane
	*recordedLane
	table int
}

// entrantsOf gives the lanes that were asked for.
func (o Options) entrantsOf(tables []*Table) (entrants []entrant, err error) {
	for t, table := range tables {
		first := len(entrants)
		for i := range table.lanes {
			lane := &table.lanes[i]
			if len(o.Lanes) > 0 && !slices.Contains(o.Lanes, lane.number) {
				continue
			}
			if len(entrants) == mostLanes {
				return nil, config.Wrongf("a figure takes up to %d lanes; choose some with --lanes", mostLanes)
			}
			summary := lane.summary(func(r *row) metrics.Row { return r.values })
			e := entrant{Summary: summary, Seeds: len(lane.runs), recordedLane: lane, table: t}
			e.Wild, e.Edits = IsWild(summary), lane.edits()
			for _, earlier := range entrants[first:] {
				e.From = max(e.From, lane.sharedPast(earlier.recordedLane))
			}
			slot := len(entrants)
			if len(tables) == 1 { // so that a lane looks the same in every figure of its race
				slot = max(lane.number-1, 0)
			}
			e.Color, e.Marker = o.Theme.Lane(slot)
			entrants = append(entrants, e)
		}
	}
	return entrants, nil
}

func summariesOf(entrants []entrant) (summaries []*metrics.Summary) {
	for _, e := range entrants {
		summaries = append(summaries, e.Summary)
	}
	return summaries
}

// diverged counts the seeds that failed.
func (e *entrant) diverged() (count int) {
	for _, rows := range e.runs {
		last := &rows[len(rows)-1].values
		count += int(max(last[metrics.Diverged], last[metrics.AboveStart]))
	}
	return count
}

// namesOf tells apart the lanes of each table.
func namesOf(entrants []entrant, tables int) (names []string) {
	identities := make([][]naming.Identity, tables)
	for _, e := range entrants {
		identities[e.table] = append(identities[e.table], e.identity(e.From))
	}
	for _, ofTable := range identities {
		names = append(names, naming.Names(ofTable)...)
	}
	return names
}

// CheckLanes reports a lane that was asked for and is not among those known.
func CheckLanes(asked, known []int) error {
	for _, number := range asked {
		if !slices.Contains(known, number) {
			list := fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(known))))
			list = strings.ReplaceAll(strings.Trim(list, "[]"), " ", ", ")
			return config.Wrongf("there is no lane %d; the lanes are %s", number, list)
		}
	}
	return nil
}

// nameApart tells the lanes of a table apart, and then the tables.
func nameApart(entrants []entrant, tables []*Table, labels []string) error {
	if len(labels) != 0 && len(labels) != len(entrants) && (len(labels) != len(tables) || len(tables) == 1) {
		return config.Wrongf("--labels has %s; give one for each of the %d lanes, or of several files",
			format.Counted(len(labels), "label"), len(entrants))
	}
	names := namesOf(entrants, len(tables))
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
		entrants[i].Name += Casualties(entrants[i].diverged(), entrants[i].Seeds)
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
	isNamesake := func(t *Table) bool { return t.Name != name && filepath.Base(t.Name) == filepath.Base(name) }
	if !slices.ContainsFunc(tables, isNamesake) {
		name = filepath.Base(name)
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}
