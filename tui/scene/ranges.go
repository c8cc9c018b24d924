package scene

import (
	"cmp"
	"math"
	"slices"

	"sgdtui/internal/picture"
)

// largest is the greatest size of a number that a picture takes in, so that its square is finite.
const largest = 1e150

// spanWithAir holds the values with a margin, as a share of their range, on each side.
func spanWithAir(values []float64, margin float64) picture.Span {
	s := picture.SpanOf()
	for _, v := range values {
		if math.Abs(v) < largest {
			s.Add(v)
		}
	}
	if s.IsEmpty() {
		return picture.Span{Min: -1, Max: 1}
	}
	air := margin * s.Length()
	if air <= 1e-12*math.Abs(s.Max) {
		air = max(math.Abs(s.Max), 1)
	}
	return s.Padded(air)
}

func bounds(points []picture.Point) (x, y picture.Span) {
	x, y = picture.SpanOf(), picture.SpanOf()
	for _, at := range points {
		x.Add(at.X)
		y.Add(at.Y)
	}
	return x, y
}

// Around is ranges that hold the points with some air, aspect times as wide as high.
func Around(points []picture.Point, aspect float64) (x, y picture.Span) {
	const roominess = 1.28
	x, y = bounds(points)
	size := max(x.Length()/aspect, y.Length(), 1e-9*(math.Abs(x.Max)+math.Abs(y.Max)))
	height := roominess * cmp.Or(size, 1)
	return x.Resized(aspect * height), y.Resized(height)
}

// followed is how far from the start a picture follows a track, in diagonals of the places that it must hold.
const followed = 2

// held is the span, on each axis, of the places that a picture must hold: some fixed ones, and the
// tracks for as long as they stay near those, so that a lane that runs away leaves by the edge.
func held(fixed []picture.Point, tracks []Track) (x, y picture.Span) {
	var places []picture.Point
	for _, track := range tracks {
		places = append(places, track.Points[0])
	}
	places = append(places, fixed...)
	if places == nil {
		return x, y
	}
	x, y = bounds(places)
	reach := followed * math.Hypot(x.Length(), y.Length())
	if len(fixed) == 0 || reach == 0 {
		reach = math.Inf(1)
	}
	for _, track := range tracks {
		for _, at := range slices.Concat(track.Points, track.Iterates) {
			if !track.Wild && at.Distance(places[0]) <= reach {
				x.Add(at.X)
				y.Add(at.Y)
			}
		}
	}
	return x, y
}

// rounded widens a span by a margin, and then to multiples of a step, so that it seldom moves. The step is
// a power of 2 near a sixteenth of the given length.
func rounded(s picture.Span, length float64) picture.Span {
	const margin = 0.6 // in steps
	step := 1.0
	if length > 1e-100 {
		step = math.Exp2(math.Round(math.Log2(length / 16)))
	}
	return picture.Span{Min: step * math.Floor(s.Min/step-margin), Max: step * math.Ceil(s.Max/step+margin)}
}
