package styled

import (
	"slices"
	"strings"

	"sgdtui/internal/picture/canvas"
	"sgdtui/themes"
)

// Term is a symbol, and what it means.
type Term struct{ Symbol, Meaning string }

// Glossary is the terms of a view.
type Glossary []Term

// Define pairs symbols with the meanings that follow them.
func Define(pairs ...string) (g Glossary) {
	for pair := range slices.Chunk(pairs, 2) {
		g = append(g, Term{pair[0], pair[1]})
	}
	return g
}

// Footnote sets the terms quietly, several to a line.
func (g Glossary) Footnote(width int, theme *themes.Theme) []Line {
	var items []Line
	for _, t := range g {
		items = append(items, Line{Ink(t.Symbol+" ", theme.Text), Ink(t.Meaning, theme.Dim)})
	}
	return Flow(items, width, 0, 2)
}

// Rows gives each term a row of its own.
func (g Glossary) Rows(width int, theme *themes.Theme) (lines []Line) {
	column := 0
	for _, t := range g {
		column = max(column, min(canvas.Width(t.Symbol)+2, width/2))
	}
	for _, t := range g {
		lead := canvas.Fit(t.Symbol, column-2)
		for _, part := range canvas.Wrap(t.Meaning, width-column) {
			lead += strings.Repeat(" ", column-canvas.Width(lead))
			lines = append(lines, Line{Strong(lead, theme.Accent), Ink(part, theme.Text)})
			lead = ""
		}
	}
	return lines
}

// Prose runs the terms on, to save rows.
func (g Glossary) Prose(width int, theme *themes.Theme) []Line {
	var words []Line
	for _, t := range g {
		word := Line{Strong(t.Symbol+": ", theme.Accent)} // a symbol stays with its first word
		for text := range strings.FieldsSeq(t.Meaning) {
			words = append(words, append(word, Ink(text, theme.Text)))
			word = nil
		}
		words = append(words, nil) // a second space ends the term
	}
	return Flow(words, width, 0, 1)
}
