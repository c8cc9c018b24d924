package sweep

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// The shares by which two methods may differ and still be equal. Without them, a difference in the
// ninth digit would separate two methods if it had one sign on every seed. Work is known to a checkpoint.
const (
	negligibleGap  = 0.01
	negligibleLoss = 0.001
	negligibleWork = math.Ln2 / checkpointsPerDoubling * 1.01
)

// failurePenalty is how many times the worst of the others a run counts for if it failed, or missed the target.
const failurePenalty = 10

// Comparison is the test of two methods on the fresh seeds, from their runs alone.
type Comparison struct {
	Ahead, Behind int    // the lanes, in the ranking's order
	By            string // what is compared: "epochs", "gap" or the metric
	// Ratio is the geometric mean, over the seeds, of the second's over the first's. It is NaN if a loss is
	// negative, and the test is then on the losses themselves.
	Ratio float64
	// P is the paired t-test's on the logarithms, and Adjusted has Holm's correction for all the pairs.
	// Both are NaN with too few seeds.
	P, Adjusted float64
	Separated   bool

	lead, negligible float64 // the mean of the differences, and the most of it that counts for nothing
}

// Shows reports whether the seeds separate the pair, if no other pair is thought of.
func (c Comparison) Shows() bool { return c.P <= 1-Confidence && c.lead > c.negligible }

// compare tests every pair of ranked methods, and notes the ties.
func (o *Outcome) compare() {
	ranked := o.rankedStandings()
	var chances []float64
	for i, behind := range ranked {
		for _, ahead := range ranked[:i] {
			c := o.comparison(ahead, behind)
			o.Comparisons, chances = append(o.Comparisons, c), append(chances, c.P)
		}
	}
	byLane := map[int]*Standing{}
	for i := range ranked {
		byLane[ranked[i].Lane] = &ranked[i]
	}
	for i, adjusted := range Holm(chances) {
		c := &o.Comparisons[i]
		c.Adjusted = adjusted
		c.Separated = adjusted <= 1-Confidence && c.lead > c.negligible
		if !c.Separated {
			ahead, behind := byLane[c.Ahead], byLane[c.Behind]
			ahead.TiedWith, behind.TiedWith = append(ahead.TiedWith, c.Behind), append(behind.TiedWith, c.Ahead)
		}
	}
}

func (o *Outcome) rankedStandings() []Standing {
	end := slices.IndexFunc(o.Standings, func(s Standing) bool { return !s.ranked() })
	if end < 0 {
		return o.Standings
	}
	return o.Standings[:end]
}

// numberRanks gives a method that ties with the first of a group its rank.
func (o *Outcome) numberRanks() {
	ranked, leader := o.rankedStandings(), 0
	for i := range ranked {
		if !slices.Contains(ranked[i].TiedWith, ranked[leader].Lane) {
			leader = i
		}
		ranked[i].Rank = leader + 1
	}
}

// comparison is by work if the first reaches a target that was asked for, or both have converged; else by
// gaps where they are known; else by the metric. Runs on one seed share a start and much of their luck,
// which pairing takes out. The log of a ratio is symmetric between equal methods, however skewed their losses.
func (o *Outcome) comparison(ahead, behind Standing) Comparison {
	c := Comparison{
		Ahead: ahead.Lane, Behind: behind.Lane, By: string(o.Metric), P: math.NaN(), negligible: negligibleLoss,
	}
	value, least := func(r Result) float64 { return r.loss(o.Metric) }, o.nearZero()
	switch {
	case o.racesToTarget(ahead):
		value = o.workToTarget
		c.By, c.negligible, least = "epochs", negligibleWork, 1
	case ahead.Converged() && behind.Converged():
		value = o.workToConverge
		c.By, c.negligible, least = "epochs", negligibleWork, 1
	case o.Metric == ValAccuracy: // an error rate of 0 has no logarithm
		value, least = func(r Result) float64 { return infIfNaN(1 / r.ValAccuracy) }, 1
	case o.ByGap():
		value = func(r Result) float64 { return o.Gap(r.Objective) }
		c.By, c.negligible, least = "gap", negligibleGap, o.Bottom-o.Optimum
	}
	first, second := ahead.each(value), behind.each(value)
	differences := logRatios(first, second, least)
	c.Ratio = math.Exp(stat.Mean(differences, nil))
	if slices.Min(slices.Concat(first, second)) < 0 {
		differences, c.Ratio = scaledDifferences(first, second), math.NaN()
	}
	c.lead = stat.Mean(differences, nil)
	if len(differences) >= FewestSeeds {
		c.P = pairedTest(differences)
	}
	return c
}

// logRatios is log(b/a), seed by seed. Values count as at least so much.
func logRatios(a, b []float64, least float64) []float64 {
	worst := least
	for _, x := range slices.Concat(a, b) {
		if x < math.Inf(1) {
			worst = max(worst, x)
		}
	}
	size := func(x float64) float64 { return math.Log(min(max(x, least), failurePenalty*worst)) }
	ratios := make([]float64, len(a))
	for i := range a {
		ratios[i] = size(b[i]) - size(a[i])
	}
	return ratios
}

// scaledDifferences is b − a, seed by seed, over the largest size that any of them has.
func scaledDifferences(a, b []float64) []float64 {
	largest := 0.0
	for _, x := range slices.Concat(a, b) {
		if x < math.Inf(1) {
			largest = max(largest, math.Abs(x))
		}
	}
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = min(b[i]/largest, failurePenalty) - min(a[i]/largest, failurePenalty)
	}
	return differences
}
