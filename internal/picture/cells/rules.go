package cells

import (
	"cmp"
	"math"

	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
)

func cellAt(at picture.Point) (x, y int) {
	return int(math.Floor(at.X / dotsAcross)), int(math.Floor(at.Y / dotsDown))
}

// rule draws a part of the axes in line-drawing glyphs.
func (r *renderer) rule(line picture.Line) {
	const nudge = 1e-6 // so that a line ends in the cell before its end
	from, to := line.Pieces[0][0], line.Pieces[0][1]
	level := from.Y == to.Y
	x, y := cellAt(from)
	lastX, lastY := cellAt(picture.Point{X: to.X - nudge, Y: to.Y - nudge})
	glyph, color := runes.LineVertical, cmp.Or(r.theme.Faint.Mix(r.theme.Dim, 0.4), r.theme.Dim)
	switch {
	case line.Rule == picture.TickRule && level:
		if under, _ := r.area.At(x, y); under == runes.LineVertical {
			r.area.Set(x, y, runes.LineVerticalLeft, canvas.Ink(color))
		}
		return
	case line.Rule == picture.TickRule:
		r.area.Set(x, y, runes.LineHorizontalDown, canvas.Ink(color))
		return
	case line.Rule == picture.GridRule:
		if r.theme.Faint == 0 {
			return
		}
		glyph, color = '┈', r.theme.Faint
	case line.Rule == picture.EventRule:
		glyph, color = '┊', r.theme.Tint(line.Color, line.Opacity)
	case line.Rule == picture.CursorRule:
		color = line.Color
	case level:
		r.area.Set(x, y, runes.LineUpRight, canvas.Ink(color))
		glyph, x = runes.LineHorizontal, x+1
	}
	if line.Rule != picture.AxisRule {
		x, y = min(x, r.plot.Max.X/dotsAcross-1), min(y, r.plot.Max.Y/dotsDown-1)
	}
	for ; level && x <= lastX; x++ {
		if under, _ := r.area.At(x, y); under == ' ' {
			r.area.Set(x, y, glyph, canvas.Ink(color))
		}
	}
	for ; !level && y <= lastY; y++ {
		r.area.Set(x, y, glyph, canvas.Ink(color))
	}
	foot, marked := map[picture.Rule]rune{picture.EventRule: '▴', picture.CursorRule: '╋'}[line.Rule]
	if under, _ := r.area.At(x, y); marked && under != ' ' { // on the x axis, if there is one
		r.area.Set(x, y, foot, canvas.Strong(line.Color))
	}
}
