package sweep

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/race"
	"sgdtui/solvers"
)

type sentences []string

func (s *sentences) addf(pattern string, args ...any) { *s = append(*s, fmt.Sprintf(pattern, args...)) }

// Budget says how long each full trial was.
func (o *Outcome) Budget() string {
	if o.Winners.Iters != nil {
		return format.Count(*o.Winners.Iters) + " iterations"
	}
	return sixDigits(o.Winners.Epochs) + " epochs"
}

// RankedBy says what the methods were tuned for and ranked by.
func (o *Outcome) RankedBy() string {
	if o.ByWork {
		return "the epochs to " + o.Goal()
	}
	return string(o.Metric)
}

// Seeds says which seeds were used for what.
func (o *Outcome) Seeds() string {
	first, count := o.Winners.Seed, o.Winners.Seeds
	return fmt.Sprintf("Settings were chosen on %s and judged on %s.",
		seedRange(first-int64(count), count), seedRange(first, count))
}

func seedRange(first int64, count int) string {
	if count == 1 {
		return fmt.Sprintf("seed %d", first)
	}
	return fmt.Sprintf("seeds %d–%d", first, first+int64(count)-1)
}

// Legend says how to read the table.
func (o *Outcome) Legend() []string {
	test := "a paired t-test on the logarithms"
	if slices.ContainsFunc(o.Comparisons, func(c Comparison) bool { return math.IsNaN(c.Ratio) }) {
		test = "a paired t-test"
	}
	var lines sentences
	switch seeds := o.Winners.Seeds; {
	case seeds == 1:
		lines.addf("One seed gives no interval and separates no methods: give --seeds 5 or more.")
	case seeds < FewestSeeds:
		lines.addf("± is a %g%% interval. Two seeds separate no methods: give --seeds 5 or more.", 100*Confidence)
	default:
		lines.addf("± is a %g%% interval. Methods tie unless %s separates them, "+
			"with Holm's correction for the number of pairs.", 100*Confidence, test)
	}
	if slices.ContainsFunc(o.Standings, func(s Standing) bool { return s.EpochsToTarget < math.Inf(1) }) {
		until := o.Goal()
		if !o.ByWork {
			until += ", with settings tuned for their end and not for that"
		}
		lines.addf("“to target” is the median number of epochs until %s.", until)
	} else if !math.IsNaN(o.Target) {
		lines.addf("No method reaches %s on most seeds.", o.Goal())
	}
	if !o.ByWork && slices.ContainsFunc(o.Standings, Standing.Converged) {
		lines.addf("Methods that converge, to %s on every seed, are ranked by the epochs that this took.",
			o.describeLevel(o.Bottom, Objective))
	}
	if o.units != "" {
		lines = append(lines, o.units)
	}
	return lines
}

// describeLevel words a value of a metric, as a gap where that is known.
func (o *Outcome) describeLevel(value float64, metric Metric) string {
	if metric == Objective && !math.IsNaN(o.Optimum) {
		if value == o.Optimum+o.Reach { // taking the optimum off again would round a tiny gap
			return "gap ≤ " + format.Number(o.Reach)
		}
		return "gap ≤ " + format.Number(value-o.Optimum)
	}
	if metric == ValAccuracy {
		return fmt.Sprintf("%s ≥ %s", metric, sixDigits(metric.flipAccuracy(value)))
	}
	return fmt.Sprintf("%s ≤ %s", metric, sixDigits(value))
}

// Goal words the target, as in "gap ≤ 1e-6".
func (o *Outcome) Goal() string { return o.describeLevel(o.Target, o.Metric) }

// Timed reports whether any method has seconds to the target.
func (o *Outcome) Timed() bool {
	return slices.ContainsFunc(o.Standings, func(s Standing) bool { return s.SecondsToTarget < math.Inf(1) })
}

// Cautions are what a reader must know before citing the ranking.
func (o *Outcome) Cautions() []string {
	var cautions sentences
	if o.Reopened {
		cautions.addf("an earlier sgdtui made this sweep, " +
			"so its runs are ranked again and its files left as they are: give another --out for today's search")
	}
	separates := slices.ContainsFunc(o.Comparisons, func(c Comparison) bool { return c.Separated })
	if separates && o.Winners.Seeds < SureSeeds && math.IsNaN(o.Optimum) {
		cautions.addf("if runs can end in different minima, luck may separate equal methods on fewer than %d seeds",
			SureSeeds)
	}
	if kernels := kernelsOf(o.Results); len(kernels) > 1 {
		cautions.addf("the trials ran on different kernels (%s), which round differently, "+
			"so no one machine repeats them all", format.PlainText(strings.Join(kernels, ", ")))
	}
	for _, s := range o.Standings {
		for _, axis := range o.grid.of(s.asked.Method()) {
			if givesOwn(s.asked, axis.Key) && !o.Reopened {
				cautions.addf("%s keeps its own %s=%s, whatever the grid", s.Name(), axis.Key, s.asked.Text(axis.Key))
			}
		}
		epochs := slices.Max(s.each(func(r Result) float64 { return r.GradEvals })) / float64(o.Samples)
		if race.Overran(s.asked.Method(), epochs, o.Winners.Epochs) {
			cautions.addf("%s overran its budget within one iteration: it has had %s epochs",
				s.Name(), format.Number(epochs))
		}
		if solvers.IgnoresStep(s.asked.Method()) {
			cautions.addf("%s never reads s.alpha, so the step shown means nothing", s.Name())
		}
		for _, key := range s.Edges {
			if s.Rank > 0 {
				cautions.addf("the %s of %s is on the edge of those tried, and one "+
					"beyond it may be better", key, s.Name())
			}
		}
	}
	return cautions
}

// Faults has a line for each method file that stopped with an error, in any trial.
func (o *Outcome) Faults() (faults []string) {
	for _, s := range o.Standings {
		stopped := slices.DeleteFunc(slices.Clone(o.Results),
			func(r Result) bool { return r.Lane != s.Lane || r.Fault == "" })
		if len(stopped) > 0 {
			last := stopped[len(stopped)-1]
			faults = append(faults, fmt.Sprintf("%s stopped in %s: %s",
				s.Name(), format.Counted(len(stopped), "trial"), format.PlainText(last.Fault)))
		}
	}
	return faults
}
