package sweep

import (
	"context"
	"math"
	"slices"

	"sgdtui/internal/search"
)

// Below these shares of the optimum and of the starting objective, a gap is rounding.
const (
	roundingOfOptimum = 2e-14
	roundingOfStart   = 1e-15
)

// score is a trial as the search sees it, on a log scale, so that seeds count by their geometric mean.
// That is its final gap or metric, and then the earlier ones. With a target, the work to it comes first.
func (s *Sweep) score(ctx context.Context, r Result, start float64) search.Score {
	if r.Stage == Scouting && r.finished() { // scouts show where steps work at all, whatever the metric
		return search.Score{r.Objective}
	}
	if !r.finished() || !(r.loss(s.metric) < math.Inf(1)) {
		return nil
	}
	floor := s.floor(ctx)
	least := max(math.Abs(floor)*roundingOfOptimum, math.Abs(start)*roundingOfStart, math.SmallestNonzeroFloat32)
	logGap := func(loss float64) float64 { return math.Log(max(loss-floor, least)) }
	curve := r.curve(s.metric)
	if s.reach != nil {
		at := slices.IndexFunc(curve, func(loss float64) bool { return loss <= floor+*s.reach })
		if at < 0 {
			return search.Score{math.Log(failurePenalty * s.mostEvals(r)), logGap(r.loss(s.metric))}
		}
		return search.Score{math.Log(max(r.Evals[at], 1)), logGap(curve[at])}
	}
	var score search.Score
	for _, loss := range slices.Backward(curve) {
		score = append(score, logGap(loss))
	}
	return score
}

// floor is the least value that the metric can have, as far as is known.
func (s *Sweep) floor(ctx context.Context) float64 {
	if s.metric != Objective {
		return 0
	}
	best, _ := s.lab.Optimum(ctx)
	if best == nil {
		return 0
	}
	return best.Value
}

// mostEvals is the work that a run may take. A budget of epochs gives every setting the same, though
// each overshoots it by part of an iteration.
func (s *Sweep) mostEvals(r Result) float64 { return min(r.GradEvals, s.budget().Evals) }
