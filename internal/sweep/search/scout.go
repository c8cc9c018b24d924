package search

import (
	"math"
	"slices"
)

// ScoutShare is the share of the budget that a scout runs for.
const ScoutShare = 1.0 / 16

// Scouts reach from 2⁻¹⁰⁴ to 2⁴⁴, for features from 1e-6 to 1e15 in size. They lie close together
// within scoutCore octaves of the centre, where nearly all good steps are, and further apart beyond.
const (
	lowestScout, scoutCentre, highestScout = -104, -8, 44
	scoutCore                              = 16
)

const (
	// hopeless is how many times its starting loss a scout may end at, and still recover in a full
	// run. SAG's best steps swing that wildly for their first epochs.
	hopeless = 1000
	// A longer run wants a smaller step than a scout does: by the ratio of their lengths, and by
	// two octaves more where noise adds up.
	octavesBelowScout = 6
	// Above the last scout that made headway, this many octaves are worth a full run.
	octavesAboveScout = 10
)

func (l *Ladder) addScouts(count int) {
	warp := func(octave float64) float64 { return math.Asinh((octave - scoutCentre) / scoutCore) }
	from, spacing := warp(lowestScout), (warp(highestScout)-warp(lowestScout))/float64(count-1)
	for i := range count {
		l.add(scoutCentre+scoutCore*math.Sinh(from+spacing*float64(i)), scoutCore*spacing/2)
	}
}

// window is the octaves in which the scouts leave room for the best step. It is wide on purpose:
// a short run shows which steps are useless, but not which of the others is best.
func (l *Ladder) window(start float64) (low, high float64) {
	losses := make([]float64, len(l.rungs))
	for i, r := range l.rungs {
		losses[i] = r.runs[0].End()
	}
	// The foot of the first descent. Later dips may be traps, such as a network whose units have died.
	halfway := start/2 + slices.Min(losses)/2
	foot := slices.IndexFunc(losses, func(loss float64) bool { return loss <= halfway })
	if !(halfway < start*(1-1e-9)) {
		// Nothing descends in so short a run, so the best step lies near the first that has any effect.
		foot = slices.IndexFunc(losses, func(loss float64) bool { return !(loss <= start*1.01) })
		if foot < 0 {
			return scoutCentre - scoutCore, scoutCentre + scoutCore
		}
		return l.rungs[foot].octave - 2*octavesBelowScout, l.rungs[foot].octave + octavesBelowScout
	}
	for foot+1 < len(losses) && losses[foot+1] < losses[foot] {
		foot++
	}
	headway, alive := foot, foot
	for i := foot; i < len(losses); i++ {
		if losses[i] < start*(1-1e-9) {
			headway = i
		}
		if losses[i] < start*hopeless {
			alive = i
		}
	}
	beyond := l.rungs[min(alive+1, len(losses)-1)].octave
	return l.rungs[foot].octave - octavesBelowScout, min(beyond, l.rungs[headway].octave+octavesAboveScout)
}
