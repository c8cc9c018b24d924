package geometry

import (
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/solvers/objective"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/charts"
	"sgdtui/tui/view/look"
)

// headroom is the share of a curve's height that is left above it.
const headroom = 0.15

// Objective is a problem of one weight: its terms and their mean.
func Objective(l *look.Look, line *scene.Line) *picture.Panel {
	heights := picture.Span{Max: highest(line.Whole.Mean)}
	if line.Lab.File() != nil {
		heights = wells(line)
	}
	p := parabolas(l, line, &line.Whole, heights, "region of confusion")
	p.Title = "The objective"
	if line.Whole.Samples != nil {
		p.AddKey("━", "mean", l.Theme.Text)
		p.AddKey("─", "samples", l.Theme.Dim)
	}
	if line.Whole.Batch != nil {
		p.AddKey("─", "next", l.Selected.Color)
	}
	return p
}

func highest(points []picture.Point) (top float64) {
	for _, at := range points {
		top = max(top, at.Y)
	}
	return top
}

// wells is the heights between which a problem file's curve shows its wells and the lanes' start, and
// leaves its steep ends out.
func wells(line *scene.Line) picture.Span {
	wanted, all, within := picture.SpanOf(), picture.SpanOf(), picture.SpanOf()
	for _, minimum := range line.Minima {
		wanted.Add(minimum.X)
	}
	for _, track := range line.Tracks {
		wanted.Add(track.Points[0].X)
	}
	for _, at := range line.Whole.Mean {
		all.Add(at.Y)
		if wanted.Clamp(at.X) == at.X || wanted.Length() == 0 {
			within.Add(at.Y)
		}
	}
	if all.IsEmpty() {
		return picture.Span{Max: 1}
	}
	return picture.Span{Min: all.Min, Max: within.Max + headroom*(within.Max-all.Min)}
}

// CloseUp is the region of confusion, with the samples' minimisers.
func CloseUp(l *look.Look, line *scene.Line) *picture.Panel {
	heights := picture.Span{Max: (1 + headroom) * highest(line.Close.Mean)}
	p := parabolas(l, line, line.Close, heights, "the samples disagree")
	p.Title = "Close up"
	p.AddKey("△", "a sample's minimiser", l.Theme.Dim)
	for i, w := range line.Minimisers {
		if showsSample(l, line, i) {
			p.Add(picture.Marker(picture.Point{X: w, Y: p.Y.Min / 2}, '△', l.Theme.Dim, 0.8))
		}
	}
	return p
}

// showsSample leaves every other one out of cells, whose dots would run together.
func showsSample(l *look.Look, line *scene.Line, i int) bool {
	return !l.InCells || i%2 == 0 || i == len(line.Minimisers)-1
}

// parabolas is the samples' terms and their mean between two heights, with each lane's iterate on that.
func parabolas(l *look.Look, line *scene.Line, s *scene.Section, heights picture.Span, region string) *picture.Panel {
	if !(heights.Length() > 0 && heights.Max < math.MaxFloat64) {
		heights.Max = heights.Min + 1
	}
	heights.Min -= 0.07 * heights.Length() // room for markers on the floor
	t, p := l.Theme, &picture.Panel{X: picture.Axis{Span: s.W, Label: "w"}, Y: picture.Axis{Span: heights}}
	addLandmarks(p, t, line, region)
	for i, sample := range s.Samples {
		if showsSample(l, line, i) {
			p.Add(picture.Path{Points: sample, Color: t.Dim, Weight: 0.5, Opacity: 0.5})
		}
	}
	p.Add(picture.Path{Points: s.Batch, Color: l.Selected.Color, Weight: 0.8, Opacity: 0.95},
		picture.Path{Points: s.Mean, Color: t.Text, Weight: 1.2})
	if line.Optimum != nil {
		p.Add(picture.Marker(*line.Optimum, '★', t.Text, 1.5))
	}
	addMinima(p, t, line.Minima, func(m scene.Minimum) (picture.Point, string) {
		return picture.Point{X: m.X, Y: m.Value}, coordinate(m.X, s.W)
	})
	eachTrack(l, line.Tracks, func(track scene.Track, lane *charts.Lane) {
		p.Add(picture.Marker(line.Iterates[track.Lane], lane.Marker, lane.Color, 1.3))
	})
	return p
}

// addLandmarks adds the region of confusion, with a name if it is given one, and a line at each minimum.
func addLandmarks(p *picture.Panel, t *themes.Theme, line *scene.Line, name string) {
	tall := p.Y.Padded(p.Y.Length())
	shown := picture.Span{Min: max(line.Confusion.Min, p.X.Min), Max: min(line.Confusion.Max, p.X.Max)}
	if shown.Length() > 0 {
		p.Add(picture.Region{Points: picture.Rectangle(shown, tall), Color: t.Dim, Opacity: 0.2})
		if name != "" {
			p.Add(picture.Centred(shown.At(0.5), p.Y.Max, name, t.Text))
		}
	}
	dashed := func(x float64) {
		p.Add(picture.Path{
			Points: picture.Upright(x, tall), Color: t.Dim, Stroke: picture.Dashed, Weight: 0.7, Opacity: 0.5,
		})
	}
	if line.Optimum != nil {
		dashed(line.Optimum.X)
	}
	for _, minimum := range line.Minima {
		dashed(minimum.X)
	}
	if penalty := line.Lab.Problem.Penalty; penalty.Kind == objective.Box {
		for _, x := range []float64{-penalty.Strength, penalty.Strength} {
			p.Add(picture.Path{Points: picture.Upright(x, tall), Color: t.Accent},
				picture.Label{At: picture.Point{X: x, Y: p.Y.At(0.6)}, Text: "box", Color: t.Accent, Right: 1})
		}
	}
}

// Iterates is each lane's one weight, with the iterations running up.
func Iterates(l *look.Look, line *scene.Line) *picture.Panel {
	last := 9.0
	for _, track := range line.Tracks {
		last = max(last, track.End().Y)
	}
	p := &picture.Panel{
		Title: "Iteration", Keys: laneKeys(l, line.Tracks),
		X: picture.Axis{Span: line.Whole.W, Label: "w"}, Y: picture.Axis{Max: picture.RoundUp(1.05 * last)},
	}
	if line.Optimum != nil && !l.HidesOptimum {
		p.AddKey("★", "optimum "+format.Number(line.Optimum.X), l.Theme.Text)
	}
	addLandmarks(p, l.Theme, line, "")
	eachTrack(l, line.Tracks, func(track scene.Track, lane *charts.Lane) {
		p.Add(trackShapes(l.Theme, track, lane.Color)...)
		p.Add(picture.Marker(track.End(), lane.Marker, lane.Color, 1.2))
	})
	return p
}
