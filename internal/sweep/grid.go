package sweep

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// maxVariants bounds the combinations of one method's options, steps aside.
const maxVariants = 1000

// Axis is one option and the values to try for it.
type Axis struct {
	Key    string   `toml:"key"`
	Values []string `toml:"values"`
}

// Grid is the options to vary. Each applies to the lanes whose method has it, unless they name a value of their own.
type Grid []Axis

// ParseGrid reads axes such as "batch=1,10,100".
func ParseGrid(axes []string) (Grid, error) {
	var grid Grid
	for _, text := range axes {
		key, values, _ := strings.Cut(text, "=")
		axis := Axis{Key: strings.ToLower(strings.TrimSpace(key))}
		for value := range strings.SplitSeq(values, ",") {
			if value = strings.TrimSpace(value); value != "" {
				axis.Values = append(axis.Values, value)
			}
		}
		if axis.Key == "" || axis.Values == nil {
			return nil, wrongCall("the grid %q is not KEY=V1,V2: give one such as batch=1,10,100", text)
		}
		if grid.values(axis.Key) != nil {
			return nil, wrongCall("the grid names %s twice: give all its values in one list", axis.Key)
		}
		grid = append(grid, axis)
	}
	return grid, nil
}

func (g Grid) values(key string) []string {
	if at := slices.IndexFunc(g, func(a Axis) bool { return a.Key == key }); at >= 0 {
		return g[at].Values
	}
	return nil
}

// varies reports whether the grid gives the settings values for the option.
func (g Grid) varies(settings solvers.Settings, key string) bool {
	return g.values(key) != nil && settings.Method().Has(key) && !names(settings, key)
}

// names reports whether the settings give the option a value of their own.
func names(settings solvers.Settings, key string) bool {
	return settings.IsSet(key) && settings.Text(key) != engine.Auto && settings.Text(key) != engine.Theory
}

// steps are the only ones that the settings may try; nil if the grid gives none, and all are searched.
func (g Grid) steps(settings solvers.Settings) (steps []float64) {
	if g.values("step") != nil && names(settings, "step") {
		return []float64{settings.Number("step")}
	}
	for _, text := range g.values("step") {
		step, _ := strconv.ParseFloat(text, 64) // the grid has been checked
		steps = append(steps, step)
	}
	return steps
}

// check refuses a key that applies to none of the lanes, and a value that one of them does not take.
func (g Grid) check(methods []solvers.Settings) error {
	for _, axis := range g {
		var known []string
		for _, settings := range methods {
			for _, option := range settings.Method().Options {
				if !slices.Contains(known, option.Name) {
					known = append(known, option.Name)
				}
			}
			if _, err := axis.vary(settings); err != nil {
				return err
			}
		}
		if !slices.Contains(known, axis.Key) {
			return wrongCall("no method in this sweep has the option %q: the grid can vary %s", axis.Key, strings.Join(known, ", "))
		}
		if !slices.ContainsFunc(methods, func(settings solvers.Settings) bool { return g.varies(settings, axis.Key) }) {
			return wrongCall("the grid would vary nothing: every lane that has %s names its own, and keeps it", axis.Key)
		}
	}
	for _, value := range g.values("step") {
		if _, err := strconv.ParseFloat(value, 64); err != nil {
			return wrongCall("a grid of steps takes numbers, not %q: leave it out, and the sweep searches all steps", value)
		}
	}
	return nil
}

// vary gives the settings with each of the axis's values, or as they are if it does not apply.
func (a Axis) vary(settings solvers.Settings) ([]solvers.Settings, error) {
	if !settings.Method().Has(a.Key) || names(settings, a.Key) {
		return []solvers.Settings{settings}, nil
	}
	var varied []solvers.Settings
	for _, value := range a.Values {
		next, err := settings.With(a.Key, value)
		if err != nil {
			return nil, wrongCall("in the grid, %w", err)
		}
		if slices.ContainsFunc(varied, func(s solvers.Settings) bool { return s.Text(a.Key) == next.Text(a.Key) }) {
			return nil, wrongCall("the grid gives %s=%s twice: leave one out", a.Key, next.Text(a.Key))
		}
		varied = append(varied, next)
	}
	return varied, nil
}

// variants is every combination of the grid's values that applies to the settings, steps aside.
func (g Grid) variants(settings solvers.Settings) ([]solvers.Settings, error) {
	variants := []solvers.Settings{settings}
	for _, axis := range g {
		if axis.Key == "step" {
			continue
		}
		var next []solvers.Settings
		for _, variant := range variants {
			varied, err := axis.vary(variant)
			if err != nil {
				return nil, err
			}
			if next = append(next, varied...); len(next) > maxVariants {
				return nil, wrongCall("the grid gives %s over %d combinations: vary fewer values", settings.Method().Name, maxVariants)
			}
		}
		variants = next
	}
	return variants, nil
}

// describe names what the grid and the tuning chose, as in "step=0.5,batch=10".
func (g Grid) describe(settings solvers.Settings, scheduleTuned bool) string {
	var pairs []string
	for _, option := range settings.Method().Options {
		if option.Name == "step" || option.Name == "schedule" && scheduleTuned || g.values(option.Name) != nil {
			pairs = append(pairs, fmt.Sprintf("%s=%s", option.Name, settings.Text(option.Name)))
		}
	}
	return strings.Join(pairs, ",")
}
