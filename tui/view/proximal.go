package view

import (
	"context"
	"fmt"
	"math"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/solvers/objective"
	"sgdtui/tui/scene"
)

// ProximalPage takes the selected lane's next step apart: the gradient's half, and the penalty's.
const ProximalPage Page = 70

func init() {
	register(page{
		Page: ProximalPage, name: "proximal", title: "Proximal", draw: (*drawing).proximalPage,
		studies: proximalStudies, terms: (*drawing).proximalTerms, rows: always(22),
		offered: func(s *State) bool { return s.Frame.Lab.Problem.Penalty.Kind != objective.NoPenalty },
	})
}

// proximalAspect is how many times as wide as high the plane of the step is.
const proximalAspect = 1.5

func proximalStudies(s *State) []Study {
	frame, lane, pick := s.Frame, s.Lane(), s.Unit
	detail := [3]any{frame.Lab, lane.Number, pick}
	return []Study{newStudy("proximal", detail, func(ctx context.Context) *scene.Proximal {
		return scene.NewProximal(ctx, frame, lane, pick, proximalAspect)
	})}
}

func (d *drawing) proximalTerms() []term {
	return termsOf(
		"w", "where the gradient is taken", "∇", "the gradient's estimate", "α", "the step", "v", "w − α∇",
		"g", "the penalty, "+d.Frame.Lab.Problem.Penalty.String(), "λ", "its strength",
		"model", "∇·(x − w) + ‖x − w‖²/(2α), least at x = v", "prox(v)", "the x at which model + g is least")
}

func (d *drawing) proximalPage(body canvas.Area) {
	found := studied[scene.Proximal](d.State, "proximal")
	if found == nil || d.laneIndex(found.Lane) < 0 {
		d.notice(body, "Rehearsing the next iteration…")
		return
	}
	if found.V == nil {
		d.notice(body, "There is no proximal step to draw: this lane has no listing that calls s.prox, "+
			"or its numbers are not finite.")
		return
	}
	main, side := beneath(body, d.proximalLines(found, body.Width())).SplitLeft(body.Width()*60/100, 2)
	pictures := []func(*scene.Proximal) *picture.Panel{d.twoParts, d.operator, d.localModel}
	if len(found.W) == 1 {
		pictures = []func(*scene.Proximal) *picture.Panel{d.localModel, d.operator}
	}
	for i, part := range append([]canvas.Area{main}, side.Rows(len(pictures)-1, body.Height()/24)...) {
		d.panel(part, func(area canvas.Area) { d.plot(area, pictures[i](found)) })
	}
}

func weightName(j int) string { return "weight " + format.Count(j+1) }

// proximalLines works the two parts out for the chosen weight.
func (d *drawing) proximalLines(s *scene.Proximal, width int) []textLine {
	t, penalty, n := d.Theme, s.Lab.Problem.Penalty, format.Number
	w, v, u := s.W[s.Chosen], s.V[s.Chosen], s.U[s.Chosen]
	first := "v = w − α∇ = " + sum([]string{n(w), product(-s.Alpha, (w-v)/s.Alpha, 3)}) + " = " + n(v)
	rule, given := "sign(v)·max(|v| − αλ, 0)", ", with αλ = "+n(s.Alpha*penalty.Strength)
	switch penalty.Kind {
	case objective.Tikhonov:
		rule = "v/(1 + αλ)"
	case objective.Box:
		rule, given = "clip(v, −λ, λ)", ", with λ = "+n(penalty.Strength)
	case objective.Group:
		rule, given = "v·max(1 − αλ/‖v‖, 0)", given+", ‖v‖ = "+n(math.Abs(s.Graph[0].X))
	default:
	}
	name, second := weightName(s.Chosen), "prox(v) = "+rule+" = "+n(u)+given
	lead := max(canvas.Width(name), 8) + 2
	return []textLine{
		{{fmt.Sprintf("%-*s", lead, name), canvas.Strong(t.Text)},
			{first, canvas.Ink(d.lanes[d.laneIndex(s.Lane)].Color)}},
		{{text: fmt.Sprintf("%*s", min(lead, max(width-canvas.Width(second), 0)), "")}, {second, canvas.Ink(t.Accent)}},
	}
}

