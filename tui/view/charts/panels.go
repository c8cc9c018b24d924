package charts

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/picture/paper"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
)

// differInProblem reports whether any of the tables shows another problem than the first: one with another
// number of rows or another optimum, or one that starts elsewhere from the same seed.
func differInProblem(tables []*Table) bool {
	// It is false where either is NaN, as for a column that a table lacks.
	differ := func(a, b float64) bool { return math.Abs(a-b) > 1e-6*max(math.Abs(a), math.Abs(b)) }
	first := &tables[0].lanes[0]
	return slices.ContainsFunc(tables[1:], func(t *Table) bool {
		other := &t.lanes[0]
		a, b := first.start(), other.start()
		sameStart := first.seed == other.seed && a[metrics.Iteration] == 0 && b[metrics.Iteration] == 0
		return differ(first.samples(), other.samples()) ||
			differ(a[metrics.Objective]-a[metrics.Gap], b[metrics.Objective]-b[metrics.Gap]) ||
			sameStart && differ(a[metrics.Objective], b[metrics.Objective])
	})
}

// sideBySide gives each table panels of its own. Lanes of one name look alike in all of them.
func (o Options) sideBySide(tables []*Table) (paper.Figure, error) {
	figure := paper.Figure{Theme: o.Theme, Shared: true}
	groups, err := o.gatherApart(tables)
	if err != nil {
		return figure, err
	}
	if o.X == nil &&
		slices.ContainsFunc(groups, func(group []entrant) bool { return costsDiffer(summariesOf(group)) }) {
		o.X = new(metrics.Epochs)
	}
	var drawn []metrics.Column
	for t, group := range groups {
		title := cmp.Or(tables[t].Title, shortName(tables, t))
		if len(o.Labels) == len(tables) {
			title = o.Labels[t]
		}
		if len(group) == 0 { // it has none of the lanes that were asked for
			continue
		}
		panels, columns, err := o.panels(tables[t:t+1], group)
		if err != nil {
			return figure, fmt.Errorf("%s: %w", tables[t].Name, err)
		}
		for _, p := range panels {
			p.Title, p.Y.Label = title, p.Title
		}
		figure.Panels = append(figure.Panels, panels...)
		drawn = append(drawn, columns...)
		if failures := failuresOf(group); failures != "" {
			figure.Notes = append(figure.Notes, "diverged on "+title+": "+failures)
		}
	}
	if len(o.Columns) > 1 {
		figure.Across = len(o.Columns)
	}
	figure.Notes = append(o.notes(slices.Concat(groups...), drawn), figure.Notes...)
	return figure, nil
}

// gatherApart gives each name the colour and marker of the first lane that has it, unless another name has those.
func (o Options) gatherApart(tables []*Table) (groups [][]entrant, err error) {
	var names []string
	slots, taken := map[string]int{}, map[int]bool{}
	for _, table := range tables {
		group, err := o.entrantsOf([]*Table{table})
		if err != nil {
			return nil, err
		}
		for i, name := range namesOf(group, 1) {
			name = cmp.Or(table.LaneNames[group[i].number], name)
			if _, seen := slots[name]; !seen {
				slot := max(group[i].number-1, 0)
				for taken[slot] {
					slot++
				}
				names = append(names, name)
				slots[name], taken[slot] = slot, true
			}
			group[i].Name = name
			group[i].Color, group[i].Marker = o.Theme.Lane(slots[name])
		}
		groups = append(groups, group)
	}
	switch {
	case len(o.Labels) == 0 || len(o.Labels) == len(tables):
	case len(o.Labels) != len(names):
		return nil, config.Wrongf("--labels has %s; give one for each of the %d methods, or of the %d problems",
			format.Counted(len(o.Labels), "label"), len(names), len(tables))
	default:
		for _, group := range groups {
			for i := range group {
				group[i].Name = o.Labels[slices.Index(names, group[i].Name)]
			}
		}
	}
	return groups, nil
}

func failuresOf(group []entrant) string {
	var parts []string
	for _, e := range group {
		if count := e.diverged(); count == e.Seeds {
			parts = append(parts, e.Name)
		} else if count > 0 {
			parts = append(parts, fmt.Sprintf("%s (%d of %d)", e.Name, count, e.Seeds))
		}
	}
	return strings.Join(parts, ", ")
}
