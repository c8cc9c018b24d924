package tui

import (
	"slices"
	"strings"

	"sgdtui/solvers"
	"sgdtui/tui/view"
)

// usableMethods are those that take the race's penalty, family by family.
func (m *Model) usableMethods() []*solvers.Method {
	return slices.DeleteFunc(solvers.Methods(), func(method *solvers.Method) bool { return method.CheckPenalty(m.Frame.Spec.Penalty) != nil })
}

// switched is a method's defaults with the lane's batch and sampling, and a step of the method's own.
func switched(from solvers.Settings, to *solvers.Method) solvers.Settings {
	settings, kept := to.Defaults(), map[string]string{"step": solvers.Auto, "batch": from.Text("batch")}
	if from.IsSet("sampling") {
		kept["sampling"] = from.Text("sampling")
	}
	for option, value := range kept {
		if with, err := settings.With(option, value); err == nil { // one of the two may have no such option
			settings = with
		}
	}
	return settings
}

// methodChoices is what the lane editor offers.
func (m *Model) methodChoices() (choices []view.Choice) {
	for _, method := range m.usableMethods() {
		choices = append(choices, view.Choice{Group: string(method.Family), Name: method.Name, Summary: method.Summary})
	}
	return choices
}

// search keeps the choices that hold every word typed, and says which of them fits best: the one
// with that name, or else the first whose name begins so, or holds it.
func search(choices []view.Choice, typed string) (found []view.Choice, best int) {
	typed = strings.ToLower(strings.TrimSpace(typed))
	for _, choice := range choices {
		text := strings.ToLower(choice.Name + " " + choice.Group + " " + choice.Summary)
		if !slices.ContainsFunc(strings.Fields(typed), func(word string) bool { return !strings.Contains(text, word) }) {
			found = append(found, choice)
		}
	}
	for _, fits := range []func(name, typed string) bool{strings.EqualFold, strings.HasPrefix, strings.Contains} {
		if best = slices.IndexFunc(found, func(c view.Choice) bool { return fits(c.Name, typed) }); best >= 0 {
			return found, best
		}
	}
	return found, min(0, len(found)-1)
}
