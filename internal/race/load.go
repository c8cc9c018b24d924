package race

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sgdtui/data"
	"sgdtui/internal/format"
)

// flagFor is what users call one of the data's options.
func flagFor(option data.Option) string {
	return map[data.Option]string{
		data.OptionSource: "--data", data.OptionValSource: "--val-data", data.OptionSamples: "--samples", data.OptionTarget: "--target",
		data.OptionDrop: "--drop", data.OptionTask: "--task", data.OptionScale: "--scale", data.OptionValidation: "--validation",
		data.OptionCategorical: "--categorical", data.OptionNumeric: "--numeric", data.OptionImage: "--image",
		data.OptionPercentPoints: "--percent-points", data.OptionTypes: "column-types",
		data.OptionTest: "--test", data.OptionTestSource: "--test-data",
	}[option]
}

// Reading connects a load to the hooks, and has its messages name flags.
func (h Hooks) Reading(options data.Options) data.Options {
	doing := "loading " + format.PlainText(options.Source)
	h.progress(doing, -1)
	options.OptionName = flagFor
	options.Progress = func(done, total int64) { h.progress(doing, float64(done)/float64(max(total, 1))) }
	if h.Stdin != nil && (options.Source == "-" || options.ValSource == "-") {
		options.Stdin = h.Stdin()
	}
	return options
}

// DataError makes a [SpecError] of a load's error if the call was wrong, and not the file.
func DataError(err error) error {
	if _, wrongCall := errors.AsType[*data.OptionError](err); wrongCall {
		return specError(err)
	}
	return err
}

// targetNeeds is what the objective asks of a target of numbers.
type targetNeeds struct{ raw, numeric bool }

// targetNeeds gives a problem file the data's own numbers unless it shows that it wants others. Its loss
// may be of counts, which neither centring nor numbering them as classes would leave the same.
func (p Problem) targetNeeds() targetNeeds {
	if p.IsOwn() {
		if file, err := p.compile(); err == nil {
			return targetNeeds{raw: !file.ScalesTarget, numeric: !file.ReadsClasses}
		}
	}
	return targetNeeds{raw: p.Loss.NeedsRawTarget()}
}

func load(ctx context.Context, spec Spec, hooks Hooks, revision int) (*data.Split, error) {
	d, target := spec.Data, spec.targetNeeds()
	if d.Checksum == "" {
		d.Types = nil
	}
	implied := cmp.Or(d.Task, data.TaskAuto) == data.TaskAuto && spec.Loss.OnlyRegresses()
	if implied {
		d.Task = data.Regress // small counts look like classes
	}
	split, err := hooks.load(ctx, data.Options{
		Source: d.Source, ValSource: d.ValSource, Samples: d.Samples, Target: d.Target, TargetLast: spec.fromVersion1, Drop: d.Drop,
		Task: d.Task, Scale: d.Scale, Validation: *d.Validation, Seed: uint64(d.DataSeed),
		Categorical: d.Categorical, Numeric: d.Numeric, Types: d.Types,
		PercentPoints: d.PercentPoints, Revision: revision, Image: d.Image, KeepBytes: true,
		Convolved: spec.layers().Convolutions() > 0,
		RawTarget: target.raw, NumericTarget: target.numeric, Test: d.Test, TestSource: d.TestSource,
	})
	if wrong, ok := errors.AsType[*data.OptionError](err); ok && implied && wrong.Option == data.OptionTask {
		return nil, specError(fmt.Errorf("the %s loss predicts a number, and %s has classes: change --loss, or for a table --target",
			spec.Loss, format.PlainText(d.Source)))
	}
	if err != nil && namesFile.MatchString(d.Source) {
		return nil, specError(fmt.Errorf("%s cannot be read as data: a problem file goes after --problem, "+
			"and a method file after -m", format.PlainText(d.Source)))
	}
	if err != nil {
		return nil, DataError(err)
	}
	return split, cmp.Or(
		unchanged(d.Source, "--data", d.Checksum, split.Report.Checksum),
		unchanged(d.ValSource, "--val-data", d.ValChecksum, split.Report.ValChecksum),
		unchanged(d.TestSource, "--test-data", d.TestChecksum, split.Report.TestChecksum))
}

// settled writes out all that a load decided, so that no later rule can change it.
func (d Data) settled(split *data.Split, revision int) Data {
	r := split.Report
	d.Task, d.Types, d.Checksum, d.ValChecksum, d.olderFormat = r.Task, r.Types, r.Checksum, r.ValChecksum, 0
	d.TestChecksum = r.TestChecksum
	if d.Scale == data.ScaleAuto || d.Scale == "" {
		// A table with no categories yet keeps the scaling that they would get.
		d.Scale = r.Scale
		if split.Encoding.Kind == data.KindTable && revision == 0 && d.Image.Size() == 0 {
			d.Scale = data.StandardNumbers
		}
	}
	lists := map[data.Option]*[]string{data.OptionDrop: &d.Drop, data.OptionNumeric: &d.Numeric}
	for _, setting := range r.Restored {
		if list := lists[setting.Option]; list != nil && !slices.Contains(*list, setting.Column) {
			*list = append(slices.Clip(*list), setting.Column)
		}
	}
	for _, list := range []*[]string{&d.Drop, &d.Numeric, &d.Categorical} {
		if len(*list) == 0 {
			*list = nil
		}
	}
	d.PercentPoints = split.Encoding.PercentPoints
	return d
}

func unchanged(path, flag, saved, now string) error {
	if saved == "" || saved == now {
		return nil
	}
	return fmt.Errorf("%s has changed since this race was saved, so the numbers would differ: restore it, or name it with %s to race on it as it is", path, flag)
}
