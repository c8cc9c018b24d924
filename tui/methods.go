package tui

import (
	"path/filepath"
	"slices"
	"strings"

	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
	"sgdtui/tui/view/dialog"
)

// usableMethods are those that take the race's problem, penalty and sampling, family by family.
func (m *Model) usableMethods() []*solvers.Method {
	return slices.DeleteFunc(solvers.Methods(), func(method *solvers.Method) bool {
		spec := m.Frame.Spec
		return method.CheckPenalty(spec.Penalty) != nil || method.CheckSampling(spec.Sampling) != nil ||
			method.CheckProblem(m.Frame.Lab.Train) != nil
	})
}

// withMethod is a method's defaults with the lane's batch and sampling, and a step of the method's own.
func withMethod(from solvers.Settings, to *solvers.Method) solvers.Settings {
	settings, kept := to.Defaults(), map[string]string{"step": engine.Auto, "batch": from.Text("batch")}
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
func (m *Model) methodChoices() (choices []dialog.Choice) {
	for _, method := range m.usableMethods() {
		choice := dialog.Choice{Group: string(method.Family), Name: method.Name, Summary: method.Summary}
		choices = append(choices, choice)
	}
	offer := func(name, summary string) {
		if !slices.ContainsFunc(choices, func(c dialog.Choice) bool { return c.Name == name }) {
			choices = append(choices, dialog.Choice{Group: string(engine.Custom), Name: name, Summary: summary})
		}
	}
	for _, file := range m.Frame.Spec.MethodFiles {
		offer(file.Name, "a method file of this race")
	}
	nearby, _ := filepath.Glob("*.star") // fails only on a bad pattern
	for _, name := range nearby {
		if filepath.Clean(m.Frame.Spec.ProblemPath()) != name {
			offer(name, "a method file in this folder")
		}
	}
	return choices
}

// parseMethod reads a method as -m does. The race that it returns knows where a new file is.
// A name that a lane has is that lane's version, whose file may be gone or may not load just now.
func (m *Model) parseMethod(text string) (config.Spec, solvers.Settings, error) {
	spec := m.Frame.Spec
	name, options, _ := strings.Cut(text, ":")
	for _, lane := range slices.Concat([]race.LaneFrame{*m.Lane()}, m.Frame.Lanes) {
		if method := lane.Settings.Method(); method.Name == name {
			settings, err := method.Defaults().Apply(options)
			return spec, settings, err
		}
	}
	for _, file := range spec.MethodFiles {
		if file.Name == name {
			text = file.Path + text[len(name):]
		}
	}
	return spec.ParseMethod(expandHome(text))
}

// search keeps the choices in which every word typed is part of the name or begins another word.
// The best is the one with that name, or else the first whose name begins so, or holds it.
func search(choices []dialog.Choice, typed string) (found []dialog.Choice, best int) {
	typed = strings.ToLower(strings.TrimSpace(typed))
	for _, choice := range choices {
		if strings.HasSuffix(typed, ".star") && !strings.EqualFold(choice.Name, typed) {
			continue // a whole name is no search
		}
		name, about := strings.ToLower(choice.Name), strings.ToLower(" "+choice.Group+" "+choice.Summary)
		lacks := func(word string) bool { return !strings.Contains(name, word) && !strings.Contains(about, " "+word) }
		if !slices.ContainsFunc(strings.Fields(typed), lacks) {
			found = append(found, choice)
		}
	}
	for _, fits := range []func(name, typed string) bool{strings.EqualFold, strings.HasPrefix, strings.Contains} {
		best = slices.IndexFunc(found, func(c dialog.Choice) bool { return fits(c.Name, typed) })
		if best >= 0 {
			return found, best
		}
	}
	return found, min(0, len(found)-1)
}
