package theory

import (
	"fmt"
	"math"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/solvers/engine"
)

// theorem is one result of docs/theory.md. In its statement k counts iterations done, so k is one
// less than in the papers, which count iterates from 1.
type theorem struct {
	name     string
	quantity quantity
	symbols  string // each before those that its definition uses
	// state is called only on a smooth and strongly convex problem, but for that of nonconvex.
	state func(*situation)
	// recommend gives the options that the theorem itself would choose. It is called only where the
	// problem's constants exist.
	recommend func(*situation) string
}

// choose picks the theorem that speaks of a lane; nil if none does.
func choose(s *situation) *theorem {
	schedule := engine.ScheduleKind(s.Settings.Text("schedule"))
	switch s.Settings.Method().Scheme {
	case engine.PlainStep:
		switch {
		case !(s.C > 0) && !s.penalised() && (schedule == engine.Fixed || !s.flattenedByBias()):
			return &nonconvex
		case s.whole() && schedule != engine.Inverse:
			return &batchGradient
		case s.penalised():
			return &proximal
		case schedule == engine.Inverse:
			return &diminishing
		case schedule == engine.Power:
			return &averaging
		}
		return &fixedStep
	case engine.AveragedStep:
		return &averaging
	case engine.GrowingBatch:
		return &geometricNoise
	case engine.AnchorCorrected:
		return &svrg
	case engine.TableCorrected:
		return &saga
	}
	return nil
}

// apply states the lane's theorem for a stretch that began with the given row.
func apply(c *Constants, stretch Stretch, start Point) *claim {
	s := &situation{Constants: c, Stretch: stretch, start: start}
	s.claim = claim{theorem: "no theorem here", quantity: gap, floor: math.NaN()}
	s.rate = rate{value: math.NaN(), every: 1}
	if t := choose(s); t != nil {
		s.theorem, s.quantity, s.letters = t.name, t.quantity, strings.Fields(t.symbols+" P*")
		if t == &nonconvex || s.requireStronglyConvex() {
			t.state(s)
		}
	}
	if s.otherForm {
		s.given = nil
	}
	if number.IsAbsent(start.Distance) && s.quantity == distance {
		s.quantity = gap
	}
	if c.Optimum == nil || s.quantity == meanSquaredGradient {
		s.quantity, s.rate.power = meanSquaredGradient, true
	}
	return &s.claim
}

var num = format.Number

func fixedAt(step float64) string { return "schedule=fixed,step=" + format.Exact(step) }

func largestSafeStep(s *situation) string {
	_, mg := s.noise()
	return fixedAt(1 / (s.L * mg))
}

var batchGradient = theorem{
	name:     "Batch gradient",
	quantity: gap,
	symbols:  "gap gap₀ k α c L",
	state: func(s *situation) {
		alpha, l, c := s.step(), s.let("L", s.L), s.let("c", s.C)
		first := s.let("gap₀", s.start.Gap)
		s.presumeSchedule(engine.Fixed)
		s.presumeStart()
		s.requireStep("α", alpha, 1/l, "1/L")
		s.rate.value = max(1-alpha*c, 0)
		s.statement = fmt.Sprintf("gap ≤ (1 − αc)^k·gap₀ = %s^k·%s", factor(s.rate.value), num(first))
		s.bound = func(k float64) (float64, bool) { return math.Pow(s.rate.value, k) * first, true }
	},
	recommend: largestSafeStep,
}

var fixedStep = theorem{
	name:     "SGD with a fixed step (Bottou et al. 4.6)",
	quantity: gap,
	symbols:  "E gap gap₀ A k α c L M_b M M_G b",
	state: func(s *situation) {
		alpha, l, c := s.step(), s.let("L", s.L), s.let("c", s.C)
		first := s.let("gap₀", s.start.Gap)
		m, mg := s.noise()
		s.presumeSchedule(engine.Fixed)
		s.presumeUniform()
		s.presumeStart()
		s.requireStep("α", alpha, 1/(l*mg), "1/(L·M_G)")
		s.floor, s.rate.value = s.let("A = αL·M_b/(2c)", alpha*l*m/(2*c)), max(1-alpha*c, 0)
		s.statement = fmt.Sprintf("E gap ≤ A + (1 − αc)^k·(gap₀ − A) = %s + %s^k·(%s)", num(s.floor),
			factor(s.rate.value), num(first-s.floor))
		s.bound = func(k float64) (float64, bool) { return s.floor + math.Pow(s.rate.value, k)*(first-s.floor), true }
	},
	recommend: largestSafeStep,
}

