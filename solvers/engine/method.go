// Package engine runs optimization methods. A [Method] describes itself, its [Rule] sees the problem
// through an [Iteration], which does the billing, and a [Solver] steps it to a [Budget].
package engine

import (
	"fmt"

	"sgdtui/solvers/objective"
)

// Method describes one optimization method. Parsing, help, the lane editor and the theory all read it.
type Method struct {
	Name    string
	Summary string
	Paper   string
	Family  Family
	Rank    int // its place in its family
	Options []Option
	// Start returns the method's state for a new run. Work that costs belongs in its first Step.
	Start func(it *Iteration) Rule

	Prox         bool // takes a penalty
	NeedsPenalty bool // refuses to run without one
	Dual         bool // steps by [Iteration.Ascend], and refuses a problem that this cannot serve
	Biased       bool // its direction is biased whatever the rows' weights, so it refuses importance sampling
	Scheme       Scheme
	Cost         string   // the charge for an iteration, for people to read
	Logs         []string // the names of the numbers that its [Logger] gives
	Work         Work
	Tuning       Tuning

	Source    string // the method as a method file, if that language can say it
	Equations string // the method in symbols, if it cannot

	// ID is what [Parse] knows the method by. [Register] sets it to Name; see [Remember].
	ID string
}

// Rule is a method's iteration, and its state between iterations.
type Rule interface {
	// Step does one iteration. It passes on the errors of it, and must then leave its state and
	// it.W() as they were. An error of its own ends the run; see [Solver.Fault].
	Step(it *Iteration) error
	// Clone returns a rule that goes on exactly as this one would, and shares nothing that changes.
	Clone() Rule
}

// Reporter is a Rule whose answer is not its iterate.
type Reporter interface {
	Report(it *Iteration, dst []float64)
}

// Sizer is a Rule that chooses its own batch size.
type Sizer interface {
	// BatchSize is the number of samples that the next iteration will read.
	BatchSize(it *Iteration) int
}

// Cycler is a Rule that works in cycles.
type Cycler interface {
	// CycleLeft is the number of iterations until the present cycle ends; 0 between cycles.
	CycleLeft() int
}

// Twin is a Rule in Go that has a plain twin in its method's Source.
type Twin interface {
	// TwinState is the twin's attributes as they would be now, but for the iterate. Each is an int, a
	// float64, a []float64 or a *GradientTable, and must not be changed.
	TwinState(it *Iteration) map[string]any
}

// Family groups methods in lists.
type Family string

// The families.
const (
	Stochastic      Family = "stochastic gradient"
	VarianceReduced Family = "variance reduction"
	Momentum        Family = "momentum"
	Adaptive        Family = "adaptive steps"
	SecondOrder     Family = "curvature"
	WholeSet        Family = "batch and coordinate"
	Custom          Family = "your own"
)

// Families lists the families in order.
func Families() []Family {
	return []Family{Stochastic, VarianceReduced, Momentum, Adaptive, SecondOrder, WholeSet, Custom}
}

// Scheme is the form of a method's iteration, which decides the theorems that speak of it.
// The zero value is any other form.
type Scheme int

// The schemes.
const (
	PlainStep       Scheme = iota + 1 // w ← prox(w − α·gₖ)
	AveragedStep                      // the same, reporting the mean of the iterates
	GrowingBatch                      // the same, with the options rule and growth
	AnchorCorrected                   // SVRG's step, with the options inner and option
	TableCorrected                    // SAGA's step
)

// IsFile reports whether the method came from a user's file.
func (m *Method) IsFile() bool { return m.ID != m.Name }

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
func (m *Method) CheckPenalty(p objective.Penalty) error {
	switch {
	case p.Kind != objective.NoPenalty && !m.Prox && m.IsFile():
		return fmt.Errorf("%s cannot take the penalty %s: step through s.prox, and add the line prox = True", m.Name, p)
	case p.Kind != objective.NoPenalty && !m.Prox:
		return fmt.Errorf("%s cannot take the penalty %s: choose %s", m.Name, p, methodNames(func(m *Method) bool { return m.Prox }))
	case p.Kind == objective.NoPenalty && m.NeedsPenalty:
		return fmt.Errorf("%s needs a penalty: give one of %s, or choose another method", m.Name, objective.PenaltyChoices)
	}
	return nil
}

// CheckProblem says why the method cannot run on the problem, if it cannot.
func (m *Method) CheckProblem(p objective.Problem) error {
	if !m.Dual {
		return nil
	}
	shape, linear := p.Shape(), objective.LinearOf(p.NewGradients())
	if shape.L2 == 0 || linear == nil && (!shape.IsLinear() || shape.Width > 1) {
		return fmt.Errorf("%s needs a linear model of two classes or a regression, and l2 above 0", m.Name)
	}
	if linear == nil || !linear.Loss.Ascends() {
		return fmt.Errorf("%s has no dual step for this loss: choose another method, such as saga", m.Name)
	}
	return nil
}
