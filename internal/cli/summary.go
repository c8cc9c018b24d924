package cli

import (
	"fmt"
	"io"
	"text/tabwriter"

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
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	line := "lane\tmethod\tstep\tbatch"
	for _, c := range columns {
		line += "\t" + c.String()
	}
	for _, lane := range frame.Lanes {
		settings, step := lane.Settings, format.None
		if settings.Method().Has("step") {
			step = format.Digits(settings.Number("step"), 6)
		}
		line += fmt.Sprintf("\n%d\t%s\t%s\t%s", lane.Number, settings.Method().Name, step, format.Count(lane.Position[race.BatchSize]))
		for _, c := range columns {
			line += "\t" + c.Format(lane.Median.Now[c])
		}
		switch {
		case lane.Diverged > 0 && len(lane.Runs) > 1:
			line += fmt.Sprintf("\t%d of %d seeds diverged", lane.Diverged, len(lane.Runs))
		case lane.Diverged > 0:
			line += "\tdiverged: try a smaller step"
		}
	}
	_, _ = fmt.Fprintln(table, line)
	return table.Flush()
}
