package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/sweep/latex"
)

// latex is the ranking as a table for a paper.
func (o *Outcome) latex() []byte {
	columns := slices.DeleteFunc(o.columns(), func(c column) bool { return c.paperTitle == "" })
	var alignment string
	var titles []string
	for _, c := range columns {
		if c.isText {
			alignment += "l"
		} else {
			alignment += "r"
		}
		titles = append(titles, latex.Text(c.paperTitle))
	}
	var rows [][]string
	for _, s := range o.Standings {
		var cells []string
		for _, c := range columns {
			switch {
			case c.paperTitle == "method":
				cells = append(cells, latex.Text(o.paperName(s)))
			case c.isText:
				cells = append(cells, latex.Text(c.cell(s)))
			default:
				cells = append(cells, latex.Numbers(c.cell(s)))
			}
		}
		rows = append(rows, cells)
	}
	table := latex.Table{Alignment: alignment, Groups: [][][]string{{titles}, rows}, Caption: o.caption()}
	return fmt.Append([]byte("% The ranking of an sgdtui sweep. \\input this file; it needs no package.\n"), table)
}

// paperName has the lane's number only where its name alone would not do.
func (o *Outcome) paperName(s Standing) string {
	if slices.ContainsFunc(o.Standings, func(t Standing) bool { return t.Lane != s.Lane && t.name == s.name }) {
		return s.Name()
	}
	return s.name
}

// paperSetting is the schedule, and what else the sweep chose beside the step.
func paperSetting(s Standing) string {
	var parts []string
	if schedule := s.Settings.Text("schedule"); schedule != "" && s.Chosen != "" {
		parts = append(parts, schedule)
	}
	for pair := range strings.SplitSeq(s.Chosen, ",") {
		if key, _, _ := strings.Cut(pair, "="); key != "" && key != "step" && key != "schedule" {
			parts = append(parts, pair)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), format.None)
}

func (o *Outcome) caption() string {
	opening := fmt.Sprintf("Methods on %s after %s, ranked by %s. %s",
		o.Winners.Title(), o.Budget(), o.RankedBy(), o.Seeds())
	legend := latex.Prose(strings.Join(o.Legend(), " "))
	var closing []string
	if slices.ContainsFunc(o.Standings, func(s Standing) bool { return s.Verdict() == Tie }) {
		closing = append(closing, "A method that ties with the first of a group shares its rank.")
	}
	for _, s := range o.Standings {
		if s.Fault != "" {
			closing = append(closing, o.paperName(s)+" stopped with an error.")
		} else if s.Diverged > 0 {
			closing = append(closing,
				fmt.Sprintf("%s diverged on %d of %d seeds.", o.paperName(s), s.Diverged, len(s.results)))
		}
	}
	for _, caution := range o.Cautions() {
		closing = append(closing, "Note that "+caution+".")
	}
	return strings.Join([]string{latex.Prose(opening), legend, latex.Text(strings.Join(closing, " "))}, "\n")
}
