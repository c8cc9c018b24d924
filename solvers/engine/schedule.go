package engine

import "math"

// ScheduleKind names a way for the step to change.
type ScheduleKind string

// The schedules, with t = (k−1)/tau.
const (
	Fixed   ScheduleKind = "fixed"   // step
	Inverse ScheduleKind = "inverse" // step/(1 + t)
	Power   ScheduleKind = "power"   // step/(1 + t)^power
	Halving ScheduleKind = "halving" // step/2^⌊t⌋
	Cosine  ScheduleKind = "cosine"  // step·(1 + cos πt)/2, starting over at each whole t
)

// ScheduleNames lists the schedules.
func ScheduleNames() []string {
	return []string{string(Fixed), string(Inverse), string(Power), string(Halving), string(Cosine)}
}

// Schedule gives the step size of each iteration.
type Schedule struct {
	Kind                     ScheduleKind
	Step, Tau, Power, Warmup float64
}

// At is the step of iteration k, counted from 1.
func (s *Schedule) At(k int64) float64 {
	if s.Kind == Fixed && s.Warmup == 0 { // inlined, since a small iteration costs little more than a call
		return s.Step
	}
	return s.varying(k)
}

func (s *Schedule) varying(k int64) float64 {
	alpha, done := s.Step, float64(k-1)
	switch s.Kind {
	case Inverse:
		alpha /= 1 + done/s.Tau
	case Power:
		alpha *= math.Exp(-s.Power * math.Log(1+done/s.Tau)) // math.Pow costs as much as a small iteration
	case Halving:
		alpha *= math.Exp2(-math.Floor(done / s.Tau))
	case Cosine:
		alpha *= (1 + math.Cos(math.Pi*math.Mod(done, s.Tau)/s.Tau)) / 2
	}
	if float64(k) < s.Warmup {
		alpha *= float64(k) / s.Warmup
	}
	return alpha
}
