package view

import (
	"fmt"
	"image"
	"math"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/tui/scene"
)

// diagram places a network's units. Its coordinates are cells, with y running up from −rows to 0.
type diagram struct {
	*drawing
	*scene.Units
	chosen      unit
	width, rows int
	pitch       int         // rows for each unit of the widest layer
	tile        image.Point // a unit's size
	numbers     arrangement
}

// arrangement is where a unit's a and δ stand.
type arrangement int

const (
	noNumbers arrangement = iota
	inOneLine             // after the tile
	beside                // after it, one over the other
	below                 // under it, one over the other
)

// valueWidth holds a number of two digits, such as −0.0012.
const valueWidth = 7

func (d *drawing) newDiagram(u *scene.Units, area canvas.Area) *diagram {
	g := &diagram{drawing: d, Units: u, chosen: d.chosenUnit(u), width: area.Width(), rows: area.Height() - 1}
	if d.printing { // where a title takes more than its line, and a row must still hold one
		g.rows--
	}
	g.pitch = (g.rows - 1) / widestLayer(u.Lab)
	// The largest tiles that leave room for the numbers and the wires, or else for the wires alone.
	for _, numbers := range [][]arrangement{{below, beside, inOneLine}, {noNumbers}} {
		for height := min(g.pitch, tallestTile); height > 0; height-- {
			for _, g.numbers = range numbers {
				if g.tile = image.Pt(2*height, height); g.fits() {
					return g
				}
			}
		}
	}
	return g
}

// Limits on a diagram, in cells.
const (
	tallestTile  = 7
	shortestWire = 5
)

func (g *diagram) fits() bool {
	height, wire := g.tile.Y, g.left(1)-g.left(0)-g.cardWidth(0)
	switch g.numbers {
	case below:
		height += 2
	case beside:
		height = max(height, 2)
	}
	if g.inCells() && g.tile.Y > 1 { // a row between tiles
		height = max(height, g.tile.Y+1)
	}
	if g.tile.Y > 3 {
		height++
	}
	// Without a response to show, a tile is only a colour.
	return height <= g.pitch && wire >= max(shortestWire, 2*g.tile.Y) && (g.Responses != nil || g.tile.Y <= 2)
}

// cardWidth is that of a unit with its numbers.
func (g *diagram) cardWidth(layer int) int {
	switch {
	case g.numbers == below:
		return max(g.tile.X, valueWidth)
	case g.numbers == noNumbers:
		return g.tile.X
	case layer == 0:
		return g.tile.X + valueWidth - 1
	case g.numbers == inOneLine:
		return g.tile.X + 2*valueWidth + 2
	}
	return g.tile.X + valueWidth + 1
}

func (g *diagram) left(layer int) int {
	spare, x := g.width-1, 1
	for l := range len(g.Layers) + 1 {
		if spare -= g.cardWidth(l); l < layer {
			x += g.cardWidth(l)
		}
	}
	return x + spare*layer/len(g.Layers)
}

// box is a unit's tile, from its lower left corner to its upper right.
func (g *diagram) box(u unit) (low, high picture.Point) {
	count, height, left := g.Width(u.layer), g.tile.Y, g.left(u.layer)
	switch g.numbers {
	case beside:
		height = max(height, 2)
	case below:
		height, left = height+2, left+(g.cardWidth(u.layer)-g.tile.X)/2
	}
	pitch := min((g.rows-1)/count, 2*g.pitch)
	top := 1 + (g.rows-1-(count-1)*pitch-height+1)/2 + u.index*pitch
	return picture.Point{X: float64(left), Y: float64(-top - g.tile.Y)}, picture.Point{X: float64(left + g.tile.X), Y: float64(-top)}
}

func (g *diagram) panel() *picture.Panel {
	t := g.Theme
	p := &picture.Panel{Title: "Network", Bare: true, X: Axis{Max: float64(g.width)}, Y: Axis{Min: -float64(g.rows)}}
	// The legend must keep to one line, as the coordinates are cells.
	if g.Enlarged != 0 {
		p.Title += " of " + canvas.Fit(g.selected().Name, 16)
	}
	room := g.width - canvas.Width(p.Title)
	chosen := picture.Key{Symbol: "□", Text: "worked below", Color: t.Accent}
	if g.Enlarged == 0 && g.isPlanar() {
		chosen.Text = "← → work it out"
	}
	if g.inCells() {
		chosen.Symbol = "▸"
	}
	for _, key := range []picture.Key{
		{Symbol: "a→", Text: "forward", Color: t.Text}, {Symbol: "←δ", Text: "back", Color: t.Accent},
		{Symbol: "━", Text: "W>0", Color: t.Positive}, {Symbol: "━", Text: "W<0", Color: t.Negative},
		{Symbol: "┄", Text: "largest W", Color: t.Dim},
		{Symbol: fmt.Sprint(len(g.Weights) - nonzeros(g.Weights)), Text: "exactly 0", Color: t.Dim}, chosen,
		{Symbol: "■", Text: "a over the data's plane", Color: t.Positive},
	} {
		if key.Symbol == "■" && g.Responses == nil || key.Symbol == "0" || key.Symbol == "┄" && !g.hidesWires() {
			continue
		}
		if room -= canvas.Width(key.Symbol+key.Text) + 3; room >= 0 {
			p.Keys = append(p.Keys, key)
		}
	}
	p.Shapes = g.wires()
	for layer := range len(g.Layers) + 1 {
		name := fmt.Sprint("layer ", layer)
		if layer == 0 {
			name = "input x"
		} else if layer == len(g.Layers) {
			name = "output"
		}
		middle := picture.Point{X: float64(g.left(layer)) + float64(g.cardWidth(layer))/2, Y: -0.5}
		p.Shapes = append(p.Shapes, picture.Label{At: middle, Text: name, Color: t.Dim, Align: picture.Middle})
		for index := range g.Width(layer) {
			p.Shapes = append(p.Shapes, g.card(unit{layer, index})...)
		}
	}
	return p
}

