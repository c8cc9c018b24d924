package tui

import (
	"fmt"
	"math"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// dials lists the options that a key can turn. First come the method's own that vary smoothly, such as a
// momentum, then the step, the rest of its own, and those that all methods share.
func dials(settings solvers.Settings) []engine.Option {
	var smooth, step, own, common []engine.Option
	for _, option := range settings.Method().Options {
		switch {
		case option.Numbers == nil && option.Words == nil: // any text
		case option.Name == "step":
			step = append(step, option)
		case option.IsCommon():
			common = append(common, option)
		case option.Numbers != nil && !option.Numbers.Whole:
			smooth = append(smooth, option)
		default:
			own = append(own, option)
		}
	}
	return slices.Concat(smooth, step, own, common)
}

// dial is the option that the keys turn: the chosen one if the selected lane has it, or else its first.
func (m *Model) dial() (engine.Option, bool) {
	options := dials(m.Lane().Settings)
	if len(options) == 0 {
		return engine.Option{}, false
	}
	chosen := slices.IndexFunc(options, func(o engine.Option) bool { return o.Name == m.dialed })
	return options[max(chosen, 0)], true
}

func (m *Model) chooseDial(direction int) {
	option, has := m.dial()
	if !has {
		m.complain(m.Lane().Title() + " has no option to turn.")
		return
	}
	var names []string
	for _, other := range dials(m.Lane().Settings) {
		names = append(names, other.Name)
	}
	m.dialed = cycle(names, option.Name, direction)
	option, _ = m.dial()
	m.say(fmt.Sprintf("{ } turn %s: %s.", m.dialText(), format.PlainText(option.Summary)))
}

// dialText is the option that the keys turn, with its value.
func (m *Model) dialText() string {
	option, _ := m.dial()
	value := m.Lane().Settings.Text(option.Name)
	if x := m.Lane().Settings.Number(option.Name); !math.IsNaN(x) {
		value = format.Digits(x, 5)
	}
	return format.PlainText(option.Name + " = " + value)
}

// turnDial reruns a small race whole with the option's next value. In any other it is an edit.
func (m *Model) turnDial(direction int) {
	chosen, has := m.dial()
	if !has {
		m.complain(m.Lane().Title() + " has no option to turn.")
		return
	}
	samples, by := m.Frame.Lab.Samples(), m.withRepeats(direction, "}", "{")
	turn := func(lane *race.LaneFrame) (solvers.Settings, error) {
		option, has := lane.Settings.Method().Option(chosen.Name)
		if !has {
			return lane.Settings, checkOption(lane, chosen.Name)
		}
		return turned(lane.Settings, option, by, samples)
	}
	if !isQuickToRerun(m.Frame.Lab, m.Frame.Spec) {
		m.editThen(turn, func() {
			m.say(m.dialText() + " from here on. r restarts with it; j chooses another option.")
		})
		return
	}
	spec, err := m.editedFrom(m.Frame.Spec.Restarted(), turn)
	if err != nil {
		m.complain(errorText(err))
		return
	}
	m.rerun("the turning of "+format.PlainText(chosen.Name), spec, func() {
		m.say(m.dialText() + " from the start. j chooses another option; u undoes it.")
	})
}

// turned gives an option the value so many stops up or down, or else its last.
func turned(settings solvers.Settings, option engine.Option, by, samples int) (solvers.Settings, error) {
	if option.Numbers == nil {
		return settings.With(option.Name, cycle(option.Words, settings.Text(option.Name), by))
	}
	now, stops := settings.Number(option.Name), stopsOf(option.Numbers)
	if math.IsNaN(now) {
		return settings, fmt.Errorf("%s is %s; enter gives it a number", option.Name, settings.Text(option.Name))
	}
	if all := float64(samples); option.Name == "batch" {
		now = min(now, all)
		stops = append(slices.DeleteFunc(stops, func(x float64) bool { return x >= all }), all)
	}
	if by == 0 || len(stops) == 0 {
		return settings, nil
	}
	at, exact := slices.BinarySearch(stops, now)
	if !exact && by > 0 { // the search has gone one stop up already
		at--
	}
	at = min(max(at+by, 0), len(stops)-1)
	if (stops[at]-now)*float64(by) <= 0 {
		return settings, fmt.Errorf("%s goes no further than %s", option.Name, format.Digits(now, 5))
	}
	return settings.With(option.Name, format.Exact(stops[at]))
}

// stopsOf lists round values in a range, in order. A share goes by twentieths, and by ever less towards 1,
// where a momentum's effect changes fastest.
func stopsOf(numbers *engine.Range) []float64 {
	stops := []float64{0}
	if !numbers.Whole && numbers.Contains(0.05) && numbers.Contains(0.95) && !numbers.Contains(1.05) {
		stops = append(stops, 1e-4, 1e-3, 0.01, 0.02)
		for i := 1.0; i <= 18; i++ {
			stops = append(stops, i/20)
		}
		stops = append(stops, 0.92, 0.95, 0.97, 0.98, 0.99, 0.995, 0.999, 0.9999, 1)
		return slices.DeleteFunc(stops, func(x float64) bool { return !numbers.Contains(x) })
	}
	least := -16
	if numbers.Contains(0) { // which must not be far off
		least = -6
	}
	for power := least; power <= 12; power++ {
		for _, digits := range []float64{1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 4, 5, 6, 8} {
			x := number.Round(digits*math.Pow10(power), 2)
			stops = append(stops, x, -x)
		}
	}
	slices.Sort(stops)
	return slices.DeleteFunc(stops, func(x float64) bool { return !numbers.Contains(x) })
}
