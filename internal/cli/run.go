package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/export"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/output"
)

func runCommand(std streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags]",
		Short: "Run a race with no screen, and write its rows as CSV",
		Long: `Run a race with no screen. Rows go to --out, or to standard output unless that is a
terminal. What is being learnt, progress and a summary go to standard error. With
no budget, a built-in set runs for one that suits it, and a file for 30 epochs.`,
		Example: `  sgdtui run --out race.csv
  sgdtui run --data iris.csv -m adam -m svrg:option=b --epochs 50 --seeds 5
  sgdtui run --config sgdtui-20270103-101500.toml`,
		Args: noArguments,
	}
	flags := addRaceFlags(cmd)
	flags.addResultFlags()
	fileFlag(flags.set, &flags.results.Config, "config-out",
		"save the race, with its automatic values resolved, to `FILE.toml`")
	flags.set.StringVar(&flags.results.Metric, "metric", "",
		"choose the best run by `objective|val_loss|val_accuracy` (default val_loss, if there is one)")
	complete(cmd, "metric", "objective", "val_loss", "val_accuracy")
	out := cmd.Flags().StringP("out", "o", "",
		"write the CSV to `FILE`, or with - to standard output even on a terminal")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		spec, err := flags.spec()
		if err != nil {
			return err
		}
		if err := flags.results.Check(spec); err != nil {
			return err
		}
		job := runJob{streams: std, rows: *out, results: flags.results}
		if *out == "" && !isTerminal(std.out) {
			job.rows = output.Standard
		}
		outputs := append(job.results.Named(), output.Out(job.rows))
		if err := std.checkOutputs(flags.inputs(spec), outputs...); err != nil {
			return err
		}
		return job.run(cmd.Context(), spec.WithBudget().WithQuickOptimum(), std.hooks())
	}
	return cmd
}

// runJob is one call of run.
type runJob struct {
	streams
	rows    string // where the rows go; empty if nowhere
	results export.Results
}

func (j runJob) run(ctx context.Context, spec config.Spec, hooks labs.Hooks) error {
	r := race.New(hooks)
	defer r.Close()
	if err := r.Replay(ctx, spec); err != nil {
		return err
	}
	if err := r.Lab().CheckMetric(j.results.Metric); err != nil {
		return err
	}
	j.status.stateProblem(r.Lab())
	if _, why := r.Lab().Optimum(ctx); why != nil && ctx.Err() == nil && r.Lab().ExpectsGap() {
		j.status.say("note: no gap: " + why.Error())
	}

	rows, file := j.out, (*output.File)(nil)
	if j.rows != "" && j.rows != output.Standard {
		var err error
		if file, err = output.Create(j.rows); err != nil {
			return err
		}
		defer file.Discard()
		rows = file
	}
	interrupted, err := j.stream(ctx, r, rows)
	if err != nil {
		return err
	}
	// An interrupted run still reports and saves what it did.
	frame, err := r.Frame(context.WithoutCancel(ctx), true)
	if err != nil {
		return err
	}
	j.status.say("")
	err = errors.Join(summarize(j.err, frame), faults(frame))
	for i := range frame.Lanes {
		j.status.note(frame.Cautions(&frame.Lanes[i])...)
	}
	if wrong := frame.CheckLeast(); wrong != nil {
		j.status.note(wrong.Error())
	}
	if interrupted {
		return errors.Join(err, j.keepUnfinished(file, frame))
	}
	if file != nil {
		err = errors.Join(err, file.Commit())
	}
	unsaved := j.results.Save(frame)
	if told := j.results.DescribeBest(frame); told != "" && unsaved == nil {
		j.status.say("", told)
	}
	if j.rows == "" {
		j.status.say("", "For the rows as CSV, add --out FILE, or --out - to see them here.")
	}
	return errors.Join(err, unsaved)
}

// stream runs the race to its end, or until ctx ends, and writes its rows.
func (j runJob) stream(ctx context.Context, r *race.Race, rows io.Writer) (interrupted bool, err error) {
	emit, emitted := func([]metrics.Record) error { return nil }, false
	if j.rows != "" {
		bounds, err := r.Lab().Bounds(ctx, r.Spec())
		if err != nil {
			return false, err
		}
		emit = export.NewCSV(rows, bounds, r.Lab().Logs()).Write
	}
	err = r.Stream(ctx, func(records []metrics.Record) error {
		emitted = true
		if j.rows != "" && isTerminal(rows) {
			j.status.clear()
		}
		return emit(records)
	})
	if emitted && errors.Is(err, context.Canceled) {
		return true, nil
	}
	return false, err
}

// keepUnfinished saves what an interrupted run did without replacing any file. Its error says where.
func (j runJob) keepUnfinished(rows *output.File, frame *race.Frame) error {
	kept, err := j.results.SaveUnfinished(frame)
	if rows != nil {
		path, failed := rows.CommitUnfinished()
		err = errors.Join(err, failed)
		if failed == nil {
			kept = append([]string{path}, kept...)
		}
	}
	return errors.Join(export.Interrupted(kept), err)
}
