package scene

import (
	"sgdtui/internal/kernel"
	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/metrics"
)

// Track is where a lane's first seed has been. In a problem of one parameter, y is the iteration.
type Track struct {
	Lane   int
	Points []picture.Point // at least one
	Wild   bool
	// Iterates are those of which the Points are the average; nil if the lane reports its iterate.
	Iterates []picture.Point
}

// End is where the lane stands.
func (t Track) End() picture.Point { return t.Points[len(t.Points)-1] }

// placeOf is where one or two weights lie. With one, y is as given.
func placeOf(w []float64, y float64) picture.Point {
	if len(w) > 1 {
		y = w[1]
	}
	return picture.Point{X: w[0], Y: y}
}

// tracksOf is for a problem of one or two parameters.
func tracksOf(frame *race.Frame) (tracks []Track) {
	for _, lane := range frame.Lanes {
		track := Track{Lane: lane.Number, Wild: lane.Runs[0].Now[metrics.Diverged] == 1}
		for i, w := range healthyPoints(lane) {
			iteration := lane.Runs[0].Now[metrics.Iteration]
			if i < len(lane.Trail) {
				iteration = float64(lane.Trail[i].Iteration)
				if iterate := lane.Trail[i].Iterate; iterate != nil {
					track.Iterates = append(track.Iterates, placeOf(iterate, iteration))
				}
			}
			track.Points = append(track.Points, placeOf(w, iteration))
		}
		if len(track.Points) > 0 {
			tracks = append(tracks, track)
		}
	}
	return tracks
}

// A lane that has diverged is followed until its weights are about so many times as long as at its start.
const blownUp = 10

// healthyPoints is a lane's trail and present weights, up to where they blow up.
func healthyPoints(lane race.LaneFrame) [][]float64 {
	var points [][]float64
	for _, waypoint := range lane.Trail {
		points = append(points, waypoint.Weights)
	}
	points = append(points, lane.Runs[0].Weights)
	limit := 1e100
	if lane.Runs[0].Now[metrics.Diverged] == 1 {
		limit = min(limit, blownUp*blownUp*(1+kernel.Dot(points[0], points[0])))
	}
	for i, w := range points {
		if !(kernel.Dot(w, w) < limit) {
			return points[:i]
		}
	}
	return points
}
