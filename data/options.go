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
	Standard        Scaling = "standard" // mean 0 and variance 1; sparse data is not centred
	StandardNumbers Scaling = "numbers"  // Standard, but one-hot features stay 0 or 1
	MaxAbs          Scaling = "maxabs"   // each feature divided by its largest magnitude
	Common          Scaling = "common"   // all features divided by the largest magnitude of any
	NoScaling       Scaling = "none"     // features and targets stay as they are
)

// Options says what to load and how to prepare it.
type Options struct {
	Source     string   // a built-in set with its options, a path, or "-" for Stdin
	ValSource  string   // a file of validation rows, which takes the place of the Validation share
	Samples    int      // rows of a generated set; 0 for its default
	Target     string   // a table's label column, by name or position from 1; "" for one named as a label, or else the last
	TargetLast bool     // with no Target, take the last column whatever the others are named
	Drop       []string // a table's columns to leave out, by name or position from 1, or LIBSVM indices
	Task       Task
	Scale      Scaling
	RawTarget  bool      // a regression's target stays as it is, whatever Scale says
	Validation float64   // share of the rows held out, from 0 up to but not including 1
	Seed       uint64    // of generated points and of the split
	Stdin      io.Reader // what "-" reads

	// Test is the share of the rows to set aside in [Split.Test], and TestSource a file of such rows in its place.
	Test       float64
	TestSource string

	// Image says that each row is an image of this shape. IDX files know their own.
	Image Image
	// Convolved says that filters will slide over the images, so that every pixel needs the same scale.
	Convolved bool
	// KeepBytes leaves an IDX file's bytes as they are, in [Set.Bytes], at an eighth of the memory.
	KeepBytes bool

	// Categorical and Numeric declare the types of a table's columns, by name or position from 1.
	Categorical, Numeric []string
	// Types is an earlier load's [Report.Types], which then take the place of guesses.
	Types []Type
	// NumericTarget has TaskAuto regress on a target of three or more different numbers, however like
	// classes they look.
	NumericTarget bool
	// PercentPoints reads 24% as 24, and not as 0.24.
	PercentPoints bool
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
	switch {
	case o.Task != TaskAuto && o.Task != Classify && o.Task != Regress:
		return o, OptionTask.errorf("unknown task %q; choose auto, classify or regress", o.Task)
	case !slices.Contains([]Scaling{ScaleAuto, Standard, StandardNumbers, MaxAbs, Common, NoScaling}, o.Scale):
		return o, OptionScale.errorf("unknown scaling %q; choose auto, standard, numbers, maxabs, common or none", o.Scale)
	case !(o.Validation >= 0 && o.Validation < 1):
		return o, OptionValidation.errorf("%s is %v; give a share of at least 0 and below 1", o.name(OptionValidation), o.Validation)
	case !(o.Test >= 0 && o.Test < 1):
		return o, OptionTest.errorf("%s is %v; give a share of at least 0 and below 1", o.name(OptionTest), o.Test)
	case o.Test > 0 && o.TestSource != "":
		return o, OptionTest.errorf("give %s or %s, not both", o.name(OptionTest), o.name(OptionTestSource))
	case o.ValSource == "" && o.Test+o.Validation >= 1:
		return o, OptionTest.errorf("%s %v and %s %v leave no rows to train on; lower one",
			o.name(OptionTest), o.Test, o.name(OptionValidation), o.Validation)
	case o.TestSource == "-":
		return o, OptionTestSource.errorf("%s cannot read standard input; give it a file", o.name(OptionTestSource))
	case o.Samples < 0:
		return o, OptionSamples.errorf("%s is %d; give a positive number", o.name(OptionSamples), o.Samples)
	case o.Source == "-" && o.ValSource == "-":
		return o, OptionValSource.errorf("%s and %s cannot both read standard input; give one a file", o.name(OptionSource), o.name(OptionValSource))
	}
	for at, saved := range o.Types {
		if o.savedType(at) == "" && saved != TypeTarget && saved != TypeDeclared {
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
