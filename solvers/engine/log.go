package engine

import "slices"

// StepTaken is the name among a method's Logs of the step that it really took.
const StepTaken = "step_size"

// Logger is a Rule that reports numbers of its own.
type Logger interface {
	// Logged is the latest number under the i-th of the method's Logs. It reports false if there is none yet.
	Logged(i int) (float64, bool)
}

// Logged is the latest number that the method has logged under a name, if there is one.
func (s *Solver) Logged(name string) (float64, bool) {
	r, logs := s.rule.(Logger)
	if at := slices.Index(s.it.settings.method.Logs, name); logs && at >= 0 {
		return r.Logged(at)
	}
	return 0, false
}

// LogsStep reports whether the method says what step it took, which is then not the scheduled one.
func (m *Method) LogsStep() bool { return slices.Contains(m.Logs, StepTaken) }
