package theory

import (
	"fmt"
	"strings"

	"sgdtui/solvers"
)

// Recommend replaces step=theory by the step and schedule of the method's theorem.
func (c *Constants) Recommend(settings solvers.Settings) (solvers.Settings, error) {
	name := settings.Method().Name
	s := &situation{Constants: c, Settings: settings}
	t := choose(s)
	if t == nil {
		return settings, fmt.Errorf("%s has no theorem here: step=theory is for %s; take step=auto",
			name, methodsWithTheorems())
	}
	if c.problem.network() == nil {
		return settings, fmt.Errorf("%s: step=theory needs constants that hold everywhere, "+
			"and a problem file has none: take step=auto", name)
	}
	s.presume(c.Smooth, "a smooth model", c.problem.restoringL())
	if t != &nonconvex && (t != &saga || !c.Convex) {
		s.requireStronglyConvex()
	}
	for _, condition := range s.conditions {
		if !condition.Holds {
			return settings, fmt.Errorf("%s: step=theory needs %s: %s, or take step=auto",
				name, condition.Text, condition.Remedy)
		}
	}
	recommended, err := settings.Apply(t.recommend(s) + ",warmup=0")
	if err != nil {
		return settings, fmt.Errorf("%s: the theorem gives no step on this problem: %s, or step=auto",
			name, c.problem.restoringC())
	}
	return recommended, nil
}

func methodsWithTheorems() string {
	var names []string
	for _, m := range solvers.Methods() {
		if m.Scheme != 0 {
			names = append(names, m.Name)
		}
	}
	return strings.Join(names, ", ")
}
