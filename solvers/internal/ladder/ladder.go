// Package ladder finds the best of the steps guess·2ʲ from short runs. It calls j a rung.
package ladder

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"sgdtui/internal/kernel/parallel"
)

// Score is a run's objective at its end, and then at earlier times, which tell apart runs that
// have all converged. It is nil for a run that blew up.
type Score []float64

// End is the objective at the end.
func (s Score) End() float64 {
	if s == nil {
		return math.Inf(1)
	}
	return s[0]
}

func compare(a, b Score) int {
	if a == nil || b == nil {
		return cmp.Compare(a.End(), b.End())
	}
	for i := range a {
		if math.Abs(a[i]-b[i]) > 1e-13*math.Abs(a[i])+1e-20 {
			return cmp.Compare(a[i], b[i])
		}
	}
	return 0
}

// Ladder remembers the scores of the rungs tried.
type Ladder struct {
	try     func(rung int) (Score, error)
	atStart float64
	scores  map[int]Score
}

// New takes the objective at the start, and a function that runs a rung. It is called on all cores.
func New(atStart float64, try func(rung int) (Score, error)) *Ladder {
	return &Ladder{try, atStart, map[int]Score{}}
}

// Try runs the rungs that have not been run.
func (l *Ladder) Try(rungs ...int) error {
	rungs = slices.DeleteFunc(rungs, func(rung int) bool { _, tried := l.scores[rung]; return tried })
	scores := make([]Score, len(rungs))
	err := parallel.Each(len(rungs), func(i int) (err error) {
		scores[i], err = l.try(rungs[i])
		return err
	})
	for i, rung := range rungs {
		l.scores[rung] = scores[i]
	}
	return err
}

// Score is that of a rung that has been tried.
func (l *Ladder) Score(rung int) Score { return l.scores[rung] }

// Best is the best rung tried, and the lower of two that tie.
func (l *Ladder) Best() int {
	return slices.MinFunc(slices.Sorted(maps.Keys(l.scores)), func(a, b int) int { return compare(l.scores[a], l.scores[b]) })
}

// Descends reports whether any rung has lowered the objective.
func (l *Ladder) Descends() bool { return l.scores[l.Best()].End() < l.atStart }

// IsFlat reports whether every rung has run to the very same score, as when a method ignores its step.
func (l *Ladder) IsFlat() bool {
	best := l.scores[l.Best()]
	return best != nil && !slices.ContainsFunc(slices.Collect(maps.Values(l.scores)), func(s Score) bool { return !slices.Equal(s, best) })
}

// Bracket tries every other rung from low to high, and goes on past an end for as long as that end
// is best or no rung descends. It stops on a flat ladder that descends.
func (l *Ladder) Bracket(low, high int) error {
	const mostExtensions = 24
	for range mostExtensions {
		var rungs []int
		for rung := low; rung <= high; rung += 2 {
			rungs = append(rungs, rung)
		}
		if err := l.Try(rungs...); err != nil {
			return err
		}
		switch best := l.Best(); {
		case l.Descends() && l.IsFlat():
			return nil
		case best == low || !l.Descends():
			low -= 4
		case best == high:
			high += 4
		default:
			return nil
		}
	}
	return nil
}

// Climb goes from a rung to one that beats both its neighbours.
func (l *Ladder) Climb(from int) error {
	const mostMoves = 16
	err := l.Try(from, from-1)
	for range mostMoves {
		best, tried := l.Best(), len(l.scores)
		if !l.Descends() { // among runs that have all gone wrong, the least bad says nothing
			best = slices.Min(slices.Collect(maps.Keys(l.scores)))
		}
		if err == nil {
			err = l.Try(best-1, best+1)
		}
		if len(l.scores) == tried {
			break
		}
	}
	return err
}
