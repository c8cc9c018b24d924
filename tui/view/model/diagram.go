package model

import (
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/network"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/look"
)

// unit names one: layer 0 is the inputs, and units count from 0.
type unit struct{ layer, index int }

// pickUnit counts through the layers' units, and round again.
func pickUnit(u *scene.Units, pick int) unit {
	var all []unit
	for layer := 1; layer <= len(u.Layers); layer++ {
		for index := range u.Width(layer) {
			all = append(all, unit{layer, index})
		}
	}
	return all[number.Wrap(pick, len(all))]
}

// Widest is the most units or inputs of any layer.
func Widest(layers []network.Layer) (units int) {
	for _, layer := range layers {
		units = max(units, layer.Inputs, layer.Units)
	}
	return units
}

// diagram places a network's units. Its coordinates are cells, with y running up from −rows to 0.
type diagram struct {
	*look.Look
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

// Limits on a diagram, in cells.
const (
	valueWidth   = 7 // holds a number of two digits, such as −0.0012
	tallestTile  = 7
	shortestWire = 5
)

// brief is a number to two digits, in at most valueWidth columns unless it is extreme.
func brief(x float64) string { return format.Digits(x, 2) }

// Network draws a small one unit by unit, and marks the one that pick counts to. worked says that
// its [Equations] are on show.
func Network(l *look.Look, u *scene.Units, pick int, worked bool, size image.Point) *picture.Panel {
	g := &diagram{Look: l, Units: u, chosen: pickUnit(u, pick), width: size.X, rows: size.Y - 1}
	if l.InPrint { // where a title takes more than its line, and a row must still hold one
		g.rows--
	}
	g.pitch = (g.rows - 1) / Widest(u.Lab.Layers())
	g.arrange()

	p := &picture.Panel{Title: "Network", Bare: true}
	p.X.Max, p.Y.Min = float64(g.width), -float64(g.rows)
	if l.Enlarged {
		p.Title += " of " + canvas.Fit(l.Selected.Name, 16)
	}
	room := g.width - canvas.Width(p.Title) // the legend must keep to one line, as the coordinates are cells
	for _, key := range g.keys(worked) {
		room -= canvas.Width(key.Symbol+key.Text) + 3
		if room >= 0 {
			p.Keys = append(p.Keys, key)
		}
	}
	g.addWires(p)
	for layer := range len(u.Layers) + 1 {
		name := fmt.Sprint("layer ", layer)
		if layer == 0 {
			name = "input x"
		} else if layer == len(u.Layers) {
			name = "output"
		}
		p.Add(picture.Centred(float64(g.left(layer))+float64(g.cardWidth(layer))/2, -0.5, name, l.Theme.Dim))
		for index := range u.Width(layer) {
			g.addTile(p, unit{layer, index})
			g.addNumbers(p, unit{layer, index})
		}
	}
	return p
}

// arrange finds the largest tiles that leave room for the numbers and the wires, or else for the wires alone.
func (g *diagram) arrange() {
	for _, choices := range [][]arrangement{{below, beside, inOneLine}, {noNumbers}} {
		for height := min(g.pitch, tallestTile); height > 0; height-- {
			for _, numbers := range choices {
				g.tile, g.numbers = image.Pt(2*height, height), numbers
				if g.fits() {
					return
				}
			}
		}
	}
}

func (g *diagram) fits() bool {
	height, wire := g.cardHeight(), g.left(1)-g.left(0)-g.cardWidth(0)
	if g.InCells && g.tile.Y > 1 { // a row between tiles
		height = max(height, g.tile.Y+1)
	}
	if g.tile.Y > 3 { // large ones need more air
		height++
	}
	isWorthItsSize := g.Responses != nil || g.tile.Y <= 2 // with no response to show, a tile is only a colour
	return height <= g.pitch && wire >= max(shortestWire, 2*g.tile.Y) && isWorthItsSize
}

// cardHeight is that of a unit with its numbers.
func (g *diagram) cardHeight() int {
	switch g.numbers {
	case below:
		return g.tile.Y + 2
	case beside:
		return max(g.tile.Y, 2)
	}
	return g.tile.Y
}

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
		spare -= g.cardWidth(l)
		if l < layer {
			x += g.cardWidth(l)
		}
	}
	return x + spare*layer/len(g.Layers)
}

// place is that of a unit's tile.
func (g *diagram) place(u unit) (x, y picture.Span) {
	count, left := g.Width(u.layer), g.left(u.layer)
	if g.numbers == below {
		left += (g.cardWidth(u.layer) - g.tile.X) / 2
	}
	pitch := min((g.rows-1)/count, 2*g.pitch)
	top := 1 + (g.rows-(count-1)*pitch-g.cardHeight())/2 + u.index*pitch
	x = picture.Span{Min: float64(left), Max: float64(left + g.tile.X)}
	return x, picture.Span{Min: float64(-top - g.tile.Y), Max: float64(-top)}
}

