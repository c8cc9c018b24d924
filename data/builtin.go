package data

import (
	"errors"
	"slices"
	"strings"

	"sgdtui/data/internal/generate"
	"sgdtui/internal/format"
	"sgdtui/internal/sample"
)

// Builtin describes a generated set.
type Builtin struct {
	Name, Summary string
	Samples       int // its default size
	Options       []BuiltinOption
}

// BuiltinOption is a setting written after a set's name, as in "least-squares:condition=1000".
type BuiltinOption struct {
	Name, Default, Summary string
}

// Builtins lists the generated sets.
func Builtins() []Builtin {
	var all []Builtin
	for _, recipe := range generate.Recipes {
		all = append(all, describeRecipe(recipe))
	}
	return all
}

// LookupBuiltin finds the set named by the part of source before any colon.
func LookupBuiltin(source string) (Builtin, bool) {
	recipe, ok := generate.Lookup(source)
	return describeRecipe(recipe), ok
}

func describeRecipe(recipe generate.Recipe) Builtin {
	b := Builtin{Name: recipe.Name, Summary: recipe.Summary, Samples: recipe.Samples}
	for _, option := range recipe.Options {
		b.Options = append(b.Options, BuiltinOption{option.Name, option.Default, option.Summary})
	}
	return b
}

func builtinNames() string {
	var names []string
	for _, b := range Builtins() {
		names = append(names, b.Name)
	}
	return strings.Join(names, ", ")
}

// loadBuiltin generates a set, and splits and scales it as a file's rows would be.
func (j *job) loadBuiltin(recipe generate.Recipe, s *Split) error {
	o := j.options
	made, err := o.generate(recipe)
	if err != nil {
		return err
	}
	all := &Set{Features: made.Features, Dense: made.Dense, Sparse: (*Sparse)(made.Sparse)}
	all.Targets, all.Classes = made.Targets, made.Classes
	s.Report = Report{Name: format.PlainText(o.Source), Format: string(KindBuiltin), Task: all.task()}
	if o.Task != TaskAuto && o.Task != s.Report.Task {
		return OptionTask.errorf("%s is a set to %s, not to %s; leave out %s",
			recipe.Name, s.Report.Task, o.Task, o.name(OptionTask))
	}
	*s.Encoding = Encoding{Kind: KindBuiltin, Features: all.Features, FirstIndex: 1}
	s.Encoding.Target.Classes = all.Classes
	if made.Side > 0 {
		s.Encoding.Image = Image{Height: made.Side, Width: made.Side, Channels: 1}
	}
	if err := j.declareImage(); err != nil {
		return err
	}
	j.Decide("generated %d rows from seed %d: %s", all.Rows(), o.Seed, recipe.Summary)
	rows := o.partition(all.Targets, len(all.Classes))
	rows.describe(j)
	s.Train, s.Val, s.Test = rows.divide(all)
	if made.Copies > 1 { // copying after the split keeps the copies of a row on one side of it
		s.Train, s.Val = s.Train.repeated(made.Copies), s.Val.repeated(made.Copies)
		j.Decide("each side of the split repeated %d times", made.Copies)
	}
	j.scale(s, NoScaling)
	return nil
}

func (s *Set) repeated(times int) *Set {
	if s == nil {
		return nil
	}
	return s.Subset(slices.Repeat(sample.Sequence(s.Rows()), times))
}

func (o Options) generate(recipe generate.Recipe) (*generate.Set, error) {
	misplaced := o.tableOption()
	if o.ValSource != "" {
		misplaced = OptionValSource
	} else if o.TestSource != "" {
		misplaced = OptionTestSource
	}
	if misplaced != "" {
		return nil, misplaced.errorf("%s applies to files, and %s is a built-in set; leave it out",
			o.name(misplaced), recipe.Name)
	}
	made, err := recipe.Make(o.Source, o.Samples, o.Seed, func(rows int) []int32 {
		return o.partition(make([]float64, rows), 0).train
	})
	switch {
	case errors.Is(err, generate.ErrSamples):
		return nil, OptionSamples.errorf("%v; change %s", err, o.name(OptionSamples))
	case err != nil:
		return nil, OptionSource.errorf("%v", err)
	}
	return made, nil
}
