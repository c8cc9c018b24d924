package theory

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// quantity is what a theorem bounds.
type quantity struct{ name, title string } // in a CSV file, and on a chart

var (
	gap      = quantity{"gap", "Gap P(w) − P*"}
	distance = quantity{"distance", "Distance ‖w − w*‖²"}
	// The mean of ‖∇F‖² over the iterations since the last edit.
	meanSquaredGradient = quantity{"mean_sq_grad_norm", "Running mean of ‖∇F‖²"}
)

// at is the quantity at one point, before any running mean is taken.
func (q quantity) at(p Point) float64 {
	switch q {
	case gap:
		return p.Gap
	case distance:
		return p.Distance
	}
	return p.SquaredGradient
}

// Condition is one thing that a theorem asks.
type Condition struct {
	// Text is true as it stands if the condition holds, and otherwise follows the word "needs".
	Text   string
	Holds  bool
	Remedy string // what would meet it
}

// claim is a theorem applied to one stretch of a lane.
type claim struct {
	theorem, statement string
	conditions         []Condition
	quantity           quantity
	given              []string // the values of the letters in both, such as "α = 0.1"
	letters            []string // the symbols that it may show
	// bound gives the bound after k of the stretch's iterations, and false where the theorem is
	// silent. It is nil if the theorem gives a rate but no bound.
	bound func(k float64) (float64, bool)
	floor float64 // where the bound levels out; NaN if it does not
	rate  rate
}

// rate is how fast a quantity falls: by a factor every so many iterations, or as a power of
// offset + k. A value that the theorem does not give is NaN.
type rate struct {
	power         bool
	value         float64
	offset, every float64
}

func (c *claim) holds() bool {
	return !slices.ContainsFunc(c.conditions, func(c Condition) bool { return !c.Holds })
}

func (c *claim) at(k float64) (float64, bool) {
	if c.bound == nil || !c.holds() {
		return 0, false
	}
	value, ok := c.bound(k)
	return value, ok && number.IsFinite(value)
}

// situation is all that a theorem reads.
type situation struct {
	*Constants
	Stretch
	start Point // the stretch's first
	claim
	otherForm bool // the lane does not iterate as the theorem supposes
}

// presume is for a condition that is not worth a line unless it fails.
func (s *situation) presume(holds bool, text, remedy string) {
	if !holds {
		s.conditions = append(s.conditions, Condition{text, false, remedy})
	}
}

// presumeForm is presume for what gives the theorem's numbers their meaning. Where it fails, none
// of them is judged.
func (s *situation) presumeForm(holds bool, text, remedy string) {
	s.presume(holds, text, remedy)
	s.otherForm = s.otherForm || !holds
}

// term is one side of a comparison. A plain number has no name.
type term struct {
	name  string
	value float64
}

// require judges a comparison. One that fails gives its numbers apart from it, so that no false
// inequality is ever shown.
func (s *situation) require(holds bool, left term, relation string, right term, remedy string) {
	const usualDigits, allDigits = 3, 17
	digits := usualDigits
	lookAlike := func() bool { return format.Digits(left.value, digits) == format.Digits(right.value, digits) }
	for !holds && left.value != right.value && digits < allDigits && lookAlike() {
		digits++
	}
	known := func(t term) string { return strings.TrimPrefix(t.name+" = "+format.Digits(t.value, digits), " = ") }
	text := known(left) + " " + relation + " " + known(right)
	if !holds {
		text = left.name + " " + relation + " " + cmp.Or(right.name, known(right)) + ", but " + known(left)
		if right.name != "" {
			text += " and " + known(right)
		}
	}
	s.judge(holds, text, remedy)
}

func (s *situation) judge(holds bool, text, remedy string) {
	if !s.otherForm {
		s.conditions = append(s.conditions, Condition{text, holds, remedy})
	}
}

// slack lets a step that was computed from a limit meet it, whatever the rounding.
const slack = 1 + 1e-12

func (s *situation) requireStep(name string, step, limit float64, limitName string) {
	remedy := "take step=" + below(limit*s.Settings.Number("step")/step) + " or less"
	s.require(step <= limit*slack, term{name, step}, "≤", term{limitName, limit}, remedy)
}