// keys are in the order of their worth.
func (g *diagram) keys(worked bool) []picture.Key {
	t, p := g.Theme, picture.Panel{}
	p.AddKey("a→", "forward", t.Text)
	p.AddKey("←δ", "back", t.Accent)
	p.AddKey("━", "W>0", t.Positive)
	p.AddKey("━", "W<0", t.Negative)
	if g.hidesWires() {
		p.AddKey("┄", "largest W", t.Dim)
	}
	if zeros := floats.Count(func(w float64) bool { return w == 0 }, g.Weights); zeros > 0 {
		p.AddKey(fmt.Sprint(zeros), "exactly 0", t.Dim)
	}
	symbol, text := "□", "← → work it out"
	if g.InCells {
		symbol = "▸"
	}
	if worked {
		text = "worked below"
	}
	p.AddKey(symbol, text, t.Accent)
	if g.Responses != nil {
		p.AddKey("■", "a over the data's plane", t.Positive)
	}
	return p.Keys
}

func (g *diagram) addTile(p *picture.Panel, u unit) {
	t := g.Theme
	x, y := g.place(u)
	if g.InCells {
		if t.Washes { // so that it does not vanish where its value is 0
			p.Add(picture.Region{Points: picture.Rectangle(x, y), Color: t.Dim, Opacity: 0.2})
		}
		p.Add(g.response(u, x, y))
		if u == g.chosen {
			before := picture.Point{X: x.Min - 1, Y: y.Max - 0.5}
			p.Add(picture.Label{At: before, Text: "▸", Color: t.Accent, Bold: true})
		}
		return
	}
	x, y = x.Padded(-0.2), y.Padded(-0.1) // so that frames do not touch
	corners := picture.Rectangle(x, y)
	frame := picture.Path{Points: append(corners, corners[0]), Color: t.Dim, Weight: 0.4}
	if u == g.chosen {
		frame.Color, frame.Weight = t.Accent, 1.1
	}
	p.Add(g.response(u, x, y), frame)
	if g.Responses != nil && g.tile.Y > 2 {
		sample := picture.Point{X: x.Clamp(x.At(g.X.Share(g.Input[0]))), Y: y.Clamp(y.At(g.Y.Share(g.Input[1])))}
		p.Add(picture.Marker(sample, '●', t.Accent, 0.55))
	}
}

// addNumbers writes a unit's a, and then its δ.
func (g *diagram) addNumbers(p *picture.Panel, u unit) {
	if g.numbers == noNumbers {
		return
	}
	x, y := g.place(u)
	label := picture.Label{Text: brief(g.Activation(u.layer, u.index)), Color: g.Theme.Text, Bold: u == g.chosen}
	label.At = picture.Point{X: x.Max + 1, Y: y.Max - 0.5 - float64(max(g.tile.Y-2, 0)/2)}
	if g.numbers == below {
		label.At, label.Align = picture.Point{X: x.At(0.5), Y: y.Min - 0.5}, picture.Middle
	}
	p.Add(label)
	if u.layer == 0 {
		return
	}
	if g.numbers == inOneLine {
		label.At.X += valueWidth + 1
	} else {
		label.At.Y--
	}
	label.Text, label.Color = brief(g.Layers[u.layer-1].Delta[u.index]), g.Theme.Accent
	p.Add(label)
}

// response tints a unit by its activation, over the plane if the data has one.
func (g *diagram) response(u unit, x, y picture.Span) picture.Heat {
	heat := picture.Heat{X: x, Y: y, Columns: 2, Rows: 2, Smooth: true}
	heat.Values = slices.Repeat([]float64{g.Activation(u.layer, u.index)}, 4)
	if g.Responses != nil {
		heat.Columns, heat.Rows, heat.Values = g.Columns, g.Rows, g.Responses[u.layer][u.index]
	}
	heat.Scale = max(floats.Norm(heat.Values, math.Inf(1)), 1)
	if g.Tints() {
		return heat
	}
	// Each cell gets a glyph for the value at its middle.
	coarse := picture.Heat{X: x, Y: y, Columns: g.tile.X, Rows: g.tile.Y, Scale: heat.Scale}
	for i := range coarse.Len() {
		column, row := (2*(i%g.tile.X)+1)*heat.Columns/(2*g.tile.X), (2*(i/g.tile.X)+1)*heat.Rows/(2*g.tile.Y)
		coarse.Values = append(coarse.Values, heat.Values[row*heat.Columns+column])
	}
	return coarse
}
