package step

import (
	"math"
	"regexp"

	"sgdtui/internal/format"
	"sgdtui/solvers"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/styled"
)

var attribute = regexp.MustCompile(`\bs\.(\w+)`)

// Names explains those of the engine's names and the method's options that the listing uses.
func Names(it *scene.Iteration) (terms styled.Glossary) {
	meanings := meaningsIn(it)
	add := func(name, shown string) {
		if meaning, known := meanings[name]; known {
			terms = append(terms, styled.Term{Symbol: shown, Meaning: meaning})
			delete(meanings, name)
		}
	}
	if it.Trace.Lines == nil { // its equations are shown instead
		terms = styled.Define("w", meanings["w"], "F", "the mean loss, with l2")
		if !math.IsNaN(it.Alpha) {
			add("alpha", "α")
		}
		for _, option := range it.Settings.Method().Options {
			add(option.Name, option.Name)
		}
	}
	for _, line := range it.Trace.Lines {
		for _, match := range attribute.FindAllStringSubmatch(line.Text, -1) {
			if line.Body {
				add(match[1], match[0])
			}
		}
	}
	return terms
}

func meaningsIn(it *scene.Iteration) map[string]string {
	meanings := map[string]string{
		"w":      "the weights",
		"g":      "gradient estimate",
		"report": "the weights measured",
		"alpha":  "the step, " + format.Number(it.Alpha),
		"k":      "the iteration, " + format.Count(it.Trace.K),
		"n":      format.Counted(it.Lab.Samples(), "row"),
		"batch":  format.Counted(it.Settings.Batch(it.Lab.Samples()), "row"),
		"sample": "draws rows",
		"grad":   "mean gradient",
		"loss":   "mean loss",
		"ridge":  "l2's gradient",
		"table":  "each row's gradient",
		"hessp":  "Hessian times a vector",
		"random": "uniform from 0 to 1",
		"prox":   "does nothing here",
	}
	if penalty := it.Lab.Problem.Penalty; penalty.Kind != solvers.NoPenalty {
		meanings["prox"] = "applies " + penalty.String()
	}
	for _, option := range it.Settings.Method().Options {
		if !option.IsCommon() {
			meanings[option.Name] = "= " + format.PlainText(it.Settings.Text(option.Name))
		}
	}
	return meanings
}
