package sweep

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"math"
	"strconv"
	"strings"

	"sgdtui/internal/race/export"
	"sgdtui/solvers"
)

// save writes the files that people read.
func (s *Sweep) save(o *Outcome) error {
	// Of two different sweeps that started in an empty folder at the same moment, one ends here.
	if err := s.folder.claim(s.definition); err != nil {
		return err
	}
	trials, err := o.trialRows(s.lab.Samples())
	if err != nil {
		return err
	}
	best, err := o.Winners.Marshal(s.folder.path)
	if err != nil {
		return err
	}
	return cmp.Or(s.writeCSV(TrialsFile, trials), s.writeCSV(RankingFile, o.rankingRows()), s.folder.write(BestFile, best))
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
	return []string{settings.Method().Name, settings.String(), settings.Text("step"), settings.Text("batch")}
}

func (o *Outcome) trialRows(samples int) ([][]string, error) {
	rows := [][]string{{
		"lane", "method", "settings", "step", "batch", "seed", "stage", "diverged",
		"iterations", "grad_evals", "epochs", "seconds", "objective", "gap", "val_loss", "val_accuracy",
	}}
	for _, r := range o.Results {
		settings, err := solvers.Parse(r.Settings)
		if err != nil {
			return nil, err
		}
		row := append([]string{strconv.Itoa(r.Lane)}, settingsCells(settings)...)
		row = append(row, strconv.FormatInt(r.Seed, 10), string(r.Stage), strconv.FormatBool(r.Diverged))
		rows = append(rows, append(row, cells(
			float64(r.Iterations), r.GradEvals, r.GradEvals/float64(samples), r.Seconds,
			r.Objective, o.Gap(r.Objective), r.ValLoss, r.ValAccuracy)...))
	}
	return rows, nil
}

func (o *Outcome) rankingRows() [][]string {
	rows := [][]string{{
		"rank", "lane", "method", "settings", "step", "batch", "verdict", "tied_with", "step_on_edge",
		"objective", "objective_low", "objective_high", "gap",
		"val_loss", "val_loss_low", "val_loss_high", "val_accuracy", "val_accuracy_low", "val_accuracy_high",
		"target", "epochs_to_target", "diverged", "seeds", "settings_tried",
	}}
	for _, s := range o.Standings {
		var tied []string
		for _, lane := range s.TiedWith {
			tied = append(tied, strconv.Itoa(lane))
		}
		row := append([]string{strconv.Itoa(s.Rank), strconv.Itoa(s.Lane)}, settingsCells(s.Settings)...)
		row = append(row, s.Verdict(), strings.Join(tied, " "), strconv.FormatBool(s.OnEdge))
		rows = append(rows, append(row, cells(
			s.Objective.Mean, s.Objective.Low, s.Objective.High, o.Gap(s.Objective.Mean),
			s.ValLoss.Mean, s.ValLoss.Low, s.ValLoss.High, s.ValAccuracy.Mean, s.ValAccuracy.Low, s.ValAccuracy.High,
			o.Target, s.EpochsToTarget, float64(s.Diverged), float64(len(s.results)), float64(s.Tried))...))
	}
	return rows
}
