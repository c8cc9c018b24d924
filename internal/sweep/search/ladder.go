package search

import (
	"cmp"
	"math"
	"slices"

	"sgdtui/internal/kernel/number"
)

// Rung is one step size and how it did.
type Rung struct {
	Step   float64
	octave float64 // log₂ of the step before it was rounded
	ladder *Ladder
	runs   []Curve // on the first seeds
}

// Ladder is the one that the rung belongs to.
func (r *Rung) Ladder() *Ladder { return r.ladder }

// Ladder is the steps tried for settings that are otherwise the same, from small to large.
type Ladder struct {
	Variant, Schedule int // which of the caller's it stands for
	rungs             []*Rung
}

// insert puts in a step as it is. It returns nil if the ladder has that step already.
func (l *Ladder) insert(octave, step float64) *Rung {
	at, taken := slices.BinarySearchFunc(l.rungs, step, func(r *Rung, step float64) int { return cmp.Compare(r.Step, step) })
	if taken {
		return nil
	}
	l.rungs = slices.Insert(l.rungs, at, &Rung{Step: step, octave: octave, ladder: l})
	return l.rungs[at]
}

// add puts in a new step less than slack octaves from the given one. It takes the roundest that is
// free: a power of 2, else of √2, and so on, to as few digits from three up as keep it apart.
func (l *Ladder) add(octave, slack float64) *Rung {
	for unit := 1.0; ; unit /= 2 {
		round := math.Round(octave/unit) * unit
		for _, at := range []float64{round, round + math.Copysign(unit, octave-round)} {
			if math.Abs(at-octave) >= slack || slices.ContainsFunc(l.rungs, func(r *Rung) bool { return r.octave == at }) {
				continue
			}
			if r := l.insert(at, number.Round(math.Exp2(at), max(3, int(3-math.Log10(unit*8))))); r != nil {
				return r
			}
		}
	}
}

// fill spreads count new steps evenly between two octaves, which it leaves out.
func (l *Ladder) fill(from, to float64, count int) []*Rung {
	spacing := (to - from) / float64(count+1)
	added := make([]*Rung, count)
	for i := range added {
		added[i] = l.add(from+spacing*float64(i+1), math.Abs(spacing)/2)
	}
	return added
}

// OnEdge reports whether the step is the smallest or the largest of several.
func (r *Rung) OnEdge() bool {
	rungs := r.ladder.rungs
	return len(rungs) > 1 && (r == rungs[0] || r == rungs[len(rungs)-1])
}

// offCentre is how many octaves the step lies from the middle of its ladder.
func (r *Rung) offCentre() float64 {
	rungs := r.ladder.rungs
	return math.Abs(r.octave - rungs[len(rungs)/2].octave)
}

// Point is how one step size did.
type Point struct {
	Step float64
	Loss float64 // the mean final loss; +Inf if a run diverged
}

// Points is how each step did, on the first so many seeds, which are those that all of them ran on.
func (l *Ladder) Points() (points []Point, seeds int) {
	seeds = len(slices.MinFunc(l.rungs, func(a, b *Rung) int { return len(a.runs) - len(b.runs) }).runs)
	for _, r := range l.rungs {
		total := 0.0
		for _, run := range r.runs[:seeds] {
			total += run.End()
		}
		points = append(points, Point{r.Step, total / float64(seeds)})
	}
	return points, seeds
}
