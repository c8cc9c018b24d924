package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sgdtui/data"
	"sgdtui/internal/race/autosave"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/export"
	"sgdtui/network"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// raceFlags are the flags that describe a race. Each one that is given becomes a change to the
// race that it starts from: the default one, or a saved one.
type raceFlags struct {
	set     *pflag.FlagSet
	changes []flagChange
	config  string
	resume  bool
	results export.Results
}

type flagChange struct {
	name  string
	apply func(*config.Spec) error
}

// onFlag defines a flag with one of pflag's functions, and says what it does to the race.
func onFlag[T any](
	f *raceFlags, define func(string, T, string) *T, name string, shown T, usage string, apply func(*config.Spec, T),
) {
	value := define(name, shown, usage)
	f.changes = append(f.changes, flagChange{name, func(s *config.Spec) error {
		apply(s, *value)
		return nil
	}})
}

// onText is onFlag for a text that may be refused.
func (f *raceFlags) onText(name, usage string, apply func(*config.Spec, string) error) {
	text := f.set.String(name, "", usage)
	f.changes = append(f.changes, flagChange{name, func(s *config.Spec) error { return apply(s, *text) }})
}

func addRaceFlags(cmd *cobra.Command) *raceFlags {
	f := &raceFlags{set: cmd.Flags()}
	f.set.SortFlags = false
	f.addProblemFlags()
	f.addDataFlags()
	f.addModelFlags()
	f.addLaneFlags()
	f.set.StringVar(&f.config, "config", "", "a saved race, `FILE.toml`, with its timed edits; flags override it")
	f.set.BoolVar(&f.resume, "resume", false, "take the dashboard's last race, where it stopped")
	takeOnce(f.set, "data", "val-data", "test-data", "problem")

	_ = cmd.RegisterFlagCompletionFunc("method", wordsOrFiles(methodCompletions))
	_ = cmd.RegisterFlagCompletionFunc("data", wordsOrFiles(datasetCompletions))
	_ = cmd.RegisterFlagCompletionFunc("problem", wordsOrFiles(problemCompletions))
	complete(cmd, "task", "auto", "classify", "regress")
	complete(cmd, "scale", "auto", "standard", "numbers", "maxabs", "common", "none")
	complete(cmd, "activation", "sigmoid", "tanh", "relu")
	complete(cmd, "precision", "32", "64")
	complete(cmd, "loss", network.LossNames()...)
	complete(cmd, "sampling", solvers.SamplingNames()...)
	complete(cmd, "penalty", "l1=", "tikhonov=", "group=", "box=")
	return f
}

// addProblemFlags comes first, since a problem file drops the settings that it has no use for.
func (f *raceFlags) addProblemFlags() {
	f.onText("problem", "minimise a problem file in place of a model: `NAME|FILE.star`, with :key=value,...",
		func(s *config.Spec, v string) (err error) {
			*s, err = s.WithProblem(v)
			return err
		})
	onFlag(f, f.set.Float64, "noise", 0, "the size `X` of the noise in a function's gradient; its variance is X²/batch",
		func(s *config.Spec, v float64) { s.Noise = &v })
}

