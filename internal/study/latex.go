package study

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sgdtui/internal/format"
	"sgdtui/internal/sweep/latex"
)

// A table with more rows goes on in another, and one with more letters in a row spans both columns of a page.
const rowsPerPage, lettersPerColumn = 48, 64

// latex is the study's tables for a paper. It has no seconds, so the same study gives the same text.
func (s *Study) latex() string {
	epochs := s.Epochs()
	text := "% The tables of an sgdtui study. \\input this file; it needs no package.\n"
	text += s.floats(epochs, "study", slices.Concat(s.Protocol(), []string{
		"Bold marks the least, and † any that the seeds do not separate from it.",
		epochs.Legend, s.Verdict(), s.edges(),
	}))
	if test := s.Test(); test.Rows != nil {
		text += s.floats(test, "study-test", []string{test.Legend})
	}
	return text
}

func (s *Study) floats(t Table, label string, sentences []string) (text string) {
	titles := Row{Name: "problem", Aside: t.Aside}
	for _, m := range s.Methods {
		titles.Cells = append(titles.Cells, Cell{Text: m.Name, IsWord: true})
	}
	float := latex.Table{
		Alignment: "l" + strings.Repeat("r", len(s.Methods)), Label: "tab:" + label,
		Wide:    lettersAcross(slices.Concat([]Row{titles}, t.Rows, t.Summary)) > lettersPerColumn,
		Caption: latex.Prose(strings.TrimSpace(t.Title + ". " + strings.Join(sentences, " "))),
	}
	if t.Aside != "" {
		float.Alignment = "l" + float.Alignment
	}
	for from := 0; from < len(t.Rows); from += rowsPerPage {
		to := min(from+rowsPerPage, len(t.Rows))
		float.Groups = [][][]string{t.latexRows([]Row{titles}), t.latexRows(t.Rows[from:to])}
		if to == len(t.Rows) && t.Summary != nil {
			float.Groups = append(float.Groups, t.latexRows(t.Summary))
		}
		text += float.String()
		float.Caption, float.Label = latex.Prose(t.Title)+", continued.", ""
	}
	return text
}

// lettersAcross is about how wide the rows are, with the gaps between their columns.
func lettersAcross(rows []Row) (letters int) {
	widths := make([]int, 2+len(rows[0].Cells))
	for _, row := range rows {
		for i, cell := range slices.Concat([]Cell{{Text: row.Name}, {Text: row.Aside}}, row.Cells) {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell.Text))
		}
	}
	for _, width := range widths {
		letters += width + 1
	}
	return letters
}

func (t Table) latexRows(rows []Row) (lines [][]string) {
	for _, row := range rows {
		line := []string{latex.Prose(row.Name)}
		if t.Aside != "" {
			line = append(line, latex.Prose(strings.Replace(row.Aside, "val_", "val. ", 1)))
		}
		for _, cell := range row.Cells {
			switch {
			case cell.IsWord:
				line = append(line, latex.Text(cell.Text))
			case cell.Best:
				line = append(line, `{\boldmath`+latex.Numbers(cell.Text)+`}`)
			case cell.Tied:
				line = append(line, latex.Numbers(cell.Text)+`\rlap{$^\dagger$}`)
			default:
				line = append(line, latex.Numbers(cell.Text))
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// edges says which methods may have done better with values beyond those tried.
func (s *Study) edges() string {
	var parts []string
	for _, m := range s.Methods {
		count := 0
		for _, c := range s.Problems {
			if own := c.standing(m.Number); own != nil && own.Rank > 0 && own.Edges != nil {
				count++
			}
		}
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%s on %s", m.Name, format.Counted(count, "problem")))
		}
	}
	if parts == nil {
		return ""
	}
	return "A chosen value is on the edge of those tried for " + format.List(parts, "and") + "."
}
