package model

import (
	"fmt"
	"image"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/network"
	"sgdtui/themes"
	"sgdtui/tui/view/look"
	"sgdtui/tui/view/styled"
)

// Limits on a map of weights, in cells.
const (
	headingRows    = 2
	layerGap       = 2
	narrowestLayer = 4
	tallestWeight  = 5
)

// WeightsHeight is the rows that show each unit on its own, in a column of the given size.
func WeightsHeight(layers []network.Layer, size image.Point) int {
	const tallColumn = 36 // which can give each unit two rows
	rows := 0
	for _, layer := range layers {
		rows = max(rows, layer.Units*(layer.Inputs/size.X+1))
	}
	return rows*min(size.Y/tallColumn+1, 2) + headingRows
}

func inputsOf(layer network.Layer) int {
	if layer.Biased {
		return layer.Inputs + 1
	}
	return layer.Inputs
}

// Weights is a heat map of each layer: a row for each unit and a column for each input, with the
// bias last. Its coordinates are cells, so that tiles are whole ones.
func Weights(l *look.Look, layers []network.Layer, w []float64, zeros int, size image.Point) *picture.Panel {
	rows := size.Y - headingRows
	p := &picture.Panel{Title: "Weights", Bare: true}
	p.X.Max, p.Y.Max = float64(size.X), float64(rows+1)
	explainSigns(p, l.Theme, format.Count(zeros)+" of "+format.Count(len(w)), size.X)

	room, inputs, units := size.X-layerGap*(len(layers)-1), 0, 0
	for _, layer := range layers {
		inputs += inputsOf(layer)
		units = max(units, layer.Units)
	}
	tileHeight := min(max(rows/units, 1), max(room/inputs/2, 1), tallestWeight)
	tileWidth, x := min(max(room/inputs, 1), 2*tileHeight+2), 0
	for i, layer := range layers {
		width := inputsOf(layer) * tileWidth
		if inputs > room { // share the room, but leave every layer some
			width = min(width, narrowestLayer+max(room-narrowestLayer*len(layers), 0)*inputsOf(layer)/inputs)
		}
		if x+width > size.X || rows < 1 {
			break
		}
		heat := layerHeat(layer, w, width/tileWidth, rows)
		heat.X = picture.Span{Min: float64(x), Max: float64(x + width)}
		heat.Y = picture.Span{Min: float64(max(rows-heat.Rows*tileHeight, 0)), Max: float64(rows)}
		name := styled.FirstFitting(width, fmt.Sprint("layer ", i+1), fmt.Sprint(i+1))
		above := picture.Point{X: heat.X.Min, Y: heat.Y.Max + 0.5}
		p.Add(heat, picture.Label{At: above, Text: name, Color: l.Theme.Dim})
		x += width + layerGap
	}
	return p
}

// explainSigns gives the panel the fullest legend that keeps to one line.
func explainSigns(p *picture.Panel, t *themes.Theme, zeros string, width int) {
	for _, words := range [][3]string{{"positive", "negative", "exactly 0: "}, {"+", "−", "0: "}} {
		line := fmt.Sprintf("%s  ■ %s  ■ %s  · %s%s", p.Title, words[0], words[1], words[2], zeros)
		if !t.Monochrome() && canvas.Width(line) < width {
			p.AddKey("■", words[0], t.Positive)
			p.AddKey("■", words[1], t.Negative)
			p.AddKey("·", words[2]+zeros, t.Dim)
			return
		}
	}
	p.Note = "· exactly 0: " + zeros
}

// layerHeat wraps a unit that has more inputs than columns over the rows that there are to spare.
func layerHeat(layer network.Layer, w []float64, columns, rows int) picture.Heat {
	inputs := inputsOf(layer)
	wraps := min(max(rows/layer.Units, 1), (inputs+columns-1)/columns)
	heat := picture.Heat{Columns: max((inputs+wraps-1)/wraps, columns), Rows: layer.Units * wraps}
	heat.Values = slices.Repeat([]float64{number.Absent()}, heat.Len())
	for input := range inputs {
		for unit, v := range w[layer.Offset+input*layer.Units:][:layer.Units] {
			heat.Values[unit*wraps*heat.Columns+input] = v
		}
	}
	return heat
}
