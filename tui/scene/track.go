package scene

import (
	"math"
	"slices"

	"sgdtui/internal/picture"
	"sgdtui/internal/race"
	"sgdtui/internal/race/metrics"
)

// Track is where a lane's first seed has been, in a problem of one or two parameters. With one, y is
// the iteration.
type Track struct {
	Lane   int
	Points []picture.Point
	Wild   bool
	// Iterates are those of which the Points are the average; nil if the lane reports its iterate.
	Iterates []picture.Point
}

func tracksOf(frame *race.Frame) (tracks []Track) {
	for _, lane := range frame.Lanes {
		track := Track{Lane: lane.Number, Wild: lane.Runs[0].Now[metrics.Diverged] == 1}
		for i, w := range healthyPoints(lane) {
			at := picture.Point{X: w[0], Y: lane.Runs[0].Now[metrics.Iteration]}
			if len(w) > 1 {
				at.Y = w[1]
			} else if i < len(lane.Trail) {
				at.Y = float64(lane.Trail[i].Iteration)
			}
			track.Points = append(track.Points, at)
			if i < len(lane.Trail) && lane.Trail[i].Iterate != nil {
				iterate := pointOf(lane.Trail[i].Iterate)
				if len(w) == 1 {
					iterate.Y = at.Y
				}
				track.Iterates = append(track.Iterates, iterate)
			}
		}
		if len(track.Points) > 0 {
			tracks = append(tracks, track)
		}
	}
	return tracks
}

// held is the span, on each axis, of the places that a picture must hold: some fixed ones, and the
// tracks for as long as they stay near those, so that a lane that runs away leaves by the edge.
func held(fixed []picture.Point, tracks []Track) (x, y Span) {
	var xs, ys []float64
	add := func(at picture.Point) { xs, ys = append(xs, at.X), append(ys, at.Y) }
	for _, track := range tracks {
		add(track.Points[0])
	}
	reach := math.Inf(1)
	for _, at := range fixed {
		add(at)
	}
	if len(fixed) > 0 {
		reach = 2 * math.Hypot(slices.Max(xs)-slices.Min(xs), slices.Max(ys)-slices.Min(ys))
	}
	for _, track := range tracks {
		for _, at := range slices.Concat(track.Points, track.Iterates) {
			if !track.Wild && (reach == 0 || math.Hypot(at.X-xs[0], at.Y-ys[0]) <= reach) {
				add(at)
			}
		}
	}
	if xs == nil {
		add(picture.Point{})
	}
	return Span{slices.Min(xs), slices.Max(xs)}, Span{slices.Min(ys), slices.Max(ys)}
}

// rounded widens a span by a margin, and then to multiples of a step, so that it seldom moves.
func (s Span) rounded(step float64) Span {
	return Span{step * math.Floor(s.Min/step-0.6), step * math.Ceil(s.Max/step+0.6)}
}

// stepFor is a power of 2 near a sixteenth of a length.
func stepFor(length float64) float64 {
	if !(length > 1e-100) {
		return 1
	}
	return math.Exp2(math.Round(math.Log2(length / 16)))
}

// bisect finds where something that holds at from stops holding, on the way to to.
func bisect(from, to float64, rounds int, holds func(float64) bool) float64 {
	for range rounds {
		if middle := (from + to) / 2; holds(middle) {
			from = middle
		} else {
			to = middle
		}
	}
	return (from + to) / 2
}
