package view

import (
	"context"
	"fmt"
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race/metrics"
	"sgdtui/themes"
	"sgdtui/tui/scene"
)

// IterationPage shows the selected lane's next iteration: its listing, and a picture of its step.
const IterationPage Page = 40

func init() {
	register(page{
		Page: IterationPage, name: "iteration", title: "Iteration", draw: (*drawing).iterationPage,
		studies: iterationStudies, terms: (*drawing).iterationTerms, rows: always(21),
	})
}

func always(rows int) func(*State) int { return func(*State) int { return rows } }

func iterationStudies(s *State) []Study {
	frame, lane, before := s.Frame, s.Lane().Number, studied[scene.Iteration](s, "iteration")
	return []Study{newStudy("iteration", [2]any{frame.Lab, lane}, func(ctx context.Context) *scene.Iteration {
		return scene.NewIteration(ctx, frame, lane, before)
	})}
}

// Steps reports whether the view shows the next iteration, so that stepping is the thing to do.
func (s *State) Steps() bool {
	return s.ShowsRace() && (s.page().Page >= IterationPage || s.showsNetwork())
}

// rests reports whether the race stands still, so that what it draws next can be read.
func (s *State) rests() bool { return s.Status.Paused || s.Frame.Done }

func (d *drawing) iterationPage(body canvas.Area) {
	it := studied[scene.Iteration](d.State, "iteration")
	if it == nil || d.laneIndex(it.Lane) < 0 {
		d.notice(body, "Rehearsing the next iteration…")
		return
	}
	left, right := body.SplitLeft(body.Width()/2-2, 2)
	listing, chart := left, left.Sub(0, 0, 0, 0)
	if spare := left.Height() - d.listingHeight(it, left.Width()) - 1; spare >= sideChartHeight {
		listing, chart = left.SplitBottom(min(spare, left.Height()/2))
	}
	d.panel(listing, func(area canvas.Area) { d.listing(area, it) })
	d.panel(right, func(area canvas.Area) { d.step(area, it) })
	if d.Has(metrics.GradVariance) {
		d.panel(chart, func(area canvas.Area) { d.plotRace(area, d.chart(metrics.GradVariance, d.stacked())) })
	}
}

// iterationTerms are left out of print, where the listing has them.
func (d *drawing) iterationTerms() []term {
	it := studied[scene.Iteration](d.State, "iteration")
	if it == nil || d.printing {
		return nil
	}
	return append(namesIn(it), term{"∇F", "the true gradient, from all rows"})
}

// step draws the gradients, with what they are beneath.
func (d *drawing) step(area canvas.Area, it *scene.Iteration) {
	if it.Step == nil {
		d.notice(area, "There is no step to draw: the iteration fails, or its numbers are not finite.")
		return
	}
	legend := d.stepLegend(it, area.Width())
	d.plot(beneath(area, legend), d.stepPicture(it))
}

func (d *drawing) stepPicture(it *scene.Iteration) *picture.Panel {
	s, t, color := it.Step, d.Theme, d.lanes[d.laneIndex(it.Lane)].Color
	p := &picture.Panel{
		Title: "The step", EqualScales: true, Bare: true,
		X: Axis{Min: -s.Reach, Max: scene.StepAhead * s.Reach}, Y: Axis{Min: -s.Reach, Max: s.Reach},
	}
	if s.Cloud != nil && s.Shown < 0.995 {
		p.Note = fmt.Sprintf("shows %.0f%% of the noise", 100*s.Shown)
	}
	origin, tip := picture.Point{}, picture.Point{X: s.Gradient}
	if hasRuler(s) {
		p.Shapes = append(p.Shapes, picture.Path{Points: picture.Disc{At: tip, Radius: s.PlainNoise}.Rim(), Color: t.Dim, Stroke: picture.Dashed})
	}
	if s.Noise > 0 {
		p.Shapes = append(p.Shapes, picture.Disc{At: s.Centre, Radius: s.Noise, Color: color, Opacity: 0.13},
			picture.Points{Points: s.Cloud, Color: color, Opacity: 0.5, Size: 0.9})
	}
	if s.Noise > 0 && s.Noise < s.Reach/8 {
		p.Shapes = append(p.Shapes, d.magnifiedCloud(s, color)...)
	}
	name, side := "g", math.Copysign(1, s.Drawn.Y)
	if !s.Estimated {
		name = "−move"
	}
	p.Shapes = append(p.Shapes,
		picture.Path{Points: []picture.Point{origin, s.Drawn}, Color: color, Arrow: true, Weight: 1.1},
		picture.Path{Points: []picture.Point{origin, tip}, Color: t.Text, Arrow: true, Weight: 1.1})
	if s.Gradient < s.Reach/8 || d.inCells() { // an arrow's head would not show
		p.Shapes = append(p.Shapes, picture.Points{Points: []picture.Point{s.Drawn}, Color: color, Marker: '●', Size: 0.9},
			picture.Points{Points: []picture.Point{tip}, Color: t.Text, Marker: '◆', Size: 0.7})
	}
	// A draw that leaves the picture is named where it does.
	within := min(1, 0.97*p.Y.Max/math.Abs(s.Drawn.Y), 0.97*max(p.X.Max/s.Drawn.X, p.X.Min/s.Drawn.X))
	p.Shapes = append(p.Shapes,
		picture.Label{At: tip, Text: "∇F", Color: t.Text, Bold: true, Offset: picture.Point{X: 1, Y: -side}},
		picture.Label{At: picture.Point{X: within * s.Drawn.X, Y: within * s.Drawn.Y}, Text: name, Color: color, Bold: true, Offset: picture.Point{X: 1, Y: side}})
	return p
}