// inverse writes the lane's schedule as β/(γ+k) for k from 0, and requires βc > 1.
func (s *situation) inverse() (beta, gamma float64) {
	step, tau := s.Settings.Number("step"), s.Settings.Number("tau")
	s.presumeSchedule(engine.Inverse)
	s.presumeUniform()
	s.presumeStart()
	s.rate = rate{power: true, value: -1, offset: tau + s.clock()}
	s.require(step*tau*s.C > 1, term{"β", step * tau}, ">", term{"1/c", 1 / s.C}, "take tau="+above(2/(s.C*step)))
	s.let("L", s.L)
	s.let("c", s.C)
	return s.let("β", step*tau), s.let("γ", tau+s.clock())
}

// inverseFrom is the schedule with βc = 2, which makes the bound least.
func inverseFrom(step, c float64) string {
	return "schedule=inverse,step=" + format.Exact(step) + ",tau=" + format.Exact(2/(c*step))
}

var diminishing = theorem{
	name:     "SGD with a diminishing step (Bottou et al. 4.7)",
	quantity: gap,
	symbols:  "E gap ν gap₀ β γ k α₁ c L M_b M M_G b",
	state: func(s *situation) {
		beta, gamma := s.inverse()
		m, mg := s.noise()
		s.requireStep("α₁", beta/gamma, 1/(s.L*mg), "1/(L·M_G)")
		nu := max(beta*beta*s.L*m/(2*(beta*s.C-1)), gamma*s.let("gap₀", s.start.Gap))
		s.let("ν = max{β²L·M_b/(2(βc − 1)), γ·gap₀}", nu)
		s.statement = fmt.Sprintf("E gap ≤ ν/(γ + k) = %s/(%s + k)", num(nu), num(gamma))
		s.bound = func(k float64) (float64, bool) { return nu / (gamma + k), true }
	},
	recommend: func(s *situation) string {
		_, mg := s.noise()
		return inverseFrom(1/(s.L*mg), s.C)
	},
}

var proximal = theorem{
	name:     "Proximal SGD (lecture, Theorem 5)",
	quantity: distance,
	symbols:  "E w w* w₀ β γ k α₁ c L M_b M b",
	state: func(s *situation) {
		beta, gamma := s.inverse()
		m, mg := s.noise()
		s.presume(mg == 1, "an M that bounds the whole variance", "this loss has no such M")
		s.requireStep("α₁", beta/gamma, 1/(2*s.L), "1/(2L)")
		top := max(4*beta*beta*m/(beta*s.C-1), gamma*s.let("‖w₀ − w*‖²", s.start.Distance))
		s.statement = fmt.Sprintf("E‖w − w*‖² ≤ max{4β²M_b/(βc − 1), γ‖w₀ − w*‖²}/(γ + k) = %s/(%s + k)",
			num(top), num(gamma))
		s.bound = func(k float64) (float64, bool) { return top / (gamma + k), true }
	},
	recommend: func(s *situation) string { return inverseFrom(1/(2*s.L), s.C) },
}

