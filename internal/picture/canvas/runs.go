package canvas

// Run is neighbouring cells of one style.
type Run struct {
	X, Y, Width int
	Text        string
	Style
}

// Runs reads the area back, row by row. Blanks with no background are in no run, unless they are
// single spaces between words.
func (a Area) Runs() (runs []Run) {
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
			run := Run{X: x, Y: y, Style: a.at(x, y).Style}
			for ; x < a.Width() && a.at(x, y).Style == run.Style && (!blank(x) || !blank(x+1)); x++ {
				if glyph := a.at(x, y).glyph; glyph != 0 {
					run.Text += string(glyph)
				}
				run.Width++
			}
			runs = append(runs, run)
		}
	}
	return runs
}

// At is a cell's glyph and style; a blank outside the area.
func (a Area) At(x, y int) (rune, Style) {
	if c := a.at(x, y); c != nil {
		return c.glyph, c.Style
	}
	return ' ', Style{}
}