func nonzeros(w []float64) (count int) {
	for _, v := range w {
		if v != 0 {
			count++
		}
	}
	return count
}

// card is a unit's tile and numbers.
func (g *diagram) card(u unit) []picture.Shape {
	t, a := g.Theme, g.Activation(u.layer, u.index)
	low, high := g.box(u)
	at, next, align := picture.Point{X: high.X + 1, Y: high.Y - 0.5 - float64(max(g.tile.Y-2, 0)/2)}, picture.Point{Y: -1}, picture.Left
	switch g.numbers {
	case below:
		at, align = picture.Point{X: (low.X + high.X) / 2, Y: low.Y - 0.5}, picture.Middle
	case inOneLine:
		next = picture.Point{X: valueWidth + 1}
	}
	if !g.inCells() { // so that frames do not touch
		low, high = picture.Point{X: low.X + 0.2, Y: low.Y + 0.1}, picture.Point{X: high.X - 0.2, Y: high.Y - 0.1}
	}
	frame := picture.Path{Points: []picture.Point{low, {X: high.X, Y: low.Y}, high, {X: low.X, Y: high.Y}, low}, Color: t.Dim, Weight: 0.4}
	if u == g.chosen {
		frame.Color, frame.Weight = t.Accent, 1.1
	}
	shapes := []picture.Shape{g.response(u, low, high)}
	if g.inCells() && g.Theme.Washes {
		shapes = slices.Insert(shapes, 0, g.backing(low, high))
	}
	if !g.inCells() {
		shapes = append(shapes, frame)
		if g.Responses != nil && g.tile.Y > 2 { // where the sample lies
			across, up := (g.Input[0]-g.X.Min)/(g.X.Max-g.X.Min), (g.Input[1]-g.Y.Min)/(g.Y.Max-g.Y.Min)
			at := picture.Point{X: low.X + min(max(across, 0), 1)*(high.X-low.X), Y: low.Y + min(max(up, 0), 1)*(high.Y-low.Y)}
			shapes = append(shapes, picture.Points{Points: []picture.Point{at}, Marker: '●', Size: 0.55, Color: t.Accent})
		}
	} else if u == g.chosen {
		shapes = append(shapes, picture.Label{At: picture.Point{X: low.X - 1, Y: high.Y - 0.5}, Text: "▸", Color: t.Accent, Bold: true})
	}
	forward, back := brief(a), ""
	if u.layer > 0 {
		back = brief(g.Layers[u.layer-1].Delta[u.index])
	}
	if g.numbers == noNumbers {
		return shapes
	}
	shapes = append(shapes, picture.Label{At: at, Text: forward, Color: t.Text, Align: align, Bold: u == g.chosen})
	if back != "" {
		shapes = append(shapes, picture.Label{At: picture.Point{X: at.X + next.X, Y: at.Y + next.Y}, Text: back, Color: t.Accent, Align: align, Bold: u == g.chosen})
	}
	return shapes
}

// brief is a number to two digits, in at most valueWidth columns unless it is extreme.
func brief(x float64) string { return format.Digits(x, 2) }

// response tints a unit by its activation, over the plane if the data has one.
func (g *diagram) response(u unit, low, high picture.Point) picture.Shape {
	heat := picture.Heat{Min: low, Max: high, Columns: 2, Rows: 2, Smooth: true, Scale: 1}
	heat.Values = slices.Repeat([]float64{g.Activation(u.layer, u.index)}, 4)
	if g.Responses != nil {
		heat.Columns, heat.Rows, heat.Values = g.Side, g.Side, g.Responses[u.layer][u.index]
	}
	for _, a := range heat.Values {
		heat.Scale = max(heat.Scale, math.Abs(a))
	}
	if g.inCells() && !g.Theme.Washes { // each cell gets a glyph for the value at its middle
		fine := heat
		heat.Columns, heat.Rows, heat.Smooth, heat.Values = g.tile.X, g.tile.Y, false, nil
		for i := range g.tile.X * g.tile.Y {
			column, row := (2*(i%g.tile.X)+1)*fine.Columns/(2*g.tile.X), (2*(i/g.tile.X)+1)*fine.Rows/(2*g.tile.Y)
			heat.Values = append(heat.Values, fine.Values[row*fine.Columns+column])
		}
	}
	return heat
}

// backing keeps a tile in cells from vanishing where its value is 0.
func (g *diagram) backing(low, high picture.Point) picture.Shape {
	tile := picture.Rectangle(low, high, g.Theme.Dim)
	tile.Opacity = 0.2
	return tile
}
