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
	Ladder *Ladder
	octave float64 // log₂ of the step before it was rounded
	runs   []Score // on the first seeds
}

// Ladder is the steps tried for settings that are otherwise the same, from small to large.
type Ladder struct {
	Variant, Schedule int // which of the caller's it stands for
	Rungs             []*Rung
	centre            float64   // the octave from which the search set out
	bounds            []float64 // the least and the greatest step, if there are any
}

// insert puts in a step as it is. It returns nothing if the ladder has that step already.
func (l *Ladder) insert(octave, step float64) []*Rung {
	byStep := func(r *Rung, step float64) int { return cmp.Compare(r.Step, step) }
	at, taken := slices.BinarySearchFunc(l.Rungs, step, byStep)
	if taken {
		return nil
	}
	rung := &Rung{Step: step, Ladder: l, octave: octave}
	l.Rungs = slices.Insert(l.Rungs, at, rung)
	return []*Rung{rung}
}

// add puts in the steps at these octaves, rounded so that they are easy to cite, and returns the new ones.
func (l *Ladder) add(octaves ...float64) (added []*Rung) {
	for _, octave := range octaves {
		step := number.Round(math.Exp2(octave), 3)
		if l.bounds != nil && (step < l.bounds[0] || step > l.bounds[1]) {
			step = min(max(step, l.bounds[0]), l.bounds[1])
			octave = math.Log2(step)
		}
		added = append(added, l.insert(octave, step)...)
	}
	return added
}

// spread adds count steps round a centre. The one that is i places away lies offset(i) octaves from it.
func (l *Ladder) spread(centre float64, count int, offset func(i float64) float64) (added []*Rung) {
	for i := range count {
		added = append(added, l.add(centre+offset(float64(i-(count-1)/2)))...)
	}
	return added
}

// OnEdge reports whether the step is the smallest or the largest of several.
func (r *Rung) OnEdge() bool {
	rungs := r.Ladder.Rungs
	return len(rungs) > 1 && (r == rungs[0] || r == rungs[len(rungs)-1])
}

func (r *Rung) failed() bool { return slices.ContainsFunc(r.runs, Score.Failed) }

// beside lists the octaves halfway to the rung's neighbours, as multiples of grain. A gap too narrow
// for that gives none, and neither does an end of the ladder.
func (r *Rung) beside(grain float64) (octaves []float64) {
	rungs := r.Ladder.Rungs
	at := slices.Index(rungs, r)
	for _, next := range []int{at + 1, at - 1} {
		if next >= 0 && next < len(rungs) && math.Abs(rungs[next].octave-r.octave) > grain {
			octaves = append(octaves, math.Round((r.octave+rungs[next].octave)/2/grain)*grain)
		}
	}
	return octaves
}

// levelling is the share, of the start or of the whole descent, below which a change is level ground.
const levelling = 0.01

// foot is the scout at the bottom of the first descent from the objective at the start. Later dips may
// be traps, such as a network whose units have died. Found is false if it may lie beyond the ladder,
// and the rung is then the end to look past.
func (l *Ladder) foot(start float64) (foot *Rung, found bool) {
	ends := make([]float64, len(l.Rungs))
	for i, r := range l.Rungs {
		ends[i] = math.Inf(1)
		if !r.failed() {
			ends[i] = r.runs[0][0]
		}
	}
	least, last := slices.Min(ends), len(ends)-1
	harmful := slices.IndexFunc(ends, func(end float64) bool { return end > start+levelling*math.Abs(start) })
	switch {
	case least < start && least == slices.Max(ends): // the method ignores its step
		return l.Rungs[last/2], true
	case harmful == 0:
		return l.Rungs[0], false
	case least >= start && harmful < 0: // no step has any effect yet
		return l.Rungs[last], false
	case least >= start: // the best step lies near the last that does no harm
		return l.Rungs[harmful-1], true
	}
	first := slices.IndexFunc(ends, func(end float64) bool { return end <= (start+least)/2 })
	at := first
	for at < last && ends[at]-ends[at+1] > levelling*(start-least) {
		at++
	}
	if first == 0 && at <= 1 {
		return l.Rungs[0], false
	}
	return l.Rungs[at], at < last
}