var nonconvex = theorem{
	name:     "SGD without convexity (Bottou et al. 4.8)",
	quantity: meanSquaredGradient,
	symbols:  "E ∇F F w₀ k α L M_b M M_G b c",
	state: func(s *situation) {
		s.presume(s.Smooth, "a smooth model", s.problem.restoringL())
		if !s.Smooth {
			return
		}
		if !s.Convex {
			s.theorem += ", with estimated constants"
		}
		alpha, l, first := s.step(), s.let("L", s.L), s.let("F(w₀)", s.start.Objective)
		m, mg := s.noise()
		s.presumeSchedule(engine.Fixed)
		s.presumeUniform()
		s.presume(!math.IsNaN(m) && mg < math.Inf(1), "a bounded variance", s.problem.restoringC())
		if !s.holds() {
			return
		}
		s.requireStep("α", alpha, 1/(l*mg), "1/(L·M_G)")
		s.floor, s.rate = alpha*l*m, rate{power: true, value: -1}
		s.statement = fmt.Sprintf("E mean ‖∇F‖² ≤ αL·M_b + 2F(w₀)/(αk) = %s + %s/k", num(s.floor), num(2*first/alpha))
		if s.Convex {
			s.statement += "; a bound on the gap needs c > 0: " + s.problem.restoringC()
		}
		s.bound = func(k float64) (float64, bool) { return s.floor + 2*first/(k*alpha), k > 0 }
	},
	recommend: largestSafeStep,
}

// With M_V above 0 the proof goes through for α ≤ 1/(L·M_G), as that of BCN 4.6 does.
var geometricNoise = theorem{
	name:     "Geometric noise decay (lecture, Theorem 6)",
	quantity: gap,
	symbols:  "E gap ω gap₀ ζ k α c L M_b M M_G b",
	state: func(s *situation) {
		alpha, l, c := s.step(), s.let("L", s.L), s.let("c", s.C)
		zeta := s.let("ζ", 1/s.Settings.Number("growth"))
		m, mg := s.noise()
		s.presumeForm(s.Settings.Text("rule") == "geometric", "rule=geometric", "enter changes the rule")
		s.presume(zeta < 1, "a growing batch", "take growth above 1")
		s.presumeNoPenalty()
		s.presumeSchedule(engine.Fixed)
		s.presumeUniform()
		s.presumeStart()
		s.requireStep("α", alpha, 1/(l*mg), "1/(L·M_G)")
		noise := "αL·M_b/c"
		if grown := s.From - s.Begun; grown > 0 { // the batch has been growing since before the last edit
			noise, m = fmt.Sprintf("ζ^%d·%s", grown, noise), m*math.Pow(zeta, float64(grown))
		}
		omega := s.let("ω = max{"+noise+", gap₀}", max(alpha*l*m/c, s.let("gap₀", s.start.Gap)))
		s.rate.value = max(1-alpha*c/2, zeta)
		s.statement = fmt.Sprintf("E gap ≤ ω·max{1 − αc/2, ζ}^k = %s·%s^k", num(omega), factor(s.rate.value))
		s.bound = func(k float64) (float64, bool) { return omega * math.Pow(s.rate.value, k), true }
	},
	recommend: largestSafeStep,
}

// oneSample asks for a batch of one where the lane names no other.
func oneSample(s *situation) string {
	if s.Settings.IsSet("batch") {
		return ""
	}
	return ",batch=1"
}

var svrg = theorem{
	name:     "SVRG (Johnson and Zhang)",
	quantity: gap,
	symbols:  "E gap gap₀ ρ s m α c Lₘ",
	state: func(s *situation) {
		alpha, inner := s.step(), s.let("m", s.Settings.Number("inner"))
		lMax, c, first := s.let("Lₘ", s.LMax), s.let("c", s.C), s.let("gap₀", s.start.Gap)
		s.presumeForm(s.Settings.Text("option") != "a", "option b or c", "take option=b")
		s.presumeForm(s.batch() == 1, "a batch of 1", "take batch=1")
		s.presumeNoPenalty()
		s.presumeSchedule(engine.Fixed)
		s.presumeUniform()
		s.presumeFresh()
		s.presumeStart()
		spare := 1 - 4*alpha*s.LMax
		s.require(spare > 0, term{"α", alpha}, "<", term{"1/(4Lₘ)", 1 / (4 * s.LMax)}, "take step="+below(0.1/s.LMax))
		if spare <= 0 {
			return
		}
		rho := s.let("ρ = (1/(mcα) + 2Lₘα)/(1 − 2Lₘα)", (1/(inner*c*alpha)+2*lMax*alpha)/(1-2*lMax*alpha))
		s.require(rho < 1, term{"ρ", rho}, "<", term{value: 1}, "take inner="+above(math.Ceil(2/(s.C*alpha*spare))))
		s.rate = rate{value: rho, every: inner}
		s.statement = fmt.Sprintf("E gap ≤ ρ^s·gap₀ = %s^s·%s after s cycles of %s", factor(rho), num(first),
			format.Count(inner))
		s.bound = func(k float64) (float64, bool) { return math.Pow(rho, k/inner) * first, math.Mod(k, inner) == 0 }
	},
	recommend: func(s *situation) string {
		options := fixedAt(0.1/s.LMax) + oneSample(s)
		if !s.Settings.IsSet("option") {
			options += ",option=b"
		}
		if s.Settings.Text("inner") == engine.Auto && s.C > 0 {
			options += ",inner=" + format.Exact(math.Ceil(50*s.LMax/s.C)) // ρ = ½
		}
		return options
	},
}

