package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/naming"
)

// column is one column of the ranking as people read it. It is left out where no method has a value for it.
type column struct {
	title, paperTitle string // the paper's table has only the columns with a title for it
	cell              func(Standing) string
	isText            bool
}

func (o *Outcome) columns() []column {
	objectives := o.withIntervals(func(s Standing) Estimate { return s.Objective })
	gaps := o.withIntervals(func(s Standing) Estimate { return s.Gap })
	valLosses := o.withIntervals(func(s Standing) Estimate { return s.ValLoss })
	valRMSEs := o.withIntervals(func(s Standing) Estimate { return s.ValRMSE })
	testLosses := o.withIntervals(func(s Standing) Estimate { return s.TestLoss })
	objective := column{title: "objective", paperTitle: "objective", cell: func(s Standing) string {
		if s.Converged() && o.Bottom == o.nearZero() && !o.Winners.IsOwn() {
			return "≤" + format.Number(o.Bottom)
		}
		return objectives(s)
	}}
	if !math.IsNaN(o.Optimum) {
		// The gap has the same interval, and shows it to some purpose.
		objective = column{title: "objective", cell: func(s Standing) string {
			return orDash(s.Objective.Mean, func(x float64) string { return format.Padded(x, 6) })
		}}
	}
	paperAccuracy := ""
	if o.Metric == ValAccuracy {
		paperAccuracy = "val. accuracy"
	}
	columns := []column{
		{title: "rank", paperTitle: "rank", cell: func(s Standing) string { return cmp.Or(rankText(s), format.None) }},
		{title: "method", paperTitle: "method", isText: true, cell: Standing.Name},
		{title: "best setting", isText: true, cell: func(s Standing) string { return cmp.Or(s.Chosen, format.None) }},
		{paperTitle: "step", cell: func(s Standing) string {
			if s.Chosen == "" {
				return format.None
			}
			return orDash(s.Settings.Number("step"), sixDigits)
		}},
		{paperTitle: "setting", isText: true, cell: paperSetting},
		objective,
		{title: "gap", paperTitle: "gap", cell: func(s Standing) string {
			if s.Converged() {
				return "≤" + format.Digits(o.Bottom-o.Optimum, 1)
			}
			return gaps(s)
		}},
		{title: "val_loss", paperTitle: "val. loss", cell: valLosses},
		{title: "val_rmse", paperTitle: "val. RMSE", cell: valRMSEs},
		{title: "val_accuracy", paperTitle: paperAccuracy, cell: func(s Standing) string {
			return percentWithInterval(s.ValAccuracy)
		}},
		{title: "test_loss", paperTitle: "test loss", cell: testLosses},
		{title: "test_accuracy", paperTitle: "test accuracy", cell: func(s Standing) string {
			return percentWithInterval(s.TestAccuracy)
		}},
		{title: "to target", paperTitle: "to target", cell: func(s Standing) string {
			return orDash(s.EpochsToTarget, format.Number)
		}},
		{title: "seconds", cell: func(s Standing) string { return orDash(s.SecondsToTarget, twoDigits) }},
		{title: "to converge", paperTitle: "to converge", cell: func(s Standing) string {
			if o.Target == o.Bottom {
				return format.None // the column before says it
			}
			return orDash(s.EpochsToConverge, format.Number)
		}},
		{title: "diverged", cell: func(s Standing) string { return fmt.Sprintf("%d/%d", s.Diverged, len(s.results)) }},
		{title: "verdict", isText: true, cell: verdictText},
	}
	return slices.DeleteFunc(columns, func(c column) bool {
		filled := slices.ContainsFunc(o.Standings, func(s Standing) bool { return c.cell(s) != format.None })
		return !filled || c.title == "gap" && math.IsNaN(o.Optimum)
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

// Name is what tells the lane from the others, and its number.
func (s Standing) Name() string { return fmt.Sprintf("%s #%d", s.name, s.Lane) }

// nameLanes tells the lanes apart by what they were given, and not by what the sweep chose for them.
func (o *Outcome) nameLanes() {
	identities := make([]naming.Identity, len(o.Standings))
	for i, s := range o.Standings {
		identities[i] = naming.IdentityOf(s.Lane, s.asked, append(o.grid.Keys(s.asked), "step")...)
	}
	for i, name := range naming.Names(identities) {
		o.Standings[i].name = strings.TrimSuffix(name, fmt.Sprint(" #", o.Standings[i].Lane))
	}
}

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

func orDash(x float64, show func(float64) string) string {
	if !number.IsFinite(x) {
		return format.None
	}
	return show(x)
}

func twoDigits(x float64) string { return format.Digits(x, 2) }
func sixDigits(x float64) string { return format.Digits(x, 6) }

// arm is the longer arm of the interval: the other may have been cut at 0 or 100%.
func (e Estimate) arm() float64 { return max(e.High-e.Mean, e.Mean-e.Low) }

// isExact reports whether the interval is unknown, or too narrow to touch the mean's first six digits.
func (e Estimate) isExact() bool { return !(e.arm() > 1e-6*math.Abs(e.Mean)) }

// withIntervals shows a column of estimates to one precision, from three to six digits: the most that
// any needs to reach the digit where its interval begins.
func (o *Outcome) withIntervals(of func(Standing) Estimate) func(Standing) string {
	digits := 3
	for _, s := range o.Standings {
		if e := of(s); !e.isExact() {
			needed := math.Floor(math.Log10(math.Abs(e.Mean))) - math.Floor(math.Log10(e.arm())) + 1
			digits = min(max(digits, int(needed)), 6)
		}
	}
	return func(s Standing) string {
		e := of(s)
		mean := orDash(e.Mean, func(x float64) string { return format.Padded(x, digits) })
		if e.isExact() {
			return mean
		}
		return mean + " ±" + format.Digits(e.arm(), 2)
	}
}

func percentWithInterval(e Estimate) string {
	const leastShown = 0.0005 // less would read as ±0.0%
	if !(e.arm() >= leastShown) {
		return orDash(e.Mean, format.Percent)
	}
	return format.Percent(e.Mean) + " ±" + format.Percent(e.arm())
}
