package data

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/kernel/hugepage"
)

// Builtin describes a generated set.
type Builtin struct {
	Name, Summary string
	Samples       int // its default size
	Options       []BuiltinOption

	generate func(g *generator) (*Set, error)
}

// BuiltinOption is a setting written after a set's name, as in "least-squares:condition=1000".
type BuiltinOption struct {
	Name, Default, Summary string

	lowest, highest float64
	whole           bool
}

// Builtins lists the generated sets.
func Builtins() []Builtin {
	return []Builtin{
		demoSet(), highamSet(), moonsSet(), circlesSet(), xorSet(), spiralsSet(),
		logisticSet(), leastSquaresSet(), sparseTextSet(), quadraticsSet(),
	}
}

// LookupBuiltin finds the set named by the part of source before any colon.
func LookupBuiltin(source string) (Builtin, bool) {
	name, _, _ := strings.Cut(source, ":")
	for _, b := range Builtins() {
		if b.Name == name {
			return b, true
		}
	}
	return Builtin{}, false
}

func builtinNames() string {
	var names []string
	for _, b := range Builtins() {
		names = append(names, b.Name)
	}
	return strings.Join(names, ", ")
}

// settings reads the "key=value,..." after the set's name, over the defaults.
func (b Builtin) settings(source string) (map[string]float64, error) {
	var names, pairs []string
	for _, option := range b.Options {
		names = append(names, option.Name)
		pairs = append(pairs, option.Name+"="+option.Default)
	}
	if _, given, _ := strings.Cut(source, ":"); given != "" {
		pairs = append(pairs, strings.Split(given, ",")...)
	}
	values := map[string]float64{}
	for _, pair := range pairs {
		key, text, _ := strings.Cut(pair, "=")
		key = strings.TrimSpace(key)
		if len(names) == 0 {
			return nil, optionErrorf("%s takes no options, but was given %q", b.Name, pair)
		}
		at := slices.Index(names, key)
		if at < 0 {
			return nil, optionErrorf("%s has no option %q; choose from %s", b.Name, key, strings.Join(names, ", "))
		}
		option := b.Options[at]
		x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if inRange := x >= option.lowest && x <= option.highest; err != nil || !inRange || option.whole && x != math.Trunc(x) {
			kind := "number"
			if option.whole {
				kind = "whole number"
			}
			return nil, optionErrorf("%s: %s is %q; give a %s from %g to %g", b.Name, key, text, kind, option.lowest, option.highest)
		}
		values[key] = x
	}
	return values, nil
}

// generator is what a built-in set is made from.
type generator struct {
	*rand.Rand
	samples  int
	settings map[string]float64
	options  Options
}

// partition is the split that the set will get. A regression set's depends on its size alone.
func (g *generator) partition(s *Set) partition {
	return choosePartition(s.Targets, len(s.Classes), g.options.Validation, g.options.Seed)
}

// fits refuses a set of the given values per row that would pass the limits.
func (g *generator) fits(perRow int) error {
	if err := checkSize(float64(g.samples)*float64(g.copies()), float64(perRow)); err != nil {
		return optionErrorf("%v", err)
	}
	return nil
}

func (g *generator) copies() int { return max(1, int(g.settings["copies"])) }

// dense builds a set row by row; fill writes the features of row i and returns its target.
func (g *generator) dense(features int, classes []string, fill func(i int, x []float64) float64) (*Set, error) {
	if err := g.fits(features); err != nil {
		return nil, err
	}
	s := &Set{Features: features, Classes: classes, Dense: hugepage.Make[float64](g.samples * features), Targets: make([]float64, g.samples)}
	for i := range s.Targets {
		s.Targets[i] = fill(i, s.Row(i))
	}
	return s, nil
}

// normals fills x with standard normal draws and returns it.
func (g *generator) normals(x []float64) []float64 {
	for j := range x {
		x[j] = g.NormFloat64()
	}
	return x
}

// logisticLabel draws class 1 with the probability that a logistic model gives the score.
func (g *generator) logisticLabel(score float64) float64 {
	if g.Float64()*(1+math.Exp(-score)) < 1 {
		return 1
	}
	return 0
}

func twoClasses() []string { return []string{"0", "1"} }

func (b Builtin) load(o Options) (*Split, error) {
	settings, err := b.settings(o.Source)
	if err != nil {
		return nil, err
	}
	g := &generator{Rand: rand.New(rand.NewPCG(o.Seed, pointStream)), samples: b.Samples, settings: settings, options: o}
	if o.Samples > 0 {
		g.samples = o.Samples
	}
	switch {
	case g.samples < 2:
		return nil, optionErrorf("--samples is %d; %s needs at least 2", g.samples, b.Name)
	case o.Target != "" || len(o.Drop) > 0 || o.ValSource != "":
		return nil, optionErrorf("--target, --drop and --val-data apply to files, and %s is a built-in set; leave them out", b.Name)
	}
	all, err := b.generate(g)
	if err != nil {
		return nil, err
	}
	s := &Split{Report: Report{Name: PlainText(o.Source), Format: "built-in", Task: all.task()}}
	if o.Task != TaskAuto && o.Task != s.Report.Task {
		return nil, optionErrorf("%s is a set to %s, not to %s; leave out --task", b.Name, s.Report.Task, o.Task)
	}
	s.Report.decide("generated %d rows from seed %d: %s", g.samples, o.Seed, b.Summary)
	rows := g.partition(all)
	rows.describe(&s.Report, o)
	if copies := g.copies(); copies > 1 {
		// Copying after the split keeps the copies of a row on one side of it.
		rows = partition{train: slices.Repeat(rows.train, copies), val: slices.Repeat(rows.val, copies)}
		all, rows = all.Subset(slices.Concat(rows.train, rows.val)), leadingPartition(len(rows.train), len(rows.val))
		s.Report.decide("each side of the split repeated %d times", copies)
	}
	s.Train, s.Val = rows.divide(all)
	s.scale(o.Scale, NoScaling)
	return s, nil
}