// magnifiedCloud shows a cloud that has shrunk under a lens, in a corner of the picture.
func (d *drawing) magnifiedCloud(s *scene.Step, color themes.Color) []picture.Shape {
	lens := picture.Disc{At: picture.Point{X: (scene.StepAhead - 0.42) * s.Reach, Y: 0.58 * s.Reach},
		Radius: 0.4 * s.Reach}
	times := number.Round(lens.Radius/(1.4*s.Noise), 1)
	cloud := picture.Points{Color: color, Opacity: 0.7, Size: 0.9}
	for _, at := range s.Cloud {
		if x, y := times*(at.X-s.Centre.X), times*(at.Y-s.Centre.Y); math.Hypot(x, y) < lens.Radius {
			cloud.Points = append(cloud.Points, picture.Point{X: lens.At.X + x, Y: lens.At.Y + y})
		}
	}
	nearest := lens.Radius / math.Hypot(s.Centre.X-lens.At.X, s.Centre.Y-lens.At.Y)
	rim := picture.Point{X: lens.At.X + nearest*(s.Centre.X-lens.At.X), Y: lens.At.Y + nearest*(s.Centre.Y-lens.At.Y)}
	return []picture.Shape{
		picture.Path{Points: []picture.Point{s.Centre, rim}, Color: color, Stroke: picture.Dotted, Weight: 0.6},
		picture.Path{Points: lens.Rim(), Color: color, Weight: 0.5},
		picture.Disc{At: lens.At, Radius: times * s.Noise, Color: color, Opacity: 0.13},
		cloud,
		picture.Label{
			At: picture.Point{X: lens.At.X + lens.Radius, Y: lens.At.Y - lens.Radius}, Text: "×" + format.Short(times),
			Color: color, Align: picture.Right, Offset: picture.Point{Y: -0.5},
		},
	}
}

// hasRuler reports whether plain SGD's noise differs from the method's own.
func hasRuler(s *scene.Step) bool { return math.Abs(s.PlainNoise-s.Noise) > 1e-6*s.PlainNoise }

// stepLegend keeps lines blank where a method has no use for them, so that the picture keeps its size.
func (d *drawing) stepLegend(it *scene.Iteration, width int) []textLine {
	s, t, color := it.Step, d.Theme, d.lanes[d.laneIndex(it.Lane)].Color
	entry := func(symbol string, style canvas.Style, value string, wordings ...string) textLine {
		text := firstFitting(width-5-canvas.Width(value), wordings...)
		return textLine{{fmt.Sprintf("%-3s ", symbol), style}, {text + " ", canvas.Ink(t.Dim)}, {value, canvas.Ink(t.Text)}}
	}
	angle := fmt.Sprintf("%.0f° off", s.Angle)
	lines := []textLine{entry("∇F", canvas.Strong(t.Text), format.Number(s.Gradient), "the true gradient, from all rows: length", "true gradient, length"), nil, nil, nil}
	if !s.Estimated {
		lines[1] = entry("→", canvas.Strong(color), angle, "the opposite of the move, not to scale:", "−move, not to scale:")
		return lines
	}
	lines[1] = entry("g", canvas.Strong(color), angle, "the estimate that is drawn:", "the estimate drawn:")
	noise := format.Number(s.Noise)
	if s.Sampled {
		noise = "~" + noise
	}
	lines[2] = entry("·:·", canvas.Strong(color), noise, "g from other batches; the disc is √variance,", "other batches; disc √variance", "other batches, √var.")
	if s.Noise == 0 {
		lines[2] = entry("", canvas.Ink(t.Dim), "", "any batch would give this g")
	}
	if s.Noise > 0 && d.withoutReplacement() {
		lines = append(lines, entry("", canvas.Ink(t.Dim), "", "other batches are drawn with replacement", "as if with replacement"))
	}
	if hasRuler(s) {
		lines[3] = entry("╌╌", canvas.Ink(t.Dim), format.Number(s.PlainNoise), "plain SGD's √variance at this point,", "plain SGD's here,")
	}
	return lines
}
