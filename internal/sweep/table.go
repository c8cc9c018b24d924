package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
)

// column is one column of the ranking as people read it. It is left out where no method has a value for it.
type column struct {
	title, paperTitle string // the paper's table has only the columns with a title for it
	cell              func(Standing) string
	isText            bool
}

func (o *Outcome) columns() []column {
	objective := column{title: "objective", paperTitle: "objective", cell: func(s Standing) string {
		if s.Converged() && o.Bottom == o.nought() {
			return "≤" + format.Number(o.Bottom)
		}
		return withInterval(s.Objective)
	}}
	if !math.IsNaN(o.Optimum) {
		// The gap has the same interval, and shows it to some purpose.
		objective = column{title: "objective", cell: func(s Standing) string { return known(s.Objective.Mean, sixDigits) }}
	}
	columns := []column{
		{title: "rank", paperTitle: "rank", cell: func(s Standing) string { return cmp.Or(rankText(s), format.None) }},
		{title: "method", paperTitle: "method", isText: true, cell: Standing.Name},
		{title: "best setting", isText: true, cell: func(s Standing) string { return cmp.Or(s.Chosen, format.None) }},
		{paperTitle: "step", cell: func(s Standing) string {
			if s.Chosen == "" {
				return format.None
			}
			return known(s.Settings.Number("step"), sixDigits)
		}},
		{paperTitle: "setting", isText: true, cell: paperSetting},
		objective,
		{title: "gap", paperTitle: "gap", cell: func(s Standing) string {
			if s.Converged() {
				return "≤" + format.Digits(o.Bottom-o.Optimum, 1)
			}
			return withInterval(s.Gap)
		}},
		{title: "val_loss", paperTitle: "val. loss", cell: func(s Standing) string { return withInterval(s.ValLoss) }},
		{title: "val_accuracy", cell: func(s Standing) string { return percentWithInterval(s.ValAccuracy) }},
		{title: "to target", paperTitle: "to target", cell: func(s Standing) string { return known(s.EpochsToTarget, format.Number) }},
		{title: "to converge", paperTitle: "to converge", cell: func(s Standing) string {
			if o.Target == o.Bottom {
				return format.None // the column before says it
			}
			return known(s.EpochsToConverge, format.Number)
		}},
		{title: "diverged", cell: func(s Standing) string { return fmt.Sprintf("%d/%d", s.Diverged, len(s.results)) }},
		{title: "verdict", isText: true, cell: verdictText},
	}
	return slices.DeleteFunc(columns, func(c column) bool {
		return c.title == "gap" && math.IsNaN(o.Optimum) || !slices.ContainsFunc(o.Standings, func(s Standing) bool { return c.cell(s) != format.None })
	})
}

// Table is the ranking as people read it: a row of titles, and one for each method.
func (o *Outcome) Table() [][]string {
	rows := make([][]string, 1+len(o.Standings))
	for _, c := range o.columns() {
		if c.title == "" {
			continue
		}
		rows[0] = append(rows[0], c.title)
		for i, standing := range o.Standings {
			rows[i+1] = append(rows[i+1], c.cell(standing))
		}
	}
	return rows
}

// Name is the lane's label and number.
func (s Standing) Name() string { return fmt.Sprintf("%s #%d", format.PlainText(s.label()), s.Lane) }

func (s Standing) label() string { return cmp.Or(s.Settings.Label(), s.Settings.Method().Name) }

func rankText(s Standing) string {
	if s.Rank == 0 {
		return ""
	}
	return strconv.Itoa(s.Rank)
}

func verdictText(s Standing) string {
	if s.Verdict() != Tie {
		return string(s.Verdict())
	}
	text := "tie with"
	for _, lane := range slices.Sorted(slices.Values(s.TiedWith)) {
		text += " #" + strconv.Itoa(lane)
	}
	return text
}

func known(x float64, show func(float64) string) string {
	if !number.IsFinite(x) {
		return format.None
	}
	return show(x)
}

func sixDigits(x float64) string { return format.Digits(x, 6) }

// arm is the longer arm of the interval: the other may have been cut at 0 or 100%.
func (e Estimate) arm() float64 { return max(e.High-e.Mean, e.Mean-e.Low) }

// withInterval shows the mean to the digit where its interval begins, and three to six digits in
// all. An interval too narrow to touch those is left out.
func withInterval(e Estimate) string {
	arm := e.arm()
	if !(arm > 1e-6*e.Mean) {
		return known(e.Mean, format.Number)
	}
	digits := int(math.Floor(math.Log10(e.Mean)) - math.Floor(math.Log10(arm)) + 1)
	return format.Digits(e.Mean, min(max(digits, 3), 6)) + " ±" + format.Digits(arm, 2)
}

func percentWithInterval(e Estimate) string {
	if !(e.arm() >= 0.0005) {
		return known(e.Mean, format.Percent)
	}
	return format.Percent(e.Mean) + " ±" + format.Percent(e.arm())
}
