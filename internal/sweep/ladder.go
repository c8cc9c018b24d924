package sweep

import (
	"cmp"
	"math"
	"slices"

	"sgdtui/internal/kernel/number"
)

// The step grid starts as firstSteps values that reach firstOctaves doublings to each side of its
// centre. It may then grow maxWidenings times, by stepsPerRound values each time.
const (
	firstSteps    = 9
	firstOctaves  = 4
	stepsPerRound = 4
	maxWidenings  = 3
)

// rung is one step size and how it did.
type rung struct {
	step  float64
	score score
}

// ladder is the steps tried for settings that are otherwise the same, from small to large.
type ladder struct {
	centre float64
	rungs  []*rung
}

// newLadder spreads count steps evenly, on a log scale, round the centre.
func newLadder(centre float64, count int) *ladder {
	l := &ladder{centre: centre}
	for i := range count {
		l.add(centre * math.Exp2(firstOctaves*(2*float64(i)/float64(count-1)-1)))
	}
	return l
}

// add puts in a step, rounded to as few digits from three up as keep it apart from the others.
func (l *ladder) add(step float64) {
	for digits := 3; digits <= 17; digits++ {
		if l.insert(number.Round(step, digits)) {
			return
		}
	}
}

// insert puts in a step as it is, and reports whether it is new and usable.
func (l *ladder) insert(step float64) bool {
	at, taken := slices.BinarySearchFunc(l.rungs, step, func(r *rung, step float64) int { return cmp.Compare(r.step, step) })
	if taken || step == 0 || math.IsInf(step, 0) {
		return false
	}
	l.rungs = slices.Insert(l.rungs, at, &rung{step: step})
	return true
}

// untried lists the rungs that have no score yet.
func (l *ladder) untried() []*rung {
	return slices.DeleteFunc(slices.Clone(l.rungs), func(r *rung) bool { return r.score.runs > 0 })
}

// best is the rung with the best score. Of equals it is the nearest to the centre, so that a flat
// ladder is not widened; but where everything diverged it is the smallest.
func (l *ladder) best() *rung {
	offCentre := func(r *rung) float64 { return math.Abs(math.Log(r.step / l.centre)) }
	best := slices.MinFunc(l.rungs, func(a, b *rung) int {
		return cmp.Or(a.score.compare(b.score), cmp.Compare(offCentre(a), offCentre(b)))
	})
	if best.score.allDiverged() {
		return l.rungs[0]
	}
	return best
}

// onEdge reports whether the best step is the smallest or the largest.
func (l *ladder) onEdge() bool {
	best := l.best()
	return best == l.rungs[0] || best == l.rungs[len(l.rungs)-1]
}

// grow adds stepsPerRound steps: beyond the best one if that is on an edge, and else round it.
func (l *ladder) grow() {
	best := l.best()
	at := slices.Index(l.rungs, best)
	if !l.onEdge() {
		for _, neighbour := range []*rung{l.rungs[at-1], l.rungs[at+1]} {
			for i := range stepsPerRound / 2 {
				l.add(best.step * math.Pow(neighbour.step/best.step, float64(i+1)/(stepsPerRound/2+1)))
			}
		}
		return
	}
	factor := 2.0
	if best.score.allDiverged() {
		factor = 1.0 / 8 // nothing says how far off the ladder is
	} else if at == 0 {
		factor = 1.0 / 2
	}
	for i := range stepsPerRound {
		l.add(best.step * math.Pow(factor, float64(i+1)))
	}
}