// The paper's step is 1/(2(cn + Lₘ)); a smaller one is that step for a larger Lₘ, which holds too.
// Its D is the first gap without a penalty, and at most that with one.
var saga = theorem{
	name:     "SAGA (Defazio, Bach and Lacoste-Julien)",
	quantity: distance,
	symbols:  "E w w* w₀ gap gap₀ k α cₘ n Lₘ c",
	state: func(s *situation) {
		alpha, n := s.step(), s.let("n", float64(s.Samples))
		lMax, c := s.let("Lₘ", s.LMax), s.let("cₘ", s.SampleC)
		s.presumeForm(s.SampleC > 0, "strong convexity in each sample", s.problem.restoringC())
		s.presumeForm(s.batch() == 1, "a batch of 1", "take batch=1")
		s.presumeSchedule(engine.Fixed)
		s.presumeUniform()
		s.presumeFresh()
		s.presumeStart()
		s.requireStep("α", alpha, 1/(2*(c*n+lMax)), "1/(2(cₘn + Lₘ))")
		first := s.let("‖w₀ − w*‖²", s.start.Distance) + 2*alpha*n*s.let("gap₀", s.start.Gap)
		s.rate.value = max(1-alpha*c, 0)
		s.statement = fmt.Sprintf("E‖w − w*‖² ≤ (1 − αcₘ)^k·(‖w₀ − w*‖² + 2αn·gap₀) = %s^k·%s", factor(s.rate.value),
			num(first))
		s.bound = func(k float64) (float64, bool) { return math.Pow(s.rate.value, k) * first, true }
	},
	recommend: func(s *situation) string {
		if s.SampleC == 0 {
			return fixedAt(1/(3*s.LMax)) + oneSample(s)
		}
		return fixedAt(1/(2*(s.SampleC*float64(s.Samples)+s.LMax))) + oneSample(s)
	},
}

var averaging = theorem{
	name:     "Averaging (Polyak and Juditsky)",
	quantity: distance,
	symbols:  "E w w* k p c",
	state: func(s *situation) {
		p := s.Settings.Number("power")
		s.presumeNoPenalty()
		s.presumeSchedule(engine.Power)
		s.presumeUniform()
		if p > 0.5 && p < 1 {
			s.judge(true, "½ < p = "+format.Exact(p)+" < 1", "")
		} else {
			s.judge(false, "½ < p < 1, but p = "+format.Exact(p), "take power=0.75")
		}
		s.rate = rate{power: true, value: -p, offset: s.Settings.Number("tau") + s.clock()}
		s.statement = "in the long run the iterate's E‖w − w*‖² falls as k^−" + num(p) + "; this is a rate, not a bound"
		if s.Settings.Method().Scheme == engine.AveragedStep {
			s.rate.value = -1
			s.statement = "in the long run the average's E‖w − w*‖² falls as 1/k; this is a rate, not a bound"
		}
	},
	recommend: func(s *situation) string {
		_, mg := s.noise()
		return "schedule=power,step=" + format.Exact(1/(s.L*mg))
	},
}
