package data

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"sgdtui/internal/format"
)

// Task says whether the target is a class or a number. The empty string means TaskAuto.
type Task string

// The tasks.
const (
	TaskAuto Task = "auto"
	Classify Task = "classify"
	Regress  Task = "regress"
)

// Scaling says how features are rescaled. The empty string means ScaleAuto.
type Scaling string

// The scalings. Each is fitted on the training rows alone.
const (
	ScaleAuto       Scaling = "auto"     // chosen by the kind of data
	Standard        Scaling = "standard" // mean 0 and variance 1; in sparse rows, rare features are not centred
	StandardNumbers Scaling = "numbers"  // Standard, but one-hot features stay 0 or 1
	MaxAbs          Scaling = "maxabs"   // each feature divided by its largest magnitude
	Common          Scaling = "common"   // all features divided by the largest magnitude of any
	NoScaling       Scaling = "none"     // features and targets stay as they are
)

// Options says what to load and how to prepare it. Only Source is needed.
type Options struct {
	// Source is a path, "-" for Stdin, or a built-in set with its options, as in "moons:noise=0.1".
	Source  string
	Stdin   io.Reader
	Samples int    // rows of a built-in set; 0 for its default
	Seed    uint64 // of a built-in set's points, and of the split

	// Validation and Test are the shares of the rows to hold out, from 0 up to but not including 1.
	// ValSource and TestSource are files of such rows, which take their place.
	Validation, Test      float64
	ValSource, TestSource string

	// These name a table's columns, by name or by position from 1.
	Target               string   // "" for the column that is named as a label, or else the last
	TargetLast           bool     // with no Target, take the last column whatever the others are named
	Drop                 []string // to leave out; in LIBSVM text, indices
	Categorical, Numeric []string // to read as that, whatever would be guessed
	PercentPoints        bool     // 24% is 24, and not 0.24

	Task          Task
	NumericTarget bool // TaskAuto regresses on three or more different numbers, however like classes they look
	Scale         Scaling
	RawTarget     bool // a regression's target stays as it is, whatever Scale says

	Image     Image // the shape of a row that is an image; IDX files know their own
	Convolved bool  // filters will slide over the images, so every pixel needs the same scale
	KeepBytes bool  // an IDX file's bytes stay as they are, in [Set.Bytes], at an eighth of the memory

	// Types is an earlier load's [Report.Types], which then take the place of guesses.
	Types []Type
	// Revision, if set, asks for the numbers that an earlier [Revision] gave, as far as options can restore them.
	Revision int

	// Progress, if set, is told how far a file's load has come, in arbitrary units. Calls never
	// overlap, but may come from any goroutine.
	Progress func(done, total int64)
	// OptionName, if set, gives what messages call an option: a flag, say, or a key in a file.
	OptionName func(Option) string
}

// Option is one of the fields of Options, as an error or a guess refers to it.
type Option string

// The options that a user chooses.
const (
	OptionSource        Option = "Source"
	OptionValSource     Option = "ValSource"
	OptionTestSource    Option = "TestSource"
	OptionTest          Option = "Test"
	OptionSamples       Option = "Samples"
	OptionTarget        Option = "Target"
	OptionDrop          Option = "Drop"
	OptionCategorical   Option = "Categorical"
	OptionNumeric       Option = "Numeric"
	OptionTypes         Option = "Types"
	OptionPercentPoints Option = "PercentPoints"
	OptionImage         Option = "Image"
	OptionTask          Option = "Task"
	OptionScale         Option = "Scale"
	OptionValidation    Option = "Validation"
)

// name is what messages call an option.
func (o Options) name(option Option) string {
	if o.OptionName == nil {
		return "Options." + string(option)
	}
	return o.OptionName(option)
}

// OptionError reports a wrong call, as opposed to a fault in the data.
type OptionError struct {
	Option  Option // the one to change
	Message string
}

func (e *OptionError) Error() string { return e.Message }

func (option Option) errorf(pattern string, args ...any) error {
	return &OptionError{Option: option, Message: format.PlainText(fmt.Sprintf(pattern, args...))}
}

// normalized checks the ranges of the options and spells out their defaults.
func (o Options) normalized() (Options, error) {
	o.Task, o.Scale = cmp.Or(o.Task, TaskAuto), cmp.Or(o.Scale, ScaleAuto)
	if o.ValSource != "" {
		o.Validation = 0
	}
	const notAShare = "%s is %v; give a share of at least 0 and below 1"
	switch {
	case o.Task != TaskAuto && o.Task != Classify && o.Task != Regress:
		return o, OptionTask.errorf("unknown task %q; choose auto, classify or regress", o.Task)
	case !slices.Contains([]Scaling{ScaleAuto, Standard, StandardNumbers, MaxAbs, Common, NoScaling}, o.Scale):
		return o, OptionScale.errorf("unknown scaling %q; choose auto, standard, numbers, maxabs, common or none",
			o.Scale)
	case !(o.Validation >= 0 && o.Validation < 1):
		return o, OptionValidation.errorf(notAShare, o.name(OptionValidation), o.Validation)
	case !(o.Test >= 0 && o.Test < 1):
		return o, OptionTest.errorf(notAShare, o.name(OptionTest), o.Test)
	case o.Test > 0 && o.TestSource != "":
		return o, OptionTest.errorf("give %s or %s, not both", o.name(OptionTest), o.name(OptionTestSource))
	case o.Test+o.Validation >= 1:
		return o, OptionTest.errorf("%s %v and %s %v leave no rows to train on; lower one",
			o.name(OptionTest), o.Test, o.name(OptionValidation), o.Validation)
	case o.TestSource == "-":
		return o, OptionTestSource.errorf("%s cannot read standard input; give it a file", o.name(OptionTestSource))
	case o.Samples < 0:
		return o, OptionSamples.errorf("%s is %d; give a positive number", o.name(OptionSamples), o.Samples)
	case o.Source == "-" && o.ValSource == "-":
		return o, OptionValSource.errorf("%s and %s cannot both read standard input; give one a file",
			o.name(OptionSource), o.name(OptionValSource))
	}
	for _, saved := range o.Types {
		if !slices.Contains(guessedTypes, saved) && saved != TypeTarget && saved != TypeDeclared {
			return o, OptionTypes.errorf("%s cannot hold %q; the types are %q",
				o.name(OptionTypes), saved, guessedTypes)
		}
	}
	return o, nil
}

// savedType is the type that an earlier load guessed for a column, or "".
func (o Options) savedType(column int) Type {
	if o.Types == nil || !slices.Contains(guessedTypes, o.Types[column]) {
		return ""
	}
	return o.Types[column]
}

// tableOption gives an option that is set although it applies only to tables, or "".
func (o Options) tableOption() Option {
	switch {
	case o.Target != "":
		return OptionTarget
	case len(o.Categorical) > 0:
		return OptionCategorical
	case len(o.Numeric) > 0:
		return OptionNumeric
	case len(o.Drop) > 0:
		return OptionDrop
	}
	return ""
}
