package view

import (
	"fmt"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race/metrics"
	"sgdtui/network"
)

// weightsHeight is the rows that show each unit on its own, with the two of the headings.
func (d *drawing) weightsHeight(area canvas.Area) int {
	rows := 0
	for _, layer := range d.Frame.Lab.Layers() {
		rows = max(rows, layer.Units*(layer.Inputs/area.Width()+1))
	}
	return rows*min(area.Height()/36+1, 2) + 2
}

func inputsOf(layer network.Layer) int {
	if layer.Biased {
		return layer.Inputs + 1
	}
	return layer.Inputs
}

// weights is a heat map of each layer: a row for each unit and a column for each input, with the
// bias last. Its coordinates are the area's cells, so that tiles are whole ones.
func (d *drawing) weights(area canvas.Area) *picture.Panel {
	run, layers, t := &d.Lane().Runs[0], d.Frame.Lab.Layers(), d.Theme
	rows := area.Height() - 2
	p := &picture.Panel{Title: "Weights", Bare: true, X: picture.Axis{Max: float64(area.Width())}, Y: picture.Axis{Max: float64(rows + 1)}}
	zeros := format.Count(len(run.Weights)-int(run.Now[metrics.Nonzeros])) + " of " + format.Count(len(run.Weights))
	if p.Note = "· exactly 0: " + zeros; !t.Monochrome() && area.Width() >= 47+len(zeros) {
		p.Note, p.Keys = "", []picture.Key{{Symbol: "■", Text: "positive", Color: t.Positive}, {Symbol: "■", Text: "negative", Color: t.Negative}, {Symbol: "·", Text: "exactly 0: " + zeros, Color: t.Dim}}
	} else if !t.Monochrome() && area.Width() >= 25+len(zeros) {
		p.Note, p.Keys = "", []picture.Key{{Symbol: "■", Text: "+", Color: t.Positive}, {Symbol: "■", Text: "−", Color: t.Negative}, {Symbol: "·", Text: "0: " + zeros, Color: t.Dim}}
	}

	const gap = 2
	room, inputs, units := area.Width()-gap*(len(layers)-1), 0, 0
	for _, layer := range layers {
		inputs, units = inputs+inputsOf(layer), max(units, layer.Units)
	}
	tileHeight := min(max(rows/units, 1), max(room/inputs/2, 1), 5)
	tileWidth, x := min(max(room/inputs, 1), 2*tileHeight+2), 0
	for l, layer := range layers {
		width := inputsOf(layer) * tileWidth
		if inputs > room { // share the room, but leave every layer some
			width = min(width, 4+max(room-4*len(layers), 0)*inputsOf(layer)/inputs)
		}
		if x+width > area.Width() || rows < 1 {
			break
		}
		heat := layerHeat(layer, run.Weights, width/tileWidth, rows)
		heat.Min = picture.Point{X: float64(x), Y: float64(max(rows-heat.Rows*tileHeight, 0))}
		heat.Max = picture.Point{X: float64(x + width), Y: float64(rows)}
		name := fmt.Sprint("layer ", l+1)
		if len(name) > width {
			name = fmt.Sprint(l + 1)
		}
		p.Shapes = append(p.Shapes, heat, picture.Label{At: picture.Point{X: float64(x), Y: float64(rows) + 0.5}, Text: name, Color: t.Dim})
		x += width + gap
	}
	return p
}

// layerHeat wraps a unit that has more inputs than columns over the rows that there are to spare.
func layerHeat(layer network.Layer, w []float64, columns, rows int) picture.Heat {
	inputs := inputsOf(layer)
	wraps := min(max(rows/layer.Units, 1), (inputs+columns-1)/columns)
	heat := picture.Heat{Columns: max((inputs+wraps-1)/wraps, columns), Rows: layer.Units * wraps}
	heat.Values = slices.Repeat([]float64{number.Absent()}, heat.Columns*heat.Rows)
	for input := range inputs {
		for unit, v := range w[layer.Offset+input*layer.Units:][:layer.Units] {
			heat.Values[unit*wraps*heat.Columns+input] = v
		}
	}
	return heat
}
