package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/naming"
)

// summarize prints where each lane ended: over several seeds, the median.
func summarize(out io.Writer, frame *race.Frame) error {
	rmse := metrics.ValRMSE
	if frame.Lab.Val == nil {
		rmse = metrics.TrainRMSE
	}
	columns := []metrics.Column{metrics.Iteration, metrics.Epochs, metrics.Seconds, metrics.Objective}
	for _, c := range []metrics.Column{metrics.Gap, metrics.TrainAccuracy, metrics.ValLoss, metrics.ValAccuracy, rmse} {
		if !number.IsAbsent(frame.Lanes[0].Median.Now[c]) {
			columns = append(columns, c)
		}
	}
	header := []string{"lane", "method", "step", "batch"}
	for _, c := range columns {
		header = append(header, c.String())
	}
	if frame.Lab.TestRows() > 0 {
		header = append(header, "test_loss")
	}
	if frame.Lab.TestRows() > 0 && frame.Lab.Classifies() {
		header = append(header, "test_accuracy")
	}
	rows := [][]string{header}
	names := laneNames(frame)
	for i := range frame.Lanes {
		lane := &frame.Lanes[i]
		settings, step := lane.Settings, format.None
		if settings.Method().Has("step") {
			step = format.Digits(settings.Number("step"), 6)
		}
		cells := []string{strconv.Itoa(lane.Number), names[i], step, format.Count(lane.Position[metrics.BatchSize])}
		for _, c := range columns {
			cells = append(cells, c.InColumn(lane.Median.Now[c]))
		}
		cells = append(cells, testCells(frame.Lab, lane)...)
		if mishap := mishapOf(lane); mishap != "" {
			cells = append(cells, mishap)
		}
		rows = append(rows, cells)
	}
	err := printRows(out, rows)
	if units := frame.Lab.Units(); units != "" {
		fmt.Fprintln(out, units)
	}
	isFile := func(lane race.LaneFrame) bool { return lane.Settings.Method().IsFile() }
	if len(frame.Lanes) > 1 && slices.ContainsFunc(frame.Lanes, isFile) {
		fmt.Fprintln(out, metrics.SecondsCaveat)
	}
	return err
}

// testCells has the median loss of the lane's runs on any test rows, and with classes their accuracy.
func testCells(lab *labs.Lab, lane *race.LaneFrame) []string {
	if lab.TestRows() == 0 {
		return nil
	}
	var losses, accuracies []float64
	for _, run := range lane.Runs {
		score := lab.Test(run.Weights)
		if math.IsNaN(score.Loss) {
			score.Loss = math.Inf(1)
		}
		losses, accuracies = append(losses, score.Loss), append(accuracies, score.Accuracy)
	}
	cells := []string{metrics.ValLoss.InColumn(number.Median(losses))}
	if lab.Classifies() {
		cells = append(cells, format.Percent(number.Median(accuracies)))
	}
	return cells
}

// laneNames tells lanes apart by what the table has no column for.
func laneNames(frame *race.Frame) []string {
	identities := make([]naming.Identity, len(frame.Lanes))
	for i, lane := range frame.Lanes {
		identities[i] = naming.IdentityOf(lane.Number, lane.Settings.Without("step").Without("batch"))
	}
	names := naming.Names(identities)
	for i := range frame.Lanes {
		lane := &frame.Lanes[i]
		names[i] = strings.TrimSuffix(names[i], fmt.Sprint(" #", lane.Number))
		if lane.Settings.Label() != "" {
			names[i] = lane.Title()
		}
	}
	return names
}

func mishapOf(lane *race.LaneFrame) string {
	switch {
	case lane.Fault != nil:
		return "stopped by an error"
	case lane.Diverged > 0 && len(lane.Runs) > 1:
		return fmt.Sprintf("%d of %d seeds diverged", lane.Diverged+lane.AboveStart, len(lane.Runs))
	case lane.Diverged > 0:
		return "diverged: try a smaller step"
	case lane.AboveStart > 0 && len(lane.Runs) > 1:
		return fmt.Sprintf("%d of %d seeds diverged: they ended above their start", lane.AboveStart, len(lane.Runs))
	case lane.AboveStart > 0:
		return metrics.EndedAbove
	}
	return ""
}

// faults gives the error of each lane that its method stopped.
func faults(frame *race.Frame) (err error) {
	for i := range frame.Lanes {
		if lane := &frame.Lanes[i]; lane.Fault != nil {
			err = errors.Join(err, fmt.Errorf("lane %d: %w", lane.Number, lane.Fault))
		}
	}
	return err
}
