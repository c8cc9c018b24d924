package labs

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/internal/race/config"
)

// DataError makes a [config.SpecError] of a load's error if the call was wrong, and not the file.
func DataError(err error) error {
	if _, wrongCall := errors.AsType[*data.OptionError](err); wrongCall {
		return config.Wrong(err)
	}
	return err
}

func load(ctx context.Context, spec config.Spec, hooks Hooks, revision int) (*data.Split, error) {
	d, target := spec.Data, spec.TargetNeeds()
	if d.Checksum == "" {
		d.Types = nil
	}
	implied := cmp.Or(d.Task, data.TaskAuto) == data.TaskAuto && spec.Loss.OnlyRegresses()
	if implied {
		d.Task = data.Regress // small counts look like classes
	}
	split, err := hooks.load(ctx, data.Options{
		Source: d.Source, ValSource: d.ValSource, TestSource: d.TestSource, Samples: d.Samples,
		Validation: *d.Validation, Test: d.Test, Seed: uint64(d.DataSeed),
		Target: d.Target, TargetLast: spec.Version == 1, RawTarget: target.Raw, NumericTarget: target.Numeric,
		Drop: d.Drop, Categorical: d.Categorical, Numeric: d.Numeric, Types: d.Types,
		Task: d.Task, Scale: d.Scale, PercentPoints: d.PercentPoints, Revision: revision,
		Image: d.Image, KeepBytes: true, Convolved: spec.Convolves(),
	})
	if wrong, ok := errors.AsType[*data.OptionError](err); ok && implied && wrong.Option == data.OptionTask {
		return nil, config.Wrongf("the %s loss predicts a number, and %s has classes: "+
			"change --loss, or for a table --target",
			spec.Loss, format.PlainText(d.Source))
	}
	if err != nil && config.NamesScript(d.Source) {
		return nil, config.Wrongf("%s cannot be read as data: a problem file goes after --problem, "+
			"and a method file after -m", format.PlainText(d.Source))
	}
	if err != nil {
		return nil, DataError(err)
	}
	return split, cmp.Or(
		unchanged(d.Source, "--data", d.Checksum, split.Report.Checksum),
		unchanged(d.ValSource, "--val-data", d.ValChecksum, split.Report.ValChecksum),
		unchanged(d.TestSource, "--test-data", d.TestChecksum, split.Report.TestChecksum))
}

func unchanged(path, flag, saved, now string) error {
	if saved == "" || saved == now {
		return nil
	}
	return fmt.Errorf("%s has changed since this race was saved, so the numbers would differ: "+
		"restore it, or name it with %s to race on it as it is", path, flag)
}
