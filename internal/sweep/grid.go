package sweep

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/config"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// maxVariants bounds the combinations of one method's options, steps aside.
const maxVariants = 1000

// Axis is one option, and the values to try for it or the range to search.
type Axis struct {
	Method string    `toml:"method,omitempty"` // the only one that it applies to; empty for all that have the option
	Key    string    `toml:"key"`
	Values []string  `toml:"values,omitempty"`
	Range  []float64 `toml:"range,omitempty"` // its two ends

	usual string // the default round which the sweep made up the range; empty if the range was given
}

// Grid is the options to vary. Each applies to the lanes whose method has it, unless they name a value of their own.
type Grid []Axis

// ParseGrid reads axes such as "batch=1,10,100" and "momentum.beta=0.5..0.99".
func ParseGrid(axes []string) (Grid, error) {
	var grid Grid
	for _, text := range axes {
		axis, err := parseAxis(text)
		if err != nil {
			return nil, err
		}
		if grid.hasNamesake(axis) {
			return nil, config.Wrongf("the grid names %s twice: give all its values in one list", axis.name())
		}
		grid = append(grid, axis)
	}
	return grid, nil
}

func parseAxis(text string) (Axis, error) {
	name, values, _ := strings.Cut(text, "=")
	dot := strings.LastIndexByte(name, '.')
	axis := Axis{Method: strings.TrimSpace(name[:max(dot, 0)]), Key: strings.ToLower(strings.TrimSpace(name[dot+1:]))}
	if from, to, isRange := strings.Cut(values, ".."); isRange {
		low, lowErr := strconv.ParseFloat(strings.TrimSpace(from), 64)
		high, highErr := strconv.ParseFloat(strings.TrimSpace(to), 64)
		if lowErr != nil || highErr != nil || !(low < high) || !number.IsFinite(high-low) ||
			strings.HasPrefix(to, ".") {
			return axis, config.Wrongf("the grid %q is not KEY=LOW..HIGH: give two numbers, the smaller first, "+
				"as in beta=0.5..0.99", text)
		}
		axis.Range, values = []float64{low, high}, ""
	}
	for value := range strings.SplitSeq(values, ",") {
		value = strings.TrimSpace(value)
		if value != "" {
			axis.Values = append(axis.Values, value)
		}
	}
	if axis.Key == "" || axis.Values == nil && axis.Range == nil {
		return axis, config.Wrongf("the grid %q is not KEY=V1,V2: give one such as batch=1,10,100 or "+
			"momentum.beta=0.5..0.99", text)
	}
	return axis, nil
}

func (a Axis) name() string { return strings.TrimPrefix(a.Method+"."+a.Key, ".") }

// stem is what a grid calls a method: its name, or its file's without the folder and the ending.
func stem(m *solvers.Method) string { return strings.TrimSuffix(path.Base(m.Name), ".star") }

// isFor reports whether the axis names the method, or none.
func (a Axis) isFor(m *solvers.Method) bool {
	return a.Method == "" || strings.EqualFold(a.Method, stem(m)) || a.Method == m.Name
}

// of is the axes for a method's options. One that names the method takes the place of one that does not.
func (g Grid) of(m *solvers.Method) (own Grid) {
	for _, axis := range g {
		if !axis.isFor(m) || !m.Has(axis.Key) {
			continue
		}
		if at := slices.IndexFunc(own, func(a Axis) bool { return a.Key == axis.Key }); at < 0 {
			own = append(own, axis)
		} else if axis.Method != "" {
			own[at] = axis
		}
	}
	return own
}

// varying is the axes that give the settings values.
func (g Grid) varying(settings solvers.Settings) Grid {
	return slices.DeleteFunc(g.of(settings.Method()), func(a Axis) bool { return givesOwn(settings, a.Key) })
}

// Keys are the options of a lane that the grid varies.
func (g Grid) Keys(lane solvers.Settings) (keys []string) {
	for _, axis := range g.varying(lane) {
		keys = append(keys, axis.Key)
	}
	return keys
}

// Among keeps the axes that vary one of the lanes.
func (g Grid) Among(lanes []solvers.Settings) Grid {
	return slices.DeleteFunc(slices.Clone(g), func(axis Axis) bool {
		return !slices.ContainsFunc(lanes, func(lane solvers.Settings) bool {
			return slices.ContainsFunc(g.varying(lane), func(a Axis) bool { return a.name() == axis.name() })
		})
	})
}

// With adds axes, in place of any of the same name.
func (g Grid) With(more Grid) Grid {
	return append(slices.DeleteFunc(slices.Clone(g), more.hasNamesake), more...)
}

func (g Grid) hasNamesake(axis Axis) bool {
	return slices.ContainsFunc(g, func(a Axis) bool { return strings.EqualFold(a.name(), axis.name()) })
}

func (g Grid) axis(key string) (Axis, bool) {
	if at := slices.IndexFunc(g, func(a Axis) bool { return a.Key == key }); at >= 0 {
		return g[at], true
	}
	return Axis{}, false
}

func (g Grid) has(key string) bool {
	_, found := g.axis(key)
	return found
}

// givesOwn reports whether the settings give the option a value of their own.
func givesOwn(settings solvers.Settings, key string) bool {
	return settings.IsSet(key) && settings.Text(key) != engine.Auto && settings.Text(key) != engine.Theory
}

