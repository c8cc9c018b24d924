package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sgdtui/internal/race/config"
	"sgdtui/internal/sweep"
	"sgdtui/internal/sweep/slurm"
)

// placeFlags say where the trials of a sweep or a study run.
type placeFlags struct {
	set           *pflag.FlagSet
	slurm, detach bool
	tasks         int
}

func addPlaceFlags(set *pflag.FlagSet) *placeFlags {
	f := &placeFlags{set: set}
	set.BoolVar(&f.slurm, "slurm", false, "run the trials as Slurm job arrays; options after -- go to sbatch")
	set.IntVar(&f.tasks, "tasks", 0,
		"with --slurm, `N` tasks in each array (default about a minute of trials for each)")
	set.BoolVar(&f.detach, "detach", false, "with --slurm, queue the next trials and return")
	return f
}

// beforeDash leaves out the arguments that are for sbatch.
func beforeDash(cmd *cobra.Command, args []string) []string {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash]
	}
	return args
}

func (f *placeFlags) runner(sbatchOptions []string, status *progress) (sweep.Runner, error) {
	switch {
	case !f.slurm && (f.detach || f.set.Changed("tasks") || len(sbatchOptions) > 0):
		return nil, config.Wrongf("--tasks, --detach and options after -- are for Slurm: " +
			"add --slurm, or leave them out")
	case !f.slurm:
		return sweep.Local{}, nil
	case f.set.Changed("tasks") && f.tasks < 1:
		return nil, config.Wrongf("--tasks cannot be %d: it takes a whole number from 1 up", f.tasks)
	}
	if err := slurm.CheckOptions(sbatchOptions); err != nil {
		return nil, config.Wrong(err)
	}
	if err := slurm.Installed(); err != nil {
		return nil, err
	}
	program, err := os.Executable()
	return &sweep.Cluster{
		Worker: []string{program, "sweep", "task"}, Options: sbatchOptions, Tasks: f.tasks, Detach: f.detach,
		Note: func(text string) { status.say(text) },
	}, err
}

// stopped is what the command makes of an error that ended its trials.
func (f *placeFlags) stopped(ctx context.Context, err error, folder string, status *progress) error {
	_, detached := errors.AsType[*sweep.Detached](err)
	switch {
	case detached && f.detach:
		status.say(err.Error())
		return nil
	case !detached && ctx.Err() != nil:
		return fmt.Errorf("interrupted: finished trials are kept in %s, and the same command goes on from there",
			folder)
	}
	return err
}
