package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
)

// Table is a race as its CSV file tells it.
type Table struct {
	lanes []*lane // by number
}

type lane struct {
	number int
	runs   []*run // by seed
}

// run is one lane under one seed.
type run struct {
	seed int64
	rows []row // by iteration
}

type row struct {
	values        race.Row
	method, event string
	bound         float64
	boundOf       string
	line          int
}

const divergedEvent = "diverged"

func (r *run) last() *row     { return &r.rows[len(r.rows)-1] }
func (r *run) diverged() bool { return r.last().event == divergedEvent }

func (l *lane) divergedRuns() (count int) {
	for _, r := range l.runs {
		if r.diverged() {
			count++
		}
	}
	return count
}

// furthest is the run that gets furthest along x, and so has seen every edit.
func (l *lane) furthest(x race.Column) *run {
	best := l.runs[0]
	for _, r := range l.runs {
		if r.last().values[x] > best.last().values[x] {
			best = r
		}
	}
	return best
}

func (t *Table) rows(yield func(*row) bool) {
	for _, l := range t.lanes {
		for _, r := range l.runs {
			for i := range r.rows {
				if !yield(&r.rows[i]) {
					return
				}
			}
		}
	}
}

func (t *Table) any(holds func(*row) bool) bool {
	for r := range t.rows {
		if holds(r) {
			return true
		}
	}
	return false
}

func (t *Table) has(c race.Column) bool {
	return t.any(func(r *row) bool { return !number.IsAbsent(r.values[c]) })
}

// costsDiffer reports whether an iteration buys more work in one lane than in another.
func (t *Table) costsDiffer() bool {
	cheapest, dearest := math.Inf(1), 0.0
	for _, l := range t.lanes {
		end := l.furthest(race.Iteration).last().values
		if cost := end[race.Epochs] / end[race.Iteration]; number.IsFinite(cost) {
			cheapest, dearest = min(cheapest, cost), max(dearest, cost)
		}
	}
	return dearest > cheapest*1.001 // a spreadsheet rounds epochs
}

// only keeps the lanes with the given numbers, or all of them if none is given.
func (t *Table) only(numbers []int) (*Table, error) {
	if len(numbers) == 0 {
		return t, nil
	}
	kept := &Table{}
	var known []string
	for _, l := range t.lanes {
		known = append(known, strconv.Itoa(l.number))
		if slices.Contains(numbers, l.number) {
			kept.lanes = append(kept.lanes, l)
		}
	}
	for _, number := range numbers {
		if !slices.Contains(known, strconv.Itoa(number)) {
			return nil, fmt.Errorf("there is no lane %d; the lanes are %s", number, strings.Join(known, ", "))
		}
	}
	return kept, nil
}
