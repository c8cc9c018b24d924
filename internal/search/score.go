package search

import (
	"cmp"
	"math"
	"slices"
)

// Score says how a run went, lower being better. The first number decides, and each later one
// settles a tie of those before it. It is nil for a run that failed.
type Score []float64

// Failed reports whether the run failed.
func (s Score) Failed() bool { return s == nil }

// roundingNoise is the relative difference below which two numbers tie. Runs that have converged
// differ by about this much, and that must not decide anything.
const roundingNoise = 1e-13

// tally sums up one step's runs.
type tally struct {
	failed int
	mean   Score // over the others
}

func tallyOf(runs []Score) tally {
	sound := slices.DeleteFunc(slices.Clone(runs), Score.Failed)
	t := tally{failed: len(runs) - len(sound)}
	for _, run := range sound {
		if t.mean == nil {
			t.mean = make(Score, len(run))
		}
		for i, x := range run {
			t.mean[i] += x / float64(len(sound))
		}
	}
	return t
}

// compare is negative if t is the better of two tallies of the same seeds.
func (t tally) compare(other tally) int {
	if t.failed != other.failed {
		return cmp.Compare(t.failed, other.failed)
	}
	for i, x := range t.mean {
		if math.Abs(x-other.mean[i]) > roundingNoise*min(math.Abs(x), math.Abs(other.mean[i])) {
			return cmp.Compare(x, other.mean[i])
		}
	}
	return 0
}
