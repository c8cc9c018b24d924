// Package statement says in words what a race learns, from which rows, and by minimising what.
package statement

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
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

// Of is the statement of a lab's races.
func Of(lab *labs.Lab) Statement {
	facts := slices.Concat(dataFacts(lab), modelFacts(lab))
	if start := lab.Problem.Start; start != nil {
		facts = append(facts, Fact{"start", describeStart(start), "--start", ""})
	}
	return Statement{facts, lab.Remarks()}
}

func dataFacts(lab *labs.Lab) []Fact {
	if lab.Problem.IsFunction() {
		return nil
	}
	facts := []Fact{{"data", describeData(lab), "--data, --scale", ""}}
	if lab.Report.Target != "" {
		text := format.Shorten(lab.Report.Target, 80)
		facts = append(facts, Fact{"target", text, "--target", guessed(lab, data.OptionTarget)})
	}
	task := Fact{"task", describeTask(lab), "--task", guessed(lab, data.OptionTask)}
	if _, builtin := data.LookupBuiltin(lab.Problem.Source); builtin {
		task.Flag, task.Guess = "", ""
	}
	facts = append(facts, task, rowsFact(lab))
	if lab.Classifies() {
		facts = append(facts, Fact{"baseline", describeBaseline(lab), "", ""})
	}
	return facts
}

func modelFacts(lab *labs.Lab) []Fact {
	p, dim := lab.Problem, lab.Train.Shape().Dim
	if !p.IsOwn() {
		model := Fact{"model", lab.Architecture() + ", " + format.Counted(dim, "parameter"), "--hidden", ""}
		if p.Precision == 32 {
			model.Text, model.Flag = model.Text+", float32", "--hidden, --precision"
		}
		return []Fact{model, objectiveFact(lab)}
	}
	name := format.PlainText(config.Own{File: p.FileName(), Options: p.Options}.Asked())
	facts := []Fact{
		{"problem", name + ", " + format.Counted(dim, "weight"), "--problem", ""},
		{"objective", "the file's loss" + regularisers(p), "--l2, --penalty", ""},
	}
	if p.IsFunction() {
		text := fmt.Sprintf("%s, in each of %s terms", format.Number(lab.Noise()), format.Count(lab.Samples()))
		if lab.Noise() == 0 {
			text = "none: every gradient is exact"
		}
		facts = append(facts, Fact{"noise", text, "--noise", ""})
	}
	if best := lab.KnownOptimum(); best != nil {
		text := format.Digits(best.Value, 15) + ", on the file's word: it is not certified"
		facts = append(facts, Fact{"least", text, "", ""})
	}
	return facts
}

func describeStart(start []float64) string {
	const shown = 6
	var texts []string
	for _, w := range start[:min(len(start), shown)] {
		texts = append(texts, format.Digits(w, 6))
	}
	if len(start) > shown {
		texts = append(texts, "…")
	}
	return strings.Join(texts, ", ")
}

// regularisers is what is added to the loss.
func regularisers(p config.Problem) (text string) {
	if *p.L2 > 0 {
		text += " + l2=" + format.Number(*p.L2)
	}
	if p.Penalty.Kind != solvers.NoPenalty {
		text += " + " + p.Penalty.String()
	}
	return text
}

func guessed(lab *labs.Lab, option data.Option) (why string) {
	for _, guess := range lab.Report.Guesses {
		if guess.Option == option {
			return guess.Why
		}
	}
	return ""
}

func describeData(lab *labs.Lab) string {
	scaling := map[data.Scaling]string{
		data.Standard: "standardised", data.StandardNumbers: "numbers standardised",
		data.MaxAbs: "scaled to ±1", data.Common: "scaled together to ±1", data.NoScaling: "not scaled",
	}
	row := format.Counted(lab.Train.Set().Features, "feature")
	if image := lab.Encoding().Image; image.Size() > 0 {
		row += " as " + image.String()
	}
	return fmt.Sprintf("%s: %s, %s", lab.Report.Name, row, cmp.Or(scaling[lab.Report.Scale], "scaled"))
}

const classWidth = 16

func describeTask(lab *labs.Lab) string {
	classes := lab.Train.Set().Classes
	if classes == nil {
		return "regress: predict a number"
	}
	const shown = 4
	names := format.ShortenAll(classes[:min(len(classes), shown)], classWidth)
	if len(classes) > shown {
		names = append(names, "…")
	}
	return fmt.Sprintf("classify: %s classes (%s)", format.Count(len(classes)), strings.Join(names, ", "))
}

// describeBaseline gives the accuracy of always answering the training rows' commonest class, on the rows
// by which the lanes are judged.
func describeBaseline(lab *labs.Lab) string {
	train, judged, rows := lab.Train.Set(), lab.Train.Set(), "training"
	if lab.Val != nil {
		judged, rows = lab.Val.Set(), "validation"
	}
	sizes := ClassSizes(train)
	commonest := slices.Index(sizes, slices.Max(sizes))
	share := float64(ClassSizes(judged)[commonest]) / float64(judged.Rows())
	return fmt.Sprintf("the commonest class, %s, is %s of the %s rows",
		format.ShortenAll(train.Classes, classWidth)[commonest], format.Percent(share), rows)
}

// ClassSizes counts the rows of each class.
func ClassSizes(set *data.Set) []int {
	sizes := make([]int, len(set.Classes))
	for i := 0; set.Classes != nil && i < set.Rows(); i++ {
		sizes[int(set.Targets[i])]++
	}
	return sizes
}

func rowsFact(lab *labs.Lab) Fact {
	fact := Fact{"rows", format.Count(lab.Samples()) + " training, ", "--validation", ""}
	if lab.Val == nil {
		fact.Text += "no validation"
	} else {
		fact.Text += format.Count(lab.Val.Set().Rows()) + " validation"
	}
	if lab.Problem.ValSource != "" {
		fact.Flag = "--val-data"
	}
	if lab.TestRows() > 0 {
		fact.Text += ", " + format.Count(lab.TestRows()) + " test"
	}
	return fact
}

func objectiveFact(lab *labs.Lab) Fact {
	p := lab.Problem
	fact := Fact{"objective", lab.LossTitle() + " loss" + regularisers(p), "--loss, --l2, --penalty", ""}
	switch {
	case *p.NoBias:
		fact.Text += ", no bias"
	case !p.Regularised():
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
		width = max(width, min(ansi.StringWidth(fact.Text), widest))
	}
	for _, fact := range s.Facts {
		padding := strings.Repeat(" ", max(0, width-ansi.StringWidth(fact.Text)))
		line := fmt.Sprintf("%-9s  %s%s  %s", fact.Name, fact.Text, padding, fact.Flag)
		lines = append(lines, strings.TrimRight(line, " "))
		if fact.Guess != "" {
			lines = append(lines, fmt.Sprintf("%-9s  guessed: %s", "", fact.Guess))
		}
	}
	for _, note := range s.Notes {
		lines = append(lines, "note: "+note)
	}
	return lines
}

// Brief is the target, task, rows, baseline and objective on one line.
func (s Statement) Brief() string {
	var parts []string
	for _, fact := range s.Facts {
		switch fact.Name {
		case "target":
			parts = append(parts, "target "+fact.Text)
		case "noise", "least":
			parts = append(parts, fact.Name+" "+fact.Text)
		case "task", "rows", "baseline", "problem", "objective":
			parts = append(parts, fact.Text)
		}
	}
	return strings.Join(parts, " · ")
}
