package theory

import (
	"sgdtui/internal/kernel/number"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// Stretch is a run of iterations with the same settings.
type Stretch struct {
	From     int64 // iterations done when it starts
	Settings solvers.Settings
	Change   string // the edits made at From, joined; empty for an unedited start
	// The iterations done when its method last started afresh, and when its schedule did.
	Begun, Scheduled int64
}

// Point is what was measured of a run, or of the mean of several, after some iterations.
// A value that does not apply is [number.Absent].
type Point struct {
	Iteration, Epochs, Seconds float64
	Objective, Gap, Distance   float64
	SquaredGradient            float64 // ‖∇F‖²
}

// Follower applies the theorems to one run, whose points it must be shown in order. Each stretch
// starts its theorem again from the point at its edit.
type Follower struct {
	constants *Constants
	ahead     []Stretch

	claim *claim
	from  float64
}

// Follow starts on a run that has these stretches.
func (c *Constants) Follow(stretches []Stretch) *Follower {
	return &Follower{constants: c, ahead: stretches}
}

// Bound gives the bound at a point and the name of what it bounds, which is empty where there is none.
func (f *Follower) Bound(at Point) (bound float64, of string) {
	for len(f.ahead) > 0 && float64(f.ahead[0].From) <= at.Iteration {
		start := at
		f.from = float64(f.ahead[0].From)
		if f.from < at.Iteration { // the edit's own row was thinned away
			start.Gap, start.Distance, start.Objective = number.Absent(), number.Absent(), number.Absent()
		}
		if len(f.ahead) == 1 || float64(f.ahead[1].From) > at.Iteration {
			f.claim = apply(f.constants, f.ahead[0], start)
		}
		f.ahead = f.ahead[1:]
	}
	bound, ok := f.claim.at(at.Iteration - f.from)
	if !ok {
		return 0, ""
	}
	if f.claim.quantity == gap {
		bound = max(bound, f.constants.Optimum.Precision) // as the gap itself is
	}
	return bound, f.claim.quantity.name
}

// MayBound reports, without finding the constants, whether a theorem could bound these settings.
func (p Problem) MayBound(settings solvers.Settings) bool {
	t := choose(&situation{Constants: &Constants{problem: p}, Settings: settings})
	fixed := settings.Text("schedule") == string(engine.Fixed)
	return t != nil && p.smooth() && (p.convex() || t == &nonconvex && fixed)
}