func (f *raceFlags) addDataFlags() {
	set, start := f.set, config.Default()
	onFlag(f, set.String, "data", start.Source,
		"a built-in set, a table, LIBSVM or IDX file, or - for standard input: `NAME|FILE`",
		func(s *config.Spec, v string) {
			s.Source, s.Checksum = v, ""
			if s.IsFile() {
				s.Samples = 0
			}
		})
	onFlag(f, set.String, "val-data", "", "a `FILE` of validation rows",
		func(s *config.Spec, v string) { s.ValSource, s.ValChecksum = v, "" })
	onFlag(f, set.Int, "samples", 0, "`N` rows in a generated set", func(s *config.Spec, v int) { s.Samples = v })
	onFlag(f, set.String, "target", "",
		"the label `COLUMN`, by name or position from 1 (default one named as a label, else the last)",
		func(s *config.Spec, v string) { s.Target = v })
	onFlag(f, set.StringSlice, "drop", nil, "columns to leave out: `A,B`",
		func(s *config.Spec, v []string) { s.Drop = v })
	onFlag(f, set.StringSlice, "categorical", nil, "columns that hold categories, whatever would be guessed: `A,B`",
		func(s *config.Spec, v []string) { s.Categorical = v })
	onFlag(f, set.StringSlice, "numeric", nil, "columns that hold numbers, whatever would be guessed: `A,B`",
		func(s *config.Spec, v []string) { s.Numeric = v })
	onFlag(f, set.Bool, "percent-points", false, "read 24% as 24, and not as 0.24",
		func(s *config.Spec, v bool) { s.PercentPoints = v })
	f.onText("image", "each row is an image of this shape, `HxW[xC]` (default an IDX file's own)",
		func(s *config.Spec, v string) error {
			return s.Image.UnmarshalText([]byte(v))
		})
	onFlag(f, set.String, "task", "auto", "`auto|classify|regress`",
		func(s *config.Spec, v string) { s.Task = data.Task(v) })
	onFlag(f, set.String, "scale", "auto", "`auto|standard|numbers|maxabs|common|none`, fitted on the training rows",
		func(s *config.Spec, v string) { s.Scale = data.Scaling(v) })
	onFlag(f, set.Float64, "validation", 0.2, "the `SHARE` of rows held out",
		func(s *config.Spec, v float64) { s.Validation = &v })
	onFlag(f, set.Float64, "test", 0, "the `SHARE` of rows set aside for a test that no choice sees",
		func(s *config.Spec, v float64) { s.Test, s.TestSource, s.TestChecksum = v, "", "" })
	onFlag(f, set.String, "test-data", "", "a `FILE` of test rows",
		func(s *config.Spec, v string) { s.Test, s.TestSource, s.TestChecksum = 0, v, "" })
	onFlag(f, set.Int64, "data-seed", start.DataSeed, "seed `N` of generated points and of the split",
		func(s *config.Spec, v int64) { s.DataSeed = v })
}

func (f *raceFlags) addModelFlags() {
	set := f.set
	onFlag(f, set.String, "hidden", "",
		"hidden layers, `4,4|c5x8,p2,64|none`: widths, convolutions and pools (default the set's; none for a file)",
		func(s *config.Spec, v string) { s.Hidden = v })
	onFlag(f, set.Int, "precision", 64, "the bits of a network's arithmetic, `32|64`",
		func(s *config.Spec, v int) { s.Precision = v })
	onFlag(f, set.String, "activation", "", "`sigmoid|tanh|relu` (default the set's; relu for a file)",
		func(s *config.Spec, v string) { s.Activation = network.Activation(v) })
	onFlag(f, set.String, "loss", "",
		"the loss's `NAME`: "+strings.Join(network.LossNames(), ", ")+" (default the set's; by task for a file)",
		func(s *config.Spec, v string) { s.Loss = network.Loss(v) })
	onFlag(f, set.Bool, "no-bias", false, "leave out the bias terms", func(s *config.Spec, v bool) { s.NoBias = &v })
	onFlag(f, set.Float64, "l2", 0,
		"weight decay `X` (default 1/n for a file, at most 1e-4 for a network, and 0 with a --penalty)",
		func(s *config.Spec, v float64) { s.L2 = &v })
	f.onText("penalty", "`l1=X|tikhonov=X|group=X|box=X`, by its proximal operator",
		func(s *config.Spec, v string) error { return s.Penalty.UnmarshalText([]byte(v)) })
	onFlag(f, set.Bool, "penalize-bias", false, "count the biases in l2 and the penalty (the convex built-in sets do)",
		func(s *config.Spec, v bool) { s.PenalizeBias = &v })
	onFlag(f, set.Bool, "no-gap", false, "do not solve for the optimum", func(s *config.Spec, v bool) { s.NoGap = v })
}