// steps are the only ones that the settings may try. If they are nil, steps are searched: between
// two bounds, unless those are nil too.
func (g Grid) steps(settings solvers.Settings) (steps, bounds []float64) {
	axis, found := g.of(settings.Method()).axis("step")
	if found && givesOwn(settings, "step") {
		return []float64{settings.Number("step")}, nil
	}
	for _, text := range axis.Values {
		step, _ := strconv.ParseFloat(text, 64) // the grid has been checked
		steps = append(steps, step)
	}
	return steps, axis.Range
}

// Check refuses an axis that varies none of the lanes, and a value that one of them does not take.
func (g Grid) Check(lanes []solvers.Settings) error {
	useful := g.Among(lanes)
	for _, axis := range g {
		var methods, options []string
		for _, settings := range lanes {
			m := settings.Method()
			methods = appendNew(methods, stem(m))
			for _, option := range m.Options {
				if axis.isFor(m) {
					options = appendNew(options, option.Name)
				}
			}
		}
		switch {
		case options == nil:
			return config.Wrongf("the grid names the method %q, which is not among these: %s",
				axis.Method, strings.Join(methods, ", "))
		case !slices.Contains(options, axis.Key) && axis.Method != "":
			return config.Wrongf("%s has no option %q: the grid can vary its %s",
				axis.Method, axis.Key, strings.Join(options, ", "))
		case !slices.Contains(options, axis.Key):
			return config.Wrongf("no method in this sweep has the option %q: the grid can vary %s",
				axis.Key, strings.Join(options, ", "))
		case !slices.ContainsFunc(useful, func(a Axis) bool { return a.name() == axis.name() }):
			return config.Wrongf("the grid would vary nothing: every lane that has %s names its own, and keeps it",
				axis.name())
		}
	}
	for _, settings := range lanes {
		for _, axis := range g.varying(settings) {
			if err := axis.check(settings); err != nil {
				return err
			}
		}
		if _, err := g.varying(settings).combinations(settings); err != nil {
			return err
		}
	}
	return nil
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (a Axis) check(settings solvers.Settings) error {
	values := a.Values
	for _, end := range a.Range {
		values = append(values, format.Exact(end))
	}
	var seen []string
	for _, value := range values {
		varied, err := settings.With(a.Key, value)
		if err != nil {
			return config.Wrongf("in the grid, %w", err)
		}
		if _, err := strconv.ParseFloat(value, 64); err != nil && a.Key == "step" {
			return config.Wrongf("a grid of steps takes numbers, not %q: "+
				"leave it out, and the sweep searches all steps", value)
		}
		if slices.Contains(seen, varied.Text(a.Key)) {
			return config.Wrongf("the grid gives %s=%s twice: leave one out", a.Key, varied.Text(a.Key))
		}
		seen = append(seen, varied.Text(a.Key))
	}
	return nil
}

// combinations gives the settings with every combination of one lane's listed values, steps aside.
func (g Grid) combinations(settings solvers.Settings) ([]solvers.Settings, error) {
	variants := []solvers.Settings{settings}
	for _, axis := range g {
		if axis.Key == "step" || axis.Values == nil {
			continue
		}
		if len(variants)*len(axis.Values) > maxVariants {
			return nil, config.Wrongf("the grid gives %s over %d combinations: vary fewer values",
				settings.Method().Name, maxVariants)
		}
		var next []solvers.Settings
		for _, variant := range variants {
			for _, value := range axis.Values {
				varied, err := variant.With(axis.Key, value)
				if err != nil {
					return nil, config.Wrongf("in the grid, %w", err)
				}
				next = append(next, varied)
			}
		}
		variants = next
	}
	return variants, nil
}

// describe names what one lane's axes and the tuning chose, as in "step=0.5,batch=10".
func (g Grid) describe(settings solvers.Settings, scheduleTuned bool) string {
	var pairs []string
	for _, option := range settings.Method().Options {
		if option.Name == "step" || option.Name == "schedule" && scheduleTuned || g.has(option.Name) {
			pairs = append(pairs, fmt.Sprintf("%s=%s", option.Name, settings.Text(option.Name)))
		}
	}
	return strings.Join(pairs, ",")
}

// edges names the options, of those that one lane's axes vary, whose chosen number is the least or
// the greatest tried, although the option takes numbers beyond it.
func (g Grid) edges(chosen solvers.Settings, tried []solvers.Settings) (keys []string) {
	for _, axis := range g {
		option, _ := chosen.Method().Option(axis.Key)
		value := chosen.Number(axis.Key)
		if axis.Key == "step" || option.Numbers == nil {
			continue
		}
		above := slices.ContainsFunc(tried, func(s solvers.Settings) bool { return s.Number(axis.Key) > value })
		below := slices.ContainsFunc(tried, func(s solvers.Settings) bool { return s.Number(axis.Key) < value })
		nudge := 1e-9 * cmp.Or(math.Abs(value), 1)
		if option.Numbers.Whole {
			nudge = 1
		}
		if above && !below && option.Numbers.Contains(value-nudge) ||
			below && !above && option.Numbers.Contains(value+nudge) {
			keys = append(keys, axis.Key)
		}
	}
	return keys
}
