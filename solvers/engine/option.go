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

	"sgdtui/internal/format"
)

// Words that stand for a number still to be worked out.
const (
	Auto   = "auto"   // when the run starts
	Theory = "theory" // by the caller, from the method's convergence theorem
)

// Option describes one setting of a method.
type Option struct {
	Name    string
	Default string
	Summary string
	Words   []string // the words it accepts
	Numbers *Range   // the numbers it accepts, if any
	AnyText bool     // it accepts any short text instead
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
	if o.AnyText {
		return fmt.Sprintf("up to %d characters, in double quotes if there is a comma", longestText)
	}
	if o.Numbers == nil {
		return format.List(o.Words, "or")
	}
	return format.List(append([]string{o.Numbers.Text}, o.Words...), "or")
}

// Parse checks a value and returns its one spelling, which reads back exactly.
func (o Option) Parse(value string) (string, error) {
	if o.AnyText {
		value = strings.TrimSpace(value)
		printable := utf8.ValidString(value) && !strings.ContainsFunc(value, isUnprintable)
		if !printable || utf8.RuneCountInString(value) > longestText {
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
	return format.Exact(x), nil
}

func isUnprintable(r rune) bool { return !unicode.IsGraphic(r) }

// DefaultBatch is the batch size of settings that name none.
const DefaultBatch = 10

// BatchOption is the option of every method that draws batches.
var BatchOption = Option{
	Name: "batch", Default: strconv.Itoa(DefaultBatch), Summary: "samples in each iteration",
	Numbers: WholeNumbers(1, MaxCount),
}

// StepOptions are the options of every method with a step, followed by the method's own.
func StepOptions(schedule ScheduleKind, own ...Option) []Option {
	return append([]Option{
		{Name: "step", Default: Auto, Summary: "the first step size", Words: []string{Auto, Theory}, Numbers: Positive},
		{Name: "schedule", Default: string(schedule), Summary: "how the step changes", Words: ScheduleNames()},
		{
			Name: "tau", Default: Auto, Summary: "the schedule's time scale, in iterations", Words: []string{Auto},
			Numbers: Positive,
		},
		{Name: "power", Default: "0.75", Summary: "the exponent of schedule=power", Numbers: Positive},
		{
			Name: "warmup", Default: "0", Summary: "iterations over which the step rises from 0",
			Numbers: WholeNumbers(0, MaxCount),
		},
	}, own...)
}

// BatchOptions are the options of every method with a step and a batch, followed by its own.
func BatchOptions(schedule ScheduleKind, own ...Option) []Option {
	return slices.Concat(slices.Insert(StepOptions(schedule), 1, BatchOption), own)
}

// IsCommon reports whether the option is one that methods share: the step, its schedule, the batch,
// the sampling or the label. Those can change mid-run without restarting the method.
func (o Option) IsCommon() bool {
	return o.ShapesSchedule() || slices.Contains([]string{"step", "batch", "sampling", "label"}, o.Name)
}

// ShapesSchedule reports whether the option says how the step changes.
func (o Option) ShapesSchedule() bool {
	return slices.Contains([]string{"schedule", "tau", "power", "warmup"}, o.Name)
}
