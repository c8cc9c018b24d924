package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race"
)

// summarize prints where each lane ended: over several seeds, the median.
func summarize(out io.Writer, frame *race.Frame) error {
	columns := []race.Column{race.Iteration, race.Epochs, race.Seconds, race.Objective}
	for _, c := range []race.Column{race.Gap, race.TrainAccuracy, race.ValLoss, race.ValAccuracy} {
		if !number.IsAbsent(frame.Lanes[0].Median.Now[c]) {
			columns = append(columns, c)
		}
	}
	header := []string{"lane", "method", "step", "batch"}
	for _, c := range columns {
		header = append(header, c.String())
	}
	lines := []string{strings.Join(header, "\t")}
	for i := range frame.Lanes {
		lane := &frame.Lanes[i]
		settings, step := lane.Settings, format.None
		if settings.Method().Has("step") {
			step = format.Digits(settings.Number("step"), 6)
		}
		cells := []string{strconv.Itoa(lane.Number), lane.Title(), step, format.Count(lane.Position[race.BatchSize])}
		for _, c := range columns {
			cells = append(cells, c.Format(lane.Median.Now[c]))
		}
		if mishap := mishapOf(lane); mishap != "" {
			cells = append(cells, mishap)
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	return printColumns(out, lines)
}

func mishapOf(lane *race.LaneFrame) string {
	switch {
	case lane.Fault != nil:
		return "stopped by an error"
	case lane.Diverged > 0 && len(lane.Runs) > 1:
		return fmt.Sprintf("%d of %d seeds diverged", lane.Diverged, len(lane.Runs))
	case lane.Diverged > 0:
		return "diverged: try a smaller step"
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
