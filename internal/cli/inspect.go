package cli

import (
	"context"
	"encoding/json"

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
		std.status.clear()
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
	lab, spec, err := labs.Prepare(ctx, spec, std.hooks())
	if err != nil {
		return nil, err
	}
	defer lab.Close()
	std.status.note(lab.Notes()...)
	set, shape := lab.Train.Set(), lab.Train.Shape()
	found := &inspection{Report: lab.Report, TrainingRows: shape.Samples}
	if spec.IsOwn() {
		file := lab.File().File()
		options, _ := file.Settle(spec.Options) // the race has taken them
		found.Problem = &problemFacts{
			file.Name, format.PlainText(file.Summary), options,
			file.TakesData, lab.Noise(), shape.L2, spec.Penalty, shape.Dim,
		}
	} else {
		found.Model = &modelFacts{
			lab.Architecture(), string(spec.Loss), !*spec.NoBias,
			*spec.PenalizeBias, shape.L2, spec.Penalty, shape.Dim, lab.Convex(),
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
			lane.Number, lane.Method.Method().Name, finite(lane.Method.Number("step")),
			lane.Method, lane.Method.Footprint(shape),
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
