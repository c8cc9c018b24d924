package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/statement"
	"sgdtui/solvers"
)

// inspection is all that was read and decided for a race.
type inspection struct {
	data.Report
	Rows           int           `json:"rows"`
	TrainingRows   int           `json:"training_rows"`
	ValidationRows int           `json:"validation_rows"`
	TestRows       int           `json:"test_rows,omitempty"`
	Features       int           `json:"features"`
	Sparse         bool          `json:"sparse"`
	Classes        []classCount  `json:"classes,omitempty"`
	Model          *modelFacts   `json:"model,omitempty"`
	Problem        *problemFacts `json:"problem,omitempty"` // in place of a model
	Constants      []constant    `json:"constants"`
	Lanes          []laneFacts   `json:"lanes"`
}

type classCount struct {
	Name         string `json:"name"`
	TrainingRows int    `json:"training_rows"`
}

type modelFacts struct {
	Network      string          `json:"network"`
	Loss         string          `json:"loss"`
	Bias         bool            `json:"bias"`
	PenalizeBias bool            `json:"penalize_bias"`
	L2           float64         `json:"l2"`
	Penalty      solvers.Penalty `json:"penalty"`
	Parameters   int             `json:"parameters"`
	Convex       bool            `json:"convex"`
}

type problemFacts struct {
	Name       string            `json:"name"`
	Summary    string            `json:"summary"`
	Options    map[string]string `json:"options"`
	TakesData  bool              `json:"takes_data"`
	Noise      float64           `json:"noise"`
	L2         float64           `json:"l2"`
	Penalty    solvers.Penalty   `json:"penalty"`
	Parameters int               `json:"parameters"`
}

type constant struct {
	Name    string   `json:"name"`
	Value   *float64 `json:"value"` // null where it is unknown or infinite
	How     string   `json:"how"`
	Meaning string   `json:"meaning"`
}

type laneFacts struct {
	Number   int              `json:"lane"`
	Method   string           `json:"method"`
	Step     *float64         `json:"step"`
	Settings solvers.Settings `json:"settings"`
	Bytes    int64            `json:"memory_bytes"`
}

func finite(x float64) *float64 {
	if !number.IsFinite(x) {
		return nil
	}
	return &x
}

func inspectCommand(std streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect [flags]",
		Short: "Show what was read and decided: data, model, constants and automatic steps",
		Example: `  sgdtui inspect --data titanic.csv --target survived
  sgdtui inspect --data logistic -m saga:batch=1 --json`,
		Args: noArguments,
	}
	flags := addRaceFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "write JSON, for scripts")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		spec, err := flags.spec()
		if err != nil {
			return err
		}
		found, err := inspect(cmd.Context(), std, spec)
		if err != nil {
			return err
		}
		if !*asJSON {
			return printColumns(std.out, found.lines())
		}
		encoder := json.NewEncoder(std.out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(found)
	}
	return cmd
}

func inspect(ctx context.Context, std streams, spec config.Spec) (*inspection, error) {
	status := newProgress(std.err)
	defer status.clear()
	lab, spec, err := labs.Prepare(ctx, spec, status.hooks(std.in))
	if err != nil {
		return nil, err
	}
	defer lab.Close()
	status.say(statement.Statement{Notes: lab.Notes()}.Lines()...)
	set, shape := lab.Train.Set(), lab.Train.Shape()
	found := &inspection{Report: lab.Report, TrainingRows: shape.Samples}
	if spec.IsOwn() {
		file := lab.File().File()
		options, _ := file.Settle(spec.Options) // the race has taken them
		found.Problem = &problemFacts{
			file.Name, format.PlainText(file.Summary), options, file.TakesData, lab.Noise(), shape.L2, spec.Penalty, shape.Dim,
		}
	} else {
		found.Model = &modelFacts{
			lab.Architecture(), string(spec.Loss), !*spec.NoBias, *spec.PenalizeBias, shape.L2, spec.Penalty, shape.Dim, lab.Convex(),
		}
	}
	if lab.Val != nil {
		found.ValidationRows = lab.Val.Set().Rows()
	}
	found.TestRows = lab.TestRows()
	found.Rows = found.TrainingRows + found.ValidationRows + found.TestRows
	if set != nil {
		found.Features, found.Sparse = lab.Encoding().Features, set.Sparse != nil
		for class, size := range statement.ClassSizes(set) {
			found.Classes = append(found.Classes, classCount{set.Classes[class], size})
		}
	}
	for _, lane := range spec.Lanes {
		found.Lanes = append(found.Lanes, laneFacts{
			lane.Number, lane.Method.Method().Name, finite(lane.Method.Number("step")), lane.Method, lane.Method.Footprint(shape),
		})
	}
	_, _ = lab.Optimum(ctx) // the constants say why if there is none
	constants, err := lab.Constants(ctx)
	if err != nil {
		return nil, err
	}
	for _, item := range constants.Items() {
		found.Constants = append(found.Constants, constant{item.Name, finite(item.Value), item.How, item.Meaning()})
	}
	return found, nil
}

// mostListed keeps the report of a very wide table readable. The JSON has everything.
const mostListed = 40

const widestName = 40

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
			value = format.Digits(*c.Value, map[bool]int{true: 16, false: 6}[c.Name == "P*"])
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
	storage := map[bool]string{true: "sparse", false: "dense"}[in.Sparse]
	add("Data\n  source\t%s (%s)", in.Name, in.Format)
	add("  rows\t%s: %s training, %s validation", format.Count(in.Rows), format.Count(in.TrainingRows), format.Count(in.ValidationRows))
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
	add("Model\n  network\t%s, %s%s", m.Network, format.Counted(m.Parameters, "parameter"), map[bool]string{false: ", no bias"}[m.Bias])
	add("  loss\t%s, %s", m.Loss, map[bool]string{true: "convex", false: "not convex"}[m.Convex])
	add("  l2\t%s\n  penalty\t%s", format.Exact(m.L2), m.Penalty)
	if m.Bias {
		add("  biases\t%s", map[bool]string{true: "count in l2 and the penalty", false: "free of l2 and the penalty"}[m.PenalizeBias])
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