// below writes x to three digits, rounded down, so that typing it meets a limit.
func below(x float64) string { return rounded(x, math.Floor) }

func above(x float64) string { return rounded(x, math.Ceil) }

func rounded(x float64, round func(float64) float64) string {
	unit := math.Pow(10, math.Floor(math.Log10(x))-2)
	if short := number.Round(x, 3); !(unit > 0) || math.IsInf(x, 0) || math.Abs(short-x) < 1e-12*x {
		return format.Number(x)
	}
	return format.Number(round(x/unit) * unit)
}

// factor writes a number near 1 so that its distance from 1 shows.
func factor(x float64) string {
	if x > 0.99 && x < 1 {
		return "(1 − " + format.Number(1-x) + ")"
	}
	return format.Number(x)
}

func (s *situation) batch() float64 { return float64(s.Settings.Batch(s.Samples)) }

func (s *situation) whole() bool { return s.batch() == float64(s.Samples) }

func (s *situation) penalised() bool { return s.problem.Penalty.Kind != solvers.NoPenalty }

// let shows a letter's value, so that a reader can check the formulas that use it.
func (s *situation) let(name string, value float64) float64 {
	text := name + " = " + format.Number(value)
	if value == math.Trunc(value) && math.Abs(value) < 1e9 {
		text = name + " = " + format.Count(value)
	} else if value > 0.99 && value < 1-1e-9 { // a factor, whose distance from 1 matters
		text = name + " = " + factor(value)
	}
	if number.IsFinite(value) && !slices.Contains(s.given, text) {
		s.given = append(s.given, text)
	}
	return value
}

func (s *situation) step() float64 { return s.let("α", s.Settings.Number("step")) }

// noise gives M_b and M_G for the lane's batch.
func (s *situation) noise() (m, mg float64) {
	if s.whole() {
		return s.let("M_b", 0), s.let("M_G", 1)
	}
	b := s.let("b", s.batch())
	m = s.let("M_b = M/b", s.let("M", s.M)/b)
	if s.MV == 0 {
		return m, s.let("M_G", 1)
	}
	return m, s.let("M_G = 1 + M_V/b", 1+s.let("M_V", s.MV)/b)
}

// clock is how many iterations the schedule had done when the stretch began.
func (s *situation) clock() float64 { return float64(s.From - s.Scheduled) }

func (s *situation) presumeSchedule(kind engine.ScheduleKind) {
	schedule := s.Settings.Schedule()
	s.presumeForm(schedule.Kind == kind, "schedule="+string(kind), "d changes the schedule")
	s.presumeForm(schedule.Warmup <= s.clock()+1, "no warm-up", "take warmup=0")
}

func (s *situation) presumeUniform() {
	uniform := s.Settings.Sampling(s.problem.Sampling) == solvers.Uniform
	s.presumeForm(s.whole() || uniform, "uniform sampling", "take sampling=uniform")
}

func (s *situation) presumeNoPenalty() { s.presumeForm(!s.penalised(), "no penalty", "p changes it") }

// requireStronglyConvex reports whether the constants exist, so that the rest can be stated.
func (s *situation) requireStronglyConvex() bool {
	s.presume(s.Convex, "a convex problem", "take --hidden none and, on classes, the logistic loss")
	s.presume(s.Smooth || !s.Convex, "a smooth loss", s.problem.restoringL())
	if s.holds() {
		s.require(s.C > 0, term{"c", s.C}, ">", term{}, s.problem.restoringC())
	}
	return s.holds()
}

// presumeStart asks for the measurements that a bound starts from.
func (s *situation) presumeStart() {
	s.presume(s.Optimum != nil, "a known P*", s.noOptimum)
	s.presume(s.Optimum == nil || !number.IsAbsent(s.start.Gap), "a gap measured at the last edit", "r restarts")
}

// presumeFresh is for theorems that start from a new table or anchor.
func (s *situation) presumeFresh() {
	s.presume(s.Begun == s.From, "no edit since the method began", "r restarts")
}
