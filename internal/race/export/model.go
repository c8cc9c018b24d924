package export

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"

	"sgdtui/data"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
	"sgdtui/internal/race/modelfile"
	"sgdtui/internal/race/sheet"
	"sgdtui/network"
)

// winner is the run that --model-out saves.
type winner struct {
	Lane *race.LaneFrame
	Run  *race.RunFrame
	By   race.Column
}

// winnerOf finds the run with the least validation loss or, with no validation rows, the least
// objective. It reports false if every run has failed.
func winnerOf(frame *race.Frame) (best winner, found bool) {
	if best.By = race.ValLoss; frame.Lab.Val == nil {
		best.By = race.Objective
	}
	for l := range frame.Lanes {
		for r := range frame.Lanes[l].Runs {
			run := &frame.Lanes[l].Runs[r]
			usable := run.Now[race.Diverged] == 0 && run.Now[race.AboveStart] == 0 && run.Fault == nil &&
				number.IsFinite(run.Now[best.By]) &&
				!slices.ContainsFunc(run.Weights, func(w float64) bool { return !number.IsFinite(w) })
			if usable && (!found || run.Now[best.By] < best.Run.Now[best.By]) {
				best.Lane, best.Run, found = &frame.Lanes[l], run, true
			}
		}
	}
	return best, found
}

// Told says which run the model's file holds, once it has been saved. It is empty if there is none.
func (r Results) Told(frame *race.Frame) string {
	best, found := winnerOf(frame)
	if !found || r.Model == "" {
		return ""
	}
	return fmt.Sprintf("%s holds lane %d, %s, on seed %d: its %s of %s is the least.",
		r.Model, best.Lane.Number, best.Lane.Title(), best.Run.Seed, best.By, best.By.Format(best.Run.Now[best.By]))
}

// Check refuses a file that the race could not fill.
func (r Results) Check(spec race.Spec) error {
	if r.Model == "" {
		return nil
	}
	return refuseModel(spec)
}

func refuseModel(spec race.Spec) error {
	if !spec.IsOwn() {
		return nil
	}
	return &race.SpecError{Err: errors.New(
		"--model-out saves a model that predicts, and a problem file states only a loss: --weights-out saves its weights")}
}

func writeModel(w io.Writer, frame *race.Frame) error {
	if err := refuseModel(frame.Spec); err != nil { // the dashboard may have opened a problem file since
		return err
	}
	best, found := winnerOf(frame)
	if !found {
		return errors.New("no model was saved, because every run has diverged, ended above its start or stopped with an error")
	}
	origin := modelfile.Origin{
		Data: frame.Lab.Report.Name, Lane: best.Lane.Number, Method: best.Lane.Settings.String(),
		Seed: best.Run.Seed, Iterations: int64(best.Run.Now[race.Iteration]),
	}
	return modelfile.New(frame.Lab.Network(), frame.Lab.Encoding(), best.Run.Weights, origin).Write(w)
}

// Predictions writes a CSV row for each prediction, in the target's own words or units.
func Predictions(w io.Writer, target data.EncodedTarget, p *network.Prediction) error {
	out, fields := csv.NewWriter(w), []string{"prediction"}
	for i := 0; p.Probabilities != nil && i < len(target.Classes); i++ {
		fields = append(fields, "probability_"+sheet.Text(target.Classes[i]))
	}
	_ = out.Write(fields) // Error reports any failure
	for _, value := range p.Values {
		_ = out.Write([]string{Cell(target.Value(value))})
	}
	for i, class := range p.Classes {
		fields[0] = sheet.Text(target.Classes[class])
		for c := range fields[1:] {
			fields[1+c] = Cell(p.Probabilities[i*len(target.Classes)+c])
		}
		_ = out.Write(fields)
	}
	out.Flush()
	return out.Error()
}
