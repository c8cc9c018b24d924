package sweep

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/race/export"
	"sgdtui/internal/race/output"
	"sgdtui/internal/race/sheet"
	"sgdtui/solvers"
)

// save writes the files that people read.
func (s *Sweep) save(o *Outcome) error {
	// Of two different sweeps that started in an empty folder at the same moment, one ends here.
	if err := s.folder.claim(s.definition, false); err != nil {
		return err
	}
	trials, err := o.trialRows()
	if err != nil {
		return err
	}
	best, err := o.Winners.Marshal(s.folder.path)
	if err != nil {
		return err
	}
	chart, err := o.sensitivityFigure()
	if err != nil {
		return err
	}
	return cmp.Or(
		WriteCSV(s.folder.join(CurvesFile), o.curveRows()), WriteCSV(s.folder.join(PairsFile), o.pairRows()),
		s.folder.write(BestFile, best), s.folder.write(TableFile, o.latex()), s.folder.write(ChartFile, chart),
		WriteCSV(s.folder.join(RankingFile), o.RankingRows()), WriteCSV(s.folder.join(TrialsFile), trials))
}

// WriteCSV replaces a file whole.
func WriteCSV(path string, rows [][]string) error {
	return output.Write(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
}

// cells leaves empty what does not apply.
func cells(values ...float64) []string {
	texts := make([]string, len(values))
	for i, x := range values {
		if !math.IsNaN(x) {
			texts[i] = export.Cell(x)
		}
	}
	return texts
}

func settingsCells(s solvers.Settings) []string {
	return []string{sheet.Text(s.Method().Name), sheet.Text(s.String()), s.Text("step"), s.Text("batch")}
}

func textCells(settings solvers.Settings, kernels, fault string) []string {
	return []string{sheet.Text(settings.Label()), settings.Text("schedule"), sheet.Text(kernels), sheet.Text(fault)}
}

func (o *Outcome) trialRows() ([][]string, error) {
	rows := [][]string{{
		"lane", "method", "settings", "step", "batch", "seed", "stage", "diverged",
		"iterations", "grad_evals", "epochs", "seconds", "objective", "gap", "val_loss", "val_accuracy",
		"label", "schedule", "kernels", "fault",
	}}
	for _, r := range o.Results {
		settings, err := solvers.Parse(r.Settings)
		if err != nil {
			return nil, err
		}
		row := append([]string{strconv.Itoa(r.Lane)}, settingsCells(settings)...)
		row = append(row, strconv.FormatInt(r.Seed, 10), string(r.Stage), strconv.FormatBool(r.Diverged))
		row = append(row, cells(
			float64(r.Iterations), r.GradEvals, r.GradEvals/float64(o.Samples), r.Seconds,
			r.Objective, o.Gap(r.Objective), r.ValLoss, r.ValAccuracy)...)
		rows = append(rows, append(row, textCells(settings, r.Kernels, r.Fault)...))
	}
	return rows, nil
}

// RankingColumns are those of ranking.csv.
var RankingColumns = []string{
	"rank", "lane", "method", "settings", "step", "batch", "verdict", "tied_with", "step_on_edge",
	"objective", "objective_low", "objective_high", "gap",
	"val_loss", "val_loss_low", "val_loss_high", "val_accuracy", "val_accuracy_low", "val_accuracy_high",
	"target", "epochs_to_target", "diverged", "seeds", "settings_tried",
	"gap_low", "gap_high", "epochs_to_converge", "label", "schedule", "kernels", "fault",
	"metric", "on_edge", "reach", "seconds_to_target",
	"test_loss", "test_loss_low", "test_loss_high", "test_accuracy", "test_accuracy_low", "test_accuracy_high",
}

// RankingRows is ranking.csv: the columns' names, and a row for each standing.
func (o *Outcome) RankingRows() [][]string {
	rows := [][]string{RankingColumns}
	for _, s := range o.Standings {
		var tied []string
		for _, lane := range s.TiedWith {
			tied = append(tied, strconv.Itoa(lane))
		}
		row := append([]string{rankText(s), strconv.Itoa(s.Lane)}, settingsCells(s.Settings)...)
		row = append(row, string(s.Verdict()), strings.Join(tied, " "), strconv.FormatBool(s.OnEdge()))
		row = append(row, cells(
			s.Objective.Mean, s.Objective.Low, s.Objective.High, s.Gap.Mean,
			s.ValLoss.Mean, s.ValLoss.Low, s.ValLoss.High, s.ValAccuracy.Mean, s.ValAccuracy.Low, s.ValAccuracy.High,
			o.Metric.flipAccuracy(o.Target), s.EpochsToTarget,
			float64(s.Diverged), float64(len(s.results)), float64(s.Tried),
			s.Gap.Low, s.Gap.High, s.EpochsToConverge)...)
		kernels := strings.Join(kernelsOf(s.results), " ")
		row = append(row, textCells(s.Settings, kernels, s.Fault)...)
		row = append(row, string(o.Metric), strings.Join(s.Edges, " "))
		rows = append(rows, append(row, cells(o.Reach, s.SecondsToTarget,
			s.TestLoss.Mean, s.TestLoss.Low, s.TestLoss.High,
			s.TestAccuracy.Mean, s.TestAccuracy.Low, s.TestAccuracy.High)...))
	}
	return rows
}

// curveRows is the judged runs at their checkpoints, in the columns of a race's rows.
func (o *Outcome) curveRows() [][]string {
	rows := [][]string{{
		"lane", "method", "label", "seed", "iteration", "grad_evals", "epochs", "seconds",
		"objective", "gap", "val_loss", "val_accuracy", "event",
	}}
	byLane := func(a, b Standing) int { return a.Lane - b.Lane }
	for _, s := range slices.SortedFunc(slices.Values(o.Standings), byLane) {
		lane := []string{strconv.Itoa(s.Lane), sheet.Text(s.Settings.Method().Name), sheet.Text(o.paperName(s))}
		for _, r := range s.results {
			for i, iteration := range r.Steps {
				last := i == len(r.Steps)-1
				if !last && r.Steps[i+1] == iteration { // no iteration lay between the checkpoints
					continue
				}
				valLoss, accuracy, event := math.NaN(), math.NaN(), ""
				if r.ValLosses != nil {
					valLoss = r.ValLosses[i]
				}
				if r.ValErrors != nil {
					accuracy = max(o.Metric.flipAccuracy(r.ValErrors[i]), 0)
				}
				if last && r.Diverged {
					event = "diverged"
				}
				numbers := cells(float64(iteration), r.Evals[i], r.Evals[i]/float64(o.Samples), r.Times[i],
					r.Objectives[i], o.Gap(r.Objectives[i]), valLoss, accuracy)
				rows = append(rows,
					slices.Concat(lane, []string{strconv.FormatInt(r.Seed, 10)}, numbers, []string{event}))
			}
		}
	}
	return rows
}

func (o *Outcome) pairRows() [][]string {
	rows := [][]string{{"lane", "other_lane", "compared_by", "ratio", "p", "p_holm", "separated"}}
	for _, c := range o.Comparisons {
		row := []string{strconv.Itoa(c.Ahead), strconv.Itoa(c.Behind), c.By}
		row = append(row, cells(c.Ratio, c.P, c.Adjusted)...)
		rows = append(rows, append(row, strconv.FormatBool(c.Separated)))
	}
	return rows
}
