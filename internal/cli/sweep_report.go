package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"sgdtui/data"
	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/sweep"
	"sgdtui/internal/sweep/slurm"
)

// reportSweep prints the ranking, the chart of steps, and what to do next.
func reportSweep(out io.Writer, o *sweep.Outcome, folder string) error {
	race := o.Winners
	budget := format.Digits(race.Epochs, 6) + " epochs"
	if race.Iters != nil {
		budget = format.Count(*race.Iters) + " iterations"
	}
	fmt.Fprintf(out, "%s trials of %s on %s, ranked by %s.\nSettings were chosen on %s and judged on %s.\n\n",
		format.Count(len(o.Results)), budget, data.PlainText(race.Source), o.Metric,
		seedRange(race.Seed-int64(race.Seeds), race.Seeds), seedRange(race.Seed, race.Seeds))
	if err := printRanking(out, o); err != nil {
		return err
	}
	fmt.Fprintln(out)
	for _, note := range sweepNotes(o) {
		fmt.Fprintln(out, note)
	}
	if picture := sensitivityChart(out, o); picture != "" {
		fmt.Fprintf(out, "\n%s\n", picture)
	}
	_, err := fmt.Fprintf(out, "\n%s, %s and %s are in %s. To race the winners:\n  sgdtui --config %s\n",
		sweep.TrialsFile, sweep.RankingFile, sweep.BestFile, data.PlainText(folder), data.PlainText(slurm.Quote(filepath.Join(folder, sweep.BestFile))))
	return err
}

func seedRange(first int64, count int) string {
	if count == 1 {
		return fmt.Sprintf("seed %d", first)
	}
	return fmt.Sprintf("seeds %d–%d", first, first+int64(count)-1)
}

// rankingColumn is left out of the table where no method has a value for it.
type rankingColumn struct {
	title string
	cell  func(sweep.Standing) string
}

func rankingColumns(o *sweep.Outcome) []rankingColumn {
	validation := rankingColumn{"val_loss", func(s sweep.Standing) string { return withInterval(s.ValLoss, format.Number) }}
	// Accuracy says more to a reader, unless the loss is what decided.
	if o.Metric != sweep.ValLoss && slices.ContainsFunc(o.Standings, func(s sweep.Standing) bool { return !math.IsNaN(s.ValAccuracy.Mean) }) {
		validation = rankingColumn{"val_accuracy", func(s sweep.Standing) string { return withInterval(s.ValAccuracy, format.Percent) }}
	}
	return []rankingColumn{
		{"rank", func(s sweep.Standing) string { return strconv.Itoa(s.Rank) }},
		{"method", laneName},
		{"best setting", func(s sweep.Standing) string { return cmp.Or(s.Chosen, format.None) }},
		{"objective", func(s sweep.Standing) string { return withInterval(s.Objective, format.Number) }},
		{"gap", func(s sweep.Standing) string { return known(o.Gap(s.Objective.Mean), format.Number) }},
		validation,
		{"to target", func(s sweep.Standing) string { return known(s.EpochsToTarget, format.Number) }},
		{"diverged", func(s sweep.Standing) string { return fmt.Sprintf("%d/%d", s.Diverged, o.Winners.Seeds) }},
		{"verdict", verdict},
	}
}

func printRanking(out io.Writer, o *sweep.Outcome) error {
	rows := make([][]string, 1+len(o.Standings))
	for _, column := range rankingColumns(o) {
		if !slices.ContainsFunc(o.Standings, func(s sweep.Standing) bool { return column.cell(s) != format.None }) {
			continue
		}
		rows[0] = append(rows[0], column.title)
		for i, standing := range o.Standings {
			rows[i+1] = append(rows[i+1], column.cell(standing))
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}

func laneName(s sweep.Standing) string {
	return fmt.Sprintf("%s #%d", s.Settings.Method().Name, s.Lane)
}

func verdict(s sweep.Standing) string {
	if s.Verdict() != "tie" {
		return s.Verdict()
	}
	text := "tie with"
	for _, lane := range slices.Sorted(slices.Values(s.TiedWith)) {
		text += " #" + strconv.Itoa(lane)
	}
	return text
}

func known(x float64, show func(float64) string) string {
	if !number.IsFinite(x) {
		return format.None
	}
	return show(x)
}

// withInterval shows the longer arm of the interval: the other may have been cut at 0 or 100%.
func withInterval(e sweep.Estimate, show func(float64) string) string {
	reach := max(e.High-e.Mean, e.Mean-e.Low)
	if math.IsNaN(reach) {
		return known(e.Mean, show)
	}
	return show(e.Mean) + " ±" + show(number.Round(reach, 2))
}

func sweepNotes(o *sweep.Outcome) []string {
	notes := []string{fmt.Sprintf("± is a %g%% interval. A tie means that a paired test on these seeds cannot separate two methods.", 100*sweep.Confidence)}
	if o.Winners.Seeds == 1 {
		notes = []string{"One seed gives no interval and separates no methods: give --seeds 5 or more."}
	}
	if !math.IsNaN(o.Target) {
		notes = append(notes, fmt.Sprintf("\"to target\" is the median number of epochs until %s ≤ %s.", o.Metric, format.Digits(o.Target, 6)))
	}
	var tried []int
	for _, s := range o.Standings {
		if s.Sensitivity != nil {
			tried = append(tried, s.Tried)
		}
		if s.OnEdge {
			notes = append(notes, fmt.Sprintf("note: the step of %s is on the edge of its grid: try steps beyond it with --grid step=...", laneName(s)))
		}
	}
	if tried != nil && slices.Min(tried) != slices.Max(tried) {
		notes = append(notes, fmt.Sprintf("note: the grid gave some methods %d settings and others %d: without --grid step=... they get equally many", slices.Min(tried), slices.Max(tried)))
	}
	return notes
}