// flatZone is the half width of the stretch round 0 that the operator treats in its own way: it sends that
// to 0, or for a box leaves it alone. It is 0 where there is none.
func flatZone(s *scene.Proximal) float64 {
	switch penalty := s.Lab.Problem.Penalty; penalty.Kind {
	case objective.Box:
		return penalty.Strength
	case objective.Tikhonov:
		return 0
	default:
		return s.Alpha * penalty.Strength
	}
}

// twoParts is the step on the plane of two weights.
func (d *drawing) twoParts(s *scene.Proximal) *picture.Panel {
	t, lane, shape := d.Theme, d.lanes[d.laneIndex(s.Lane)], s.Lab.Train.Shape()
	p := &picture.Panel{
		Title: "Step " + format.Count(s.Number), X: axisOf(s.X, weightName(s.Chosen)),
		Y: axisOf(s.Y, weightName(s.Other)), EqualScales: true,
	}
	if s.Heights != nil && (t.Washes || !d.inCells()) { // contours in dots would hide the arrows
		p.Shapes = append(p.Shapes,
			picture.Contours{Grid: gridOver(s.X, s.Y, s.Side), Heights: s.Heights, Color: t.Dim, Levels: 8})
	}
	kind, zone := s.Lab.Problem.Penalty.Kind, flatZone(s)
	across, up := scene.Span{Min: -zone, Max: zone}, scene.Span{Min: s.Y.At(-1), Max: s.Y.At(2)}
	if kind == objective.Box && !shape.IsFree(s.Other) {
		up = across
	}
	if zone > 0 && (kind != objective.Group || shape.Width == 1) {
		band := picture.Rectangle(picture.Point{X: across.Min, Y: up.Min}, picture.Point{X: across.Max, Y: up.Max},
			t.Accent)
		band.Opacity = 0.2
		key := picture.Key{Symbol: "■", Text: "within αλ of 0", Color: t.Accent}
		if kind == objective.Box {
			key.Text = "the box"
		}
		p.Shapes, p.Keys = append(p.Shapes, band), append(p.Keys, key)
	}
	w, v, u := s.Place(s.W), s.Place(s.V), s.Place(s.U)
	p.Shapes = append(p.Shapes,
		picture.Path{Points: []picture.Point{{Y: s.Y.Min}, {Y: s.Y.Max}}, Color: t.Accent, Weight: 0.4, Opacity: 0.5},
		picture.Path{Points: s.Trail, Color: lane.Color, Weight: 0.5, Opacity: 0.45},
		picture.Points{Points: s.Trail, Color: lane.Color, Opacity: 0.5})
	if s.Optimum != nil && !d.asksFirst() {
		p.Shapes = append(p.Shapes, picture.Points{Points: []picture.Point{*s.Optimum}, Marker: '★', Color: t.Text})
		p.Keys = append(p.Keys, picture.Key{Symbol: "★", Text: "optimum", Color: t.Text})
	}
	p.Shapes = append(p.Shapes,
		picture.Path{Points: []picture.Point{w, v}, Color: lane.Color, Arrow: true, Weight: 1.3},
		picture.Path{Points: []picture.Point{v, u}, Color: t.Accent, Arrow: true, Weight: 1})
	p.Shapes = append(p.Shapes, d.stops(s, w, v, u, false)...)
	return p
}

// stops marks and names w, v and prox(v), each on its side that is away from the others. On a curve that
// is least there, the names of v and prox(v) go below.
func (d *drawing) stops(s *scene.Proximal, w, v, u picture.Point, below bool) (shapes []picture.Shape) {
	middle := picture.Point{X: (w.X + v.X + u.X) / 3, Y: (w.Y + v.Y + u.Y) / 3}
	color := d.lanes[d.laneIndex(s.Lane)].Color
	for _, stop := range []struct {
		picture.Label
		marker  rune
		avoided picture.Point
	}{
		{picture.Label{At: u, Text: "prox(v)", Color: d.Theme.Accent}, '◆', middle},
		{picture.Label{At: v, Text: "v", Color: color}, '○', picture.Point{X: u.X, Y: w.Y}},
		{picture.Label{At: w, Text: "w", Color: d.Theme.Text}, '●', middle},
	} {
		stop.Bold, stop.Offset = true, picture.Point{X: 2}
		if stop.At.X < stop.avoided.X {
			stop.Align, stop.Offset.X = picture.Right, -1.5
		}
		if stop.marker != '●' { // w and prox(v) come together in the end, and need a line each
			stop.Offset.Y = -1
			if !below && stop.At.Y > stop.avoided.Y {
				stop.Offset.Y = 1
			}
		}
		shapes = append(shapes, picture.Points{Points: []picture.Point{stop.At}, Marker: stop.marker,
			Color: stop.Color, Size: 0.8}, stop.Label)
	}
	return shapes
}

