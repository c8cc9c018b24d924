package model

import (
	"fmt"
	"image"
	"math"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/tui/view/look"
	"sgdtui/tui/view/styled"
)

const (
	// leastDecades is the least span of the axis, so that a δ that does not fade looks level.
	leastDecades = 4
	// roomyBar is the cells for each bar that leave room for the factors between them.
	roomyBar = 14
)

// Deltas is the size of δ in each layer, with the factor by which it changes on its way back.
func Deltas(l *look.Look, sizes []float64, room image.Point) *picture.Panel {
	t, p := l.Theme, &picture.Panel{Title: "|δ| by layer", Note: l.Selected.Name, Bare: true}
	if len(sizes) == 0 {
		return p
	}
	p.X.Max, p.Y.Max = float64(len(sizes)), 1
	// The bars leave a line for the names below, and one for the values above.
	line := 1 / float64(max(room.Y-1, 4))
	bars, decades := picture.Span{Min: 1.2 * line, Max: 1 - 1.5*line}, decadesHolding(sizes)
	roomy := room.X >= roomyBar*len(sizes)
	if roomy {
		p.Note = "log scale · " + layerCounting + " · " + l.Selected.Name
	}
	for i, size := range sizes {
		middle, name := float64(i)+0.5, fmt.Sprint(i+1)
		if i == len(sizes)-1 {
			name = styled.FirstFitting(room.X/len(sizes)-1, "output", "out")
		} else if roomy {
			name = "layer " + name
		}
		p.Add(picture.Centred(middle, line/2, name, t.Dim))
		if math.IsNaN(size) {
			continue
		}
		top := bars.Clamp(bars.At(decades.Share(math.Log10(size))))
		bar := picture.Rectangle(picture.SpanOf(middle).Padded(0.27), picture.Span{Min: bars.Min, Max: top})
		value := picture.Centred(middle, top+1.02*line, brief(size), t.Text)
		value.Bold = true
		p.Add(picture.Region{Points: bar, Color: t.Accent, Opacity: 0.75, Outlined: !l.InCells}, value)
		if i > 0 && roomy && size > 0 && number.IsFinite(sizes[i-1]/size) {
			arrow := picture.Centred(float64(i), 2.5*line, "←", t.Accent)
			change := picture.Centred(float64(i), 2.5*line, changeText(sizes[i-1]/size), t.Text)
			arrow.Up, change.Bold = -1, true
			p.Add(arrow, change)
		}
	}
	return p
}

// decadesHolding is the powers of ten between which the positive sizes lie, with room below the least.
func decadesHolding(sizes []float64) picture.Span {
	held := picture.SpanOf()
	for _, size := range sizes {
		held.Add(math.Log10(size))
	}
	if held.IsEmpty() {
		return picture.Span{Min: -leastDecades}
	}
	top := math.Ceil(2*held.Max) / 2
	return picture.Span{Min: min(math.Floor(held.Min-0.5), top-leastDecades), Max: top}
}

func changeText(factor float64) string {
	if factor < 1 && factor > 0 {
		return "÷" + brief(1/factor)
	}
	return "×" + brief(factor)
}
