package cli

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"sgdtui/internal/sweep"
	"sgdtui/internal/sweep/slurm"
)

const defaultSweepSeeds = 5

// sweepFlags are the race flags and the sweep's own.
type sweepFlags struct {
	*raceFlags
	grid          []string
	out, metric   string
	slurm, detach bool
	tasks         int
	reach         float64
}

func sweepCommand(std streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep [flags] [-- sbatch options]",
		Short: "Tune each method on an equal budget over several seeds, and rank them",
		Long: `Tune each method on an equal budget, and rank them. Settings are chosen on --seeds
seeds and judged on as many fresh ones. The search covers all plausible steps, each
fixed and decaying to 0 unless the lane names a schedule. Each trial's budget is in
epochs unless you give --iters.

The folder gets trials.csv, ranking.csv, pairs.csv, ranking.tex, sensitivity.svg and best.toml.
Finished trials are kept there, so the same command goes on where it stopped.`,
		Example: `  sgdtui sweep --out demo-sweep && sgdtui --config demo-sweep/best.toml
  sgdtui sweep --data iris.csv -m sgd -m adam --grid batch=1,10 --metric val_loss
  sgdtui sweep --data big.svm --out /shared/big --slurm -- --partition=short --time=30`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args = args[:dash]
			}
			return noArguments(cmd, args)
		},
	}
	f := &sweepFlags{raceFlags: addRaceFlags(cmd)}
	seeds := f.set.Lookup("seeds")
	seeds.DefValue, seeds.Usage = strconv.Itoa(defaultSweepSeeds), "tune on `K` seeds, and judge on the K after them"
	f.set.StringArrayVar(&f.grid, "grid", nil, "values to try, `KEY=V1,V2,...`, for the methods that have KEY; repeat it")
	f.set.StringVar(&f.metric, "metric", string(sweep.Objective), "choose and rank by `objective|val_loss`")
	f.set.Float64Var(&f.reach, "reach", 0, "tune and rank by the epochs until the gap, or else the metric, is at most `X`")
	f.set.StringVarP(&f.out, "out", "o", "", "keep the sweep in the folder `DIR` (default sweep-ID, named after the sweep)")
	f.set.BoolVar(&f.slurm, "slurm", false, "run the trials as Slurm job arrays; options after -- go to sbatch")
	f.set.IntVar(&f.tasks, "tasks", 0, "with --slurm, `N` tasks in each array (default about a minute of trials for each)")
	f.set.BoolVar(&f.detach, "detach", false, "with --slurm, queue the next trials and return")
	complete(cmd, "metric", string(sweep.Objective), string(sweep.ValLoss))
	_ = cmd.MarkFlagDirname("out") // fails only on a misspelt flag
	cmd.RunE = func(cmd *cobra.Command, sbatchOptions []string) error { return f.run(cmd, std, sbatchOptions) }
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
	plan := sweep.Plan{Race: spec, Grid: grid, Metric: sweep.Metric(f.metric), Folder: f.out}
	if f.set.Changed("reach") {
		plan.Reach = &f.reach
	}
	return plan, err
}

func (f *sweepFlags) runner(sbatchOptions []string, note func(string)) (sweep.Runner, error) {
	switch {
	case !f.slurm && (f.detach || f.set.Changed("tasks") || len(sbatchOptions) > 0):
		return nil, usagef("--tasks, --detach and options after -- are for Slurm: add --slurm, or leave them out")
	case !f.slurm:
		return sweep.Local{}, nil
	case f.set.Changed("tasks") && f.tasks < 1:
		return nil, usagef("--tasks cannot be %d: it takes a whole number from 1 up", f.tasks)
	}
	if err := slurm.CheckOptions(sbatchOptions); err != nil {
		return nil, usageError{err}
	}
	if err := slurm.Installed(); err != nil {
		return nil, err
	}
	program, err := os.Executable()
	return &sweep.Cluster{Worker: []string{program, "sweep", "task"}, Options: sbatchOptions, Tasks: f.tasks, Detach: f.detach, Note: note}, err
}

func (f *sweepFlags) run(cmd *cobra.Command, std streams, sbatchOptions []string) error {
	status := newProgress(std.err)
	defer status.clear()
	note := func(text string) { status.say(text) }
	plan, err := f.plan()
	if err != nil {
		return err
	}
	runner, err := f.runner(sbatchOptions, note)
	if err != nil {
		return err
	}
	s, err := sweep.Open(cmd.Context(), plan, status.hooks(std.in))
	if err != nil {
		return err
	}
	defer s.Close()
	status.mention(s.Lab())
	outcome, err := s.Run(cmd.Context(), runner)
	if _, detached := errors.AsType[*sweep.Detached](err); detached && f.detach {
		note(err.Error())
		return nil
	} else if !detached && err != nil && cmd.Context().Err() != nil {
		return fmt.Errorf("interrupted: finished trials are kept in %s, and the same command goes on from there", s.Folder())
	} else if err != nil {
		return err
	}
	status.clear()
	return reportSweep(std.out, outcome, s.Folder())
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
				return usagef("the task's index cannot be %q: it takes a whole number from 0 up", args[1])
			}
			err = sweep.RunTask(cmd.Context(), args[0], index, newProgress(std.err).hooks(std.in))
			if err != nil && cmd.Context().Err() != nil {
				return errors.New("stopped by a signal, as Slurm does at the time limit (--time), on pre-emption and on scancel: finished trials are kept")
			}
			return err
		},
	}
}
