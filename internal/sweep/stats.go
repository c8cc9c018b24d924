package sweep

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Confidence is the level of every interval, and of all of a sweep's comparisons taken together.
const Confidence = 0.95

// FewestSeeds can separate two methods. On two seeds, one of two equal methods is lucky twice too often.
const FewestSeeds = 3

// Estimate is a mean over seeds, with its confidence interval. What is not known is NaN.
type Estimate struct{ Mean, Low, High float64 }

// estimate gives Student's interval, cut to the range that the values can take: from 0 to the most.
func estimate(values []float64, most float64) Estimate {
	switch len(values) {
	case 0:
		return Estimate{math.NaN(), math.NaN(), math.NaN()}
	case 1:
		return Estimate{values[0], math.NaN(), math.NaN()}
	}
	n := float64(len(values))
	mean, deviation := stat.MeanStdDev(values, nil)
	reach := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile((1+Confidence)/2) * stat.StdErr(deviation, n)
	return Estimate{mean, max(mean-reach, 0), min(mean+reach, most)}
}

// lead is how far one method is ahead of another on each seed, as the log of a ratio. Runs on one
// seed share a start and so much of their luck, which pairing takes out; and the log of a ratio is
// symmetric between equal methods, however skewed their losses are.
type lead struct {
	bySeed []float64
	// negligible is a lead too small to count. Without it, a difference in the ninth digit would
	// separate two methods if it had the same sign on every seed.
	negligible float64
}

// separate reports which leads are more than negligible, by paired t-tests with Holm's correction.
// The chance that it is wrong about any of them is below 1 − Confidence.
//
// Among many pairs on few seeds, some pair agrees with itself by luck, as when every run ends in
// one of two minima. So a lead must also stand out against the spread that two leads in three stay within.
func separate(leads []lead) []bool {
	separated := make([]bool, len(leads))
	if len(leads) == 0 || len(leads[0].bySeed) < FewestSeeds {
		return separated
	}
	means, deviations := make([]float64, len(leads)), make([]float64, len(leads))
	for i, l := range leads {
		means[i], deviations[i] = stat.MeanStdDev(l.bySeed, nil)
	}
	seeds := float64(len(leads[0].bySeed))
	// chance is two-sided, as either method might have led.
	chance := func(excess, deviation, freedom float64) float64 {
		return 2 * distuv.StudentsT{Sigma: 1, Nu: freedom}.Survival(excess/stat.StdErr(max(deviation, math.SmallestNonzeroFloat32), seeds))
	}
	// The pairs of m methods hold m − 1 independent differences, and m − 1 = ⌊√(2·pairs)⌋. A quantile of
	// them is worth fewer degrees of freedom than their mean would be.
	usual, independent := slices.Sorted(slices.Values(deviations))[2*len(leads)/3], math.Floor(math.Sqrt(2*float64(len(leads))))
	chances, order := make([]float64, len(leads)), make([]int, len(leads))
	for i, l := range leads {
		order[i], chances[i] = i, 1
		if excess := means[i] - l.negligible; excess > 0 {
			chances[i] = max(chance(excess, deviations[i], seeds-1), chance(excess, usual, max(independent*2/3, 1)*(seeds-1)))
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(chances[a], chances[b]) })
	for done, i := range order {
		if chances[i] > (1-Confidence)/float64(len(leads)-done) {
			break
		}
		separated[i] = true
	}
	return separated
}

// median is the upper one of two middle values, so that it is always one of the values.
func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