func (f *raceFlags) addLaneFlags() {
	set, start := f.set, config.Default()
	methods := set.StringArrayP("method", "m", nil,
		"one lane, `NAME:key=value,...`, where NAME may be FILE.star; repeat it (default sgd, sgd-ds, saga, asgd)")
	f.changes = append(f.changes, flagChange{"method", func(s *config.Spec) (err error) {
		lanes := make([]solvers.Settings, len(*methods))
		s.MethodFiles = nil
		for i, text := range *methods {
			if *s, lanes[i], err = s.ParseMethod(text); err != nil {
				return err
			}
		}
		*s = s.WithMethods(lanes...)
		return nil
	}})
	// A saved race names every lane's step and batch, and these flags must still override it.
	unset := func(s *config.Spec, key string) {
		if !set.Changed("method") {
			*s = s.WithLanes(func(l *config.Lane) { l.Method = l.Method.Without(key) })
		}
	}
	onFlag(f, set.String, "step", engine.Auto, "`X|auto|theory`, for lanes that name none",
		func(s *config.Spec, v string) {
			s.Step = v
			unset(s, "step")
		})
	onFlag(f, set.Int64, "batch", engine.DefaultBatch, "batch size `N`, for lanes that name none",
		func(s *config.Spec, v int64) {
			s.Batch = v
			unset(s, "batch")
		})
	onFlag(f, set.String, "sampling", string(start.Sampling), "`uniform|shuffle|cyclic|importance`",
		func(s *config.Spec, v string) { s.Sampling = solvers.Sampling(v) })
	onFlag(f, set.Int64, "seed", start.Seed, "seed `N` of the starting weights and the sampling",
		func(s *config.Spec, v int64) { s.Seed = v })
	onFlag(f, set.Int, "seeds", start.Seeds, "`K` runs for each lane, on consecutive seeds",
		func(s *config.Spec, v int) { s.Seeds = v })
	f.onText("iters", "budget of `N` iterations for each lane; 0 measures the start",
		func(s *config.Spec, v string) error {
			iters, err := strconv.ParseFloat(v, 64) // so that 1e6 will do
			if err != nil || iters != math.Trunc(iters) || iters < 0 || iters > 1e15 {
				return fmt.Errorf("--iters cannot be %q: it takes a whole number from 0 to 1e15", v)
			}
			*s = s.Unbounded()
			s.Iters = new(int64(iters))
			return nil
		})
	onFlag(f, set.Float64, "epochs", 0, "budget of `E`·n sample gradients for each lane",
		func(s *config.Spec, v float64) {
			*s = s.Unbounded()
			s.Epochs = v
			if v == 0 {
				s.Iters = new(int64(0))
			}
		})
	onFlag(f, set.Float64, "gap-epochs", 0,
		"let the search for the optimum take `E` passes (default in run: as many as the race)",
		func(s *config.Spec, v float64) { s.GapEpochs = v })
	onFlag(f, set.Int64, "record-every", 0, "a row every `N` iterations (default dense at first, then sparser)",
		func(s *config.Spec, v int64) { s.RecordEvery, s.RecordEpochs = v, 0 })
	onFlag(f, set.Float64, "record-epochs", 0, "a row every `E` epochs, whatever an iteration costs",
		func(s *config.Spec, v float64) { s.RecordEvery, s.RecordEpochs = 0, v })
	onFlag(f, set.String, "weights-in", "", "start from the weights in `FILE`", func(s *config.Spec, v string) {
		s.Start, s.WeightsIn, s.WeightsChecksum = nil, v, ""
	})
	f.onText("start", "start from these weights, in order: `A,B,...`",
		func(s *config.Spec, v string) (err error) {
			s.WeightsIn, s.WeightsChecksum = "", ""
			s.Start, err = config.ParseStart(v)
			return err
		})
}

// spec is the race that the flags describe.
func (f *raceFlags) spec() (config.Spec, error) {
	for _, pair := range [][2]string{
		{"iters", "epochs"}, {"record-every", "record-epochs"}, {"config", "resume"}, {"start", "weights-in"},
		{"test", "test-data"},
	} {
		if f.set.Changed(pair[0]) && f.set.Changed(pair[1]) {
			return config.Spec{}, config.Wrongf("give --%s or --%s, not both", pair[0], pair[1])
		}
	}
	// In a race 0 stands for the default, which is not what someone who types it means.
	for _, name := range []string{"batch", "samples", "record-every", "record-epochs", "gap-epochs"} {
		if f.set.Changed(name) && f.set.Lookup(name).Value.String() == "0" {
			return config.Spec{}, config.Wrongf("--%s cannot be 0: it takes a number above 0", name)
		}
	}
	spec, err := f.start()
	if err != nil {
		return spec, err
	}
	for _, change := range f.changes {
		if !f.set.Changed(change.name) {
			continue
		}
		err := change.apply(&spec)
		if err != nil && change.name == "problem" { // it may be the file's fault, and not the call's
			return spec, err
		}
		if err != nil {
			return spec, config.Wrong(err)
		}
	}
	return spec, nil
}

func (f *raceFlags) start() (_ config.Spec, err error) {
	if f.resume {
		if f.config, err = autosave.Latest(autosave.Folder()); err != nil {
			return config.Spec{}, err
		}
	}
	if f.config == "" {
		return config.Default(), nil
	}
	return config.ReadFile(f.config)
}
