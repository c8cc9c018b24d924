package race

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/solvers"
)

// Statement says what is being learnt. Its text is plain.
type Statement struct {
	Facts []Fact
	// Notes tell of data that was dropped or altered, and of what may mislead.
	Notes []string
}

// Fact is one line of a Statement.
type Fact struct {
	Name, Text string
	Flag       string // what changes it
	Guess      string // why it was chosen, if that was a guess
}

// Statement says what the lab's races learn, from which rows, and by minimising what.
func (lab *Lab) Statement() Statement {
	facts := []Fact{{"data", lab.describeData(), "--data, --scale", ""}}
	if lab.Report.Target != "" {
		facts = append(facts, Fact{"target", lab.Report.Target, "--target", lab.guessed(data.OptionTarget)})
	}
	task := Fact{"task", lab.describeTask(), "--task", lab.guessed(data.OptionTask)}
	if _, builtin := data.LookupBuiltin(lab.Problem.Source); builtin {
		task.Flag, task.Guess = "", ""
	}
	facts = append(facts, task, lab.rowsFact(),
		Fact{"model", lab.Network() + ", " + format.Counted(lab.Train.Shape().Dim, "parameter"), "--hidden", ""}, lab.objectiveFact())
	return Statement{facts, slices.Concat(lab.notes, lab.trialNotes(), lab.Report.Warnings, lab.Report.Notices)}
}

func (lab *Lab) guessed(option data.Option) (why string) {
	for _, guess := range lab.Report.Guesses {
		if guess.Option == option {
			return guess.Why
		}
	}
	return ""
}

func (lab *Lab) describeData() string {
	scaling := map[data.Scaling]string{data.Standard: "standardised", data.MaxAbs: "scaled to ±1", data.NoScaling: "not scaled"}
	return fmt.Sprintf("%s: %s, %s", lab.Report.Name, format.Counted(lab.Train.Set().Features, "feature"), cmp.Or(scaling[lab.Report.Scale], "scaled"))
}

func (lab *Lab) describeTask() string {
	classes := lab.Train.Set().Classes
	if classes == nil {
		return "regress: predict a number"
	}
	const shown = 4
	var names []string
	for _, class := range classes[:min(len(classes), shown)] {
		names = append(names, fmt.Sprintf("%.16s", format.PlainText(class)))
	}
	if len(classes) > shown {
		names = append(names, "…")
	}
	return fmt.Sprintf("classify: %s classes (%s)", format.Count(len(classes)), strings.Join(names, ", "))
}

func (lab *Lab) rowsFact() Fact {
	fact := Fact{"rows", format.Count(lab.Samples()) + " training, ", "--validation", ""}
	if lab.Val == nil {
		fact.Text += "no validation"
		return fact
	}
	if fact.Text += format.Count(lab.Val.Set().Rows()) + " validation"; lab.Problem.ValSource != "" {
		fact.Flag = "--val-data"
	}
	return fact
}

func (lab *Lab) objectiveFact() Fact {
	p := lab.Problem
	fact := Fact{"objective", cmp.Or(lab.Train.LossForm().Title, string(p.Loss)) + " loss", "--loss, --l2, --penalty", ""}
	if *p.L2 > 0 {
		fact.Text += " + l2=" + format.Number(*p.L2)
	}
	if p.Penalty.Kind != solvers.NoPenalty {
		fact.Text += " + " + p.Penalty.String()
	}
	switch {
	case *p.NoBias:
		fact.Text += ", no bias"
	case *p.L2 == 0 && p.Penalty.Kind == solvers.NoPenalty:
	case *p.PenalizeBias:
		fact.Text, fact.Flag = fact.Text+", bias penalised", "--l2, --penalize-bias=false"
	default:
		fact.Text, fact.Flag = fact.Text+", bias free", "--l2, --penalize-bias"
	}
	return fact
}

// Lines is the statement as text: the facts in columns, then the notes.
func (s Statement) Lines() (lines []string) {
	const widest = 48 // a longer fact pushes only its own flag out
	width := 0
	for _, fact := range s.Facts {
		width = max(width, min(utf8.RuneCountInString(fact.Text), widest))
	}
	for _, fact := range s.Facts {
		lines = append(lines, strings.TrimRight(fmt.Sprintf("%-9s  %-*s  %s", fact.Name, width, fact.Text, fact.Flag), " "))
		if fact.Guess != "" {
			lines = append(lines, fmt.Sprintf("%-9s  guessed: %s", "", fact.Guess))
		}
	}
	for _, note := range s.Notes {
		lines = append(lines, "note: "+note)
	}
	return lines
}

// Brief is the target, task, rows and objective on one line.
func (s Statement) Brief() string {
	var parts []string
	for _, fact := range s.Facts {
		switch fact.Name {
		case "target":
			parts = append(parts, "target "+fact.Text)
		case "task", "rows", "objective":
			parts = append(parts, fact.Text)
		}
	}
	return strings.Join(parts, " · ")
}
