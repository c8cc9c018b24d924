package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
	"sgdtui/internal/race/export"
	"sgdtui/internal/theory"
)

func runCommand(std streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags]",
		Short: "Run a race with no screen, and write its rows as CSV",
		Long: `Run a race with no screen. Rows go to standard output or --out as they are made;
progress and a summary go to standard error. With no budget, a built-in set runs
until it has converged and a file for 30 epochs.`,
		Example: `  sgdtui run --out race.csv
  sgdtui run --data iris.csv -m adam -m svrg:option=b --epochs 50 --seeds 5
  sgdtui run --config sgdtui-20270103-101500.toml`,
		Args: noArguments,
	}
	flags := addRaceFlags(cmd)
	flags.addWeightsOut()
	out := cmd.Flags().StringP("out", "o", "", "write the CSV to `FILE`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		spec, err := flags.spec()
		if err != nil {
			return err
		}
		if err := cmp.Or(flags.checkWeightsOut(spec), checkOutput("--out", *out, spec.Source, spec.ValSource, spec.WeightsIn, flags.config, flags.weightsOut)); err != nil {
			return err
		}
		return run(cmd.Context(), std, spec.WithBudget(), *out, flags.weightsOut)
	}
	return cmd
}

func (f *raceFlags) checkWeightsOut(spec race.Spec) error {
	return checkOutput("--weights-out", f.weightsOut, spec.Source, spec.ValSource, f.config)
}

// checkOutput refuses, before any work is done, a file that cannot be written or that would
// overwrite one of the others.
func checkOutput(flag, path string, others ...string) error {
	if path == "" || path == "-" && flag == "--out" {
		return nil
	}
	info, err := os.Stat(path)
	for _, other := range others {
		otherInfo, _ := os.Stat(other)
		if filepath.Clean(path) == filepath.Clean(other) || err == nil && info.Mode().IsRegular() && os.SameFile(info, otherInfo) {
			return usagef("%s %s would overwrite a file that this race uses: choose another name", flag, path)
		}
	}
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return nil // opening a pipe would use it up
	}
	isNew := err != nil
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", flag, err)
	}
	if err = file.Close(); isNew {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

func run(ctx context.Context, std streams, spec race.Spec, out, weightsOut string) (err error) {
	status := newProgress(std.err)
	defer status.clear()
	r := race.New(status.hooks(std.in))
	defer r.Close()
	if err := r.Replay(ctx, spec); err != nil {
		return err
	}
	status.mention(r.Lab())
	if _, why := r.Lab().Optimum(ctx); why != nil && ctx.Err() == nil && r.Lab().Train.Convex() && !spec.NoGap {
		status.clear()
		_, _ = fmt.Fprintln(std.err, "note: no gap:", why)
	}

	bounds, err := theory.NewBounds(ctx, r.Lab(), r.Spec())
	if err != nil {
		return err
	}

	rows := std.out
	if out != "" && out != "-" {
		file, openErr := os.Create(out)
		if openErr != nil {
			return openErr
		}
		defer func() { err = cmp.Or(err, file.Close()) }()
		rows = file
	}
	table, sharesScreen := export.NewCSV(rows, bounds), isTerminal(rows)
	stopped := r.Stream(ctx, func(records []race.Record) error {
		if sharesScreen {
			status.clear()
		}
		return table.Write(records)
	})
	if stopped != nil && ctx.Err() == nil {
		return stopped
	}
	// An interrupted run still reports and saves what it did.
	frame, err := r.Frame(context.WithoutCancel(ctx), true)
	if err != nil {
		return err
	}
	status.clear()
	err = cmp.Or(table.Write(nil), summarize(std.err, frame))
	if weightsOut != "" {
		err = cmp.Or(export.Weights(weightsOut, frame), err)
	}
	return cmp.Or(err, stopped)
}

// summarize prints where each lane ended: over several seeds, the median.
func summarize(out io.Writer, frame *race.Frame) error {
	columns := []race.Column{race.Iteration, race.Epochs, race.Seconds, race.Objective}
	for _, c := range []race.Column{race.Gap, race.TrainAccuracy, race.ValLoss, race.ValAccuracy} {
		if !number.IsAbsent(frame.Lanes[0].Median.Now[c]) {
			columns = append(columns, c)
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	line := "lane\tmethod\tstep\tbatch"
	for _, c := range columns {
		line += "\t" + c.String()
	}
	for _, lane := range frame.Lanes {
		settings, step := lane.Settings, format.None
		if settings.Method().Has("step") {
			step = format.Digits(settings.Number("step"), 6)
		}
		line += fmt.Sprintf("\n%d\t%s\t%s\t%s", lane.Number, settings.Method().Name, step, format.Count(lane.Position[race.BatchSize]))
		for _, c := range columns {
			line += "\t" + c.Format(lane.Median.Now[c])
		}
		switch {
		case lane.Diverged > 0 && len(lane.Runs) > 1:
			line += fmt.Sprintf("\t%d of %d seeds diverged", lane.Diverged, len(lane.Runs))
		case lane.Diverged > 0:
			line += "\tdiverged: try a smaller step"
		}
	}
	_, _ = fmt.Fprintln(table, line)
	return table.Flush()
}
