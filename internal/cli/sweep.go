package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"sgdtui/internal/race/config"
	"sgdtui/internal/sweep"
)

const defaultSweepSeeds = 5

const gridUsage = "values to try, `[METHOD.]KEY=V1,V2,...`, or a range to search, KEY=LOW..HIGH; repeat it"

// sweepFlags are the race flags, and the others that say what a sweep does.
type sweepFlags struct {
	*raceFlags
	grid   []string
	metric string
	reach  float64
}

func addSweepFlags(cmd *cobra.Command) *sweepFlags {
	f := &sweepFlags{raceFlags: addRaceFlags(cmd)}
	seeds := f.set.Lookup("seeds")
	seeds.DefValue, seeds.Usage = strconv.Itoa(defaultSweepSeeds), "tune on `K` seeds, and judge on the K after them"
	f.set.StringArrayVar(&f.grid, "grid", nil, gridUsage)
	f.set.StringVar(&f.metric, "metric", string(sweep.Objective),
		"choose and rank by `objective|val_loss|val_accuracy`")
	f.set.Float64Var(&f.reach, "reach", 0, "tune and rank by the epochs until the gap, or else the metric, reaches `X`")
	complete(cmd, "metric", string(sweep.Objective), string(sweep.ValLoss), string(sweep.ValAccuracy))
	return f
}

func sweepCommand(std streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep [flags] [-- sbatch options]",
		Short: "Tune each method on an equal budget over several seeds, and rank them",
		Long: `Tune each method on an equal budget, and rank them. Settings are chosen on --seeds
seeds and judged on as many fresh ones. The search covers all plausible steps, each
fixed and decaying to 0 unless the lane names a schedule. Each trial's budget is in
epochs unless you give --iters.

The folder gets trials.csv, ranking.csv, pairs.csv, curves.csv, ranking.tex,
sensitivity.svg and best.toml. Finished trials are kept there, so the same command
goes on where it stopped.`,
		Example: `  sgdtui sweep --out demo-sweep && sgdtui --config demo-sweep/best.toml
  sgdtui sweep --data iris.csv -m sgd -m adam --grid batch=1,10 --metric val_loss
  sgdtui sweep --data big.svm --out /shared/big --slurm -- --partition=short --time=30`,
		Args: func(cmd *cobra.Command, args []string) error { return noArguments(cmd, beforeDash(cmd, args)) },
	}
	f := addSweepFlags(cmd)
	out := f.set.StringP("out", "o", "", "keep the sweep in the folder `DIR` (default sweep-ID, named after the sweep)")
	_ = cmd.MarkFlagDirname("out") // fails only on a misspelt flag
	place := addPlaceFlags(f.set)
	cmd.RunE = func(cmd *cobra.Command, sbatchOptions []string) error {
		plan, err := f.plan()
		if err != nil {
			return err
		}
		runner, err := place.runner(sbatchOptions, std.status)
		if err != nil {
			return err
		}
		plan.Folder = *out
		s, err := sweep.Open(cmd.Context(), plan, std.hooks())
		if err != nil {
			return err
		}
		defer s.Close()
		std.status.stateProblem(s.Lab())
		outcome, err := s.Run(cmd.Context(), runner)
		if err != nil {
			return place.stopped(cmd.Context(), err, s.Folder(), std.status)
		}
		std.status.clear()
		return reportSweep(std.out, outcome, s.Folder())
	}
	cmd.AddCommand(sweepTaskCommand(std))
	return cmd
}

func (f *sweepFlags) plan() (sweep.Plan, error) {
	spec, err := f.spec()
	if err != nil {
		return sweep.Plan{}, err
	}
	if !f.set.Changed("seeds") && spec.Seeds == 1 {
		spec.Seeds = defaultSweepSeeds
	}
	grid, err := sweep.ParseGrid(f.grid)
	plan := sweep.Plan{Race: spec, Grid: grid, Metric: sweep.Metric(f.metric)}
	if f.set.Changed("reach") {
		plan.Reach = &f.reach
	}
	return plan, err
}

// sweepTaskCommand is what each task of a Slurm array runs.
func sweepTaskCommand(std streams) *cobra.Command {
	return &cobra.Command{
		Use:    "task BATCH.toml INDEX",
		Short:  "Run one task's share of a sweep's trials",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			index, err := strconv.Atoi(args[1])
			if err != nil {
				return config.Wrongf("the task's index cannot be %q: it takes a whole number from 0 up", args[1])
			}
			err = sweep.RunTask(cmd.Context(), args[0], index, std.hooks())
			if err != nil && cmd.Context().Err() != nil {
				return errors.New("stopped by a signal, as Slurm does at the time limit (--time), " +
					"on pre-emption and on scancel: finished trials are kept")
			}
			return err
		},
	}
}
