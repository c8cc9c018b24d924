package view

import (
	"context"
	"fmt"
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
)

func deltasStudy(s *State) Study {
	lab, lane := s.Frame.Lab, s.Lane()
	return newStudy("deltas", [2]any{lab, lane.Number}, func(ctx context.Context) *[]float64 {
		return new(lab.Deltas(ctx, lane.Runs[0].Weights))
	})
}

// decadesOfDelta is the least span of the axis, so that a δ that does not fade looks level.
const decadesOfDelta = 4

// deltaBars is the size of δ in each layer, with the factor by which it changes on its way back.
func (d *drawing) deltaBars(area canvas.Area) *picture.Panel {
	t, found := d.Theme, studied[[]float64](d.State, "deltas")
	p := &picture.Panel{Title: "|δ| by layer", Note: d.selected().Name, Bare: true}
	if found == nil || len(*found) == 0 {
		return p
	}
	sizes := *found
	low, high := decadesHolding(sizes)
	// In units of the plot's height, with a line for the names below and one for the values above.
	line := 1 / float64(max(area.Height()-1, 4))
	foot := 1.2 * line
	top := func(size float64) float64 {
		return foot + (1-1.5*line-foot)*min(max(math.Log10(size)-low, 0)/(high-low), 1)
	}
	p.X, p.Y = Axis{Max: float64(len(sizes))}, Axis{Max: 1}
	wide := area.Width() >= 14*len(sizes)
	if wide {
		p.Note = "log scale · " + layerCounting + " · " + d.selected().Name
	}
	for l, size := range sizes {
		middle, name := float64(l)+0.5, fmt.Sprint(l+1)
		if l == len(sizes)-1 {
			name = firstFitting(area.Width()/len(sizes)-1, "output", "out")
		} else if wide {
			name = "layer " + name
		}
		p.Shapes = append(p.Shapes, picture.Label{At: picture.Point{X: middle, Y: line / 2}, Text: name, Color: t.Dim,
			Align: picture.Middle})
		if math.IsNaN(size) {
			continue
		}
		bar := picture.Rectangle(picture.Point{X: middle - 0.27, Y: foot},
			picture.Point{X: middle + 0.27, Y: top(size)}, t.Accent)
		bar.Opacity, bar.Outlined = 0.75, !d.inCells() || !t.Washes
		value := picture.Label{At: picture.Point{X: middle, Y: top(size) + 1.02*line}, Text: brief(size),
			Color: t.Text, Align: picture.Middle, Bold: true}
		p.Shapes = append(p.Shapes, bar, value)
		if l > 0 && wide && size > 0 && number.IsFinite(sizes[l-1]/size) {
			at := picture.Point{X: float64(l), Y: 2.5 * line}
			p.Shapes = append(p.Shapes, picture.Label{At: at, Text: "←", Color: t.Accent, Align: picture.Middle,
				Offset: picture.Point{Y: -1}})
			p.Shapes = append(p.Shapes, picture.Label{At: at, Text: changeText(sizes[l-1] / size), Bold: true,
				Color: t.Text, Align: picture.Middle})
		}
	}
	return p
}

// decadesHolding is the powers of ten between which the positive sizes lie, with room below the least.
func decadesHolding(sizes []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, size := range sizes {
		if size > 0 && number.IsFinite(size) {
			low, high = min(low, math.Log10(size)), max(high, math.Log10(size))
		}
	}
	if low > high {
		return -decadesOfDelta, 0
	}
	high = math.Ceil(2*high) / 2
	return min(math.Floor(low-0.5), high-decadesOfDelta), high
}

func changeText(factor float64) string {
	if factor < 1 && factor > 0 {
		return "÷" + brief(1/factor)
	}
	return "×" + format.Digits(factor, 2)
}
