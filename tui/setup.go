package tui

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/internal/race/config"
	"sgdtui/network"
	"sgdtui/solvers"
	"sgdtui/solvers/problems"
)

// openSetup opens a form with the race's data, its model or problem file, and its seeds.
func (m *Model) openSetup() {
	spec := m.Frame.Lab.Reopened(m.Frame.Spec) // defaults stay empty, so that they follow the other fields
	l2 := ""
	if spec.L2 != nil {
		l2 = format.Exact(*spec.L2)
	}
	var sets []string
	for _, set := range data.Builtins() {
		sets = append(sets, set.Name)
	}
	builtIn := []string{noProblem}
	for _, file := range problems.BuiltIn() {
		builtIn = append(builtIn, file.Name)
	}
	noise := ""
	if spec.Noise != nil {
		noise = format.Exact(*spec.Noise)
	}
	const usual = "the data's usual"
	m.form = &form{title: "Race setup", fields: []field{
		{"data", spec.Source, "demo", "a built-in set, or type the path of a table, LIBSVM or IDX file", sets},
		{"target", spec.Target, cmp.Or(m.Frame.Lab.Report.Target, "its own"), "a table's label column, by name or position from 1", nil},
		{"drop", strings.Join(spec.Drop, ","), "none", "a table's columns to leave out, separated by commas", nil},
		{"categorical", strings.Join(spec.Categorical, ","), m.guessed(data.TypeCategory),
			"columns that hold categories, whatever is guessed", nil},
		{"numeric", strings.Join(spec.Numeric, ","), m.guessed(data.TypeNumber),
			"columns that hold numbers, whatever is guessed", nil},
		{"image", spec.Image.String(), "the file's own", "the shape of a row, for convolutions: 28x28 or 32x32x3", nil},
		{"problem", spec.Asked(), noProblem, "a problem file in place of the model: NAME or FILE.star, with :key=value", builtIn},
		{"noise", noise, format.Number(m.Frame.Lab.Noise()), "in the function's gradient: SGD's variance is its square over the batch", nil},
		{"hidden", spec.Hidden, usual, "widths such as 16,16; on images, c5x8,p2,64; none for a linear model",
			[]string{"none", "4,4", "16", "16,16", "128"}},
		{"activation", string(spec.Activation), usual, "of the hidden layers", []string{"sigmoid", "tanh", "relu"}},
		{"precision", fmt.Sprint(cmp.Or(spec.Precision, 64)), "64", "the bits of a network's arithmetic", []string{"64", "32"}},
		{"loss", string(spec.Loss), usual, "regression takes squared, huber or poisson", network.LossNames()},
		{"bias", biasOf(spec), biasOf(m.Frame.Spec), "free of l2 and the penalty, penalized like the weights, or left out", []string{"free", "penalized", "none"}},
		{"l2", l2, format.Number(*m.Frame.Spec.L2), "smooth weight decay, from 0 up; a penalty brings none unless you type it", nil},
		{"penalty", spec.Penalty.String(), "none", "none, l1=X, tikhonov=X, group=X or box=X", nil},
		{"start", startText(spec.Start), "its own", "the first weights, in order, such as -1.2,1", nil},
		{"sampling", string(spec.Sampling), "uniform", "the theorems assume uniform", solvers.SamplingNames()},
		{"seed", fmt.Sprint(spec.Seed), "5000", "of the starting weights and the sampling", nil},
		{"seeds", fmt.Sprint(spec.Seeds), "1", "runs for each lane; charts show their median and quartiles", []string{"1", "4", "8", "16"}},
	}}
	m.form.fields = slices.DeleteFunc(m.form.fields, func(f field) bool { return !takes(spec, f.label) })
	source, problem := spec.Source, spec.Asked()
	m.form.changed = func(f *form, label string) {
		if label == "problem" && nameIn(f.value("problem")) != nameIn(problem) {
			problem = f.value("problem")
			for _, label := range []string{"noise", "l2", "start"} {
				f.field(label).value = ""
			}
		}
		if label == "data" || label == "hidden" || label == "penalty" {
			f.field("l2").placeholder = "the default"
		}
		if label == "data" && f.value("data") != source { // what suited the old data need not suit the new
			source = f.value("data")
			for _, label := range []string{
				"target", "drop", "categorical", "numeric", "image",
				"hidden", "activation", "precision", "loss", "bias", "l2", "start",
			} {
				f.field(label).value = ""
			}
			f.field("target").placeholder, f.field("bias").placeholder = "the label column, else the last", usual
			f.field("categorical").placeholder, f.field("numeric").placeholder = "as guessed", "as guessed"
		}
	}
	m.form.submit = func(f *form) error {
		before := m.Frame.Lab.Reopened(m.Frame.Spec)
		spec, err := typedSpec(f, before)
		if reflect.DeepEqual(spec.Problem, before.Problem) {
			spec.Problem = m.Frame.Spec.Problem // so that its optimum and its ghosts are kept
		}
		if err == nil {
			problem := f.value("problem")
			plan := func(context.Context) (config.Spec, error) { return withTypedProblem(spec, problem) }
			m.become(change{name: "the new setup", plan: plan, leavesGhosts: true, done: func() {}, failed: m.reopen(f)})
		}
		return err
	}
}

// noProblem is the form's word for a race on a model.
const noProblem = "none"

