package sweep

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/race/export"
	"sgdtui/internal/race/sheet"
	"sgdtui/solvers"
)

// save writes the files that people read.
func (s *Sweep) save(o *Outcome) error {
	// Of two different sweeps that started in an empty folder at the same moment, one ends here.
	if err := s.folder.claim(s.definition); err != nil {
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
	return cmp.Or(s.writeCSV(TrialsFile, trials), s.writeCSV(RankingFile, o.rankingRows()), s.writeCSV(PairsFile, o.pairRows()),
		s.folder.write(BestFile, best), s.folder.write(TableFile, o.latex()), s.folder.write(ChartFile, chart))
}

func (s *Sweep) writeCSV(name string, rows [][]string) error {
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		return err
	}
	return s.folder.write(name, text.Bytes())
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

func settingsCells(settings solvers.Settings) []string {
	return []string{sheet.Text(settings.Method().Name), sheet.Text(settings.String()), settings.Text("step"), settings.Text("batch")}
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

func (o *Outcome) rankingRows() [][]string {
	rows := [][]string{{
		"rank", "lane", "method", "settings", "step", "batch", "verdict", "tied_with", "step_on_edge",
		"objective", "objective_low", "objective_high", "gap",
		"val_loss", "val_loss_low", "val_loss_high", "val_accuracy", "val_accuracy_low", "val_accuracy_high",
		"target", "epochs_to_target", "diverged", "seeds", "settings_tried",
		"gap_low", "gap_high", "epochs_to_converge", "label", "schedule", "kernels", "fault",
	}}
	for _, s := range o.Standings {
		var tied []string
		for _, lane := range s.TiedWith {
			tied = append(tied, strconv.Itoa(lane))
		}
		row := append([]string{rankText(s), strconv.Itoa(s.Lane)}, settingsCells(s.Settings)...)
		row = append(row, string(s.Verdict()), strings.Join(tied, " "), strconv.FormatBool(s.OnEdge))
		row = append(row, cells(
			s.Objective.Mean, s.Objective.Low, s.Objective.High, s.Gap.Mean,
			s.ValLoss.Mean, s.ValLoss.Low, s.ValLoss.High, s.ValAccuracy.Mean, s.ValAccuracy.Low, s.ValAccuracy.High,
			o.Target, s.EpochsToTarget, float64(s.Diverged), float64(len(s.results)), float64(s.Tried),
			s.Gap.Low, s.Gap.High, s.EpochsToConverge)...)
		kernels := strings.Join(slices.Sorted(maps.Keys(kernelsOf(s.results))), " ")
		rows = append(rows, append(row, textCells(s.Settings, kernels, s.Fault)...))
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
