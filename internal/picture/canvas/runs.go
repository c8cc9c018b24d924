package canvas

import (
	"iter"
	"strings"
)

// Run is neighbouring cells of one style.
type Run struct {
	X, Y, Width int
	Text        string
	Style
}

// Runs reads the area back, row by row. Blanks with no background are in no run, unless they are
// single spaces between words.
func (a Area) Runs() iter.Seq[Run] {
	return func(yield func(Run) bool) {
		for y := range a.Height() {
			blank := func(x int) bool {
				glyph, style := a.At(x, y)
				return glyph == ' ' && style.Bg == 0 && !style.Reverse
			}
			for x := 0; x < a.Width(); {
				if blank(x) {
					x++
					continue
				}
				run, text := Run{X: x, Y: y, Style: a.at(x, y).Style}, strings.Builder{}
				for ; x < a.Width() && a.at(x, y).Style == run.Style && (!blank(x) || !blank(x+1)); x++ {
					if glyph := a.at(x, y).glyph; glyph != 0 {
						text.WriteRune(glyph)
					}
				}
				run.Width, run.Text = x-run.X, text.String()
				if !yield(run) {
					return
				}
			}
		}
	}
}

// At is a cell's glyph and style; a blank outside the area.
func (a Area) At(x, y int) (rune, Style) {
	if c := a.at(x, y); c != nil {
		return c.glyph, c.Style
	}
	return ' ', Style{}
}
