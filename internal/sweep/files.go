package sweep

import (
	"cmp"
	"math"
	"slices"
	"strings"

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
		sheet.WriteFile(s.folder.join(CurvesFile), o.curveRows()),
		sheet.WriteFile(s.folder.join(PairsFile), o.pairRows()),
		s.folder.write(BestFile, best), s.folder.write(TableFile, o.latex()), s.folder.write(ChartFile, chart),
		sheet.WriteFile(s.folder.join(RankingFile), o.RankingRows()),
		sheet.WriteFile(s.folder.join(TrialsFile), trials))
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
		rows = append(rows, sheet.Cells(
			r.Lane, settings.Method().Name, settings, settings.Text("step"), settings.Text("batch"),
			r.Seed, r.Stage, r.Diverged, r.Iterations, r.GradEvals, r.GradEvals/float64(o.Samples), r.Seconds,
			r.Objective, o.Gap(r.Objective), r.ValLoss, r.ValAccuracy,
			settings.Label(), settings.Text("schedule"), r.Kernels, r.Fault))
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
		rows = append(rows, sheet.Cells(
			rankText(s), s.Lane, s.Settings.Method().Name, s.Settings, s.Settings.Text("step"),
			s.Settings.Text("batch"), s.Verdict(), s.TiedWith, slices.Contains(s.Edges, "step"),
			s.Objective.Mean, s.Objective.Low, s.Objective.High, s.Gap.Mean,
			s.ValLoss.Mean, s.ValLoss.Low, s.ValLoss.High, s.ValAccuracy.Mean, s.ValAccuracy.Low, s.ValAccuracy.High,
			o.Metric.flipAccuracy(o.Target), s.EpochsToTarget, s.Diverged, len(s.results), s.Tried,
			s.Gap.Low, s.Gap.High, s.EpochsToConverge, s.Settings.Label(), s.Settings.Text("schedule"),
			strings.Join(kernelsOf(s.results), " "), s.Fault,
			o.Metric, strings.Join(s.Edges, " "), o.Reach, s.SecondsToTarget,
			s.TestLoss.Mean, s.TestLoss.Low, s.TestLoss.High,
			s.TestAccuracy.Mean, s.TestAccuracy.Low, s.TestAccuracy.High))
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
				rows = append(rows, sheet.Cells(
					s.Lane, s.Settings.Method().Name, o.paperName(s), r.Seed,
					iteration, r.Evals[i], r.Evals[i]/float64(o.Samples), r.Times[i],
					r.Objectives[i], o.Gap(r.Objectives[i]), valLoss, accuracy, event))
			}
		}
	}
	return rows
}

func (o *Outcome) pairRows() [][]string {
	rows := [][]string{{"lane", "other_lane", "compared_by", "ratio", "p", "p_holm", "separated"}}
	for _, c := range o.Comparisons {
		rows = append(rows, sheet.Cells(c.Ahead, c.Behind, c.By, c.Ratio, c.P, c.Adjusted, c.Separated))
	}
	return rows
}
