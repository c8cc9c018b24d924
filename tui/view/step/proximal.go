package step

import (
	"fmt"
	"math"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/solvers/objective"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/look"
	"sgdtui/tui/view/styled"
)

// ProximalTerms are the symbols in the pictures of a proximal step.
func ProximalTerms(penalty objective.Penalty) styled.Glossary {
	return styled.Define(
		"w", "where the gradient is taken",
		"∇", "the gradient's estimate",
		"α", "the step",
		"v", "w − α∇",
		"g", "the penalty, "+penalty.String(),
		"λ", "its strength",
		"model", "∇·(x − w) + ‖x − w‖²/(2α), least at x = v",
		"prox(v)", "the x at which model + g is least")
}

func weightName(j int) string { return "weight " + format.Count(j+1) }

// ProximalWorking works the two parts out for the chosen weight.
func ProximalWorking(l *look.Look, s *scene.Proximal, width int) []styled.Line {
	t, penalty, n := l.Theme, s.Lab.Problem.Penalty, format.Number
	w, v, u := s.W[s.Chosen], s.V[s.Chosen], s.U[s.Chosen]
	first := "v = w − α∇ = " + styled.Sum([]string{n(w), styled.Product(-s.Alpha, (w-v)/s.Alpha, 3)}) + " = " + n(v)
	rule, given := "sign(v)·max(|v| − αλ, 0)", ", with αλ = "+n(s.Alpha*penalty.Strength)
	switch penalty.Kind {
	case objective.Tikhonov:
		rule = "v/(1 + αλ)"
	case objective.Box:
		rule, given = "clip(v, −λ, λ)", ", with λ = "+n(penalty.Strength)
	case objective.Group:
		rule, given = "v·max(1 − αλ/‖v‖, 0)", given+", ‖v‖ = "+n(math.Abs(s.Graph[0].X))
	}
	name, second := weightName(s.Chosen), "prox(v) = "+rule+" = "+n(u)+given
	lead := len(name) + 2
	return []styled.Line{
		{styled.Strong(fmt.Sprintf("%-*s", lead, name), t.Text), styled.Ink(first, l.Lane(s.Lane).Color)},
		{styled.Blank(min(lead, width-canvas.Width(second))), styled.Ink(second, t.Accent)},
	}
}

// flatZone is the stretch round 0 that the operator treats in its own way: it sends that to 0, or for a
// box leaves it alone. It has no length where there is none.
func flatZone(s *scene.Proximal) picture.Span {
	switch penalty := s.Lab.Problem.Penalty; penalty.Kind {
	case objective.Box:
		return picture.Span{}.Padded(penalty.Strength)
	case objective.Tikhonov:
		return picture.Span{}
	default:
		return picture.Span{}.Padded(s.Alpha * penalty.Strength)
	}
}

// TwoParts is the step on the plane of two weights.
func TwoParts(l *look.Look, s *scene.Proximal) *picture.Panel {
	t, color, shape := l.Theme, l.Lane(s.Lane).Color, s.Lab.Train.Shape()
	p := &picture.Panel{
		Title: "Step " + format.Count(s.Number), EqualScales: true,
		X: picture.Axis{Span: s.X, Label: weightName(s.Chosen)}, Y: picture.Axis{Span: s.Y, Label: weightName(s.Other)},
	}
	if s.Heights != nil && l.Tints() { // contours in dots would hide the arrows
		p.Add(picture.Contours{Grid: s.Grid, Heights: s.Heights, Color: t.Dim, Levels: 8})
	}
	kind, zone := s.Lab.Problem.Penalty.Kind, flatZone(s)
	if zone.Length() > 0 && (kind != objective.Group || shape.Width == 1) {
		name, up := "within αλ of 0", s.Y.Padded(s.Y.Length())
		if kind == objective.Box {
			name = "the box"
			if !shape.IsFree(s.Other) {
				up = zone
			}
		}
		p.Add(picture.Region{Points: picture.Rectangle(zone, up), Color: t.Accent, Opacity: 0.2})
		p.AddKey("■", name, t.Accent)
	}
	p.Add(picture.Path{Points: picture.Upright(0, s.Y), Color: t.Accent, Weight: 0.4, Opacity: 0.5},
		picture.Path{Points: s.Trail, Color: color, Weight: 0.5, Opacity: 0.45},
		picture.Points{Points: s.Trail, Color: color, Opacity: 0.5})
	if s.Optimum != nil && !l.HidesOptimum {
		p.Add(picture.Marker(*s.Optimum, '★', t.Text, 1))
		p.AddKey("★", "optimum", t.Text)
	}
	w, v, u := s.Place(s.W), s.Place(s.V), s.Place(s.U)
	p.Add(picture.Path{Points: []picture.Point{w, v}, Color: color, Arrow: true, Weight: 1.3},
		picture.Path{Points: []picture.Point{v, u}, Color: t.Accent, Arrow: true})
	p.Add(stops(l.Theme, color, w, v, u)...)
	return p
}

