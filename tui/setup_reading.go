package tui

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"sgdtui/data"
	"sgdtui/internal/race/config"
	"sgdtui/network"
	"sgdtui/solvers"
)

// typedSpec restarts a race with what the setup form holds.
func typedSpec(f *form, before config.Spec) (config.Spec, error) {
	spec := before.Restarted()
	for _, read := range []func(*form, *config.Spec) error{readData, readModel, readObjective, readRuns} {
		if err := read(f, &spec); err != nil {
			return spec, err
		}
	}
	// Steps that suited one problem mean nothing on another. A penalty leaves the curvature alone.
	sameData := reflect.DeepEqual(spec.Data, before.Data)
	if !sameData || !reflect.DeepEqual(spec.Model, before.Model) {
		spec = spec.Retuned()
	}
	sameBiases := (biasOf(spec) == "none") == (biasOf(before) == "none")
	weightsFit := sameData && sameBiases && spec.Hidden == before.Hidden && spec.Loss == before.Loss
	if !weightsFit || spec.Start != nil {
		spec.WeightsIn, spec.WeightsChecksum = "", ""
	}
	var err error
	spec.Penalty, err = solvers.ParsePenalty(f.value("penalty"))
	return spec, err
}

func readData(f *form, spec *config.Spec) error {
	if source := f.valueOrDefault("data"); source != spec.Source {
		fresh := config.Default().Problem
		fresh.Own = spec.Own
		fresh.Source, fresh.DataSeed, fresh.NoGap = expandHome(source), spec.DataSeed, spec.NoGap
		fresh.RecordEvery, fresh.RecordEpochs = spec.RecordEvery, spec.RecordEpochs
		*spec = spec.Unbounded()
		spec.Problem = fresh
	}
	if f.value("target") != spec.Target {
		spec.Target, spec.Task = f.value("target"), data.TaskAuto
	}
	lists := map[string]*[]string{"drop": &spec.Drop, "categorical": &spec.Categorical, "numeric": &spec.Numeric}
	for label, columns := range lists {
		if f.value(label) != strings.Join(*columns, ",") {
			*columns = strings.FieldsFunc(f.value(label), func(r rune) bool { return r == ',' })
		}
	}
	return spec.Image.UnmarshalText([]byte(f.value("image")))
}

func readModel(f *form, spec *config.Spec) error {
	spec.Hidden = f.value("hidden")
	spec.Activation, spec.Loss = network.Activation(f.value("activation")), network.Loss(f.value("loss"))
	if typed := cmp.Or(f.value("precision"), "64"); typed != fmt.Sprint(cmp.Or(spec.Precision, 64)) {
		bits, err := strconv.Atoi(typed)
		if err != nil {
			return fmt.Errorf("the precision cannot be %q: it is 32 or 64", typed)
		}
		spec.Precision = bits
	}
	switch bias := f.value("bias"); bias {
	case biasOf(*spec):
	case "", "none":
		spec.NoBias, spec.PenalizeBias = new(bias == "none"), nil
	case "free", "penalized":
		spec.NoBias, spec.PenalizeBias = new(false), new(bias == "penalized")
	default:
		return fmt.Errorf("the bias cannot be %q: it is free, penalized or none", bias)
	}
	return nil
}

func readObjective(f *form, spec *config.Spec) error {
	var l2Err, noiseErr error
	spec.L2, l2Err = optionalNumber("l2", f.value("l2"))
	spec.Noise, noiseErr = optionalNumber("the noise", f.value("noise"))
	return cmp.Or(l2Err, noiseErr)
}

// optionalNumber is nil for an empty field.
func optionalNumber(name, text string) (*float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case text == "":
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("%s cannot be %q: it takes a number from 0 up", name, text)
	}
	return &x, nil
}

func readRuns(f *form, spec *config.Spec) (err error) {
	spec.Sampling = solvers.Sampling(f.valueOrDefault("sampling"))
	spec.Seed, err = strconv.ParseInt(f.valueOrDefault("seed"), 10, 64)
	if err != nil {
		return fmt.Errorf("the seed cannot be %q: it takes a whole number", f.value("seed"))
	}
	spec.Seeds, err = strconv.Atoi(f.valueOrDefault("seeds"))
	if err != nil {
		return fmt.Errorf("seeds cannot be %q: it takes a whole number from 1 to %d", f.value("seeds"), config.MaxSeeds)
	}
	spec.Start, err = config.ParseStart(f.value("start"))
	return err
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
