// Package generate makes the built-in sets.
package generate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"sgdtui/data/internal/source"
	"sgdtui/internal/kernel/hugepage"
)

// Recipe describes a generated set.
type Recipe struct {
	Name, Summary string
	Samples       int // its default size
	Options       []Option

	generate func(g *generator) (*Set, error)
}

// Option is a setting written after a set's name, as in "least-squares:condition=1000".
type Option struct {
	Name, Default, Summary string

	lowest, highest float64
	whole           bool
}

// Recipes lists the generated sets.
var Recipes = []Recipe{
	demoSet(), highamSet(), moonsSet, circlesSet, xorSet, spiralsSet,
	logisticSet, leastSquaresSet, sparseTextSet, quadraticsSet, shapesSet,
}

// Lookup finds the set named by the part of spec before any colon.
func Lookup(spec string) (Recipe, bool) {
	name, _, _ := strings.Cut(spec, ":")
	for _, r := range Recipes {
		if r.Name == name {
			return r, true
		}
	}
	return Recipe{}, false
}

// settings reads the "key=value,..." after the set's name, over the defaults.
func (r Recipe) settings(spec string) (map[string]float64, error) {
	var names, pairs []string
	for _, option := range r.Options {
		names = append(names, option.Name)
		pairs = append(pairs, option.Name+"="+option.Default)
	}
	if _, given, _ := strings.Cut(spec, ":"); given != "" {
		pairs = append(pairs, strings.Split(given, ",")...)
	}
	values := map[string]float64{}
	for _, pair := range pairs {
		key, text, _ := strings.Cut(pair, "=")
		key = strings.TrimSpace(key)
		if len(names) == 0 {
			return nil, fmt.Errorf("%s takes no options, but was given %q", r.Name, pair)
		}
		at := slices.Index(names, key)
		if at < 0 {
			return nil, fmt.Errorf("%s has no option %q; choose from %s", r.Name, key, strings.Join(names, ", "))
		}
		option := r.Options[at]
		x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		inRange := x >= option.lowest && x <= option.highest
		if err != nil || !inRange || option.whole && x != math.Trunc(x) {
			kind := "number"
			if option.whole {
				kind = "whole number"
			}
			return nil, fmt.Errorf("%s: %s is %q; give a %s from %g to %g",
				r.Name, key, text, kind, option.lowest, option.highest)
		}
		values[key] = x
	}
	return values, nil
}

// Set is generated rows, dense or sparse, laid out as a data.Set's are.
type Set struct {
	Features int
	Dense    []float64
	Sparse   *source.Sparse
	Targets  []float64
	Classes  []string
	Side     int // of a row that is a square image
	Copies   int // times that each row is to be repeated, once the rows are split
}

func (s *Set) row(i int) []float64 { return s.Dense[i*s.Features : (i+1)*s.Features] }

// ErrSamples says that a set cannot have the number of rows asked for.
var ErrSamples = errors.New("that number of rows will not do")

// pointStream keeps the points apart from whatever else is drawn from their seed.
const pointStream = 0x706f696e7473

// Make generates the set that spec names, with its options. With samples 0 it has its default size.
// training gives the rows that will train in a regression set of a given size.
func (r Recipe) Make(spec string, samples int, seed uint64, training func(rows int) []int32) (*Set, error) {
	settings, err := r.settings(spec)
	if err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(seed, pointStream))
	g := &generator{Rand: rng, samples: cmp.Or(samples, r.Samples), settings: settings, training: training}
	if g.samples < 2 {
		return nil, fmt.Errorf("%w: %s needs at least 2", ErrSamples, r.Name)
	}
	s, err := r.generate(g)
	if err != nil {
		return nil, err
	}
	s.Copies = g.copies()
	return s, nil
}

// generator is what a built-in set is made from.
type generator struct {
	*rand.Rand
	samples  int
	settings map[string]float64
	training func(rows int) []int32
}

// fits refuses a set of the given values per row that would pass the limits.
func (g *generator) fits(perRow int) error {
	return source.CheckSize(float64(g.samples)*float64(g.copies()), float64(perRow))
}

func (g *generator) copies() int { return max(1, int(g.settings["copies"])) }

// dense builds a set row by row; fill writes the features of row i and returns its target.
func (g *generator) dense(features int, classes []string, fill func(i int, x []float64) float64) (*Set, error) {
	if err := g.fits(features); err != nil {
		return nil, err
	}
	s := &Set{Features: features, Classes: classes, Targets: make([]float64, g.samples)}
	s.Dense = hugepage.Make[float64](g.samples * features)
	for i := range s.Targets {
		s.Targets[i] = fill(i, s.row(i))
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