// stops marks and names w, v and prox(v).
func stops(t *themes.Theme, lane themes.Color, w, v, u picture.Point) []picture.Shape {
	const size = 0.8
	return []picture.Shape{
		picture.Marker(u, '◆', t.Accent, size),
		picture.Marker(v, '○', lane, size),
		picture.Marker(w, '●', t.Text, size),
		picture.Tag{At: v, Text: "v", Color: lane},
		picture.Tag{At: w, Text: "w", Color: t.Text},
		picture.Tag{At: u, Text: "prox(v)", Color: t.Accent},
	}
}

func faintLine(ends []picture.Point, t *themes.Theme) picture.Path {
	return picture.Path{Points: ends, Color: t.Dim, Weight: 0.4, Opacity: 0.4}
}

// Operator is the graph of prox, with every weight on it.
func Operator(l *look.Look, s *scene.Proximal) *picture.Panel {
	t, penalty, zone, chosen := l.Theme, s.Lab.Problem.Penalty, flatZone(s), s.Graph[0]
	all := picture.Span{}.Padded(picture.RoundUp(max(2.5*zone.Max, 1.2*math.Abs(chosen.X))))
	p := &picture.Panel{Title: "Soft threshold", Note: "v to prox(v)", Bare: true}
	p.X.Span, p.Y.Span = all, all
	edge := "αλ"
	switch penalty.Kind {
	case objective.Box:
		p.Title, edge = "Clipping", "λ"
	case objective.Tikhonov:
		p.Title = "Shrinking"
	}
	var graph []picture.Point
	for _, v := range []float64{all.Min, zone.Min, zone.Max, all.Max} {
		u := []float64{v}
		penalty.ProxBlock(u, s.Alpha)
		graph = append(graph, picture.Point{X: v, Y: u[0]})
	}
	diagonal := []picture.Point{{X: all.Min, Y: all.Min}, {X: all.Max, Y: all.Max}}
	p.Add(faintLine(picture.Level(all, 0), t), faintLine(picture.Upright(0, all), t),
		picture.Path{Points: diagonal, Color: t.Dim, Stroke: picture.Dotted, Weight: 0.6, Opacity: 0.5},
		picture.Path{Points: graph, Color: t.Accent, Weight: 1.1},
		picture.Points{Points: s.Graph[1:], Color: t.Text, Size: 1.1, Opacity: 0.8},
		picture.Marker(chosen, '●', l.Lane(s.Lane).Color, 1.1))
	if zone.Length() > 0 {
		right, left := picture.Centred(zone.Max, 0, edge, t.Dim), picture.Centred(zone.Min, 0, "−"+edge, t.Dim)
		right.Up, left.Up = -1.2, 1.2
		p.Add(right, left)
	}
	return p
}

// LocalModel is what the step minimises along the chosen weight, without the penalty and with it.
func LocalModel(l *look.Look, s *scene.Proximal) *picture.Panel {
	t, color := l.Theme, l.Lane(s.Lane).Color
	on := func(curve []picture.Point, w []float64) picture.Point {
		return curve[max(slices.IndexFunc(curve, func(at picture.Point) bool { return at.X == w[s.Chosen] }), 0)]
	}
	w, v, u := on(s.Model, s.W), on(s.Model, s.V), on(s.Total, s.U)
	first, last := s.Model[0], s.Model[len(s.Model)-1]
	top := max(first.Y, last.Y, 2*u.Y-v.Y)
	p := &picture.Panel{
		Bare: true, X: picture.Axis{Min: first.X, Max: last.X}, Y: picture.Axis{Min: v.Y - 0.3*(top-v.Y), Max: top},
	}
	p.AddKey("╌", "local model", color)
	p.AddKey("━", "model + g", t.Accent)
	p.Add(faintLine(picture.Upright(0, p.Y.Span), t),
		picture.Path{Points: s.Model, Color: color, Stroke: picture.Dashed},
		picture.Path{Points: s.Total, Color: t.Accent, Weight: 1.1})
	p.Add(stops(t, color, w, v, u)...)
	p.Add(picture.Centred(0, top, "0", t.Dim))
	return p
}
