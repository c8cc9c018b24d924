package data

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"

	"sgdtui/data/internal/generate"
	"sgdtui/data/internal/idx"
	"sgdtui/data/internal/source"
)

// Load generates or reads a data set, splits it and scales it. A wrong call gives an [*OptionError],
// and a cancelled one the context's error. The result does not depend on the number of cores.
func Load(ctx context.Context, o Options) (*Split, error) {
	o, err := o.normalized()
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	s := &Split{Report: Report{Name: source.Name(o.Source)}, Encoding: &Encoding{PercentPoints: o.PercentPoints}}
	j := newJob(ctx, o, &s.Report, s.Encoding)
	if recipe, ok := generate.Lookup(o.Source); ok {
		err = j.loadBuiltin(recipe, s)
	} else {
		err = j.loadFiles(s)
	}
	if err != nil {
		return nil, err
	}
	s.Report.Decisions, s.Report.Notices, s.Report.revised = j.Decisions, j.Notices, j.Revised
	return s, nil
}

// Files lists the paths that [Load] may read. For a file that is named as IDX images are, those include its labels.
func Files(o Options) []string {
	if _, builtin := generate.Lookup(o.Source); builtin {
		return nil
	}
	var paths []string
	for _, path := range []string{o.Source, o.ValSource, o.TestSource} {
		if path == "-" || path == "" {
			continue
		}
		paths = append(paths, path)
		if labels, exists := idx.LabelsPath(path); exists {
			paths = append(paths, labels)
		}
	}
	return paths
}

// job is one load, with the report and the encoding that it fills in.
type job struct {
	*source.Job
	options    Options
	report     *Report
	encoding   *Encoding
	table      *frame // the data file, if it is one
	predicting bool   // the encoding is a saved one, and the rows need no labels
}

func newJob(ctx context.Context, o Options, report *Report, encoding *Encoding) *job {
	reading := &source.Job{Context: ctx, Stdin: o.Stdin, Progress: o.Progress}
	return &job{Job: reading, options: o, report: report, encoding: encoding}
}

// contents is what a reader made of the data file.
type contents struct {
	rows    labelled
	set     *Set    // the features of those rows
	scaling Scaling // the one that suits them
}

func (j *job) loadFiles(s *Split) error {
	o := j.options
	if _, err := os.Stat(o.Source); errors.Is(err, fs.ErrNotExist) && o.Source != "-" {
		return OptionSource.errorf("%q is neither a file nor a built-in set; the sets are %s", o.Source, builtinNames())
	}
	in, err := j.open(o.Source, OptionSource)
	if err != nil {
		return err
	}
	var val input
	if o.ValSource != "" {
		val, err = j.open(o.ValSource, OptionValSource)
	}
	if err != nil {
		return err
	}
	found, err := j.read(in, val)
	if err != nil {
		return err
	}
	j.report.Checksum = in.Checksum
	if o.Samples > 0 {
		j.Notice("%s applies to generated sets, so the whole file was read", o.name(OptionSamples))
	}
	if err := cmp.Or(j.declareImage(), j.Context.Err()); err != nil {
		return err
	}
	if (o.Image != Image{} || o.Convolved) && found.scaling != NoScaling {
		found.scaling = Common // any other would magnify the pixels that are seldom lit
	}
	found.set.Targets, found.set.Classes = found.rows.targets, j.encoding.Target.Classes
	s.Train, s.Val, s.Test = found.rows.divide(found.set)
	if err := j.addHeldOutFiles(s, val); err != nil {
		return err
	}
	j.warnOfCopies(s.Train, s.Val, "validation")
	j.warnOfCopies(s.Train, s.Test, "test")
	j.scale(s, found.scaling)
	return j.Finish()
}

// read fits the encoding, but for its scaling, on the data file.
func (j *job) read(in, val input) (contents, error) {
	j.report.Format, j.encoding.Kind = in.format, in.kind()
	misplaced := j.options.tableOption()
	switch {
	case in.kind() == KindTable:
		return j.readTable(in)
	case misplaced != "" && (misplaced != OptionDrop || in.kind() == KindIDX):
		return contents{}, misplaced.errorf("%s applies to tables, and %s is in %s form; leave it out",
			j.options.name(misplaced), in.Name, in.format)
	case in.kind() == KindIDX:
		return j.readIDX(in)
	}
	return j.readLIBSVM(in.indexed, val.indexed)
}
