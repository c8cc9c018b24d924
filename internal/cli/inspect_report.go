package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sgdtui/data"
	"sgdtui/internal/format"
)

// mostListed keeps the report of a very wide table readable. The JSON has everything.
const mostListed = 40

const widestName = 40

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// printer adds a line to a report.
type printer func(pattern string, args ...any)

func (in *inspection) lines() []string {
	var lines []string
	add := func(pattern string, args ...any) { lines = append(lines, fmt.Sprintf(pattern, args...)) }
	if in.Problem == nil || in.Problem.TakesData {
		in.printData(add)
		add("")
	}
	if in.Problem != nil {
		in.printProblem(add)
	} else {
		in.printModel(add)
	}
	add("\nConstants")
	for _, c := range in.Constants {
		value := format.None
		if c.Value != nil {
			value = format.Digits(*c.Value, either(c.Name == "P*", 16, 6))
		}
		add("  %s\t%s\t%s\t%s", c.Name, value, c.Meaning, c.How)
	}
	add("\nLanes, with automatic values resolved")
	for _, lane := range in.Lanes {
		add("  %d\t%s\t%sB", lane.Number, lane.Settings, format.Short(float64(lane.Bytes)))
	}
	return lines
}

func (in *inspection) printData(add printer) {
	storage := either(in.Sparse, "sparse", "dense")
	add("Data\n  source\t%s (%s)", in.Name, in.Format)
	add("  rows\t%s: %s training, %s validation",
		format.Count(in.Rows), format.Count(in.TrainingRows), format.Count(in.ValidationRows))
	if in.TestRows > 0 {
		add("  test rows\t%s", format.Count(in.TestRows))
	}
	add("  features\t%s, %s\n  task\t%s\n  scaling\t%s", format.Count(in.Features), storage, in.Task, in.Scale)
	if in.Target != "" {
		add("  target\t%s", in.Target)
	}
	if in.Classes != nil {
		var names []string
		for _, class := range in.Classes[:min(len(in.Classes), mostListed)] {
			names = append(names, class.Name)
		}
		names = format.ShortenAll(names, widestName)
		for i := range names {
			names[i] += fmt.Sprintf(" (%s)", format.Count(in.Classes[i].TrainingRows))
		}
		add("  classes\t%d, with their training rows: %s", len(in.Classes), strings.Join(names, ", "))
	}

	if in.Columns != nil {
		add("\nColumns, whose types --categorical, --numeric and --drop change")
	}
	var names []string
	for _, c := range in.Columns {
		names = append(names, c.Name)
	}
	names = format.ShortenAll(names, widestName)
	unlisted := 0
	for i, c := range in.Columns {
		if i >= mostListed && c.Role == data.RoleNumber && c.Missing == 0 {
			unlisted++
			continue
		}
		note := c.Reason
		if c.Role == data.RoleTarget {
			note = "the target; " + note
		}
		if c.Missing > 0 {
			note += fmt.Sprintf("; %s missing", format.Count(c.Missing))
		}
		add("  %d\t%s\t%s\t%s", i+1, names[i], c.Type, note)
	}
	if unlisted > 0 {
		add("  and %s more columns of numbers", format.Count(unlisted))
	}
	add("\nDecisions")
	for _, decision := range in.Decisions {
		add("  %s", decision)
	}
}

func (in *inspection) printModel(add printer) {
	m := in.Model
	add("Model\n  network\t%s, %s%s",
		m.Network, format.Counted(m.Parameters, "parameter"), either(m.Bias, "", ", no bias"))
	add("  loss\t%s, %s", m.Loss, either(m.Convex, "convex", "not convex"))
	add("  l2\t%s\n  penalty\t%s", format.Exact(m.L2), m.Penalty)
	if m.Bias {
		add("  biases\t%s", either(m.PenalizeBias, "count in l2 and the penalty", "free of l2 and the penalty"))
	}
}

func (in *inspection) printProblem(add printer) {
	p := in.Problem
	add("Problem\n  file\t%s", strings.TrimSuffix(p.Name+": "+p.Summary, ": "))
	for _, name := range slices.Sorted(maps.Keys(p.Options)) {
		add("  option\t%s=%s", name, format.PlainText(p.Options[name]))
	}
	add("  weights\t%s", format.Count(p.Parameters))
	if !p.TakesData {
		add("  terms\t%s\n  noise\t%s", format.Count(in.Rows), format.Exact(p.Noise))
	}
	add("  l2\t%s\n  penalty\t%s", format.Exact(p.L2), p.Penalty)
}
