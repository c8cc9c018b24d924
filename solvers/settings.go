package solvers

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/solvers/engine"
)

// Settings is a method with values for some of its options. It never changes: [Settings.With] and
// its kin return a copy. As text it is NAME or NAME:key=value,key=value.
type Settings struct {
	method *Method
	values map[string]string
}

// Parse reads settings such as "svrg:step=0.1,option=b".
func Parse(text string) (Settings, error) {
	name, options, _ := strings.Cut(text, ":")
	method, err := Lookup(strings.TrimSpace(name))
	if err != nil {
		return Settings{}, err
	}
	return method.Defaults().Apply(options)
}

// Defaults is the method with no option set.
func (m *Method) Defaults() Settings { return Settings{method: m} }

// Method is the method that the settings are for.
func (s Settings) Method() *Method { return s.method }

// Apply sets the options in a list such as "step=0.1,batch=32".
func (s Settings) Apply(options string) (Settings, error) {
	seen := map[string]bool{}
	for _, pair := range splitOptions(options) {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		key, value, ok := strings.Cut(pair, "=")
		key = strings.ToLower(strings.TrimSpace(key))
		if !ok {
			return s, fmt.Errorf("%s: %q is not key=value (decimals take a point): %s",
				s.method.Name, pair, s.method.optionChoices())
		}
		if seen[key] {
			return s, fmt.Errorf("%s: %s is given twice", s.method.Name, key)
		}
		seen[key] = true
		if quoted, err := strconv.Unquote(strings.TrimSpace(value)); err == nil && strings.Contains(value, `"`) {
			value = quoted
		}
		var err error
		if s, err = s.With(key, value); err != nil {
			return s, err
		}
	}
	return s, nil
}

// splitOptions cuts at commas, but not inside a value in double quotes.
func splitOptions(options string) (pairs []string) {
	for more := true; more; {
		from := 0
		key, value, ok := strings.Cut(options, "=")
		if ok && !strings.Contains(key, ",") && strings.HasPrefix(value, `"`) {
			quoted, _ := strconv.QuotedPrefix(value) // empty if it is never closed
			from = len(key) + 1 + len(quoted)
		}
		var rest, after string
		rest, after, more = strings.Cut(options[from:], ",")
		pairs, options = append(pairs, options[:from]+rest), after
	}
	return pairs
}

// With sets one option.
func (s Settings) With(key, value string) (Settings, error) {
	option, ok := s.method.Option(key)
	if !ok {
		return s, s.method.lacks(key)
	}
	value, err := option.Parse(value)
	if err != nil {
		return s, fmt.Errorf("%s: %w", s.method.Name, err)
	}
	return s.set(key, value), nil
}

func (m *Method) lacks(key string) error {
	return fmt.Errorf("%s has no option %q: %s", m.Name, key, m.optionChoices())
}

func (m *Method) optionChoices() string {
	names := make([]string, len(m.Options))
	for i, o := range m.Options {
		names[i] = o.Name
	}
	return "it takes " + format.List(names, "or")
}

func (s Settings) set(key, value string) Settings {
	values := map[string]string{}
	maps.Copy(values, s.values)
	values[key] = value
	return Settings{s.method, values}
}

// OrNumber gives an automatic option its value, and leaves any other alone.
func (s Settings) OrNumber(key string, x float64) Settings {
	if s.Text(key) != engine.Auto {
		return s
	}
	option, _ := s.method.Option(key)
	if option.Numbers.Whole {
		return s.set(key, strconv.FormatInt(int64(x), 10))
	}
	return s.set(key, format.Exact(x))
}

// Without returns an option to its default.
func (s Settings) Without(key string) Settings {
	values := maps.Clone(s.values)
	delete(values, key)
	return Settings{s.method, values}
}

// Pinned writes an option out even at its default, so that saved settings do not rest on that.
// It changes nothing if the method has no such option.
func (s Settings) Pinned(key string) Settings {
	if !s.method.Has(key) {
		return s
	}
	return s.set(key, s.Text(key))
}

