package sweep

import (
	"cmp"
	"context"
	"math"
	"slices"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/config"
	"sgdtui/solvers"
)

// Outcome is a finished sweep.
type Outcome struct {
	Metric    Metric
	Standings []Standing // best first
	// Target is the loss, as [Metric] holds it, to which EpochsToTarget counts. Unless the plan gives it, it
	// is the lowest that every ranked method reaches on most seeds, and NaN if none is ranked.
	Target   float64
	Reach    float64 // as the plan gave it; NaN if it gave none
	ByWork   bool    // the plan gave the target, so methods were tuned and ranked by their work to it
	Reopened bool    // it was finished in an earlier format, and its files are as they were
	// Comparisons has every pair of ranked methods.
	Comparisons []Comparison
	// Optimum is the least objective that there is, or NaN if that is not known. Gaps below
	// Precision cannot be told apart.
	Optimum, Precision float64
	// Bottom is the objective at or below which a run has converged, or NaN if nothing shows it.
	Bottom float64
	// Winners is the race of the best settings on the fresh seeds. It repeats the judging runs.
	Winners config.Spec
	Results []Result // of every trial, in the order of trials.csv
	Samples int      // training rows

	grid  Grid
	units string // of the losses, if they are not the target's own
}

// Gap is how far an objective lies above the optimum, or NaN if that is not known.
func (o *Outcome) Gap(objective float64) float64 {
	if math.IsNaN(o.Optimum) {
		return math.NaN()
	}
	return max(objective-o.Optimum, o.Precision)
}

// ByGap reports whether methods are compared by their gaps.
func (o *Outcome) ByGap() bool { return o.Metric == Objective && !math.IsNaN(o.Optimum) }

// Verdict is a standing in one word.
type Verdict string

// The verdicts. Methods with the last two have no rank.
const (
	Best     Verdict = "best"
	Tie      Verdict = "tie"
	Behind   Verdict = "behind"
	Diverged Verdict = "diverged" // on most seeds
	Failed   Verdict = "failed"   // a method file stopped with an error
)

// Standing is how one method did with its best settings.
type Standing struct {
	Rank     int // shared by methods that tie with the first of their group; 0 if it has none
	Lane     int
	Settings solvers.Settings
	Chosen   string // the options that the sweep chose
	TiedWith []int  // the lanes that the paired comparison cannot separate from this one

	// These are over the fresh seeds on which it did not diverge.
	Objective, Gap, ValLoss, ValAccuracy Estimate
	TestLoss, TestAccuracy               Estimate
	ValRMSE                              Estimate // in the target's own units, where the losses are not
	// EpochsToTarget is the median work to reach the outcome's target; +Inf if most seeds never do.
	EpochsToTarget float64
	// SecondsToTarget is the median time that the method itself took for that, with all cores busy.
	SecondsToTarget float64
	// EpochsToConverge is the median work to reach the outcome's bottom; NaN unless every run ends there.
	EpochsToConverge float64
	Diverged         int    // of the fresh seeds; one that ends above its start counts
	Fault            string // the first error on them

	Tried int      // settings
	Edges []string // the options whose chosen value is the smallest or largest tried
	// Sensitivity is how the chosen settings did at each step, on the first so many tuning seeds.
	Sensitivity      []Point
	SensitivitySeeds int

	name    string           // with as little as tells it from the others
	asked   solvers.Settings // as the lane gave them
	results []Result         // on the fresh seeds
}

// Converged reports whether every run ended at the bottom.
func (s Standing) Converged() bool { return !math.IsNaN(s.EpochsToConverge) }

// Verdict is the standing in one word.
func (s Standing) Verdict() Verdict {
	switch {
	case s.Fault != "":
		return Failed
	case !s.ranked():
		return Diverged
	case len(s.TiedWith) > 0:
		return Tie
	case s.Rank == 1:
		return Best
	}
	return Behind
}

func (s Standing) ranked() bool { return s.Fault == "" && 2*s.Diverged <= len(s.results) }

func (s *Sweep) outcome(ctx context.Context, standings []Standing, tuning []Result) (*Outcome, error) {
	o := &Outcome{
		Metric: s.metric, Standings: standings, Optimum: math.NaN(),
		Winners: s.spec, Results: tuning, Samples: s.lab.Samples(), grid: s.grid,
	}
	o.Winners.Seed, o.Winners.Lanes = s.firstSeed(Judging), slices.Clone(s.spec.Lanes)
	for i, standing := range standings {
		o.Winners.Lanes[i].Method = standing.Settings
		o.Results = append(o.Results, standing.results...)
	}
	// Within a lane, trials stay in the order of their rounds.
	slices.SortStableFunc(o.Results, func(a, b Result) int { return cmp.Compare(a.Lane, b.Lane) })
	if best, _ := s.lab.Optimum(ctx); best != nil {
		o.Optimum, o.Precision = best.Value, best.Precision
	}
	o.Reopened = s.earlier != nil
	o.rank(s.reach)
	o.units = s.lab.Units()
	for i := range o.Standings {
		standing := &o.Standings[i]
		var rmses []float64
		for _, r := range standing.results {
			if rmse := s.lab.RMSE(r.ValLoss); s.lab.Standardised() && number.IsFinite(rmse) {
				rmses = append(rmses, rmse)
			}
		}
		standing.ValRMSE = estimate(rmses, 0, math.Inf(1))
	}
	return o, ctx.Err()
}

// kernelsOf names the kernels that computed the results.
func kernelsOf(results []Result) (kernels []string) {
	for _, r := range results {
		kernels = appendNew(kernels, r.Kernels)
	}
	slices.Sort(kernels)
	return kernels
}