func nameIn(problem string) string {
	name, _, _ := strings.Cut(problem, ":")
	return cmp.Or(name, noProblem)
}

// takes reports whether the race's objective has a use for a field.
func takes(spec config.Spec, label string) bool {
	switch label {
	case "data", "target", "drop", "categorical", "numeric", "image":
		return !spec.IsFunction()
	case "hidden", "activation", "precision", "loss", "bias":
		return !spec.IsOwn()
	case "noise":
		return spec.IsFunction()
	}
	return true
}

func startText(start []float64) string {
	texts := make([]string, len(start))
	for i, w := range start {
		texts[i] = format.Exact(w)
	}
	return strings.Join(texts, ",")
}

// withTypedProblem reads the form's problem file, if that is not the race's already. What was typed beside it stays.
func withTypedProblem(typed config.Spec, problem string) (config.Spec, error) {
	if problem == noProblem {
		problem = ""
	}
	if problem == typed.Asked() {
		return typed, nil
	}
	spec, err := typed.Retuned().Unbounded().WithProblem(expandHome(problem))
	spec.L2, spec.Start = typed.L2, typed.Start
	if spec.IsFunction() {
		spec.Noise = typed.Noise
	}
	return spec, err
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

// typedSpec restarts a race with what the form holds.
func typedSpec(f *form, before config.Spec) (_ config.Spec, err error) {
	get := func(label string) string { return f.value(label) }
	or := func(label string) string { return cmp.Or(get(label), f.field(label).placeholder) }
	spec := before.Restarted()
	if source := or("data"); source != before.Source {
		fresh := config.Default().Problem
		fresh.Own = spec.Own
		fresh.Source, fresh.DataSeed, fresh.NoGap = expandHome(source), spec.DataSeed, spec.NoGap
		fresh.RecordEvery, fresh.RecordEpochs = spec.RecordEvery, spec.RecordEpochs
		spec = spec.Unbounded()
		spec.Problem = fresh
	}
	if get("target") != spec.Target {
		spec.Target, spec.Task = get("target"), data.TaskAuto
	}
	lists := map[string]*[]string{"drop": &spec.Drop, "categorical": &spec.Categorical, "numeric": &spec.Numeric}
	for label, columns := range lists {
		if get(label) != strings.Join(*columns, ",") {
			*columns = strings.FieldsFunc(get(label), func(r rune) bool { return r == ',' })
		}
	}
	spec.Hidden, spec.Activation, spec.Loss = get("hidden"), network.Activation(get("activation")), network.Loss(get("loss"))
	if err := spec.Image.UnmarshalText([]byte(get("image"))); err != nil {
		return spec, err
	}
	if typed := cmp.Or(get("precision"), "64"); typed != fmt.Sprint(cmp.Or(spec.Precision, 64)) {
		if spec.Precision, err = strconv.Atoi(typed); err != nil {
			return spec, fmt.Errorf("the precision cannot be %q: it is 32 or 64", typed)
		}
	}
	spec.Sampling, spec.L2 = solvers.Sampling(or("sampling")), nil
	if get("l2") != "" {
		l2, err := strconv.ParseFloat(get("l2"), 64)
		if spec.L2 = &l2; err != nil {
			return spec, fmt.Errorf("l2 cannot be %q: it takes a number from 0 up", get("l2"))
		}
	}
	spec.Noise = nil
	if get("noise") != "" {
		noise, err := strconv.ParseFloat(get("noise"), 64)
		if err != nil {
			return spec, fmt.Errorf("the noise cannot be %q: it takes a number from 0 up", get("noise"))
		}
		spec.Noise = &noise
	}
	if spec.Start, err = config.ParseStart(get("start")); err != nil {
		return spec, err
	}
	if spec.Start != nil {
		spec.WeightsIn, spec.WeightsChecksum = "", ""
	}
	if bias := get("bias"); bias != biasOf(spec) {
		if !slices.Contains(f.field("bias").choices, bias) && bias != "" {
			return spec, fmt.Errorf("the bias cannot be %q: it is free, penalized or none", bias)
		}
		if spec.NoBias, spec.PenalizeBias = new(bias == "none"), nil; bias == "free" || bias == "penalized" {
			spec.PenalizeBias = new(bias == "penalized")
		}
	}
	if spec.Seed, err = strconv.ParseInt(or("seed"), 10, 64); err != nil {
		return spec, fmt.Errorf("the seed cannot be %q: it takes a whole number", get("seed"))
	}
	if spec.Seeds, err = strconv.Atoi(or("seeds")); err != nil {
		return spec, fmt.Errorf("seeds cannot be %q: it takes a whole number from 1 to %d", get("seeds"), config.MaxSeeds)
	}
	// Steps that suited one problem mean nothing on another. A penalty leaves the curvature alone.
	if !reflect.DeepEqual(spec.Data, before.Data) || !reflect.DeepEqual(spec.Model, before.Model) {
		spec = spec.Retuned()
		if spec.Hidden != before.Hidden || spec.Loss != before.Loss || (biasOf(spec) == "none") != (biasOf(before) == "none") || !reflect.DeepEqual(spec.Data, before.Data) {
			spec.WeightsIn, spec.WeightsChecksum = "", ""
		}
	}
	spec.Penalty, err = solvers.ParsePenalty(get("penalty"))
	return spec, err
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
