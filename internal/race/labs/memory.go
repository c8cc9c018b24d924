package labs

import (
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/sysmem"
	"sgdtui/solvers"
)

// A race of many lanes and seeds keeps fewer rows of each, down to leastRows.
const (
	historyBytes = 1 << 30
	leastRows    = 128
	rowBytes     = 10 * int(metrics.Logged) // with the room that append leaves; the few lanes that log take more
)

// CheckpointBytes is the memory that all checkpoints share. Any state can be rebuilt from the
// start, so they only save time.
const CheckpointBytes = 192 << 20

// A trail has at most maxWaypoints, and fewer if they would pass trailValues numbers in all.
const (
	maxWaypoints   = 256
	minWaypoints   = 12
	planeWaypoints = 4096 // a path in the plane is drawn as it is, and thinning would hide a zigzag
	trailValues    = 1 << 19
)

// MostWaypoints is the length of a full trail, for so many weights.
func MostWaypoints(dim int) int {
	if dim <= 2 {
		return planeWaypoints
	}
	return min(max(trailValues/dim, minWaypoints), maxWaypoints)
}

// RowsKept is how many rows each run may hold, so that all of them together stay near historyBytes.
func RowsKept(s config.Spec) int {
	return min(max(historyBytes/rowBytes/max(len(s.Lanes)*s.Seeds, 1), leastRows), metrics.MaxRows)
}

// footprint is about how many bytes the race holds at most: its solvers, their reported weights,
// their rows and the summaries of those, the trails and the checkpoints.
func footprint(s config.Spec, shape solvers.Shape) int64 {
	// Rows count three times: while they are thinned, a frame still holds the old ones, as does garbage.
	weights, rows := 8*int64(shape.Dim), 3*int64(RowsKept(s)*rowBytes)
	bytes := int64(CheckpointBytes)
	for _, lane := range s.Lanes {
		solver := int64(0)
		for _, stretch := range lane.Stretches() {
			solver = max(solver, stretch.Settings.Footprint(shape))
		}
		bytes += (solver+weights+rows)*int64(s.Seeds) + 4*rows + int64(MostWaypoints(shape.Dim))*weights
	}
	return bytes
}

func (lab *Lab) checkMemory(spec config.Spec) error {
	return sysmem.Check("this race", footprint(spec, lab.Train.Shape()))
}
