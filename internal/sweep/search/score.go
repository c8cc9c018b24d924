package search

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// roundingNoise is the relative difference below which two losses count as equal. Runs that have
// converged differ by about this much, and that must not decide anything.
const roundingNoise = 2e-14

// vanishing is the share of the starting loss below which a loss above the floor counts as none.
const vanishing = 1e-15

// Curve is a run's loss at each of its checkpoints, the last being its end. It is nil if the run
// diverged or failed.
type Curve []float64

// End is the final loss, or +Inf.
func (c Curve) End() float64 {
	if c == nil {
		return math.Inf(1)
	}
	return c[len(c)-1]
}

// score sums up one setting's runs.
type score struct {
	diverged int
	// At each checkpoint, the loss above the floor over the other runs: halfway between its mean and
	// its median, on a log scale. Near a minimum runs differ by factors, so the mean alone hears only
	// the worst seed, and the median alone would forgive a disaster.
	typical []float64
}

func scoreOf(runs []Curve, floor, start float64) score {
	finished := slices.DeleteFunc(slices.Clone(runs), func(run Curve) bool { return run == nil })
	s := score{diverged: len(runs) - len(finished)}
	if len(finished) == 0 {
		return s
	}
	gaps := make([]float64, len(finished))
	for at := range finished[0] {
		for i, run := range finished {
			gaps[i] = max(run[at]-floor, floor*roundingNoise, start*vanishing, math.SmallestNonzeroFloat32)
		}
		slices.Sort(gaps)
		s.typical = append(s.typical, (math.Log(stat.Mean(gaps, nil))+math.Log(gaps[len(gaps)/2]))/2)
	}
	return s
}

// compare is negative if s is the better of two scores on the same seeds: it diverged less often,
// or else ended lower, or else got there sooner.
func (s score) compare(other score) int {
	if s.diverged != other.diverged {
		return cmp.Compare(s.diverged, other.diverged)
	}
	for i, a := range slices.Backward(s.typical) {
		if b := other.typical[i]; math.Abs(a-b) > roundingNoise {
			return cmp.Compare(a, b)
		}
	}
	return 0
}
