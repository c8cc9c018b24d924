package cli

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sgdtui/internal/race/config"
	"sgdtui/internal/study"
	"sgdtui/internal/sweep"
)

// overridingFlags are those of a sweep that study takes too, for all its problems.
var overridingFlags = []string{"seeds", "epochs", "iters", "reach", "metric", "test"}

func studyCommand(std streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "study FILE.toml|NAME [flags] [-- sbatch options]",
		Short: "Tune and compare methods on many problems, and write a paper's table and figures",
		Long: `Cross problems with methods. Each problem is a sweep, tuned for the work to a target.
The folder gets study.csv, summary.csv, pairs.csv, study.tex, curves.pdf, profile.pdf
and each problem's sweep. Finished trials are kept there, so the same command goes on
where it stopped, and a new method or problem costs only its own runs.

sgdtui list studies names the built-in ones, and prints one as a file to start from.`,
		Example: `  sgdtui study convex -m mine.star --grid mine.beta=0.5..0.99
  sgdtui list studies convex > mine.toml
  sgdtui study mine.toml --out /shared/mine --slurm -- --time=30`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(beforeDash(cmd, args)) != 1 {
				return config.Wrongf("study takes one file or name, as in: sgdtui study convex -m mine.star")
			}
			return nil
		},
		ValidArgsFunction: wordsOrFiles(studyLines),
	}
	set, more, keys := cmd.Flags(), study.Additions{Overrides: map[string]string{}}, newStudyKeys()
	set.SortFlags = false
	set.StringArrayVarP(&more.Methods, "method", "m", nil,
		"add a method, `NAME:key=value,...`, where NAME may be FILE.star; repeat it")
	set.StringArrayVar(&more.Grid, "grid", nil, gridUsage)
	for _, name := range overridingFlags {
		value, _ := pflag.UnquoteUsage(keys.set.Lookup(name))
		set.Func(name, "as in a sweep, `"+value+"` for every problem", func(value string) error {
			more.Overrides[name] = value
			return nil
		})
	}
	out := set.StringP("out", "o", "", "keep the study in the folder `DIR` (default NAME-study)")
	_ = cmd.MarkFlagDirname("out") // fails only on a misspelt flag
	place := addPlaceFlags(set)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := study.Read(args[0], keys, more)
		if err != nil {
			return err
		}
		runner, err := place.runner(args[1:], std.status)
		if err != nil {
			return err
		}
		folder := cmp.Or(*out, s.Name+"-study")
		defer s.Close()
		if err := s.Open(cmd.Context(), folder, std.hooks()); err != nil {
			return err
		}
		for _, lab := range s.Labs() {
			std.status.stateProblem(lab)
		}
		if err := s.Run(cmd.Context(), runner); err != nil {
			return place.stopped(cmd.Context(), err, folder, std.status)
		}
		std.status.show("drawing", -1)
		notes, err := drawStudy(std, folder)
		std.status.clear()
		return cmp.Or(reportStudy(std.out, s, folder, notes), err)
	}
	return cmd
}

// studyKeys makes the flags of sweep the keys of a study's file.
type studyKeys struct{ set *pflag.FlagSet }

func newStudyKeys() studyKeys { return studyKeys{addSweepFlags(&cobra.Command{}).set} }

func (k studyKeys) Lookup(key string) (known, list bool) {
	flag := k.set.Lookup(key)
	if flag == nil || key == "resume" {
		return false, false
	}
	_, list = flag.Value.(pflag.SliceValue)
	return true, list
}

func (studyKeys) Plan(args []string) (sweep.Plan, error) {
	f := addSweepFlags(&cobra.Command{})
	if err := f.set.Parse(args); err != nil {
		return sweep.Plan{}, err
	}
	return f.plan()
}
