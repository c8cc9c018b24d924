package race

import (
	"fmt"
	"math"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
)

// Overran reports whether a method file has had far more epochs than its budget, which is 0 if it has none.
func Overran(method *solvers.Method, epochs, budget float64) bool {
	const farPast = 1.5
	return method.IsFile() && budget > 0 && epochs > farPast*budget
}

// Cautions say what would mislead about the lane's method: a step with no effect, a log with no
// column, or work far past the budget, which is checked only between iterations.
func (f *Frame) Cautions(lane *LaneFrame) (cautions []string) {
	method := lane.Settings.Method()
	if solvers.IgnoresStep(method) {
		cautions = append(cautions, format.PlainText(method.Name)+
			` never reads s.alpha, so its step and schedule have no effect; `+
			`if it has no step, put "step": None in its options`)
	}
	if names := f.Lab.UnrecordedLogs(method); len(names) > 0 {
		cautions = append(cautions, fmt.Sprintf("a race has room for %d logged names, so %s's %s is not recorded",
			metrics.MostLogs, format.PlainText(method.Name), strings.Join(names, ", ")))
	}
	done, budget := lane.Position[metrics.Epochs], f.Spec.Epochs
	if Overran(method, done, budget) {
		cautions = append(cautions,
			fmt.Sprintf("%s overran its budget within one iteration: it has had %s epochs, not %s",
				format.PlainText(method.Name), format.Number(done), format.Number(budget)))
	}
	if lane.Done && lane.hardlyMoved() {
		cautions = append(cautions, fmt.Sprintf("%s has hardly moved at a step of %s; an automatic step is that small "+
			"where no trial goes down from the start on every seed, so give step= or a larger batch",
			format.PlainText(method.Name), format.Number(lane.Settings.Number("step"))))
	}
	return cautions
}

// hardlyMoved reports whether a tiny step has left the objective where it began.
func (l *LaneFrame) hardlyMoved() bool {
	const tiny = 1e-7
	start, now := l.Runs[0].start, l.Runs[0].Now[metrics.Objective]
	return l.Settings.Number("step") < tiny && l.Position[metrics.Iteration] > 0 &&
		math.Abs(now-start) < tiny*math.Abs(start)
}

// CheckLeast is [labs.Lab.CheckLeast] for where the runs stand.
func (f *Frame) CheckLeast() error {
	for i := range f.Lanes {
		for _, run := range f.Lanes[i].Runs {
			if err := f.Lab.CheckLeast(run.Now[metrics.Objective]); err != nil {
				return err
			}
		}
	}
	return nil
}
