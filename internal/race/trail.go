package race

import (
	"context"
	"slices"

	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// Waypoint is where a run's reported weights once stood. Its weights are never changed.
type Waypoint struct {
	Iteration int64
	Weights   []float64
	// Iterate is where the method stood, if it reports the average of its iterates. It is kept only
	// where paths are drawn as they are.
	Iterate []float64
}

// extendTrail notes the weights of the row just recorded. When the trail is full every other
// waypoint goes, and new ones come half as often, so that it always spans the whole run.
func (r *run) extendTrail() {
	r.skipped++
	if r.skipped < r.trailStride {
		return
	}
	r.skipped = 0
	if len(r.trail) >= labs.MostWaypoints(len(r.weights)) {
		kept := make([]Waypoint, 0, len(r.trail))
		for i := 0; i < len(r.trail); i += 2 {
			kept = append(kept, r.trail[i])
		}
		r.trail, r.trailStride = kept, 2*max(r.trailStride, 1)
	}
	r.trail = append(r.trail, Waypoint{int64(r.now[metrics.Iteration]), r.weights, r.iterate})
}

// hiddenIterate is a [Waypoint]'s Iterate for a solver that reports these weights.
func hiddenIterate(ctx context.Context, solver *solvers.Solver, reported []float64) (iterate []float64) {
	if len(reported) > 2 || solver.Settings().Method().Scheme != engine.AveragedStep {
		return nil
	}
	iterate = make([]float64, len(reported))
	solver.Inspect(ctx, func(_ solvers.Rule, it *solvers.Iteration) { it.ReadW(iterate) })
	if slices.Equal(iterate, reported) {
		return nil
	}
	return iterate
}
