package view

import (
	"context"
	"fmt"
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/theory/descent"
	"sgdtui/solvers"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/styled"
)

func (s *State) descending() *race.LaneFrame {
	return s.laneThat(func(settings solvers.Settings) bool { return scene.CanDescend(s.Frame.Lab, settings) })
}

func descentStudies(s *State) []Study {
	frame, lane, before := s.Frame, s.descending(), s.studied[scene.Descent]()
	return []Study{newStudy([2]any{frame.Lab, lane.Number}, func(ctx context.Context) *scene.Descent {
		return scene.NewDescent(ctx, frame, lane, before)
	})}
}

func (d *drawing) descentPage(body canvas.Area) {
	found := d.studied[scene.Descent]()
	if found == nil || d.look.Lane(found.Lane) == nil {
		d.notice(body, "Measuring the expected decrease…")
		return
	}
	left, right := styled.Beneath(body, d.descentLines(found, body.Width())).SplitLeft(body.Width()*66/100, 2)
	d.panel(left, func(area canvas.Area) { d.plotRace(area, d.termsAlongRun(found)) })
	d.panel(right, func(area canvas.Area) { d.plot(area, d.termsByStep(found)) })
}

// termCurves draws the two terms against any x.
func (d *drawing) termCurves(x []float64, terms []descent.Terms) []picture.Curve {
	gain, loss := picture.Series{X: x}, picture.Series{X: x}
	for _, t := range terms {
		gain.Y, loss.Y = append(gain.Y, t.Gradient), append(loss.Y, t.Variance)
	}
	return []picture.Curve{
		{Series: gain, Color: d.Theme.Accent, Marker: '▲', Label: "gradient"},
		{Series: loss, Color: d.Theme.Negative, Marker: '■', Label: "variance"},
	}
}

func (d *drawing) termsAlongRun(found *scene.Descent) *picture.Panel {
	var x []float64
	var terms []descent.Terms
	for _, stop := range found.Stops {
		x, terms = append(x, stop.Row[d.x]), append(terms, stop.Terms)
	}
	lane := d.look.Lane(found.Lane)
	p := &picture.Panel{
		Title: "The two terms", Note: lane.Name, X: d.xAxis, Y: picture.Axis{Log: !d.LinearY},
		Curves: d.termCurves(x, terms), Marks: lane.Marks(d.x),
	}
	if d.Frame.Spec.Seeds > 1 {
		p.Note += ", first seed"
	}
	d.applyYRange(p)
	return p
}

func (d *drawing) termsByStep(found *scene.Descent) *picture.Panel {
	net, last := picture.Series{X: found.Steps}, found.Steps[len(found.Steps)-1]
	for _, terms := range found.ByStep {
		net.Y = append(net.Y, terms.Decrease())
	}
	t := d.Theme
	p := &picture.Panel{Title: "Other steps from here", X: picture.Axis{Max: last, Label: "α"}, Unnamed: true}
	p.Add(picture.Path{Points: picture.Level(p.X.Span, 0), Color: t.Dim, Weight: 0.4})
	p.Curves = append(d.termCurves(found.Steps, found.ByStep), picture.Curve{Series: net, Color: t.Text, Marker: '●'})
	p.Marks = []picture.Mark{{X: found.Now().Row[metrics.StepSize], Color: t.Dim, Label: "now"}}
	return p
}

// descentLines is the sum with its numbers, and the descent lemma's bound on each term.
func (d *drawing) descentLines(found *scene.Descent, width int) []styled.Line {
	t, now := d.Theme, found.Now()
	alpha, slope, variance := now.Row[metrics.StepSize], now.Row[metrics.GradNorm], now.Row[metrics.GradVariance]
	line := func(name string, color themes.Color, formula string, value float64) styled.Line {
		return styled.Line{
			styled.Strong(fmt.Sprintf("%-16s", name), color),
			styled.Ink(fmt.Sprintf("%-24s = ", formula), t.Text),
			styled.Strong(fmt.Sprintf("%-8s", format.Number(value)), color),
		}
	}
	bounded := func(l styled.Line, bound string, limit float64) styled.Line {
		if math.IsNaN(limit) {
			return l
		}
		text := styled.FirstFitting(width-l.Width()-1, bound+" = "+format.Number(limit), bound)
		return append(l, styled.Ink(" "+text, t.Dim))
	}
	gain := line("▲ gradient term", t.Accent, "F(w) − F(w − α∇F)", now.Gradient)
	loss := line("■ variance term", t.Negative, "E F(w − αg) − F(w − α∇F)", now.Variance)
	return []styled.Line{
		bounded(gain, "≥ α(1−αL/2)‖∇F‖²", alpha*(1-alpha*found.L/2)*slope*slope),
		bounded(loss, "≤ α²LV/2", alpha*alpha*found.L*variance/2),
		line("● expected fall", t.Text, "gradient − variance", now.Decrease()),
	}
}

func (d *drawing) descentTerms() styled.Glossary {
	found := d.studied[scene.Descent]()
	if found == nil {
		return nil
	}
	now, mean := found.Now().Row, fmt.Sprintf("mean over %d batches", descent.Batches)
	if d.withoutReplacement() {
		mean += ", as if with replacement"
	}
	terms := styled.Define(
		"F", "objective",
		"w", "weights",
		"α", "step, "+format.Number(now[metrics.StepSize]),
		"∇F", "true gradient, of length "+format.Number(now[metrics.GradNorm]),
		"g", "a batch's gradient",
		"E", mean)
	if math.IsNaN(found.L) {
		return terms
	}
	return append(terms, styled.Define(
		"L", "greatest curvature, "+format.Number(found.L),
		"V", "variance of g, "+format.Number(now[metrics.GradVariance]))...)
}
