// Package geometry draws an objective as a place, with the lanes' paths over it: a curve for one weight,
// contours for two, and for more the plane in which the lanes move most.
package geometry

import (
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/charts"
	"sgdtui/tui/view/look"
)

// eachTrack visits the tracks of the lanes that are still there, the selected one last.
func eachTrack(l *look.Look, tracks []scene.Track, visit func(track scene.Track, lane *charts.Lane)) {
	for _, selected := range []bool{false, true} {
		for _, track := range tracks {
			if lane := l.Lane(track.Lane); lane != nil && (lane == l.Selected) == selected {
				visit(track, lane)
			}
		}
	}
}

func laneKeys(l *look.Look, tracks []scene.Track) (keys []picture.Key) {
	for _, lane := range l.Lanes {
		key := picture.Key{Symbol: string(lane.Marker), Text: lane.Name, Color: lane.Color}
		if slices.ContainsFunc(tracks, func(t scene.Track) bool { return t.Lane == lane.Number && t.Iterates != nil }) {
			keys = append(keys, picture.Key{Symbol: "·:·", Text: "iterates", Color: lane.Color})
			key.Text += ", their average"
		}
		keys = append(keys, key)
	}
	return keys
}

// latestIterates is how many of a cloud of iterates are joined, so that they are seen to move.
const latestIterates = 24

// trackShapes is a lane's path. One that wanders is a cloud, which hides nothing, and an average is drawn
// boldly over the cloud of its iterates.
func trackShapes(t *themes.Theme, track scene.Track, color themes.Color) []picture.Shape {
	cloud := func(iterates []picture.Point) []picture.Shape {
		latest := iterates[max(len(iterates)-latestIterates, 0):]
		return []picture.Shape{
			picture.Points{Points: iterates, Color: color, Opacity: 0.4, Size: 0.7},
			picture.Path{Points: latest, Color: color, Weight: 0.5, Opacity: 0.7},
		}
	}
	switch {
	case track.Iterates != nil:
		return append(cloud(track.Iterates),
			picture.Marker(track.Iterates[len(track.Iterates)-1], '○', color, 1),
			picture.Path{Points: track.Points, Color: color.Mix(t.Text, 0.6), Weight: 1.2})
	case wanders(track.Points):
		return append(cloud(track.Points), picture.Path{Points: track.Points, Color: color, Weight: 0.4, Opacity: 0.3})
	}
	return []picture.Shape{picture.Path{Points: track.Points, Color: color, Weight: 0.7}}
}

// Solid ink would be a blot on a path of more than blotPoints that is blotLength times as long as its reach.
const blotPoints, blotLength = 200, 30

func wanders(path []picture.Point) bool {
	length, reach := 0.0, 0.0
	for i, at := range path[1:] {
		length += at.Distance(path[i])
		reach = max(reach, at.Distance(path[0]))
	}
	return len(path) > blotPoints && length > blotLength*reach
}

// start marks where a path begins, with a name so many lines above it.
func start(t *themes.Theme, at picture.Point, up float64) []picture.Shape {
	return []picture.Shape{
		picture.Marker(at, '+', t.Text, 1),
		picture.Label{At: at, Text: "start", Color: t.Text, Align: picture.Middle, Up: up},
	}
}

// mostNamed is how many minima of one kind have their places in the legend.
const mostNamed = 2

// addMinima marks those that were found of a problem file. show gives one's place in the picture, and in words.
func addMinima(
	p *picture.Panel, t *themes.Theme, found []scene.Minimum, show func(scene.Minimum) (picture.Point, string),
) {
	for _, least := range []bool{true, false} {
		points, name := picture.Points{Marker: '×', Color: t.Text, Size: 1.1}, "local minimum"
		if least {
			points.Marker, name = '★', "least"
		}
		var places []string
		for _, minimum := range found {
			if minimum.Least == least {
				at, text := show(minimum)
				points.Points, places = append(points.Points, at), append(places, text)
			}
		}
		if places == nil {
			continue
		}
		if len(places) <= mostNamed {
			name += " at " + strings.Join(places, " and ")
		}
		p.Add(points)
		p.AddKey(string(points.Marker), name, t.Text)
	}
}

// coordinate leaves out digits that are too small for a picture of the span to show.
func coordinate(x float64, span picture.Span) string {
	if math.Abs(x) < 1e-4*span.Length() {
		return "0"
	}
	return format.Number(x)
}
