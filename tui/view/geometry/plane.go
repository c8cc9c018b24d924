package geometry

import (
	"fmt"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/solvers/objective"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/charts"
	"sgdtui/tui/view/look"
)

// Contours is a problem of two weights, with every lane's path.
func Contours(l *look.Look, plane *scene.Plane) *picture.Panel {
	t, penalty := l.Theme, plane.Lab.Problem.Penalty
	p := &picture.Panel{
		Title: "Contours", EqualScales: true, Keys: laneKeys(l, plane.Tracks),
		X: picture.Axis{Span: plane.X, Label: "w₁"}, Y: picture.Axis{Span: plane.Y, Label: "w₂"},
	}
	if plane.Lab.Layers()[0].Biased {
		p.X.Label, p.Y.Label = "weight", "bias"
	}
	if penalty.Kind != objective.NoPenalty {
		p.Title = "Contours without the penalty"
	}
	p.Add(picture.Contours{Grid: plane.Grid, Heights: plane.Heights, Color: t.Dim, Levels: 14})
	if plane.Constraint != nil {
		p.Add(picture.Region{Points: plane.Constraint, Color: t.Accent, Opacity: 0.22},
			picture.Path{Points: plane.Constraint, Color: t.Accent, Weight: 0.7})
		if penalty.Kind == objective.Box {
			p.AddKey("■", "the box |w| ≤ "+format.Number(penalty.Strength), t.Accent)
		} else {
			p.AddKey("■", fmt.Sprintf("%s ball through the optimum", penalty.Kind), t.Accent)
		}
	}
	p.Add(picture.Path{Points: plane.Touching, Color: t.Text, Weight: 0.6, Opacity: 0.8})
	var ends, starts []picture.Shape
	eachTrack(l, plane.Tracks, func(track scene.Track, lane *charts.Lane) {
		p.Add(trackShapes(t, track, lane.Color)...)
		ends = append(ends, picture.Marker(track.End(), lane.Marker, lane.Color, 1.4))
		starts = append(starts, start(t, track.Points[0], 1)...)
	})
	p.Add(ends...)
	landmark := func(at picture.Point, marker rune, name string) {
		p.Add(picture.Marker(at, marker, t.Text, 1.1))
		p.AddKey(string(marker), fmt.Sprintf("%s (%s, %s)", name, format.Number(at.X), format.Number(at.Y)), t.Text)
	}
	if plane.Optimum != nil && !l.HidesOptimum {
		landmark(*plane.Optimum, '★', "optimum")
	}
	if plane.Free != nil {
		landmark(*plane.Free, '×', "unpenalized")
	}
	addMinima(p, t, plane.Minima, func(m scene.Minimum) (picture.Point, string) {
		return m.Point, fmt.Sprintf("(%s, %s)", coordinate(m.X, plane.X), coordinate(m.Y, plane.Y))
	})
	p.Add(starts...)
	return p
}

// Landscape is every lane's path over the loss's contours. It is empty until there is one.
func Landscape(l *look.Look, land *scene.Landscape) *picture.Panel {
	p := &picture.Panel{Title: "Paths over the loss", Bare: true}
	if land == nil {
		return p
	}
	p.X.Span, p.Y.Span = land.X, land.Y
	p.Note = "loss " + format.Digits(slices.Min(land.Heights), 2) + " to " + format.Digits(slices.Max(land.Heights), 2)
	if land.Explained > 0 {
		p.Note = fmt.Sprintf("%.0f%% of the motion · %s", 100*land.Explained, p.Note)
	}
	p.Add(picture.Contours{Grid: land.Grid, Heights: land.Levels, Color: l.Theme.Dim})
	var ends, names []picture.Shape
	for _, track := range land.Tracks {
		if lane := l.Lane(track.Lane); lane != nil {
			p.Add(picture.Path{Points: track.Points, Color: lane.Color, Weight: 0.9})
			ends = append(ends, picture.Marker(track.End(), lane.Marker, lane.Color, 1.3))
			ends = append(ends, start(l.Theme, track.Points[0], -1)...)
			names = append(names, picture.Tag{At: track.End(), Text: lane.Name, Color: lane.Color})
		}
	}
	p.Add(slices.Concat(ends, names)...)
	return p
}
