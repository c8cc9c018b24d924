package view

import (
	"fmt"
	"math"

	"sgdtui/internal/format"
	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
	"sgdtui/tui/chart"
	"sgdtui/tui/scene"
)

// modelPage shows the selected lane's model, and where all the lanes have gone.
func (d *drawing) modelPage(body canvas.Area) {
	left, right := body.SplitLeft(min(body.Width()/2-1, 2*body.Height()+16), 3)
	weights, paths := right.SplitTop(min(max(d.weightsHeight(right.Width()), 5), right.Height()*2/5+1))
	if paths.Height() > 14 {
		_, paths = paths.SplitTop(1)
	}
	d.boundary(left)
	d.weights(weights)
	d.landscape(paths)
}

func (d *drawing) heading(area canvas.Area, title, note string) canvas.Area {
	x := area.Text(0, 0, title, canvas.Strong(d.Theme.Text))
	area.Text(x+2, 0, note, canvas.Ink(d.Theme.Dim))
	_, rest := area.SplitTop(1)
	return rest
}

// place maps a point in two spans to a grid, or reports false if it falls off it.
func place(x, y scene.Span, atX, atY float64, width, height int) (column, row int, inside bool) {
	across, down := x.Share(atX), 1-y.Share(atY)
	return int(across * float64(width)), int(down * float64(height)), across >= 0 && across < 1 && down >= 0 && down < 1
}

func (d *drawing) boundary(area canvas.Area) {
	b, t := d.Boundary, d.Theme
	title := "Decision boundary"
	if d.Frame.Lab.Train.Set().Classes == nil {
		title = "Predicted against true"
	}
	picture, labels := d.heading(area, title, "lane "+fmt.Sprint(d.Lane().Number, " ", d.Lane().Settings.Method().Name)).SplitBottom(1)
	if b == nil {
		return
	}
	legend := fmt.Sprintf("→ %s  ↑ %s", b.XName, b.YName)
	if b.Movable {
		legend += "  at " + b.Note
	}
	if x := labels.Text(0, 0, legend, canvas.Ink(t.Dim)); labels.Width()-x > 9 && len(b.Class) > 0 {
		labels.TextRight(labels.Width(), 0, "× wrong", canvas.Ink(t.Dim))
	}
	if len(b.Class) == 0 {
		d.scatter(picture, b)
		return
	}

	shade := func(x, y int) (class int, color themes.Color) {
		at := y*b.Height/(2*picture.Height())*b.Width + x*b.Width/picture.Width()
		color, _ = t.Lane(b.Class[at])
		return b.Class[at], t.Wash(color, 0.06+0.04*math.Round(6*b.Confidence[at]))
	}
	for y := range picture.Height() {
		for x := range picture.Width() {
			class, upper := shade(x, 2*y)
			_, lower := shade(x, 2*y+1)
			switch {
			case t.Monochrome():
				picture.Set(x, y, []rune(" ░▒▓")[class%4], canvas.Style{})
			case !t.Washes:
				color, _ := t.Lane(class)
				picture.Set(x, y, '░', canvas.Ink(color))
			case upper == lower:
				picture.Shade(x, y, lower)
			default:
				picture.Set(x, y, '▀', canvas.Style{Fg: upper, Bg: lower})
			}
		}
	}
	// Points far from the slice go first, so that near ones cover them.
	for _, far := range []bool{true, false} {
		for _, dot := range b.Dots {
			x, y, inside := place(b.X, b.Y, dot.X, dot.Y, picture.Width(), picture.Height())
			if dot.Far != far || !inside {
				continue
			}
			color, marker := t.Lane(dot.Class)
			switch {
			case far && !t.Washes: // a dot would only punch a hole in the shading
			case far:
				picture.Set(x, y, '·', canvas.Ink(t.Tint(color, 0.7)))
			case dot.Wrong:
				picture.Set(x, y, '×', canvas.Strong(color))
			default:
				picture.Set(x, y, marker, canvas.Ink(color))
			}
		}
	}
}

