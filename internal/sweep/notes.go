package sweep

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/race"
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
		return "the epochs to " + o.describeLevel(o.Target, o.Metric)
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
		until := o.describeLevel(o.Target, o.Metric)
		if !o.ByWork {
			until += ", with settings tuned for their end and not for that"
		}
		lines.addf("“to target” is the median number of epochs until %s.", until)
	} else if !math.IsNaN(o.Target) {
		lines.addf("No method reaches %s on most seeds.", o.describeLevel(o.Target, o.Metric))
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
	if winners, best := o.overfitters(); winners != nil {
		withLoss := func(s Standing) string { return fmt.Sprintf("%s (%s)", s.Name(), format.Number(s.ValLoss.Mean)) }
		var names []string
		for _, s := range winners {
			names = append(names, withLoss(s))
		}
		verb := "ranks"
		if len(winners) > 1 {
			verb = "rank"
		}
		cautions.addf("%s %s first by objective, but among the worst by validation loss, where %s is best",
			strings.Join(names, " and "), verb, withLoss(best))
	}
	separates := slices.ContainsFunc(o.Comparisons, func(c Comparison) bool { return c.Separated })
	if separates && o.Winners.Seeds < SureSeeds && math.IsNaN(o.Optimum) {
		cautions.addf("if runs can end in different minima, luck may separate equal methods on fewer than %d seeds",
			SureSeeds)
	}
	if counts := kernelsOf(o.Results); len(counts) > 1 {
		var parts []string
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			parts = append(parts, fmt.Sprintf("%s on %s", format.Count(counts[name]), format.PlainText(name)))
		}
		cautions.addf("the trials ran on different kernels (%s), which round differently, "+
			"so no one machine repeats them all", strings.Join(parts, ", "))
	}
	return append(cautions, o.tuningCautions()...)
}

// tuningCautions say where the search may have been unfair to a method.
func (o *Outcome) tuningCautions() []string {
	var cautions sentences
	var tried []int
	for _, s := range o.Standings {
		own := o.grid.of(s.asked.Method())
		if s.Sensitivity != nil {
			tried = append(tried, s.Tried)
		}
		for _, axis := range own {
			if givesOwn(s.asked, axis.Key) && !o.Reopened {
				cautions.addf("%s keeps its own %s=%s, whatever the grid", s.Name(), axis.Key, s.asked.Text(axis.Key))
			}
		}
		epochs := o.mostEpochs(s)
		if race.Overran(s.asked.Method(), epochs, o.Winners.Epochs) {
			cautions.addf("%s overran its budget within one iteration: it has had %s epochs",
				s.Name(), format.Number(epochs))
		}
		if s.IgnoresStep {
			cautions.addf("every step gave %s the same result, so the one shown means nothing", s.Name())
		}
		for _, key := range s.Edges {
			if s.Rank > 0 {
				cautions.addf("the %s of %s is on the edge of those tried, and one "+
					"beyond it may be better", key, s.Name())
			}
		}
		if s.Untuned() && len(o.Standings) > 1 {
			cautions.addf("%s has no step or other open number to tune, so it needed fewer runs", s.Name())
		}
	}
	listsSteps := slices.ContainsFunc(o.grid, func(a Axis) bool { return a.Key == "step" && a.Values != nil })
	if listsSteps && tried != nil && slices.Min(tried) != slices.Max(tried) {
		cautions.addf("the grid of steps gave some methods %d settings and others %d",
			slices.Min(tried), slices.Max(tried))
	}
	return append(cautions, o.SharedKeys()...)
}

// mostEpochs is the most work that a judged run took.
func (o *Outcome) mostEpochs(s Standing) float64 {
	if len(s.results) == 0 {
		return 0
	}
	return slices.Max(s.each(func(r Result) float64 { return r.GradEvals })) / float64(o.Samples)
}

// Untuned reports whether the method had nothing to tune.
func (s Standing) Untuned() bool { return s.Tried == 1 && !s.asked.Method().Has("step") }

// SharedKeys has a caution for each axis that sets the own options of several methods, which need share only a name.
func (o *Outcome) SharedKeys() []string {
	var cautions sentences
	for _, axis := range o.grid {
		var methods []string
		for _, s := range o.Standings {
			applied, varies := o.grid.varying(s.asked).axis(axis.Key)
			if option, _ := s.asked.Method().Option(axis.Key); varies && applied.Method == "" && !option.IsCommon() {
				methods = appendNew(methods, stem(s.asked.Method()))
			}
		}
		slices.Sort(methods)
		if axis.Method == "" && len(methods) > 1 {
			cautions.addf("the grid gives %s the same values of %s; %s.%[2]s would be for one alone",
				strings.Join(methods, " and "), axis.Key, methods[0])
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
