package cells

import (
	"image/color"
	"math"

	ntcanvas "github.com/NimbleMarkets/ntcharts/v2/canvas"
	"github.com/NimbleMarkets/ntcharts/v2/heatmap"
	"github.com/NimbleMarkets/ntcharts/v2/linechart"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

// tileShades is how many shades a heat map has for each sign.
const tileShades = 10

// tiles has ntcharts' heat map choose the tiles' shades, and gives each tile its share of the cells.
func (r *renderer) tiles(t picture.Tiles) {
	scale := make([]color.Color, 2*tileShades)
	for i := range scale {
		signed := (float64(i)+0.5)/tileShades - 1
		scale[i] = r.theme.Tint(t.Positive, signed)
		if signed < 0 {
			scale[i] = r.theme.Tint(t.Negative, -signed)
		}
	}
	// One spare row and column keep the scales exact, as a map's range runs from edge to edge.
	width, height := t.Columns+1, t.Rows+1
	chart := linechart.New(width, height, 0, float64(width), 0, float64(height), linechart.WithXYSteps(0, 0))
	heat := heatmap.Model{Model: chart, ColorScale: scale}
	heat.SetValueRange(-1, 1)
	all := cellsOf(t.Box, dotsAcross, dotsDown)
	for i, v := range t.Values {
		column, row := i%t.Columns, i/t.Columns
		left, top := column*all.Dx()/t.Columns, row*all.Dy()/t.Rows
		right, bottom := (column+1)*all.Dx()/t.Columns, (row+1)*all.Dy()/t.Rows
		tile := r.area.Sub(all.Min.X+left, all.Min.Y+top, right-left, bottom-top)
		switch {
		case math.IsNaN(v):
		case v == 0:
			tile.Set((tile.Width()-1)/2, (tile.Height()-1)/2, '·', canvas.Ink(r.theme.Dim))
		case r.theme.Washes:
			heat.DrawPoint(heatmap.NewHeatPointInt(column, t.Rows-row, v))
			shade, _ := heat.Canvas.GetCellStyle(ntcanvas.Point{X: column, Y: row}).GetBackground().(themes.Color)
			tile.ShadeAll(shade)
		default:
			r.plainTile(tile, v, t)
		}
	}
}

// plainTile shows a value by its glyphs.
func (r *renderer) plainTile(tile canvas.Area, v float64, t picture.Tiles) {
	glyph, style, width := '+', canvas.Ink(t.Positive), tile.Width()
	if v < 0 {
		glyph, style = '−', canvas.Ink(t.Negative)
	}
	if r.theme.Monochrome() {
		width, style.Bold = max(int(math.Ceil(math.Abs(v)*float64(width-1))), 1), math.Abs(v) > 0.6
	} else {
		glyph = []rune("░▒▓█")[int(min(4.5*v*v, 3))]
	}
	for i := range width * tile.Height() {
		tile.Set(i%width, i/width, glyph, style)
	}
}
