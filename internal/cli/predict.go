package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"sgdtui/data"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/export"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/modelfile"
	"sgdtui/internal/race/output"
)

func predictCommand(std streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict --model FILE.json --data FILE [flags]",
		Short: "Apply a saved model to new rows, and write its predictions as CSV",
		Long: `Apply a model that --model-out saved. Each row of the data gets a row of CSV, in
order. The rows may lack the label, order their columns otherwise, and hold
missing cells or categories that training never saw. If they have labels, the
score goes to standard error, beside a baseline.`,
		Example: `  sgdtui run --data penguins.csv --target species --model-out model.json
  sgdtui predict --model model.json --data new.csv --out predictions.csv`,
		Args: noArguments,
	}
	cmd.Flags().SortFlags = false
	model := cmd.Flags().String("model", "", "the `FILE` that --model-out wrote")
	source := cmd.Flags().String("data", "", "a `FILE` of rows, or - for standard input")
	takeOnce(cmd.Flags(), "data")
	out := cmd.Flags().StringP("out", "o", output.Standard, "write the CSV to `FILE`, or with - to standard output")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *model == "" || *source == "" || *out == "" {
			return config.Wrongf("predict needs --model FILE.json and --data FILE; see %s --help", cmd.CommandPath())
		}
		inputs := append(data.Files(data.Options{Source: *source}), *source, *model)
		if err := std.checkOutputs(inputs, output.Out(*out)); err != nil {
			return err
		}
		return predict(cmd.Context(), std, *model, *source, *out)
	}
	return cmd
}

func predict(ctx context.Context, std streams, modelPath, source, out string) error {
	std.status.show("reading the model", -1)
	model, err := modelfile.ReadFile(modelPath)
	if err != nil {
		return err
	}
	rows, notices, err := model.Encoding.ReadLabelled(ctx, std.hooks().Reading(data.Options{Source: source}))
	if err != nil {
		return labs.DataError(err)
	}
	std.status.note(notices...)
	std.status.show("predicting", -1)
	prediction, err := model.Predict(rows)
	if err != nil {
		return err
	}
	if score := model.Score(rows.Targets, prediction); score != "" {
		std.status.say(score)
	}
	return std.write(out, func(w io.Writer) error { return export.Predictions(w, model.Encoding.Target, prediction) })
}
