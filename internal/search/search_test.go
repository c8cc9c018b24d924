package search

import (
	"math"
	"testing"
)

// landscape is the loss after a share of the budget, at a step of 2^octave. It starts at 1.
type landscape func(l *Ladder, octave float64, seed int, share float64) float64

// explore does every round, and counts the short and the full runs.
func explore(space Space, loss landscape) (s *Search, short, full int) {
	space.Start = 1
	s = New(space)
	for round := s.Next(); round.Runs != nil; round = s.Next() {
		for _, run := range round.Runs {
			share, ceiling := 1.0, 1.0
			if run.Scout {
				share, ceiling = ScoutShare, 1e6
				short++
			} else {
				full++
			}
			if end := loss(run.Ladder, math.Log2(run.Step), run.Seed, share); end <= ceiling {
				run.Record(Score{end})
			} else {
				run.Record(nil)
			}
		}
	}
	return s, short, full
}

func bestOctave(space Space, loss landscape) float64 {
	s, _, _ := explore(space, loss)
	return math.Log2(s.Best().Step)
}

// cliffAt converges linearly, at a rate that grows with the step until that is too large.
func cliffAt(cliff float64) landscape {
	return func(_ *Ladder, octave float64, _ int, share float64) float64 {
		if octave > cliff {
			return math.Inf(1)
		}
		return math.Exp(-20 * share * math.Exp2(octave-cliff))
	}
}

var (
	sweep  = Space{Variants: 1, Schedules: 2, Seeds: 3, Effort: 2}
	frugal = Space{Variants: 1, Schedules: 1, Seeds: 2, Effort: 0.125}
)

func TestTheBestStepIsFoundAnywhereAsCloselyAsTheEffortAllows(t *testing.T) {
	for cliff := -90.0; cliff < 35; cliff += 0.37 {
		for within, space := range map[float64]Space{0.26: sweep, 1.01: frugal} {
			if short := cliff - bestOctave(space, cliffAt(cliff)); short < 0 || short > within {
				t.Errorf("with effort %g, it stays %.2f octaves below a cliff at 2^%.2f", space.Effort, short, cliff)
			}
		}
	}
}

func TestTheLeastEffortIsAHandfulOfRuns(t *testing.T) {
	for cliff := -10.0; cliff < 0; cliff += 0.37 {
		if _, short, full := explore(frugal, cliffAt(cliff)); float64(short)*ScoutShare+float64(full) > 7 {
			t.Errorf("below a cliff at 2^%.2f it took %d short and %d full runs", cliff, short, full)
		}
	}
}

func TestALocalDipIsNoTrap(t *testing.T) {
	// As with SAG, the best steps lie beyond a hill, and look dreadful early in the run.
	for dip := -20.0; dip < 0; dip += 0.9 {
		best := bestOctave(sweep, func(_ *Ladder, octave float64, _ int, share float64) float64 {
			switch away := octave - dip; {
			case away < 0:
				return 0.1 + 0.9*math.Exp(-50*share*math.Exp2(away))
			case share < 1:
				return 0.2 * math.Exp2(away)
			default:
				return min(0.1*math.Exp2(away), math.Pow(10, -9+(away-7)*(away-7)))
			}
		})
		if away := best - dip; math.Abs(away-7) > 0.3 {
			t.Errorf("with a dip at 2^%.1f it chose a step %.1f octaves above, not 7", dip, away)
		}
	}
}

func TestANarrowWindowBelowAPlateauIsFound(t *testing.T) {
	// As on unscaled data: one octave of steps learns, and all above it kill the units.
	for edge := -30.0; edge < -10; edge += 0.37 {
		best := bestOctave(sweep, func(_ *Ladder, octave float64, _ int, share float64) float64 {
			switch away := octave - edge; {
			case away > 16:
				return math.Inf(1)
			case away > 0:
				return 0.5 - 0.001*away
			case away > -1 && share == 1:
				return 0.2
			default:
				return 0.55 + 0.45*math.Exp(-200*share*math.Exp2(away))
			}
		})
		if best > edge || best <= edge-1 {
			t.Errorf("with a window below 2^%.2f it chose 2^%.2f", edge, best)
		}
	}
}

func TestANarrowDipUnderTheOtherScheduleIsFound(t *testing.T) {
	for dip := -3.0; dip < 3; dip += 0.23 {
		s, _, _ := explore(sweep, func(l *Ladder, octave float64, _ int, share float64) float64 {
			away := math.Abs(octave - dip)
			switch {
			case share < 1:
				return 0.1 + min(0.9, away/20) + math.Exp2(2*(octave-dip-6))
			case l.Schedule == 1:
				return math.Pow(10, min(0, -7+math.Abs(octave-dip-3)))
			}
			return math.Pow(10, min(0, -4+away/3, -12+10*away))
		})
		best := s.Best()
		if away := math.Log2(best.Step) - dip; best.Ladder.Schedule != 0 || math.Abs(away) > 0.15 {
			t.Errorf("with a dip at 2^%.2f it chose schedule %d, %.2f octaves away", dip, best.Ladder.Schedule, away)
		}
	}
}

