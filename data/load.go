package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"sgdtui/data/internal/generate"
	"sgdtui/data/internal/idx"
	"sgdtui/data/internal/source"
	"sgdtui/internal/kernel/hugepage"
)

// Load generates or reads a data set, splits it and scales it. A wrong call gives an *OptionError,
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
	if err == nil {
		err = j.finishTest(s)
	}
	if err != nil {
		return nil, err
	}
	s.Report.Decisions, s.Report.Notices, s.Report.revised = j.Decisions, j.Notices, j.Revised
	return s, nil
}

// Files lists the paths that Load would read, the labels of an IDX set among them.
func Files(o Options) []string {
	if _, builtin := generate.Lookup(o.Source); builtin {
		return nil
	}
	var paths []string
	for _, path := range append(o.paths(), o.TestSource) {
		if path == "-" || path == "" {
			continue
		}
		paths = append(paths, path)
		if labels, exists := idx.LabelsPath(path); exists && idx.Is(source.Head(path, 4)) {
			paths = append(paths, labels)
		}
	}
	return paths
}

func (o Options) paths() []string {
	if o.ValSource == "" {
		return []string{o.Source}
	}
	return []string{o.Source, o.ValSource}
}

// job is one load, with the report and the encoding that it fills in.
type job struct {
	*source.Job
	options  Options
	report   *Report
	encoding *Encoding

	mixesFormats bool // one table is a workbook, and another is text
}

func newJob(ctx context.Context, o Options, report *Report, encoding *Encoding) *job {
	return &job{Job: &source.Job{Context: ctx, Stdin: o.Stdin, Progress: o.Progress}, options: o, report: report, encoding: encoding}
}

// contents is what a reader found in the data file, followed by what it found in the validation
// file. Features come last, because a table's encoding is fitted on the training rows.
type contents struct {
	labels  *column
	classes bool // the format says that the labels are classes
	// features gives the labelled rows, in order, and the scaling that suits them.
	features func(j *job, rows labelled, train []int32) (*Set, Scaling, error)
}

func (j *job) loadFiles(s *Split) error {
	var inputs []input
	for k, path := range j.options.paths() {
		in, err := j.open(path, []Option{OptionSource, OptionValSource}[k])
		if errors.Is(err, fs.ErrNotExist) && k == 0 {
			return OptionSource.errorf("%q is neither a file nor a built-in set; the sets are %s", path, builtinNames())
		}
		if err != nil {
			return err
		}
		inputs = append(inputs, in)
	}
	found, err := j.read(inputs)
	if err != nil {
		return err
	}
	j.report.Checksum = inputs[0].Checksum
	if len(inputs) > 1 {
		j.report.ValChecksum = inputs[1].Checksum
	}
	return j.prepare(found, s)
}

func (j *job) read(inputs []input) (*contents, error) {
	o, first, last := j.options, inputs[0], inputs[len(inputs)-1]
	j.report.Format, j.encoding.Kind = first.format, first.kind()
	switch misplaced := o.tableOption(); {
	case first.kind() != last.kind():
		return nil, fmt.Errorf("%s is in %s form and %s in %s form; give both in one format", first.Name, first.format, last.Name, last.format)
	case first.kind() == KindTable:
		return j.readTables(inputs)
	case misplaced != "" && (misplaced != OptionDrop || first.kind() == KindIDX):
		return nil, misplaced.errorf("%s applies to tables, and %s is in %s form; leave it out",
			o.name(misplaced), first.Name, first.format)
	case first.kind() == KindIDX:
		return j.readIDX(inputs)
	}
	return j.readLIBSVM(inputs)
}

// prepare labels, splits, encodes and scales.
func (j *job) prepare(found *contents, s *Split) error {
	o := j.options
	if o.Samples > 0 {
		j.Notice("%s applies to generated sets, so the whole file was read", o.name(OptionSamples))
	}
	j.Stage(1, 3)
	rows, err := j.readTargets(found)
	if err != nil {
		return err
	}
	parts := o.partition(rows.targets, rows.own, len(rows.classes))
	parts.describe(j)
	train := hugepage.Make[int32](len(parts.train))
	for k, at := range parts.train {
		train[k] = rows.rows[at]
	}
	all, automatic, err := found.features(j, rows, train)
	if err != nil {
		return err
	}
	if (o.Image != Image{} || o.Convolved) && automatic != NoScaling {
		automatic = Common // any other would magnify the pixels that are seldom lit
	}
	if all.Sparse != nil && j.encoding.Kind == KindLIBSVM && j.encoding.Indices == nil {
		all.Features = max(all.Features, o.Image.Size()) // the last pixels may never be lit
		j.encoding.Features = all.Features
	}
	if err := cmp.Or(j.declareImage(all.Features), j.Advance(1)); err != nil {
		return err
	}
	all.Targets, all.Classes, s.Encoding.Target.Classes = rows.targets, rows.classes, rows.classes
	s.Train, s.Val, s.Test = parts.divide(all)
	j.warnOfCopies(s.Train, s.Val, "validation")
	if err := j.Advance(1); err != nil {
		return err
	}
	j.scale(s, automatic)
	return j.Advance(1)
}

// keeping gives the labelled rows of s, and copies only if some rows are not among them.
func (s *Set) keeping(rows labelled) *Set {
	if len(rows.rows) == s.Rows() {
		return s
	}
	return s.Subset(rows.rows)
}
