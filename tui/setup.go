package tui

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/internal/race/config"
	"sgdtui/network"
	"sgdtui/solvers"
	"sgdtui/solvers/problems"
	"sgdtui/tui/view/dialog"
)

const (
	// noProblem is the form's word for a race on a model.
	noProblem = "none"
	usual     = "the data's usual"
)

var (
	tableFields = []string{"target", "drop", "categorical", "numeric", "image"}
	modelFields = []string{"hidden", "activation", "precision", "loss", "bias"}
)

// openSetup opens a form with the race's data, its model or problem file, and its seeds.
func (m *Model) openSetup() {
	spec := m.Frame.Lab.Reopened(m.Frame.Spec) // defaults stay empty, so that they follow the other fields
	m.form = &form{Title: "Race setup", Fields: m.setupFields(spec), submit: m.submitSetup}
	source, problem := spec.Source, spec.Asked()
	m.form.changed = func(f *form, label string) {
		if label == "problem" && nameIn(f.value("problem")) != nameIn(problem) {
			problem = f.value("problem")
			f.empty("noise", "l2", "start")
		}
		if label == "data" || label == "hidden" || label == "penalty" {
			f.field("l2").Placeholder = "the default"
		}
		if label == "data" && f.value("data") != source { // what suited the old data need not suit the new
			source = f.value("data")
			f.empty(slices.Concat(tableFields, modelFields, []string{"l2", "start"})...)
			f.field("target").Placeholder, f.field("bias").Placeholder = "the label column, else the last", usual
			f.field("categorical").Placeholder, f.field("numeric").Placeholder = "as guessed", "as guessed"
		}
	}
}

func (m *Model) setupFields(spec config.Spec) []dialog.Field {
	var sets []string
	for _, set := range data.Builtins() {
		sets = append(sets, set.Name)
	}
	builtIn := []string{noProblem}
	for _, file := range problems.BuiltIn() {
		builtIn = append(builtIn, file.Name)
	}
	fields := []dialog.Field{
		entry("data", spec.Source, "demo", "a built-in set, or type the path of a table, LIBSVM or IDX file", sets...),
		entry("target", spec.Target, cmp.Or(m.Frame.Lab.Report.Target, "its own"),
			"a table's label column, by name or position from 1"),
		entry("drop", strings.Join(spec.Drop, ","), "none", "a table's columns to leave out, separated by commas"),
		entry("categorical", strings.Join(spec.Categorical, ","), m.guessed(data.TypeCategory),
			"columns that hold categories, whatever is guessed"),
		entry("numeric", strings.Join(spec.Numeric, ","), m.guessed(data.TypeNumber),
			"columns that hold numbers, whatever is guessed"),
		entry("image", spec.Image.String(), "the file's own", "the shape of a row, for convolutions: 28x28 or 32x32x3"),
		entry("problem", spec.Asked(), noProblem,
			"a problem file in place of the model: NAME or FILE.star, with :key=value", builtIn...),
		entry("noise", optionalText(spec.Noise), format.Number(m.Frame.Lab.Noise()),
			"in the function's gradient: SGD's variance is its square over the batch"),
		entry("hidden", spec.Hidden, usual, "widths such as 16,16; on images, c5x8,p2,64; none for a linear model",
			"none", "4,4", "16", "16,16", "128"),
		entry("activation", string(spec.Activation), usual, "of the hidden layers", "sigmoid", "tanh", "relu"),
		entry("precision", fmt.Sprint(cmp.Or(spec.Precision, 64)), "64", "the bits of a network's arithmetic",
			"64", "32"),
		entry("loss", string(spec.Loss), usual, "regression takes squared, huber or poisson", network.LossNames()...),
		entry("bias", biasOf(spec), biasOf(m.Frame.Spec),
			"free of l2 and the penalty, penalized like the weights, or left out", "free", "penalized", "none"),
		entry("l2", optionalText(spec.L2), format.Number(*m.Frame.Spec.L2),
			"smooth weight decay, from 0 up; a penalty brings none unless you type it"),
		entry("penalty", spec.Penalty.String(), "none", "none, l1=X, tikhonov=X, group=X or box=X"),
		entry("start", startText(spec.Start), "its own", "the first weights, in order, such as -1.2,1"),
		entry("sampling", string(spec.Sampling), "uniform", "the theorems assume uniform", solvers.SamplingNames()...),
		entry("seed", fmt.Sprint(spec.Seed), "5000", "of the starting weights and the sampling"),
		entry("seeds", fmt.Sprint(spec.Seeds), "1", "runs for each lane; charts show their median and quartiles",
			"1", "4", "8", "16"),
	}
	return slices.DeleteFunc(fields, func(f dialog.Field) bool { return !usesField(spec, f.Label) })
}

func (m *Model) submitSetup(f *form) error {
	before := m.Frame.Lab.Reopened(m.Frame.Spec)
	spec, err := typedSpec(f, before)
	if err != nil {
		return err
	}
	if reflect.DeepEqual(spec.Problem, before.Problem) {
		spec.Problem = m.Frame.Spec.Problem // so that its optimum and its ghosts are kept
	}
	problem := f.value("problem")
	plan := func(context.Context) (config.Spec, error) { return withTypedProblem(spec, problem) }
	m.makeChange(change{name: "the new setup", plan: plan, leavesGhosts: true, done: func() {}, failed: m.reopen(f)})
	return nil
}

func nameIn(problem string) string {
	name, _, _ := strings.Cut(problem, ":")
	return cmp.Or(name, noProblem)
}

// usesField reports whether the race's objective has a use for a field.
func usesField(spec config.Spec, label string) bool {
	switch {
	case label == "data" || slices.Contains(tableFields, label):
		return !spec.IsFunction()
	case slices.Contains(modelFields, label):
		return !spec.IsOwn()
	case label == "noise":
		return spec.IsFunction()
	}
	return true
}

func optionalText(x *float64) string {
	if x == nil {
		return ""
	}
	return format.Exact(*x)
}

func startText(start []float64) string {
	texts := make([]string, len(start))
	for i, w := range start {
		texts[i] = format.Exact(w)
	}
	return strings.Join(texts, ",")
}

// guessed lists the features that were guessed to have a type.
func (m *Model) guessed(kind data.Type) string {
	var names []string
	for at, guess := range m.Frame.Lab.Report.Types {
		if guess == kind {
			names = append(names, m.Frame.Lab.Report.Columns[at].Name)
		}
	}
	if names == nil {
		return "none"
	}
	return "guessed: " + strings.Join(names, ",")
}

// biasOf is the form's word for a race's biases; empty if that is left to the data.
func biasOf(spec config.Spec) string {
	switch {
	case spec.NoBias != nil && *spec.NoBias:
		return "none"
	case spec.PenalizeBias == nil:
		return ""
	case *spec.PenalizeBias:
		return "penalized"
	}
	return "free"
}

// expandHome does for ~/ what a shell would have done.
func expandHome(path string) string {
	rest, found := strings.CutPrefix(path, "~/")
	if home, err := os.UserHomeDir(); found && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}
