package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/sweep"
)

// reportSweep prints the ranking, the chart of steps, and what to do next. A method file that
// failed is an error, once the others have been reported.
func reportSweep(out io.Writer, o *sweep.Outcome, folder string) error {
	fmt.Fprintf(out, "%s trials of up to %s on %s, ranked by %s.\n%s\n\n",
		format.Count(len(o.Results)), o.Budget(), o.Winners.Title(), o.RankedBy(), o.Seeds())
	_ = printRows(out, o.Table()) // the last write reports any failure
	fmt.Fprintf(out, "\n%s\n", strings.Join(o.Legend(), "\n"))
	failed := slices.ContainsFunc(o.Standings, func(s sweep.Standing) bool { return s.Verdict() == sweep.Failed })
	notes := o.Cautions()
	if !failed {
		notes = append(notes, o.Faults()...)
	}
	if o.Timed() && len(o.Standings) > 1 {
		fmt.Fprintln(out, "“seconds” is the time for that.", metrics.SecondsCaveat)
	}
	for _, note := range notes {
		fmt.Fprintln(out, "note:", note)
	}
	if chart := chartText(out, o.Sensitivity); chart != "" {
		fmt.Fprintf(out, "\n%s\n", chart)
	}
	_, err := fmt.Fprintf(out,
		"\nThe ranking, the trials and the chart are in %s. To race the winners:\n  sgdtui --config %s\n",
		format.PlainText(folder), format.PlainText(format.ShellWord(filepath.Join(folder, sweep.BestFile))))
	if err == nil && failed {
		return errors.New(strings.Join(o.Faults(), "\n"))
	}
	return err
}
