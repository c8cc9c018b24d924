package picture

import "math"

// A terminal's labels can only lie on whole rows, so there the y scale shrinks until its ticks do too.
const (
	mostAstray = 0.16    // rows between a label and its tick: 3 is not quite half way from 1 to 10
	leastUsed  = 2.0 / 3 // the share of the plot that the range keeps, even if its labels then go astray
)

// rowScale is a y scale with its ticks in the middles of rows. Its lengths are in rows.
type rowScale struct {
	ticks        []float64
	rise, height float64 // of the axis's Min above the foot of the plot, and of its range
}

// onRows finds the best scale for a plot of so many rows, with at most so many ticks within the range.
func (a Axis) onRows(rows float64, most int) (best rowScale, found bool) {
	bestScore := math.Inf(-1)
	for _, ticks := range a.tickChoices(most, a.Log) {
		if len(ticks) < 2 {
			continue
		}
		first, last := a.Share(ticks[0]), a.Share(ticks[len(ticks)-1])
		step := (last - first) / float64(len(ticks)-1)
		if len(ticks) > 2 { // every other one is evenly spaced
			step = (a.Share(ticks[2]) - first) / 2
		}
		for pitch := math.Floor(step*rows + 1e-9); pitch >= 1 && pitch/step >= leastUsed*rows; pitch-- {
			height := pitch / step
			lowest := 0.5 - first*height
			for rise := lowest - math.Floor(lowest+1e-9); rise+height <= rows+1e-9; rise++ {
				scale, fits := a.placed(ticks, rowScale{rise: rise, height: height}, rows)
				if !fits || len(scale.ticks) > most+1 {
					continue
				}
				if score := a.score(scale, rows); score > bestScore+1e-9 {
					best, bestScore, found = scale, score, true
				}
			}
		}
	}
	return best, found
}

// placed gives a scale the ticks that fall in the plot, and reports whether they suit its rows.
func (a Axis) placed(ticks []float64, s rowScale, rows float64) (_ rowScale, fits bool) {
	for _, tick := range ticks {
		if at := s.rise + a.Share(tick)*s.height; at > 0 && at < rows {
			if math.Abs(at-math.Floor(at)-0.5) > mostAstray {
				return s, false
			}
			s.ticks = append(s.ticks, tick)
		}
	}
	return s, len(s.ticks) >= 2
}

// What a scale's score gains and loses, where one that fills the plot has 1.
const (
	perEarlyTick = 0.1  // for each of the first three
	perTick      = 0.04 // for each of the first five
	// A log axis wants a tick near the foot of its range above all, since that is where curves level off.
	// These are for each share of the range that lies beyond the ticks.
	perBareFoot, perBareTop = 1.2, 0.3
)

// score likes a scale that fills the plot and has several ticks.
func (a Axis) score(s rowScale, rows float64) float64 {
	score := s.height/rows + perEarlyTick*float64(min(len(s.ticks), 3)) + perTick*float64(min(len(s.ticks), 5))
	if a.Log {
		lowest, highest := a.Share(s.ticks[0]), a.Share(s.ticks[len(s.ticks)-1])
		score -= perBareFoot*max(lowest-0.05, 0) + perBareTop*max(0.9-highest, 0)
	}
	return score
}
