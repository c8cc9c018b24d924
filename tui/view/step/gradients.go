// Package step takes a lane's next iteration apart: its listing with its values, its gradient among the
// others that it might have drawn, the correction that SVRG and SAGA make, and the proximal step.
package step

import (
	"fmt"
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/look"
	"sgdtui/tui/view/styled"
)

const (
	// tooSmall is the share of the picture's reach under which an arrow's head, or a cloud, would not show.
	tooSmall = 1.0 / 8
	// noiseOpacity is that of the disc whose radius is the noise.
	noiseOpacity = 0.13
)

// Gradients is the estimate that the iteration draws, beside the true gradient and the estimates of other batches.
func Gradients(l *look.Look, it *scene.Iteration) *picture.Panel {
	s, t, color := it.Step, l.Theme, l.Lane(it.Lane).Color
	p := &picture.Panel{
		Title: "The step", EqualScales: true, Bare: true,
		X: picture.Axis{Min: -s.Reach, Max: scene.StepAhead * s.Reach}, Y: picture.Axis{Min: -s.Reach, Max: s.Reach},
	}
	if s.Cloud != nil && s.Shown < 0.995 {
		p.Note = fmt.Sprintf("shows %.0f%% of the noise", 100*s.Shown)
	}
	origin, tip := picture.Point{}, picture.Point{X: s.Gradient}
	if differsFromSGD(s) {
		p.Add(picture.Path{Points: picture.Circle(tip, s.PlainNoise), Color: t.Dim, Stroke: picture.Dashed})
	}
	if s.Noise > 0 {
		p.Add(picture.Region{Points: picture.Circle(s.Centre, s.Noise), Color: color, Opacity: noiseOpacity},
			picture.Points{Points: s.Cloud, Color: color, Opacity: 0.5, Size: 0.9})
	}
	if s.Noise > 0 && s.Noise < tooSmall*s.Reach {
		p.Add(magnifiedCloud(s, color)...)
	}
	p.Add(picture.Path{Points: []picture.Point{origin, s.Drawn}, Color: color, Arrow: true, Weight: 1.1},
		picture.Path{Points: []picture.Point{origin, tip}, Color: t.Text, Arrow: true, Weight: 1.1})
	if s.Gradient < tooSmall*s.Reach || l.InCells {
		p.Add(picture.Marker(s.Drawn, '●', color, 0.9), picture.Marker(tip, '◆', t.Text, 0.7))
	}
	name, side := "g", math.Copysign(1, s.Drawn.Y)
	if !s.Estimated {
		name = "−move"
	}
	// A draw that leaves the picture is named just before it does.
	leaves := min(p.Y.Max/math.Abs(s.Drawn.Y), max(p.X.Max/s.Drawn.X, p.X.Min/s.Drawn.X))
	named := origin.Towards(s.Drawn, min(0.97*leaves, 1))
	p.Add(picture.Label{At: tip, Text: "∇F", Color: t.Text, Bold: true, Right: 1, Up: -side},
		picture.Label{At: named, Text: name, Color: color, Bold: true, Right: 1, Up: side})
	return p
}

// magnifiedCloud shows a cloud that has shrunk under a lens, in a corner of the picture.
func magnifiedCloud(s *scene.Step, color themes.Color) []picture.Shape {
	lens, radius := picture.Point{X: (scene.StepAhead - 0.42) * s.Reach, Y: 0.58 * s.Reach}, 0.4*s.Reach
	times := number.Round(radius/(1.4*s.Noise), 1)
	cloud := picture.Points{Color: color, Opacity: 0.7, Size: 0.9}
	for _, at := range s.Cloud {
		if x, y := times*(at.X-s.Centre.X), times*(at.Y-s.Centre.Y); math.Hypot(x, y) < radius {
			cloud.Points = append(cloud.Points, picture.Point{X: lens.X + x, Y: lens.Y + y})
		}
	}
	rim := lens.Towards(s.Centre, radius/lens.Distance(s.Centre))
	corner := picture.Point{X: lens.X + radius, Y: lens.Y - radius}
	return []picture.Shape{
		picture.Path{Points: []picture.Point{s.Centre, rim}, Color: color, Stroke: picture.Dotted, Weight: 0.6},
		picture.Path{Points: picture.Circle(lens, radius), Color: color, Weight: 0.5},
		picture.Region{Points: picture.Circle(lens, times*s.Noise), Color: color, Opacity: noiseOpacity},
		cloud,
		picture.Label{At: corner, Text: "×" + format.Short(times), Color: color, Align: picture.Right, Up: -0.5},
	}
}

func differsFromSGD(s *scene.Step) bool { return math.Abs(s.PlainNoise-s.Noise) > 1e-6*s.PlainNoise }

// GradientsLegend keeps lines blank where a method has no use for them, so that the picture keeps its
// size. replaced says that the other batches are drawn with replacement, though the lanes' own are not.
func GradientsLegend(l *look.Look, it *scene.Iteration, replaced bool, width int) []styled.Line {
	s, t := it.Step, l.Theme
	own, dim := canvas.Strong(l.Lane(it.Lane).Color), canvas.Ink(t.Dim)
	entry := func(symbol string, style canvas.Style, value string, wordings ...string) styled.Line {
		return styled.Line{
			{Text: fmt.Sprintf("%-3s ", symbol), Style: style},
			styled.Ink(styled.FirstFitting(width-5-canvas.Width(value), wordings...)+" ", t.Dim),
			styled.Ink(value, t.Text),
		}
	}
	lines := make([]styled.Line, 4)
	lines[0] = entry("∇F", canvas.Strong(t.Text), format.Number(s.Gradient),
		"the true gradient, from all rows: length", "true gradient, length")
	angle := fmt.Sprintf("%.0f° off", s.Angle)
	if !s.Estimated {
		lines[1] = entry("→", own, angle, "the opposite of the move, not to scale:", "−move, not to scale:")
		return lines
	}
	lines[1] = entry("g", own, angle, "the estimate that is drawn:", "the estimate drawn:")
	noise := format.Number(s.Noise)
	if s.Sampled {
		noise = "~" + noise
	}
	lines[2] = entry("·:·", own, noise,
		"g from other batches; the disc is √variance,", "other batches; disc √variance", "other batches, √var.")
	if s.Noise == 0 {
		lines[2] = entry("", dim, "", "any batch would give this g")
	}
	if differsFromSGD(s) {
		lines[3] = entry("╌╌", dim, format.Number(s.PlainNoise),
			"plain SGD's √variance at this point,", "plain SGD's here,")
	}
	if s.Noise > 0 && replaced {
		lines = append(lines, entry("", dim, "", "other batches are drawn with replacement", "as if with replacement"))
	}
	return lines
}
