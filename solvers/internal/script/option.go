package script

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/solvers/engine"
)

// Option is an entry of a file's options.
type Option struct {
	Name    string
	Default string // empty for a lane's option that the file does without
	Summary string
	Words   []string
	Numbers bool // it takes numbers
	Whole   bool
	Rounded bool // an automatic value is to be cut to two digits
	Line    int

	low, high bound
	kind      kind // of the default
	rule      declared
	slot      int
}

type bound struct {
	at   float64
	open bool
}

var optionWord = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,31}$`)

func optionFunction() *builtin {
	const header = "option default summary? least? above? most? below? whole? words? rounded?"
	return define(header, func(m *Machine, a []value) value {
		o := m.newOption(a[0])
		if a[1].given() {
			o.Summary = printable(m.word(a[1], "an option's summary"))
		}
		for i, limit := range a[2:6] {
			if limit.given() {
				side := [...]*bound{&o.low, &o.high}[i/2] // least and above, then most and below
				*side = bound{at: m.number(limit, "an option's bound"), open: i%2 == 1}
			}
		}
		o.Whole, o.Rounded = m.truth(a[6]), m.truth(a[8])
		if o.Whole { // counts must stay exact
			o.low.at, o.high.at = max(o.low.at, -engine.MaxCount), min(o.high.at, engine.MaxCount)
		}
		if a[7].given() {
			m.allowWords(o, a[7])
		}
		return value{kind: kindOption, ref: o}
	})
}

func (m *Machine) allowWords(o *Option, words value) {
	if o.kind != kindString || m.sequenceLength(words) > maxOptions {
		m.fail("an option with words needs one of them as its default, and %d at most", maxOptions)
	}
	m.reserve(maxOptions * objectBytes)
	o.Words = nil
	for i := range m.length(words) {
		o.Words = append(o.Words, m.word(m.item(words, i), "an option's word"))
	}
}

func (m *Machine) newOption(initial value) *Option {
	m.reserve(2 * objectBytes)
	o := &Option{kind: initial.kind, low: bound{at: math.Inf(-1)}, high: bound{at: math.Inf(1)}, Line: int(m.line)}
	switch initial.kind {
	case kindNone:
	case kindInt:
		o.Default, o.Numbers = strconv.Itoa(int(initial.num)), true
	case kindFloat:
		o.Default, o.Numbers = format.Exact(initial.num), true
	case kindBool:
		o.Default, o.Words = strconv.FormatBool(initial.num != 0), []string{"true", "false"}
	case kindString:
		o.Default = initial.text()
	case kindFunction:
		o.Default, o.Words, o.Numbers, o.rule = engine.Auto, []string{engine.Auto}, true, m.newDeclared(initial, "")
	default:
		m.fail("an option's default must be a number, True, False, a word or a function of s, not %s", initial)
	}
	return o
}

// namedOption reads an entry of the file's options.
func (m *Machine) namedOption(name string, v value) Option {
	declared, ok := v.ref.(*Option)
	if !ok {
		declared = m.newOption(v)
	}
	o := *declared
	o.Name, m.line = name, int32(o.Line)
	return o
}

func (m *Machine) declareOption(name string, v value) {
	o, p := m.namedOption(name, v), m.program
	if (engine.Option{Name: name}).IsCommon() {
		if o.rule.function.given() {
			m.fail("the default of %s cannot be a function", name)
		}
		p.Defaults = append(p.Defaults, &o)
		return
	}
	slot, mentioned := p.attributes.slots[name]
	m.checkOption(&o, mentioned && slot <= slotC || name == "method" || name == "seed")
	o.slot = p.attributes.slot(name)
	p.attributes.all[o.slot].fixed = anOption
	p.Options = append(p.Options, &o)
}

func (m *Machine) checkOption(o *Option, taken bool) {
	initial, _ := strconv.ParseFloat(o.Default, 64)
	isUnfit := func(word string) bool {
		return !optionWord.MatchString(word) || o.kind == kindString && word == engine.Auto
	}
	switch {
	case len(m.program.Options) == maxOptions:
		m.fail("a file may have %d options at most", maxOptions)
	case !optionWord.MatchString(o.Name) || strings.Contains(o.Name, "-") || o.Name[0] <= '9':
		m.fail("the option %q needs a short name of small letters, digits and _", o.Name)
	case taken:
		m.fail("the option %q needs another name, since that one has a meaning already", o.Name)
	case o.kind == kindNone:
		m.fail("the option %q needs a default", o.Name)
	case o.kind == kindString && !slices.Contains(o.Words, o.Default):
		m.fail("the option %q must list its words, the default among them: option(%q, words = [...])",
			o.Name, o.Default)
	case slices.ContainsFunc(o.Words, isUnfit):
		m.fail("the words of the option %q must be short, of small letters and digits, and not auto", o.Name)
	case o.Numbers && o.Default != engine.Auto && !o.Contains(initial):
		m.fail("the option %q has the default %s, which is not %s", o.Name, o.Default, o.Range())
	}
}

// Contains reports whether the option takes the number.
func (o *Option) Contains(x float64) bool {
	return (x > o.low.at || x == o.low.at && !o.low.open) && (x < o.high.at || x == o.high.at && !o.high.open) &&
		!math.IsInf(x, 0) && (!o.Whole || x == math.Trunc(x))
}

// Range says in words which numbers the option takes.
func (o *Option) Range() string {
	words := "a number"
	if o.Whole {
		words = "a whole number"
	}
	low, high := !math.IsInf(o.low.at, 0), !math.IsInf(o.high.at, 0)
	switch {
	case low && o.low.open:
		words += fmt.Sprintf(" above %g", o.low.at)
	case low && high:
		words += fmt.Sprintf(" from %g", o.low.at)
	case low:
		words += fmt.Sprintf(" from %g up", o.low.at)
	}
	joint := " up to"
	if low && !o.low.open {
		joint = " to"
	} else if low {
		joint = " and up to"
	}
	switch {
	case high && o.high.open:
		words += fmt.Sprintf("%s below %g", strings.TrimSuffix(joint, " up to"), o.high.at)
	case high:
		words += fmt.Sprintf("%s %g", joint, o.high.at)
	}
	return words
}

// read turns a lane's setting into the value on s. It is unset for one that is still automatic.
func (o *Option) read(setting string) value {
	if o.kind == kindBool {
		return boolean(setting == "true")
	}
	if !o.Numbers {
		return text(setting)
	}
	x, err := strconv.ParseFloat(setting, 64)
	if err != nil {
		return value{}
	}
	return o.numberValue(x)
}

// numberValue makes a whole number of x where the file is likely to count with it.
func (o *Option) numberValue(x float64) value {
	if (o.Whole || o.kind != kindFloat) && x == math.Trunc(x) && math.Abs(x) < maxInt {
		return value{kind: kindInt, num: x}
	}
	return float(x)
}

// optionValue is the option's value on s, which it works out if that is automatic.
func (m *Machine) optionValue(o *Option) value {
	if m.state[o.slot].kind == kindUnset {
		x := m.evaluate(o.rule, state).num
		if !o.Contains(x) {
			m.program.fail(o.rule.line, "the automatic %s is %v, which is not %s", o.Name, x, o.Range())
		}
		m.state[o.slot] = o.numberValue(x)
	}
	return m.state[o.slot]
}

// OwnOptions describes the options that the file declares.
func (p *Program) OwnOptions() (options []engine.Option) {
	for _, own := range p.Options {
		o := engine.Option{Name: own.Name, Default: own.Default, Summary: own.Summary, Words: own.Words}
		if own.Numbers {
			o.Numbers = &engine.Range{Text: own.Range(), Contains: own.Contains, Whole: own.Whole}
		}
		options = append(options, o)
	}
	return options
}
