package study

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/sweep"
)

// Table is problems against methods, as people read it.
type Table struct {
	Title   string
	Aside   string // the title of the column between the problems and the methods; empty if there is none
	Rows    []Row  // one for each problem
	Summary []Row
	Legend  string
}

// Row is a table's line: its name, what it says aside, and a cell for each method.
type Row struct {
	Name, Aside string
	Cells       []Cell
}

// Cell is a number, or a word for why there is none.
type Cell struct {
	Text         string
	IsWord, Best bool
	Tied         bool // it is not the best, and the seeds do not show that
}

// The words for a method that has no number.
const (
	wordUnsuited = "n/a"
	wordFailed   = "failed"
)

func (s *Study) row(name, aside string, cell func(m *Method) Cell) Row {
	row := Row{Name: name, Aside: aside}
	for _, m := range s.Methods {
		row.Cells = append(row.Cells, cell(m))
	}
	return row
}

// cell shows a lane's number on the problem, if it has one.
func (c *Problem) cell(lane int, value func(*sweep.Standing) float64, show func(float64) string, best bool) Cell {
	switch s := c.standing(lane); {
	case s == nil:
		return Cell{Text: wordUnsuited, IsWord: true}
	case s.Rank == 0:
		return Cell{Text: wordFailed, IsWord: true}
	case !number.IsFinite(value(s)):
		return Cell{Text: format.None, IsWord: true}
	default:
		return Cell{Text: show(value(s)), Best: best}
	}
}

func (c *Problem) goal() string {
	if c.Outcome == nil || math.IsNaN(c.Outcome.Target) {
		return format.None
	}
	return c.Outcome.Goal()
}

// summaryRow marks the highest of its numbers.
func (s *Study) summaryRow(name string, value func(*Method) float64, show func(float64) string) Row {
	highest := 0.0
	for _, m := range s.Methods {
		highest = max(highest, value(m))
	}
	return s.row(name, "", func(m *Method) Cell {
		return Cell{Text: show(value(m)), Best: value(m) == highest && highest > 0}
	})
}

func twoDecimals(x float64) string { return strconv.FormatFloat(x, 'f', 2, 64) }

// tenths keeps the points of a column in line.
func tenths(x float64) string {
	if x < 0.1 {
		return format.Digits(x, 1)
	}
	return strconv.FormatFloat(x, 'f', 1, 64)
}

// Epochs is the table of the work to each target.
func (s *Study) Epochs() Table {
	t := Table{Title: "Epochs to the target", Aside: "target"}
	for p, c := range s.Problems {
		winner := slices.IndexFunc(s.Methods, func(m *Method) bool { return m.Work.Ratios[p] == 1 }) + 1
		t.Rows = append(t.Rows, s.row(c.Name, c.goal(), func(m *Method) Cell {
			epochs := func(s *sweep.Standing) float64 { return s.EpochsToTarget }
			cell := c.cell(m.Number, epochs, tenths, m.Work.Ratios[p] == 1)
			cell.Tied = !cell.Best && c.solvedBy(m.Number) && !c.beats(winner, m.Number)
			return cell
		}))
	}
	t.Summary = []Row{
		s.summaryRow(fmt.Sprint("solved, of ", len(s.Problems)),
			func(m *Method) float64 { return float64(m.Work.Solved()) }, format.Count),
		s.summaryRow("wins", func(m *Method) float64 { return float64(m.Work.Wins()) }, format.Count),
		s.summaryRow("score", func(m *Method) float64 { return m.Work.Score() }, twoDecimals),
	}
	if goal := t.takeCommonAside(); goal != "" {
		t.Title = "Epochs to " + goal
	}
	t.Legend = t.legendOfWords() + fmt.Sprintf("The score is the area under the performance profile from 1 to %d "+
		"times the least work.", scoredRatio)
	return t
}

// takeCommonAside removes the column aside if all the rows agree in it, and returns what they say.
func (t *Table) takeCommonAside() string {
	differs := func(row Row) bool { return row.Aside != t.Rows[0].Aside || row.Aside == format.None }
	if t.Rows == nil || slices.ContainsFunc(t.Rows, differs) {
		return ""
	}
	common := t.Rows[0].Aside
	t.Aside = ""
	for i := range t.Rows {
		t.Rows[i].Aside = ""
	}
	return common
}

// legendOfWords explains those that the table uses.
func (t Table) legendOfWords() (legend string) {
	for _, word := range [][2]string{
		{format.None, "A dash means that most seeds miss the target within the budget. "},
		{wordFailed, "“failed” means that most seeds diverge, or that one stops with an error. "},
		{wordUnsuited, "“n/a” means that the method cannot take the problem, which counts as unsolved. "},
	} {
		uses := func(row Row) bool { return slices.Contains(row.Cells, Cell{Text: word[0], IsWord: true}) }
		if slices.ContainsFunc(t.Rows, uses) {
			legend += word[1]
		}
	}
	return legend
}

// Seconds is the table of the time to each target.
func (s *Study) Seconds() Table {
	t := Table{Title: "Milliseconds to the target", Legend: metrics.SecondsCaveat}
	milliseconds := func(s *sweep.Standing) float64 { return 1000 * s.SecondsToTarget }
	for p, c := range s.Problems {
		t.Rows = append(t.Rows, s.row(c.Name, "", func(m *Method) Cell {
			return c.cell(m.Number, milliseconds, tenths, m.Time.Ratios[p] == 1)
		}))
	}
	t.Summary = []Row{s.summaryRow("score", func(m *Method) float64 { return m.Time.Score() }, twoDecimals)}
	return t
}

// Test is the table of how the chosen settings do on the test rows. It has a row for each problem that has any.
func (s *Study) Test() Table {
	t := Table{
		Title: "On the test rows", Aside: "measure",
		Legend: "Each is the mean over the fresh seeds at the budget's end, with the settings that were " +
			"tuned for the target. No choice saw these rows.",
	}
	for _, c := range s.Problems {
		if c.Outcome == nil {
			continue
		}
		has := func(value func(*sweep.Standing) float64) bool {
			return slices.ContainsFunc(c.Outcome.Standings, func(s sweep.Standing) bool {
				return !math.IsNaN(value(&s))
			})
		}
		measure, show := "accuracy", format.Percent
		value := func(s *sweep.Standing) float64 { return s.TestAccuracy.Mean }
		if !has(value) {
			measure, value = "loss", func(s *sweep.Standing) float64 { return s.TestLoss.Mean }
			show = func(x float64) string { return format.Padded(x, 3) }
		}
		if has(value) {
			t.Rows = append(t.Rows, s.row(c.Name, measure, func(m *Method) Cell {
				return c.cell(m.Number, value, show, false)
			}))
		}
	}
	if measure := t.takeCommonAside(); measure != "" {
		t.Title = "Test " + measure
	}
	return t
}