// scatter draws a regression's predictions, with the line on which they would be right.
func (d *drawing) scatter(area canvas.Area, b *scene.Boundary) {
	color, _ := d.look(d.Lane().Number)
	c := chart.Chart{X: chart.Axis{Min: b.X.Min, Max: b.X.Max}, Y: chart.Axis{Min: b.Y.Min, Max: b.Y.Max}}
	ends := []float64{b.X.Min, b.X.Max}
	c.Lines = []chart.Line{{Series: chart.Series{X: ends, Y: ends}, Color: d.Theme.Dim, Stroke: chart.Dashed}}
	plot := c.Draw(area, d.Theme).Bounds.Sub(area.Bounds.Min)
	dots := chart.NewDots(area.Sub(plot.Min.X, plot.Min.Y, plot.Dx(), plot.Dy()))
	dots.Begin(color, chart.Solid)
	width, height := dots.Size()
	for _, dot := range b.Dots {
		if x, y, inside := place(b.X, b.Y, dot.X, dot.Y, width, height); inside {
			dots.Set(x, y)
		}
	}
	dots.Flush()
}

func (d *drawing) landscape(area canvas.Area) {
	l, t := d.Landscape, d.Theme
	note := ""
	if l != nil && l.Explained > 0 {
		note = fmt.Sprintf("%.0f%% of the motion", 100*l.Explained)
	}
	picture := d.heading(area, "Paths over the loss", note)
	width, height := picture.Width(), picture.Height()
	if l == nil || width*height == 0 {
		return
	}
	dots := chart.NewDots(picture)
	dotsAcross, dotsDown := dots.Size()
	d.contours(picture, dots)
	for _, path := range l.Paths {
		color, _ := d.look(path.Lane)
		dots.Begin(color, chart.Solid)
		at := func(i int) (x, y float64) {
			return l.X.Share(path.X[i]) * float64(dotsAcross-1), (1 - l.Y.Share(path.Y[i])) * float64(dotsDown-1)
		}
		for i := 1; i < len(path.X); i++ {
			x0, y0 := at(i - 1)
			x1, y1 := at(i)
			dots.Segment(x0, y0, x1, y1)
		}
	}
	dots.Flush()
	for _, path := range l.Paths {
		color, marker := d.look(path.Lane)
		for _, end := range []struct {
			at    int
			glyph rune
			color themes.Color
		}{{0, '+', t.Text}, {len(path.X) - 1, marker, color}} {
			if len(path.X) > 0 {
				x, y, _ := place(l.X, l.Y, path.X[end.at], path.Y[end.at], width, height)
				picture.Set(x, y, end.glyph, canvas.Strong(end.color))
			}
		}
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, h := range l.Heights {
		low, high = min(low, h), max(high, h)
	}
	if height > 6 {
		picture.TextRight(width-1, height-1, format.Digits(low, 2)+" … "+format.Digits(high, 2), canvas.Ink(t.Text.Mix(t.Dim, 0.4)))
	}
}

// contours shades the landscape's levels or, where the theme cannot, draws the lines between them.
func (d *drawing) contours(picture canvas.Area, dots *chart.Dots) {
	const shades, lines = 10, 6
	t, width := d.Theme, picture.Width()
	if t.Washes {
		for i, level := range d.Landscape.Levels(width, picture.Height(), shades) {
			picture.Shade(i%width, i/width, t.Wash(t.Accent.Mix(t.Dim, 0.5), 0.03+0.36*float64(level)/shades))
		}
		return
	}
	dots.Begin(t.Dim, chart.Behind)
	width, height := dots.Size()
	levels := d.Landscape.Levels(width, height, lines)
	for i, level := range levels {
		if i%width > 0 && levels[i-1] != level || i >= width && levels[i-width] != level {
			dots.Set(i%width, i/width)
		}
	}
}
