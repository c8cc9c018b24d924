package sweep

import (
	"math"
	"slices"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/config"
)

// pilotFolder, within a sweep's, holds the sweep that sets its target.
const pilotFolder = "target-setting"

// pilotShare is the part of the budget in which a target is set. AlgoPerf gives its entrants a third longer
// than the methods that set theirs.
const pilotShare = 0.75

// Pilot is the sweep that can set this one's target: some of its lanes, tuned for their end, on a part of its
// budget. It shares this sweep's problem, and needs no closing.
func (s *Sweep) Pilot(isBaseline func(lane int) bool) (*Sweep, error) {
	pilot := *s
	pilot.reach = nil
	pilot.spec.Lanes = slices.DeleteFunc(slices.Clone(s.spec.Lanes), func(l config.Lane) bool {
		return !isBaseline(l.Number)
	})
	pilot.grid, pilot.spec.LastLane = s.grid.Among(pilot.methods()), 0
	pilot.spec.Epochs *= pilotShare
	if s.spec.Iters != nil {
		pilot.spec.Iters = new(partOf(s.budget(), pilotShare).Iterations)
	}
	return &pilot, pilot.claimFolder(s.folder.join(pilotFolder))
}

// Aim has the sweep tune and rank by the work to a target, as [Plan.Reach] does.
func (s *Sweep) Aim(reach float64) { s.reach = &reach }

// BestReach is a target, in the terms of [Plan.Reach]: the best method's median, over the fresh seeds, of the
// best value that a run reached. It is rounded so that it is easy to cite, and false if no method is ranked.
func (o *Outcome) BestReach() (float64, bool) {
	best := math.Inf(1)
	for _, s := range o.rankedStandings() {
		best = min(best, number.Median(s.each(func(r Result) float64 { return r.lowest(o.Metric) })))
	}
	switch {
	case !number.IsFinite(best):
		return 0, false
	case o.ByGap(): // below the bottom, rounding decides
		return roundedUp(max(best-o.Optimum, number.Round(o.Bottom-o.Optimum, 1)), 2), true
	case o.Metric == ValAccuracy:
		return max(-roundedUp(-o.Metric.flipAccuracy(best), 3), 0.001), true
	case math.Abs(best) < o.nearZero():
		return o.nearZero(), true
	}
	return roundedUp(best+math.Abs(best)*convergedWithin, 3), true // so that rounding does not decide
}

// roundedUp is the least number of so many digits that is x or more.
func roundedUp(x float64, digits int) float64 {
	rounded := number.Round(x, digits)
	if rounded < x {
		rounded = number.Round(rounded+math.Pow10(int(math.Floor(math.Log10(math.Abs(x))))-digits+1), digits)
	}
	return rounded
}
