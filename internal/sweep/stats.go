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

// SureSeeds keep the test at its level even where each run ends in one of two minima. With fewer,
// one of many equal methods may have all the luck.
const SureSeeds = 5

// Estimate is a mean over seeds, with its confidence interval. What is not known is NaN.
type Estimate struct{ Mean, Low, High float64 }

// estimate gives Student's interval, cut to the range that the values can take.
func estimate(values []float64, least, most float64) Estimate {
	switch len(values) {
	case 0:
		return Estimate{math.NaN(), math.NaN(), math.NaN()}
	case 1:
		return Estimate{values[0], math.NaN(), math.NaN()}
	}
	n := float64(len(values))
	mean, deviation := stat.MeanStdDev(values, nil)
	reach := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile((1+Confidence)/2) * stat.StdErr(deviation, n)
	return Estimate{mean, max(mean-reach, least), min(mean+reach, most)}
}

// pairedTest is the two-sided p-value of Student's t-test on paired differences, as SciPy's ttest_rel gives it.
func pairedTest(differences []float64) float64 {
	n := float64(len(differences))
	mean, deviation := stat.MeanStdDev(differences, nil)
	if mean == 0 {
		return 1
	}
	return 2 * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Survival(math.Abs(mean)/stat.StdErr(deviation, n))
}

// Holm adjusts p-values by Holm's step-down method. The chance that any true hypothesis has an
// adjusted value below a level is at most that level.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted, highest := make([]float64, len(p)), 0.0
	for done, i := range order {
		highest = max(highest, float64(len(p)-done)*p[i])
		adjusted[i] = min(highest, 1)
	}
	return adjusted
}
