package model

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/network"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/look"
	"sgdtui/tui/view/styled"
)

// ImageTerms are the words in the pictures of a convolutional network.
var ImageTerms = styled.Define(
	"filter", "the weights that a layer slides over its input",
	"map", "what one filter makes of the image, after the pool and the activation",
	"is, says", "the image's class, and that of the highest output",
	"δ", "the loss's slope in a layer's weighted sums")

// Input is the image that a convolutional network reads, channel by channel. It takes no more rows
// than it fills, and returns them.
func Input(l *look.Look, s *scene.Sample, size image.Point) (p *picture.Panel, rows int) {
	in := s.Lab.Layers()[0].In
	shelves := []shelf{{
		name: fmt.Sprintf("%d × %d", in.Height, in.Width), width: in.Width, height: in.Height,
		images: channelsOf(stretched(s.Input), in.Channels),
	}}
	if in.Channels > 1 {
		shelves[0].detail = ", by channel"
	}
	enlarge(shelves, size.Sub(image.Pt(0, 1)))
	size.Y = min(size.Y, 1+linesOf(shelves, size.X))
	p = shelved(l.Theme, shelves, l.Theme.Text, size)
	p.Title = "Image " + format.Count(s.Row+1)
	return p, size.Y
}

// Answer sets what the network says of the image against the truth, with a bar for each of its highest outputs.
func Answer(l *look.Look, s *scene.Sample, size image.Point) []styled.Line {
	t, last, classes := l.Theme, s.Layers[len(s.Layers)-1], s.Lab.Train.Set().Classes
	if classes == nil {
		return []styled.Line{
			{styled.Ink("y = ", t.Dim), styled.Ink(format.Number(s.Target), t.Text)},
			{styled.Ink("a = ", t.Dim), styled.Strong(format.Number(last.A[0]), l.Selected.Color)},
		}
	}
	names, said := format.ShortenAll(classes, min(classWidth, size.X/2)), network.Class(last.Z)
	verdict := styled.Line{styled.Ink("says ", t.Dim), styled.Strong("✓ "+names[said], t.Good)}
	if said != int(s.Target) {
		verdict[1] = styled.Strong("✗ "+names[said], t.Bad)
	}
	lines := []styled.Line{{styled.Ink("is   ", t.Dim), styled.Strong(names[int(s.Target)], t.Text)}, verdict}
	if len(last.A) == 1 {
		return append(lines, styled.Line{styled.Ink("a = ", t.Dim), styled.Ink(brief(last.A[0]), t.Text)})
	}
	order, nameWidth := make([]int, len(names)), 0
	for class, name := range names {
		order[class] = class
		nameWidth = max(nameWidth, canvas.Width(name))
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(last.A[b], last.A[a]) })
	lines = append(lines, nil)
	for _, class := range order[:min(max(size.Y-len(lines), 0), len(order))] {
		value, bar := fmt.Sprintf("%5.2f ", last.A[class]), 0
		if room := size.X - nameWidth - len(value); last.A[class] > 0 && room > 0 {
			bar = int(math.Round(min(last.A[class], 1) * float64(room)))
		}
		lines = append(lines, styled.Line{
			styled.Ink(names[class], t.Dim), styled.Blank(nameWidth - canvas.Width(names[class])),
			styled.Ink(value, t.Text), styled.Ink(strings.Repeat("━", bar), l.Selected.Color),
		})
	}
	return lines
}

// FeatureMaps is what each convolution makes of the image, after its pool.
func FeatureMaps(l *look.Look, s *scene.Sample, size image.Point) *picture.Panel {
	var shelves []shelf
	for i, layer := range s.Lab.Layers() {
		if !layer.Convolves() {
			continue
		}
		maps := shelf{name: fmt.Sprint("layer ", i+1), width: layer.Out.Width, height: layer.Out.Height}
		maps.detail = fmt.Sprintf(": %s of %d × %d", format.Counted(layer.Units, "map"), maps.height, maps.width)
		channels := layer.Units
		if maps.width*maps.height == 1 { // a single value has no scale of its own, so they make one strip
			maps.width, channels = layer.Units, 1
		}
		for _, values := range channelsOf(s.Layers[i].A, channels) {
			maps.images = append(maps.images, stretched(values))
		}
		shelves = append(shelves, maps)
	}
	color := l.Selected.Color
	if !l.Tints() { // of 256 colours, only the greys make an even ramp
		color = l.Theme.Text
	}
	p := shelved(l.Theme, shelves, color, size)
	p.Title, p.Note = "Feature maps", l.Selected.Name+" · each on its own scale"
	return p
}

// Filters shows a filter that reads several channels by the one in which it is largest.
func Filters(l *look.Look, layers []network.Layer, w []float64, size image.Point) *picture.Panel {
	t := l.Theme
	scale := signed
	if t.Monochrome() { // it cannot show a sign
		scale = stretched
	}
	var shelves []shelf
	for i, layer := range layers {
		if !layer.Convolves() {
			continue
		}
		s := shelf{name: fmt.Sprint("layer ", i+1), width: layer.Side, height: layer.Side}
		if layer.In.Channels > 1 {
			s.detail = fmt.Sprintf(": largest of %d channels", layer.In.Channels)
		}
		for filter := range layer.Units {
			channels := channelsOf(layer.Filter(w, filter), layer.In.Channels)
			largest := slices.MaxFunc(channels, func(a, b []float64) int {
				return cmp.Compare(floats.Dot(a, a), floats.Dot(b, b))
			})
			s.images = append(s.images, scale(largest))
		}
		shelves = append(shelves, s)
	}
	p := shelved(t, shelves, t.Positive, size)
	p.Title = "Filters"
	if !t.Monochrome() {
		p.AddKey("■", "+", t.Positive)
		p.AddKey("■", "−", t.Negative)
	}
	return p
}

// channelsOf takes apart an image in which a pixel's channels lie together.
func channelsOf(image []float64, count int) [][]float64 {
	channels := make([][]float64, count)
	for i, value := range image {
		channels[i%count] = append(channels[i%count], value)
	}
	return channels
}

// stretched runs from 0 at the least value to 1 at the greatest.
func stretched(values []float64) []float64 { return sharesOf(values, picture.SpanOf(values...)) }

// signed keeps 0 where it is, and gives the largest value a size of 1.
func signed(values []float64) []float64 {
	return sharesOf(values, picture.Span{Max: floats.Norm(values, math.Inf(1))})
}

// sharesOf has 0 for a value with no share, as when the span has no length.
func sharesOf(values []float64, span picture.Span) []float64 {
	shares := make([]float64, len(values))
	for i, v := range values {
		if share := span.Share(v); math.Abs(share) <= 1 {
			shares[i] = share
		}
	}
	return shares
}
