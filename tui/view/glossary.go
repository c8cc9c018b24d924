package view

import (
	"slices"
	"strings"

	"sgdtui/internal/picture/canvas"
)

// glossary lays items out in as few lines as hold them.
func glossary(width int, items ...textLine) (lines []textLine) {
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && lines[last].width()+2+item.width() <= width {
			lines[last] = append(append(lines[last], span{text: "  "}), item...)
		} else {
			lines = append(lines, slices.Clone(item))
		}
	}
	return lines
}

// term is a symbol, and what it means.
type term struct{ symbol, meaning string }

// termsOf pairs symbols with the meanings that follow them.
func termsOf(pairs ...string) (terms []term) {
	for pair := range slices.Chunk(pairs, 2) {
		terms = append(terms, term{pair[0], pair[1]})
	}
	return terms
}

// defined is a glossary's items.
func (d *drawing) defined(terms []term) (items []textLine) {
	for _, t := range terms {
		items = append(items,
			textLine{{t.symbol + " ", canvas.Ink(d.Theme.Text)}, {t.meaning, canvas.Ink(d.Theme.Dim)}})
	}
	return items
}

// HasSymbols reports whether the view has symbols of its own to define.
func (s *State) HasSymbols() bool { return s.ShowsRace() && s.page().terms != nil }

func (d *drawing) viewTerms() []term {
	if terms := d.page().terms; terms != nil {
		return terms(d)
	}
	return nil
}

// aboveGlossary defines the symbols under a printed view, since paper has no key to press.
func (d *drawing) aboveGlossary(body canvas.Area) canvas.Area {
	if !d.printing || d.Enlarged != 0 || d.held != nil {
		return body
	}
	lines := glossary(body.Width(), d.defined(d.viewTerms())...)
	if len(lines) > body.Height()/5 {
		return body
	}
	return beneath(body, lines)
}

// definitions is a box with the meaning of each symbol in the view, after what a lesson says to watch.
func (d *drawing) definitions(screen canvas.Area) {
	width, room, terms := min(screen.Width()-6, 96), screen.Height()-2, d.viewTerms()
	if terms == nil {
		terms = d.chartTerms()
	}
	lines := d.termRows(terms, width)
	if len(lines) > room {
		lines = d.termProse(terms, width)
	}
	if d.Caption != nil {
		watch := append(wrapped(d.Caption.Watch, width, canvas.Ink(d.Theme.Text)), nil)
		if len(watch)+len(lines) <= room {
			lines = append(watch, lines...)
		}
	}
	lines = clipped(lines, room, canvas.Ink(d.Theme.Dim))
	drawLines(d.box(screen, width, len(lines), "Definitions · esc closes"), lines)
}

// termRows gives each term a row of its own.
func (d *drawing) termRows(terms []term, width int) (lines []textLine) {
	column := 0
	for _, t := range terms {
		column = max(column, min(canvas.Width(t.symbol)+2, width/2))
	}
	for _, t := range terms {
		lead := canvas.Fit(t.symbol, column-2)
		for _, part := range canvas.Wrap(t.meaning, width-column) {
			lead += strings.Repeat(" ", column-canvas.Width(lead))
			lines = append(lines, textLine{{lead, canvas.Strong(d.Theme.Accent)}, {part, canvas.Ink(d.Theme.Text)}})
			lead = ""
		}
	}
	return lines
}

// termProse runs the terms on, to save rows.
func (d *drawing) termProse(terms []term, width int) []textLine {
	var words textLine
	for _, t := range terms {
		words = append(words, span{"  " + t.symbol + ":", canvas.Strong(d.Theme.Accent)})
		for word := range strings.FieldsSeq(t.meaning) {
			words = append(words, span{" " + word, canvas.Ink(d.Theme.Text)})
		}
	}
	return words.wrapped(width)
}

// chartTerms are for a view that has only charts and the table.
func (d *drawing) chartTerms() []term {
	return termsOf(
		"P", "the objective: the mean loss on the training rows, with l2 and any penalty",
		"gap", "P less its least value P*",
		"w, w*", "the weights, and the best ones",
		"α, b", "the step size, and the rows in a batch",
		"epoch", "the work of one gradient of every training row",
		"variance", "the mean squared distance of the gradient's estimate from its mean",
		"val", "measured on the validation rows, which no method reads")
}

func drawLines(area canvas.Area, lines []textLine) {
	for y, line := range lines {
		line.draw(area, y)
	}
}

// beneath writes lines at the foot of an area, and returns the rest.
func beneath(area canvas.Area, lines []textLine) canvas.Area {
	above, below := area.SplitBottom(len(lines))
	drawLines(below, lines)
	return above
}

// firstFitting is the first wording that is no wider than room, or else the last.
func firstFitting(room int, wordings ...string) string {
	for _, wording := range wordings {
		if canvas.Width(wording) <= room {
			return wording
		}
	}
	return wordings[len(wordings)-1]
}
