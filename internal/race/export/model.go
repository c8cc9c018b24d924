package export

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"

	"sgdtui/data"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
	"sgdtui/internal/race/modelfile"
	"sgdtui/internal/race/sheet"
	"sgdtui/network"
)

// Winner is the run that --model-out saves.
type Winner struct {
	Lane *race.LaneFrame
	Run  *race.RunFrame
	By   race.Column
}

// WinnerOf finds the run with the least validation loss or, with no validation rows, the least
// objective. It reports false if every run has diverged.
func WinnerOf(frame *race.Frame) (best Winner, found bool) {
	if best.By = race.ValLoss; frame.Lab.Val == nil {
		best.By = race.Objective
	}
	for l := range frame.Lanes {
		for r := range frame.Lanes[l].Runs {
			run := &frame.Lanes[l].Runs[r]
			usable := run.Now[race.Diverged] == 0 && number.IsFinite(run.Now[best.By]) &&
				!slices.ContainsFunc(run.Weights, func(w float64) bool { return !number.IsFinite(w) })
			if usable && (!found || run.Now[best.By] < best.Run.Now[best.By]) {
				best.Lane, best.Run, found = &frame.Lanes[l], run, true
			}
		}
	}
	return best, found
}

func writeModel(w io.Writer, frame *race.Frame) error {
	best, found := WinnerOf(frame)
	if !found {
		return errors.New("no model was saved, because every lane has diverged")
	}
	origin := modelfile.Origin{
		Data: frame.Lab.Report.Name, Lane: best.Lane.Number, Method: best.Lane.Settings.String(),
		Seed: best.Run.Seed, Iterations: int64(best.Run.Now[race.Iteration]),
	}
	return modelfile.New(frame.Lab.Train, frame.Lab.Encoding(), best.Run.Weights, origin).Write(w)
}

// Predictions writes a CSV row for each prediction, in the target's own words or units.
func Predictions(w io.Writer, target data.EncodedTarget, p *network.Prediction) error {
	out, fields := csv.NewWriter(w), []string{"prediction"}
	for i := 0; p.Probabilities != nil && i < len(target.Classes); i++ {
		fields = append(fields, "probability_"+target.Classes[i])
	}
	_ = out.Write(fields) // Error reports any failure
	for i := 0; p.Classes == nil && i < len(p.Outputs); i++ {
		_ = out.Write([]string{Cell(target.Value(p.Outputs[i]))})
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
