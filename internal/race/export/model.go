package export

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/modelfile"
)

// winner is the run that --model-out saves.
type winner struct {
	Lane *race.LaneFrame
	Run  *race.RunFrame
	By   metrics.Column
}

// winnerOf finds the best run by the metric. It reports false if every run has failed.
func (r Results) winnerOf(frame *race.Frame) (best winner, found bool) {
	best.By, _ = metrics.Named(cmp.Or(r.Metric, "objective"))
	if r.Metric == "" && frame.Lab.Val != nil {
		best.By = metrics.ValLoss
	}
	key := func(run *race.RunFrame) []float64 {
		if best.By == metrics.ValAccuracy { // many runs get the same rows right
			return []float64{-run.Now[best.By], run.Now[metrics.ValLoss]}
		}
		return []float64{run.Now[best.By]}
	}
	for l := range frame.Lanes {
		for i := range frame.Lanes[l].Runs {
			run := &frame.Lanes[l].Runs[i]
			usable := run.Now[metrics.Diverged] == 0 && run.Now[metrics.AboveStart] == 0 && run.Fault == nil &&
				number.IsFinite(run.Now[best.By]) &&
				!slices.ContainsFunc(run.Weights, func(w float64) bool { return !number.IsFinite(w) })
			if usable && (!found || slices.Compare(key(run), key(best.Run)) < 0) {
				best.Lane, best.Run, found = &frame.Lanes[l], run, true
			}
		}
	}
	return best, found
}

// DescribeBest says which run is the best, and how it does on any test rows. It is empty unless that run's
// model has been saved, or a metric or a test was asked for.
func (r Results) DescribeBest(frame *race.Frame) string {
	best, found := r.winnerOf(frame)
	if !found || r.Model == "" && r.Metric == "" && frame.Lab.TestRows() == 0 {
		return ""
	}
	opening, extreme := r.Model+" holds", "least"
	if r.Model == "" {
		opening = "The best run is"
	}
	if best.By == metrics.ValAccuracy {
		extreme = "highest"
	}
	text := fmt.Sprintf("%s lane %d, %s, on seed %d: its %s of %s is the %s.", opening,
		best.Lane.Number, best.Lane.Title(), best.Run.Seed, best.By, best.By.Format(best.Run.Now[best.By]), extreme)
	test := frame.Lab.Test(best.Run.Weights)
	if test == nil {
		return text
	}
	text += " On the test rows, which no choice saw, its loss is " + format.Number(test.Loss)
	if frame.Lab.Classifies() {
		text += " and its accuracy " + format.Percent(test.Accuracy)
	}
	return text + "."
}

// Check refuses a file that the race could not fill, and a metric that there is not.
func (r Results) Check(spec config.Spec) error {
	if r.Model != "" && spec.IsOwn() {
		return config.Wrongf("--model-out saves a model that predicts, and a problem file states only a loss: " +
			"--weights-out saves its weights")
	}
	return config.Wrong(metrics.CheckMetric(cmp.Or(r.Metric, "objective")))
}

func (r Results) writeModel(w io.Writer, frame *race.Frame) error {
	if err := r.Check(frame.Spec); err != nil { // the dashboard may have opened a problem file since
		return err
	}
	best, found := r.winnerOf(frame)
	if !found {
		return errors.New("no model was saved, because every run has diverged, " +
			"ended above its start or stopped with an error")
	}
	origin := modelfile.Origin{
		Data: frame.Lab.Report.Name, Lane: best.Lane.Number, Method: best.Lane.Settings.String(),
		Seed: best.Run.Seed, Iterations: int64(best.Run.Now[metrics.Iteration]),
	}
	return modelfile.New(frame.Lab.Network(), frame.Lab.Encoding(), best.Run.Weights, origin).Write(w)
}
