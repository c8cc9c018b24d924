package solvers

import (
	"fmt"
	"slices"

	"sgdtui/internal/fastpath"
	"sgdtui/solvers/objective"

	"sgdtui/solvers/engine"
)

// Method describes one optimization method. Parsing, help, the lane editor and the theory all read it.
type Method struct {
	Name    string
	Summary string
	Paper   string
	Family  engine.Family
	Rank    int // its place in its family
	Options []Option
	// Start returns the method's state for a new run. Work that costs belongs in its first Step.
	Start func(it *Iteration) Rule

	Prox         bool // takes a penalty
	NeedsPenalty bool // refuses to run without one
	Biased       bool // its direction is biased whatever the rows' weights, so it refuses importance sampling
	Scheme       engine.Scheme
	Cost         string   // the charge for an iteration, for people to read
	Logs         []string // the names of the numbers that its [Logger] gives
	Work         Work
	Tuning       Tuning

	Source    string // the method as a method file, if that language can say it
	Equations string // the method in symbols, if it cannot

	// ID is what [Parse] knows the method by. [Register] sets it to Name; see [Remember].
	ID string

	dual        bool // steps by ascend, and refuses a problem that this cannot serve
	ignoresStep bool
}

// Rule is a method's iteration, and its state between iterations.
type Rule interface {
	// Step does one iteration. It passes on the errors of it, and must then leave its state and
	// it.W() as they were. An error of its own ends the run; see [Solver.Fault].
	Step(it *Iteration) error
	// Clone returns a rule that goes on exactly as this one would, and shares nothing that changes.
	Clone() Rule
}

// StepTaken is the name among a method's Logs of the step that it really took.
const StepTaken = "step_size"

// Logger is a Rule that reports numbers of its own.
type Logger interface {
	// Logged is the latest number under the i-th of the method's Logs. It reports false if there is none yet.
	Logged(i int) (float64, bool)
}

// LogsStep reports whether the method says what step it took, which is then not the scheduled one.
func (m *Method) LogsStep() bool { return slices.Contains(m.Logs, StepTaken) }

// Reporter is a Rule whose answer is not its iterate.
type Reporter interface {
	Report(it *Iteration, dst []float64)
}

// sizer is a Rule that chooses its own batch size.
type sizer interface {
	// BatchSize is the number of samples that the next iteration will read.
	BatchSize(it *Iteration) int
}

// cycler is a Rule that works in cycles.
type cycler interface {
	// CycleLeft is the number of iterations until the present cycle ends; 0 between cycles.
	CycleLeft() int
}

// twinned is a Rule in Go that has a plain twin in its method's Source.
type twinned interface {
	// twinState is the twin's attributes as they would be now, but for the iterate. Each is an int, a
	// float64, a []float64 or an *update.Memory, and must not be changed.
	twinState(it *Iteration) map[string]any
}

// IsFile reports whether the method came from a user's file.
func (m *Method) IsFile() bool { return m.ID != m.Name }

// IgnoresStep reports whether the method is a file that takes a step, and never reads it.
func IgnoresStep(method *Method) bool { return method.IsFile() && method.ignoresStep }

// Option finds one of the method's options by name.
func (m *Method) Option(name string) (Option, bool) {
	for _, o := range m.Options {
		if o.Name == name {
			return o, true
		}
	}
	return Option{}, false
}

// Has reports whether the method takes the option.
func (m *Method) Has(name string) bool {
	_, ok := m.Option(name)
	return ok
}

// CheckPenalty says why the method cannot run with the penalty, if it cannot.
func (m *Method) CheckPenalty(p Penalty) error {
	switch {
	case p.Kind != NoPenalty && !m.Prox && m.IsFile():
		return fmt.Errorf("%s cannot take the penalty %s: step through s.prox, and add the line prox = True", m.Name, p)
	case p.Kind != NoPenalty && !m.Prox:
		others := methodNames(func(m *Method) bool { return m.Prox })
		return fmt.Errorf("%s cannot take the penalty %s: choose %s", m.Name, p, others)
	case p.Kind == NoPenalty && m.NeedsPenalty:
		return fmt.Errorf("%s needs a penalty: give one of %s, or choose another method",
			m.Name, objective.PenaltyChoices)
	}
	return nil
}

// CheckProblem says why the method cannot run on the problem, if it cannot.
func (m *Method) CheckProblem(p Problem) error {
	if !m.dual {
		return nil
	}
	shape, linear := p.Shape(), fastpath.LinearOf(p.NewGradients())
	if shape.L2 == 0 || linear == nil && (!shape.IsLinear() || shape.Width > 1) {
		return fmt.Errorf("%s needs a linear model of two classes or a regression, and l2 above 0", m.Name)
	}
	if linear == nil || !linear.Loss.Ascends() {
		return fmt.Errorf("%s has no dual step for this loss: choose another method, such as saga", m.Name)
	}
	return nil
}