func TestOneLuckySeedDoesNotDecide(t *testing.T) {
	s, _, _ := explore(sweep, func(l *Ladder, octave float64, seed int, share float64) float64 {
		if seed > 0 && octave > -1.5 {
			return math.Inf(1)
		}
		return cliffAt(0)(l, octave, seed, share)
	})
	if octave := math.Log2(s.Best().Step); octave > -1.5 || octave < -2 {
		t.Errorf("it chose 2^%.2f, where other seeds diverge above 2^-1.5", octave)
	}
	if cliff := math.Log2(s.Cliff()); cliff <= -1.5 || cliff > -1 {
		t.Errorf("it puts the cliff at 2^%.2f", cliff)
	}
}

func TestSeedsThatDoBadlyWithoutFailingAreHeardToo(t *testing.T) {
	best := bestOctave(sweep, func(l *Ladder, octave float64, seed int, share float64) float64 {
		if seed > 0 && octave > -1.8 {
			return 0.9
		}
		return cliffAt(0)(l, octave, seed, share)
	})
	if best > -1.8 || best < -2.5 {
		t.Errorf("it chose 2^%.2f, where other seeds stall above 2^-1.8", best)
	}
}

func TestTheLastSeedsHaveTheirSay(t *testing.T) {
	space := sweep
	space.Seeds = 5
	best := bestOctave(space, func(l *Ladder, octave float64, seed int, share float64) float64 {
		if seed == 4 && octave > -0.15 {
			return math.Inf(1)
		}
		return cliffAt(0)(l, octave, seed, share/float64(1+l.Schedule))
	})
	if best > -0.15 || best < -1 {
		t.Errorf("it chose 2^%.2f, where the last seed diverges above 2^-0.15", best)
	}
}

func TestEverySearchOfOneEffortMakesAsManyFullRuns(t *testing.T) {
	flat := func(*Ladder, float64, int, float64) float64 { return 0.5 }
	for name, loss := range map[string]landscape{"a cliff": cliffAt(-3), "no effect": flat} {
		for _, shape := range [][2]int{{1, 1}, {1, 3}, {2, 2}, {3, 3}} {
			_, _, full := explore(Space{Variants: shape[0], Schedules: shape[1], Seeds: 5, Effort: 6}, loss)
			if full != 225 {
				t.Errorf("%s, %v variants and schedules: %d full runs", name, shape, full)
			}
		}
	}
}

func TestASearchInWhichEverythingFailsEnds(t *testing.T) {
	s, short, full := explore(sweep, func(*Ladder, float64, int, float64) float64 { return math.Inf(1) })
	if short > 400 || full > 100 || !s.Best().OnEdge() || !(s.Best().Step > 0) {
		t.Errorf("%d short and %d full runs end at %g", short, full, s.Best().Step)
	}
}

func TestTheBestVariantAndScheduleWin(t *testing.T) {
	space := Space{Variants: 3, Schedules: 2, Seeds: 3, Effort: 6}
	s, _, _ := explore(space, func(l *Ladder, octave float64, seed int, share float64) float64 {
		if l.Variant == 1 && l.Schedule == 1 {
			share *= 1.5
		}
		return cliffAt(0.01-10*float64(l.Variant))(l, octave, seed, share)
	})
	if best := s.Best(); best.Ladder.Variant != 1 || best.Ladder.Schedule != 1 || best.Step != 0.000977 {
		t.Errorf("it chose variant %d, schedule %d and step %g", best.Ladder.Variant, best.Ladder.Schedule, best.Step)
	}
}

func TestScores(t *testing.T) {
	for name, c := range map[string]struct{ better, worse []Score }{
		"fewer failed":        {[]Score{{9}, {9}}, []Score{{1}, nil}},
		"lower at the end":    {[]Score{{1, 9}}, []Score{{2, 2}}},
		"sooner at the floor": {[]Score{{1 + 4e-16, 1.1}}, []Score{{1, 1.2}}},
		"no disaster":         {[]Score{{2}, {2}, {2}}, []Score{{1}, {1}, {6}}},
	} {
		if a, b := tallyOf(c.better), tallyOf(c.worse); a.compare(b) >= 0 || b.compare(a) <= 0 {
			t.Errorf("%s does not win", name)
		}
	}
}
