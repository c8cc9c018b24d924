package cli

import (
	"errors"
	"io"

	"github.com/spf13/pflag"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/output"
)

// checkOutputs refuses, before any work is done, a file that cannot be written or that would
// overwrite an input or another output.
func (std streams) checkOutputs(inputs []string, outputs ...output.Named) error {
	return output.Streams{In: std.in, Out: std.out}.Check(inputs, outputs...)
}

// write sends what fill writes to a file or, for [output.Standard], to standard output.
func (std streams) write(path string, fill func(io.Writer) error) error {
	std.status.clear()
	if path == output.Standard {
		return fill(std.out)
	}
	return output.Write(path, fill)
}

// inputs lists the files that the command reads.
func (f *raceFlags) inputs(spec config.Spec) []string {
	if f.config == "" {
		return spec.Inputs()
	}
	return append(spec.Inputs(), f.config)
}

// addResultFlags defines the flags that run and the dashboard share.
func (f *raceFlags) addResultFlags() {
	fileFlag(f.set, &f.results.Weights, "weights-out", "save each lane's last weights to `FILE`")
	fileFlag(f.set, &f.results.Model, "model-out",
		"save the lane with the least validation loss to `FILE.json`, for sgdtui predict")
}

// fileFlag defines a flag for an output that cannot share standard output with the rows.
func fileFlag(set *pflag.FlagSet, path *string, name, usage string) {
	set.Func(name, usage, func(value string) error {
		*path = value
		if value == output.Standard {
			return errors.New("it takes a file's name")
		}
		return nil
	})
}
