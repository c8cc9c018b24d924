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
	optimum, floor := s.optimum(ctx), 0.0
	if !math.IsNaN(optimum) {
		floor = optimum
	}
	least := max(math.Abs(floor)*roundingOfOptimum, math.Abs(start)*roundingOfStart, math.SmallestNonzeroFloat32)
	logGap := func(loss float64) float64 {
		switch {
		case s.metric == ValAccuracy: // an error rate may well be 0
			return loss
		case math.IsNaN(optimum) && loss < -least: // the scale goes on, mirrored, for a loss that can be negative
			return 2*math.Log(least) - math.Log(-loss)
		}
		return math.Log(max(loss-floor, least))
	}
	curve := r.curve(s.metric)
	if s.reach != nil {
		target := floor + s.metric.flipAccuracy(*s.reach)
		at := slices.IndexFunc(curve, func(loss float64) bool { return loss <= target })
		if at < 0 {
			return search.Score{math.Log(failurePenalty * s.mostEvals(r)), logGap(r.loss(s.metric))}
		}
		return search.Score{math.Log(max(r.Evals[at], 1)), logGap(curve[at])}
	}
	if s.metric == ValAccuracy { // many settings get the same rows right
		return search.Score{r.loss(s.metric), r.ValLoss}
	}
	var score search.Score
	for _, loss := range slices.Backward(curve) {
		score = append(score, logGap(loss))
	}
	return score
}

// optimum is the least value that the metric can have, or NaN if that is not known.
func (s *Sweep) optimum(ctx context.Context) float64 {
	if s.metric != Objective {
		return math.NaN()
	}
	best, _ := s.lab.Optimum(ctx)
	if best == nil {
		return math.NaN()
	}
	return best.Value
}

// mostEvals is the work that a run may take. A budget of epochs gives every setting the same, though
// each overshoots it by part of an iteration.
func (s *Sweep) mostEvals(r Result) float64 { return min(r.GradEvals, s.budget().Evals) }
