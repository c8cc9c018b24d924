package sweep

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"sgdtui/internal/kernel/number"
)

// convergedWithin is the share of the objective within which a run is at the minimum. No use of a
// model can tell such runs apart, so the work that they needed decides between them.
const convergedWithin = 1e-10

// vanishing is the share of the starting objective below which a loss is as good as 0.
const vanishing = 1e-13

// rank fills in the standings from their results and puts the best first. Reach may be nil.
func (o *Outcome) rank(reach *float64) {
	for i := range o.Standings {
		o.summarize(&o.Standings[i])
	}
	o.Bottom = o.bottom()
	o.Target, o.ByWork = o.target(reach), reach != nil && !o.Reopened
	o.Reach = math.NaN()
	if o.ByWork {
		o.Reach = *reach
	}
	for i := range o.Standings {
		s := &o.Standings[i]
		seconds := s.each(func(r Result) float64 { return r.atTarget(o.Target, o.Metric, r.Times) })
		s.SecondsToTarget = number.Median(seconds)
		s.EpochsToTarget = number.Median(s.each(o.workToTarget)) / float64(o.Samples)
		s.EpochsToConverge = math.NaN()
		if s.endsBelow(o.Bottom) {
			s.EpochsToConverge = number.Median(s.each(o.workToConverge)) / float64(o.Samples)
		}
	}
	o.sort()
	o.nameLanes()
	o.compare()
	o.numberRanks()
}

func (s Standing) each(value func(Result) float64) []float64 {
	values := make([]float64, len(s.results))
	for i, result := range s.results {
		values[i] = value(result)
	}
	return values
}

func (s Standing) endsBelow(objective float64) bool {
	return slices.Max(s.each(func(r Result) float64 { return r.Objective })) <= objective
}

// workToTarget is the gradient evaluations that a run needed to reach the target, or +Inf.
func (o *Outcome) workToTarget(r Result) float64 { return r.atTarget(o.Target, o.Metric, r.Evals) }

// workToConverge is the same for the bottom.
func (o *Outcome) workToConverge(r Result) float64 { return r.atTarget(o.Bottom, Objective, r.Evals) }

func (o *Outcome) summarize(s *Standing) {
	var objectives, gaps, valLosses, accuracies, testLosses, testAccuracies []float64
	for _, r := range s.results {
		s.Fault = cmp.Or(s.Fault, r.Fault)
		if r.Diverged {
			s.Diverged++
		}
		if r.finished() {
			objectives, gaps = append(objectives, r.Objective), append(gaps, o.Gap(r.Objective))
			valLosses, accuracies = append(valLosses, r.ValLoss), append(accuracies, r.ValAccuracy)
		}
		if r.finished() && r.Test != nil {
			testLosses, testAccuracies = append(testLosses, r.Test.Loss), append(testAccuracies, r.Test.Accuracy)
		}
	}
	least, most := 0.0, math.Inf(1)
	if o.Winners.IsOwn() { // a problem file's loss may be negative
		least = math.Inf(-1)
	}
	s.Objective, s.Gap = estimate(objectives, least, most), estimate(gaps, 0, most)
	s.ValLoss, s.ValAccuracy = estimate(valLosses, least, most), estimate(accuracies, 0, 1)
	s.TestLoss, s.TestAccuracy = estimate(testLosses, least, most), estimate(testAccuracies, 0, 1)
	s.ValRMSE = estimate(nil, 0, 0) // it needs the lab, so outcome fills it in
}

// bottom comes from the optimum. Where that is not known, it is near 0 if that is the least and a run gets there,
// and else the lowest objective seen, if two methods end there on every seed.
func (o *Outcome) bottom() float64 {
	if !math.IsNaN(o.Optimum) {
		return o.Optimum + powerOfTenAbove(max(math.Abs(o.Optimum)*convergedWithin, 2*o.Precision, o.nearZero()))
	}
	lowest := math.Inf(1)
	for _, s := range o.Standings {
		lowest = min(lowest, slices.Min(s.each(func(r Result) float64 { return r.Objective })))
	}
	if lowest <= o.nearZero() && !o.Winners.IsOwn() {
		return o.nearZero()
	}
	bottom := lowest + max(math.Abs(lowest)*convergedWithin, o.nearZero())
	var first []float64
	for _, s := range o.Standings {
		if !s.ranked() || !s.endsBelow(bottom) {
			continue
		}
		// Lanes that agree all the way are one method twice, and show nothing.
		path := s.results[0].Objectives
		if first == nil {
			first = path
		} else if !floats.EqualApprox(first, path, negligibleLoss) {
			return bottom
		}
	}
	return math.NaN()
}

// nearZero is the loss that is as good as 0, which is the least that a model's loss can be.
func (o *Outcome) nearZero() float64 {
	start := 0.0
	for _, s := range o.Standings {
		if path := s.results[0].Objectives; len(path) > 0 && path[0] < math.Inf(1) {
			start = max(start, math.Abs(path[0]))
		}
	}
	return powerOfTenAbove(max(start*vanishing, math.SmallestNonzeroFloat32))
}

func powerOfTenAbove(x float64) float64 { return math.Pow10(int(math.Ceil(math.Log10(x)))) }

func (o *Outcome) target(reach *float64) float64 {
	switch {
	case reach != nil && o.ByGap():
		return o.Optimum + *reach
	case reach != nil:
		return o.Metric.flipAccuracy(*reach)
	}
	var reached []float64
	for _, s := range o.Standings {
		lowest := s.each(func(r Result) float64 { return r.lowest(o.Metric) })
		slices.Sort(lowest)
		onMostSeeds := lowest[len(lowest)/2]
		if s.ranked() && onMostSeeds < math.Inf(1) {
			reached = append(reached, onMostSeeds)
		}
	}
	if reached == nil {
		return math.NaN()
	}
	if o.Metric == Objective && slices.Max(reached) < o.Bottom {
		return o.Bottom // below it, rounding decides
	}
	return slices.Max(reached)
}

// racesToTarget reports whether the method is ranked by its work to a target that was asked for.
func (o *Outcome) racesToTarget(s Standing) bool { return o.ByWork && s.EpochsToTarget < math.Inf(1) }

// sort orders by diverged runs, then by the work to a target that was asked for, and then by the metric.
// Methods that have converged are level in that, and go by their work.
func (o *Outcome) sort() {
	mean := func(s Standing) float64 {
		switch o.Metric {
		case ValLoss:
			return s.ValLoss.Mean
		case ValAccuracy:
			return o.Metric.flipAccuracy(s.ValAccuracy.Mean)
		}
		return s.Objective.Mean
	}
	level := math.Inf(1)
	for _, s := range o.Standings {
		if s.Converged() {
			level = min(level, mean(s))
		}
	}
	key := func(s Standing) []float64 {
		switch {
		case s.Fault != "":
			return []float64{math.Inf(1)}
		case o.racesToTarget(s):
			work := s.each(o.workToTarget)
			return []float64{float64(s.Diverged), math.Inf(-1), s.EpochsToTarget, stat.Mean(work, nil), mean(s)}
		case s.Converged():
			return []float64{0, level, s.EpochsToConverge, stat.GeometricMean(s.each(o.workToConverge), nil)}
		}
		return []float64{float64(s.Diverged), mean(s), math.Inf(1), s.EpochsToTarget}
	}
	slices.SortStableFunc(o.Standings, func(a, b Standing) int { return slices.Compare(key(a), key(b)) })
}
