package cells

import (
	"cmp"
	"image"
	"image/color"
	"math"

	ntcanvas "github.com/NimbleMarkets/ntcharts/v2/canvas"
	"github.com/NimbleMarkets/ntcharts/v2/heatmap"
	"github.com/NimbleMarkets/ntcharts/v2/linechart"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

// wash tints half a cell. Opacities are rounded, as each new colour costs an escape sequence.
func (r *renderer) wash(x, half int, color themes.Color, opacity float64) {
	if opacity = math.Round(opacity*32) / 32; !(opacity > 0) {
		return
	}
	if len(r.washes) == 0 {
		r.washes = append(r.washes, make([]themes.Color, 2*len(r.dots))...)
	}
	under := &r.washes[half*r.area.Width()+x]
	*under = cmp.Or(*under, r.theme.Paper).Mix(cmp.Or(color, r.theme.Text), opacity)
}

// fill tints each half cell by the share of it that the area covers, which keeps the edges soft.
// Where the theme has no tints, it draws the outline.
func (r *renderer) fill(area picture.Area) {
	if !r.theme.Washes {
		r.line(picture.Line{Pieces: [][]picture.Point{append(area.Outline, area.Outline[0])}, Color: area.Color, Opacity: min(2*area.Opacity, 1)})
		return
	}
	mask := r.coverage.Of(area.Outline, picture.Point{}, 1.0/dotsAcross, 2.0/dotsDown)
	within := mask.Rect.Intersect(image.Rect(0, 0, r.area.Width(), 2*r.area.Height()))
	for y := within.Min.Y; y < within.Max.Y; y++ {
		for x := within.Min.X; x < within.Max.X; x++ {
			if covered := mask.AlphaAt(x, y).A; covered > 0 {
				r.wash(x, y, area.Color, area.Opacity*float64(covered)/255)
			}
		}
	}
}

// shade stipples where the theme has no tints.
func (r *renderer) shade(s picture.Shading) {
	halves := cellsOf(s.Box, dotsAcross, dotsDown/2)
	for y := halves.Min.Y; y < halves.Max.Y; y++ {
		for x := halves.Min.X; x < halves.Max.X; x++ {
			color, opacity := s.At((float64(x-halves.Min.X)+0.5)/float64(halves.Dx()), (float64(y-halves.Min.Y)+0.5)/float64(halves.Dy()))
			if r.theme.Washes {
				r.wash(x, y, color, opacity)
			} else if y%2 == 0 && opacity > [4]float64{0.1, 0.5, 0.7, 0.3}[x%2+y&2] {
				r.area.Set(x, y/2, '·', canvas.Ink(r.theme.Tint(color, 0.7)))
			}
		}
	}
}

func (r *renderer) flushWashes() {
	width, paper := r.area.Width(), r.theme.Paper
	for i := range len(r.washes) / 2 {
		x, y := i%width, i/width
		upper, lower := r.washes[2*y*width+x], r.washes[(2*y+1)*width+x]
		glyph, _ := r.area.At(x, y)
		switch {
		case upper == lower:
			r.area.Shade(x, y, upper)
		case glyph != ' ' && glyph != '┈':
			r.area.Shade(x, y, cmp.Or(upper, paper).Mix(cmp.Or(lower, paper), 0.5))
		case upper == 0:
			r.area.Set(x, y, '▄', canvas.Ink(lower))
		default:
			r.area.Set(x, y, '▀', canvas.Style{Fg: upper, Bg: lower})
		}
	}
}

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
	heat := heatmap.Model{Model: linechart.New(t.Columns+1, t.Rows+1, 0, float64(t.Columns+1), 0, float64(t.Rows+1), linechart.WithXYSteps(0, 0)), ColorScale: scale}
	heat.SetValueRange(-1, 1)
	all := cellsOf(t.Box, dotsAcross, dotsDown)
	for i, v := range t.Values {
		column, row := i%t.Columns, i/t.Columns
		left, top := column*all.Dx()/t.Columns, row*all.Dy()/t.Rows
		tile := r.area.Sub(all.Min.X+left, all.Min.Y+top, (column+1)*all.Dx()/t.Columns-left, (row+1)*all.Dy()/t.Rows-top)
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
