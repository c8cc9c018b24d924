package race

// Waypoint is where a run's reported weights once stood. Its weights are never changed.
type Waypoint struct {
	Iteration int64
	Weights   []float64
}

// A trail has at most maxWaypoints, and fewer if they would pass trailValues numbers in all.
const (
	maxWaypoints   = 256
	minWaypoints   = 12
	planeWaypoints = 4096 // a path in the plane is drawn as it is, and thinning would hide a zigzag
	trailValues    = 1 << 19
)

func mostWaypoints(dim int) int {
	if dim <= 2 {
		return planeWaypoints
	}
	return min(max(trailValues/dim, minWaypoints), maxWaypoints)
}

// extendTrail notes the weights of the row just recorded. When the trail is full every other
// waypoint goes, and new ones come half as often, so that it always spans the whole run.
func (r *run) extendTrail() {
	if r.skipped++; r.skipped < r.trailStride {
		return
	}
	r.skipped = 0
	if len(r.trail) >= mostWaypoints(len(r.weights)) {
		kept := make([]Waypoint, 0, len(r.trail))
		for i := 0; i < len(r.trail); i += 2 {
			kept = append(kept, r.trail[i])
		}
		r.trail, r.trailStride = kept, 2*max(r.trailStride, 1)
	}
	r.trail = append(r.trail, Waypoint{int64(r.now[Iteration]), r.weights})
}
