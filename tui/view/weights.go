package view

import (
	"fmt"
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race"
	"sgdtui/network"
)

// weightsHeight is the rows that show each unit on its own, with the two of the heading.
func (d *drawing) weightsHeight(width int) int {
	rows := 0
	for _, layer := range d.Frame.Lab.Train.Layers() {
		rows = max(rows, layer.Units*(layer.Inputs/width+1))
	}
	return rows + 2
}

func inputsOf(layer network.Layer) int {
	if layer.Biased {
		return layer.Inputs + 1
	}
	return layer.Inputs
}

// weights draws a heat map of each layer: a row for each unit and a column for each input, with
// the bias last. Where they do not fit, a cell shows the largest of several.
func (d *drawing) weights(area canvas.Area) {
	run, layers := &d.Lane().Runs[0], d.Frame.Lab.Train.Layers()
	zeros := len(run.Weights) - int(run.Now[race.Nonzeros])
	maps := d.heading(area, "Weights", fmt.Sprintf("· exactly 0: %s of %s", format.Count(zeros), format.Count(len(run.Weights))))

	const gap = 2
	room, wanted := maps.Width()-gap*(len(layers)-1), 0
	for _, layer := range layers {
		wanted += inputsOf(layer)
	}
	cellWidth, x := min(max(room/wanted, 1), 4), 0
	for l, layer := range layers {
		width := inputsOf(layer) * cellWidth
		if wanted > room { // share the room, but leave every layer some
			spare := max(room-4*len(layers), 0)
			width = min(width, 4+spare*inputsOf(layer)/wanted)
		}
		title, cells := maps.Sub(x, 0, width, maps.Height()).SplitTop(1)
		name := fmt.Sprint("layer ", l+1)
		if len(name) > width {
			name = fmt.Sprint(l + 1)
		}
		title.Text(0, 0, name, canvas.Ink(d.Theme.Dim))
		d.heatMap(cells, layer, run.Weights, cellWidth)
		x += width + gap
	}
}

func (d *drawing) heatMap(area canvas.Area, layer network.Layer, w []float64, cellWidth int) {
	inputs, columns := inputsOf(layer), area.Width()/cellWidth
	if columns == 0 || area.Height() == 0 {
		return
	}
	// A unit with more inputs than columns wraps over the rows that there are to spare.
	wraps := min(max(area.Height()/layer.Units, 1), (inputs+columns-1)/columns)
	rows, places := min(layer.Units*wraps, area.Height()), min(inputs, columns*wraps)
	pooled, largest := make([]float64, rows*columns), 0.0
	rowOf := make([]int, layer.Units)
	for unit := range rowOf {
		rowOf[unit] = unit * rows / layer.Units * columns
	}
	for input := range inputs {
		place := input * places / inputs
		for unit, v := range w[layer.Offset+input*layer.Units:][:layer.Units] {
			if cell := &pooled[rowOf[unit]+place]; !(math.Abs(v) <= math.Abs(*cell)) && !math.IsNaN(*cell) {
				*cell = v
			}
		}
	}
	for _, v := range pooled {
		if math.Abs(v) < math.Inf(1) {
			largest = max(largest, math.Abs(v))
		}
	}
	for i, v := range pooled {
		if i%(columns*wraps) < places {
			d.weightCell(area.Sub(i%columns*cellWidth, i/columns, cellWidth, 1), v, largest)
		}
	}
}

func (d *drawing) weightCell(cell canvas.Area, v, largest float64) {
	t, middle := d.Theme, (cell.Width()-1)/2
	color, sign := t.Lanes[0], '+'
	if v < 0 {
		color, sign = t.Lanes[1], '−'
	}
	strength := math.Sqrt(math.Abs(v) / largest)
	switch {
	case v == 0:
		cell.Set(middle, 0, '·', canvas.Ink(t.Dim))
	case !(strength <= 1):
		cell.Set(middle, 0, '×', canvas.Strong(t.Bad))
	case t.Monochrome():
		for x := range max(int(math.Ceil(strength*float64(cell.Width()-1))), 1) {
			cell.Set(x, 0, sign, canvas.Style{Bold: strength > 0.6})
		}
	case !t.Washes:
		for x := range cell.Width() {
			cell.Set(x, 0, []rune("░▒▓█")[int(min(4*strength*strength, 3))], canvas.Ink(color))
		}
	default:
		cell.ShadeAll(t.Wash(color, 0.16+0.07*math.Round(12*strength)))
	}
}
