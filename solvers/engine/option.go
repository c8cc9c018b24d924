package engine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sgdtui/internal/kernel/number"
)

// Words that stand for a number still to be worked out.
const (
	Auto   = "auto"   // by [Resolve]
	Theory = "theory" // by the caller, from the method's convergence theorem
)

// Option describes one setting of a method.
type Option struct {
	Name    string
	Default string
	Summary string
	Words   []string // the words it accepts
	Numbers *Range   // the numbers it accepts, if any
	anyText bool
}

// Range is a set of finite numbers.
type Range struct {
	Text     string // as in "a number above 0"
	Contains func(x float64) bool
	Whole    bool
}

// MaxCount keeps counts exact as floats and their products inside an int64.
const MaxCount = 1e15

// The usual ranges.
var (
	Positive    = &Range{Text: "a number above 0", Contains: func(x float64) bool { return x > 0 }}
	NonNegative = &Range{Text: "a number from 0 up", Contains: func(x float64) bool { return x >= 0 }}
	Fraction    = &Range{Text: "a number from 0 to below 1", Contains: func(x float64) bool { return x >= 0 && x < 1 }}
)

// WholeNumbers is the range of whole numbers between two bounds, both included.
func WholeNumbers(from, to float64) *Range {
	return &Range{
		Text:     fmt.Sprintf("a whole number from %g to %g", from, to),
		Contains: func(x float64) bool { return x >= from && x <= to && x == math.Trunc(x) },
		Whole:    true,
	}
}

// longestText is the most characters in an option that takes any text.
const longestText = 80

// Accepts says in words which values the option takes.
func (o Option) Accepts() string {
	if o.anyText {
		return fmt.Sprintf("up to %d characters, in double quotes if there is a comma", longestText)
	}
	if o.Numbers == nil {
		return orList(o.Words)
	}
	return orList(append([]string{o.Numbers.Text}, o.Words...))
}

// canonical checks a value and returns its one spelling, which reads back exactly.
func (o Option) canonical(value string) (string, error) {
	if o.anyText {
		if value = strings.TrimSpace(value); utf8.RuneCountInString(value) > longestText || !utf8.ValidString(value) || strings.ContainsFunc(value, isUnprintable) {
			return "", fmt.Errorf("%s cannot be %q: it takes printable text of %s", o.Name, value, o.Accepts())
		}
		return value, nil
	}
	value = strings.ToLower(strings.TrimSpace(value))
	if slices.Contains(o.Words, value) {
		return value, nil
	}
	x, err := strconv.ParseFloat(value, 64)
	if err != nil || o.Numbers == nil || !number.IsFinite(x) || !o.Numbers.Contains(x) {
		return "", fmt.Errorf("%s cannot be %q: it takes %s", o.Name, value, o.Accepts())
	}
	if o.Numbers.Whole {
		return strconv.FormatInt(int64(x), 10), nil
	}
	return FormatNumber(x), nil
}

func isUnprintable(r rune) bool { return !unicode.IsGraphic(r) }

// FormatNumber is the shortest text that reads back as exactly x.
func FormatNumber(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

func orList(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " or " + items[len(items)-1]
}

// DefaultBatch is the batch size of settings that name none.
const DefaultBatch = 10

// BatchOption is the option of every method that draws batches.
var BatchOption = Option{Name: "batch", Default: strconv.Itoa(DefaultBatch), Summary: "samples in each iteration", Numbers: WholeNumbers(1, MaxCount)}

// shared is the sampling of settings that have none of their own.
const shared = "race"

// SamplingOption is for a method with a sampling of its own by default. Register gives any other
// with a batch one that follows the setup.
func SamplingOption(usual Sampling) Option {
	return Option{Name: "sampling", Default: string(usual), Summary: "the order of this lane's samples", Words: append([]string{shared}, SamplingNames()...)}
}

var labelOption = Option{Name: "label", Summary: "the lane's name on screen, in figures and in the CSV", anyText: true}

// StepOptions are the options of every method with a step, followed by the method's own.
func StepOptions(schedule ScheduleKind, own ...Option) []Option {
	return append([]Option{
		{Name: "step", Default: Auto, Summary: "the first step size", Words: []string{Auto, Theory}, Numbers: Positive},
		{Name: "schedule", Default: string(schedule), Summary: "how the step changes", Words: ScheduleNames()},
		{Name: "tau", Default: Auto, Summary: "the schedule's time scale, in iterations", Words: []string{Auto}, Numbers: Positive},
		{Name: "power", Default: "0.75", Summary: "the exponent of schedule=power", Numbers: Positive},
		{Name: "warmup", Default: "0", Summary: "iterations over which the step rises from 0", Numbers: WholeNumbers(0, MaxCount)},
	}, own...)
}

// BatchOptions are the options of every method with a step and a batch, followed by its own.
func BatchOptions(schedule ScheduleKind, own ...Option) []Option {
	return slices.Concat(slices.Insert(StepOptions(schedule), 1, BatchOption), own)
}

// IsCommon reports whether the option is one that methods share: the step, its schedule, the batch,
// the sampling or the label. Those can change mid-run without restarting the method.
func (o Option) IsCommon() bool {
	return slices.Contains([]string{"step", "batch", "sampling", "label"}, o.Name) || slices.Contains(scheduleKeys, o.Name)
}

var scheduleKeys = []string{"schedule", "tau", "power", "warmup"}
