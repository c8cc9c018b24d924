package study

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/sweep"
)

// Protocol says how the methods were tuned and judged, and where the targets come from.
func (s *Study) Protocol() []string {
	var seeds, budgets, baselines []string
	chosen, untargeted := 0, 0
	for _, c := range s.Problems {
		if c.Outcome == nil {
			continue
		}
		seeds, budgets = append(seeds, strconv.Itoa(c.Outcome.Winners.Seeds)), append(budgets, c.Outcome.Budget())
		if !c.Outcome.ByWork {
			untargeted++
		} else if c.plan.Reach == nil {
			chosen++
		}
	}
	for _, m := range s.Methods {
		if m.Baseline {
			baselines = append(baselines, m.Name)
		}
	}
	count, budget := "its", ""
	seeds = slices.Compact(seeds)
	if len(seeds) == 1 {
		count = seeds[0]
	}
	budgets = slices.Compact(budgets)
	if len(budgets) == 1 {
		budget = ", within " + budgets[0]
	}
	lines := []string{fmt.Sprintf("On each problem every method was tuned for the target%s, with an equal "+
		"allowance of runs on %s seeds. Each number is the median of as many fresh seeds, "+
		"taken when a run first touches the target.", budget, count)}
	rule := fmt.Sprintf("set as in AlgoPerf: the median over seeds of what the best baseline (of %s) reaches, "+
		"when tuned on three quarters of the budget.", format.List(baselines, "and"))
	switch {
	case chosen == len(s.Problems):
		lines = append(lines, "Each target is "+rule)
	case chosen > 0:
		lines = append(lines,
			fmt.Sprintf("On %s the study names no target, so it is %s", format.Counted(chosen, "problem"), rule))
	case untargeted == 0:
		lines = append(lines, "The targets were fixed before any run.")
	}
	if untargeted > 0 {
		lines = append(lines, fmt.Sprintf("On %s every baseline failed, so the other methods were tuned for their end.",
			format.Counted(untargeted, "problem")))
	}
	return lines
}

// Verdict says which methods the study separates.
func (s *Study) Verdict() string {
	if len(s.Pairs) == 0 {
		return ""
	}
	var clauses []string
	separated := 0
	for _, m := range s.Ranked() {
		var beaten []string
		for _, p := range s.Pairs {
			if p.Separated() && p.Ahead == m && p.Won > p.Lost {
				beaten = append(beaten, p.Behind.Name)
			} else if p.Separated() && p.Behind == m && p.Won < p.Lost {
				beaten = append(beaten, p.Ahead.Name)
			}
		}
		separated += len(beaten)
		if beaten != nil {
			clauses = append(clauses, m.Name+" beats "+format.List(beaten, "and"))
		}
	}
	const test = "a sign test over the problems, at 5% with Holm's correction"
	switch separated {
	case 0:
		return "These problems and seeds cannot separate any two of the methods by " + test + "."
	case len(s.Pairs):
		return "By " + test + ", " + strings.Join(clauses, "; ") + "."
	}
	return "By " + test + ", " + strings.Join(clauses, "; ") +
		". These problems and seeds cannot separate any other pair."
}

// Cautions are those of the problems' sweeps, each once, with where it holds.
func (s *Study) Cautions() []string {
	return s.gather(func(c *Problem) (notes []string) {
		for _, m := range s.Methods {
			if why := c.Unsuited[m.Number]; why != "" {
				// Without the remedy.
				reason, _, _ := strings.Cut(strings.TrimPrefix(why, fmt.Sprintf("lane %d: ", m.Number)), ": ")
				notes = append(notes, reason)
			}
		}
		if c.Outcome != nil {
			notes = append(notes, c.Outcome.Cautions()...)
		}
		if !slices.ContainsFunc(s.Methods, func(m *Method) bool { return c.solvedBy(m.Number) }) {
			notes = append(notes, `no method reaches the target: give more epochs, or reach = "auto"`)
		}
		if c.Outcome != nil && slices.ContainsFunc(c.Outcome.Standings, startsAtTarget) {
			notes = append(notes, "the start already meets the target: give a harder one")
		}
		return notes
	})
}

func startsAtTarget(s sweep.Standing) bool { return s.EpochsToTarget == 0 }

// Faults has the last error of each method file that stopped in any trial, and reports whether that cost one a problem.
func (s *Study) Faults() (faults []string, failed bool) {
	for _, m := range s.Methods {
		last, count := "", 0
		for _, c := range s.Problems {
			own := c.standing(m.Number)
			if own == nil {
				continue
			}
			failed = failed || own.Verdict() == sweep.Failed
			for _, result := range c.Outcome.Results {
				if result.Lane == m.Number && result.Fault != "" {
					last, count = fmt.Sprintf("on %s: %s", c.Name, format.PlainText(result.Fault)), count+1
				}
			}
		}
		if count > 0 {
			faults = append(faults,
				fmt.Sprintf("%s stopped in %s, as %s", m.Name, format.Counted(count, "trial"), last))
		}
	}
	return faults, failed
}

// gather gives each of the problems' notes once, with where it holds.
func (s *Study) gather(notesOf func(*Problem) []string) (notes []string) {
	where := map[string][]string{}
	for _, c := range s.Problems {
		for _, note := range notesOf(c) {
			if where[note] == nil {
				notes = append(notes, note)
			}
			where[note] = append(where[note], c.Name)
		}
	}
	for i, note := range notes {
		if names := where[note]; len(names) > 2 {
			notes[i] += fmt.Sprintf(" (on %d problems)", len(names))
		} else {
			notes[i] += " (on " + format.List(names, "and") + ")"
		}
	}
	return notes
}