// operator is the graph of prox, with every weight on it.
func (d *drawing) operator(s *scene.Proximal) *picture.Panel {
	t, penalty, zone, chosen := d.Theme, s.Lab.Problem.Penalty, flatZone(s), s.Graph[0]
	reach := picture.RoundUp(max(2.5*zone, 1.2*math.Abs(chosen.X)))
	p := &picture.Panel{Title: "Soft threshold", Note: "v to prox(v)", Bare: true, X: Axis{Min: -reach, Max: reach},
		Y: Axis{Min: -reach, Max: reach}}
	edge := "αλ"
	switch penalty.Kind {
	case objective.Box:
		p.Title, edge = "Clipping", "λ"
	case objective.Tikhonov:
		p.Title = "Shrinking"
	default:
	}
	var graph []picture.Point
	for _, v := range []float64{-reach, -zone, zone, reach} {
		u := []float64{v}
		penalty.ProxBlock(u, s.Alpha)
		graph = append(graph, picture.Point{X: v, Y: u[0]})
	}
	p.Shapes = []picture.Shape{
		picture.Path{Points: []picture.Point{{X: -reach}, {X: reach}}, Color: t.Dim, Weight: 0.4, Opacity: 0.4},
		picture.Path{Points: []picture.Point{{Y: -reach}, {Y: reach}}, Color: t.Dim, Weight: 0.4, Opacity: 0.4},
		picture.Path{Points: []picture.Point{{X: -reach, Y: -reach}, {X: reach, Y: reach}}, Color: t.Dim,
			Stroke: picture.Dotted, Weight: 0.6, Opacity: 0.5},
		picture.Path{Points: graph, Color: t.Accent, Weight: 1.1},
		picture.Points{Points: s.Graph[1:], Color: t.Text, Size: 1.1, Opacity: 0.8},
		picture.Points{Points: s.Graph[:1], Color: d.lanes[d.laneIndex(s.Lane)].Color, Marker: '●', Size: 1.1},
	}
	if zone > 0 {
		p.Shapes = append(p.Shapes,
			picture.Label{At: picture.Point{X: zone}, Text: edge, Color: t.Dim, Align: picture.Middle,
				Offset: picture.Point{Y: -1.2}},
			picture.Label{At: picture.Point{X: -zone}, Text: "−" + edge, Color: t.Dim, Align: picture.Middle,
				Offset: picture.Point{Y: 1.2}})
	}
	return p
}

// localModel is what the step minimises along the chosen weight, without the penalty and with it.
func (d *drawing) localModel(s *scene.Proximal) *picture.Panel {
	t, color := d.Theme, d.lanes[d.laneIndex(s.Lane)].Color
	on := func(curve []picture.Point, w []float64) picture.Point {
		return curve[max(slices.IndexFunc(curve, func(at picture.Point) bool { return at.X == w[s.Chosen] }), 0)]
	}
	w, v, u := on(s.Model, s.W), on(s.Model, s.V), on(s.Total, s.U)
	first, last := s.Model[0], s.Model[len(s.Model)-1]
	top := max(first.Y, last.Y, 2*u.Y-v.Y)
	p := &picture.Panel{
		Bare: true, X: Axis{Min: first.X, Max: last.X}, Y: Axis{Min: v.Y - 0.3*(top-v.Y), Max: top},
		Keys: []picture.Key{{Symbol: "╌", Text: "local model", Color: color},
			{Symbol: "━", Text: "model + g", Color: t.Accent}},
	}
	p.Shapes = []picture.Shape{
		picture.Path{Points: []picture.Point{{Y: p.Y.Min}, {Y: p.Y.Max}}, Color: t.Dim, Weight: 0.4, Opacity: 0.4},
		picture.Path{Points: s.Model, Color: color, Stroke: picture.Dashed},
		picture.Path{Points: s.Total, Color: t.Accent, Weight: 1.1},
	}
	p.Shapes = append(p.Shapes, d.stops(s, w, v, u, true)...)
	p.Shapes = append(p.Shapes,
		picture.Label{At: picture.Point{Y: top}, Text: "0", Color: t.Dim, Align: picture.Middle})
	return p
}