// IsSet reports whether the option was given a value.
func (s Settings) IsSet(key string) bool { return s.values[key] != "" }

// Text is the option's value or default. It is empty for a common option, such as the step, that this
// method does without. Any other name that the method lacks is a mistake in the program, and Text panics.
func (s Settings) Text(key string) string {
	if !s.method.Has(key) && !(engine.Option{Name: key}).IsCommon() {
		panic(fmt.Sprintf("solvers: %v", s.method.lacks(key)))
	}
	return s.text(key)
}

func (s Settings) text(key string) string {
	option, _ := s.method.Option(key)
	return cmp.Or(s.values[key], option.Default)
}

// Number is [Settings.Text] as a number, and panics as that does. It is NaN for a word, such as "auto"
// before a run has resolved it, and for a common option that the method does without.
func (s Settings) Number(key string) float64 {
	x, err := strconv.ParseFloat(s.Text(key), 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

// Count is Number for an option that takes whole numbers. It panics if the option has no number.
func (s Settings) Count(key string) int {
	x := s.Number(key)
	if math.IsNaN(x) {
		panic(fmt.Sprintf("solvers: %s of %s is %q, which is no count", key, s.method.Name, s.Text(key)))
	}
	return int(x)
}

// Batch is the batch size on a set of so many samples: all of them if it is larger, or if the
// method takes none.
func (s Settings) Batch(samples int) int {
	if !s.method.Has("batch") {
		return samples
	}
	return min(samples, s.Count("batch"))
}

// Schedule reads the step options. Its Step is NaN for a method that has none.
func (s Settings) Schedule() engine.Schedule {
	return engine.Schedule{
		Kind: engine.ScheduleKind(s.Text("schedule")), Step: s.Number("step"),
		Tau: s.Number("tau"), Power: s.Number("power"), Warmup: s.Number("warmup"),
	}
}

// Label is the name that the user gave the run; empty if none.
func (s Settings) Label() string { return s.Text("label") }

// Sampling is the settings' own sampling, or else the one given.
func (s Settings) Sampling(otherwise Sampling) Sampling {
	if own := s.Text("sampling"); own != "" && own != followsSetup {
		return Sampling(own)
	}
	return cmp.Or(otherwise, Uniform)
}

// Restarts reports whether changing to these settings starts the method afresh.
func (s Settings) Restarts(before Settings) bool {
	return before.method != s.method || s.differs(before, func(o Option) bool { return !o.IsCommon() })
}

// Reschedules reports whether changing to these settings starts the schedule's count again.
func (s Settings) Reschedules(before Settings) bool {
	return s.Restarts(before) || s.differs(before, Option.ShapesSchedule)
}

func (s Settings) differs(before Settings, among func(Option) bool) bool {
	return slices.ContainsFunc(s.method.Options, func(o Option) bool {
		return among(o) && before.Text(o.Name) != s.Text(o.Name)
	})
}

// Changes lists, as Apply takes them, the options whose values differ from those of before.
func (s Settings) Changes(before Settings) string {
	return s.list(func(key string) bool { return s.text(key) != before.text(key) })
}

func (s Settings) list(include func(key string) bool) string {
	var pairs []string
	for _, o := range s.method.Options {
		if include(o.Name) {
			value := s.Text(o.Name)
			if strings.ContainsAny(value, `,"`) {
				value = strconv.Quote(value)
			}
			pairs = append(pairs, o.Name+"="+value)
		}
	}
	return strings.Join(pairs, ",")
}

// String is the text that Parse reads back.
func (s Settings) String() string {
	if s.method == nil {
		return ""
	}
	if options := s.list(s.IsSet); options != "" {
		return s.method.ID + ":" + options
	}
	return s.method.ID
}

// MarshalText implements [encoding.TextMarshaler].
func (s Settings) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Settings) UnmarshalText(text []byte) (err error) {
	*s, err = Parse(string(text))
	return err
}
