package search

import (
	"math"
	"testing"
)

// landscape is the loss after a share of the budget, at a step of 2^octave. It starts at 1.
type landscape func(l *Ladder, octave float64, seed int, share float64) float64

// explore does every round, and counts the short and the full runs.
func explore(space Space, loss landscape) (best *Rung, short, full int) {
	space.Start = 1
	s := New(space)
	for _, round := range Rounds() {
		for _, run := range s.Plan(round) {
			share := 1.0
			if full++; round.Short {
				share, short, full = ScoutShare, short+1, full-1
			}
			if end := loss(run.Ladder(), math.Log2(run.Step), run.Seed, share); end < 1e6 {
				run.Record(Curve{end})
			} else {
				run.Record(nil)
			}
		}
	}
	return s.Best(), short, full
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

var usual = Space{Variants: 1, Schedules: 2, Seeds: 3, Effort: 2}

func TestTheBestStepIsFoundAnywhere(t *testing.T) {
	for cliff := -90.0; cliff < 35; cliff += 0.37 {
		best, _, _ := explore(usual, cliffAt(cliff))
		if short := cliff - math.Log2(best.Step); short < 0 || short > 0.26 || best.OnEdge() {
			t.Errorf("below a cliff at 2^%.2f it chose 2^%.2f", cliff, math.Log2(best.Step))
		}
	}
}

func TestALocalDipIsNoTrap(t *testing.T) {
	// As with SAG, the best steps lie beyond a hill, and look dreadful early in the run.
	for dip := -20.0; dip < 0; dip += 0.9 {
		best, _, _ := explore(usual, func(_ *Ladder, octave float64, _ int, share float64) float64 {
			switch away := octave - dip; {
			case away < 0:
				return 0.1 + 0.9*math.Exp(-50*share*math.Exp2(away))
			case share < 1:
				return 0.2 * math.Exp2(away)
			default:
				return min(0.1*math.Exp2(away), math.Pow(10, -9+(away-7)*(away-7)))
			}
		})
		if away := math.Log2(best.Step) - dip; math.Abs(away-7) > 0.3 {
			t.Errorf("with a dip at 2^%.1f it chose a step %.1f octaves above, not 7", dip, away)
		}
	}
}

func TestANarrowDipUnderTheOtherScheduleIsFound(t *testing.T) {
	for dip := -3.0; dip < 3; dip += 0.23 {
		best, _, _ := explore(usual, func(l *Ladder, octave float64, _ int, share float64) float64 {
			away := math.Abs(octave - dip)
			switch {
			case share < 1:
				return 0.1 + min(0.9, away/20) + math.Exp2(2*(octave-dip-6))
			case l.Schedule == 1:
				return math.Pow(10, min(0, -7+math.Abs(octave-dip-3)))
			}
			return math.Pow(10, min(0, -4+away/3, -12+10*away))
		})
		if away := math.Log2(best.Step) - dip; best.Ladder().Schedule != 0 || math.Abs(away) > 0.15 {
			t.Errorf("with a dip at 2^%.2f it chose schedule %d, %.2f octaves away", dip, best.Ladder().Schedule, away)
		}
	}
}

func TestOneLuckySeedDoesNotDecide(t *testing.T) {
	best, _, _ := explore(usual, func(l *Ladder, octave float64, seed int, share float64) float64 {
		if seed > 0 && octave > -1.5 {
			return math.Inf(1)
		}
		return cliffAt(0)(l, octave, seed, share)
	})
	if octave := math.Log2(best.Step); octave > -1.5 || octave < -2 {
		t.Errorf("it chose 2^%.2f, where other seeds diverge above 2^-1.5", octave)
	}
}

func TestTheLastSeedsHaveTheirSay(t *testing.T) {
	space := usual
	space.Seeds = 5
	best, _, _ := explore(space, func(l *Ladder, octave float64, seed int, share float64) float64 {
		if seed == 4 && octave > -0.15 {
			return math.Inf(1)
		}
		return cliffAt(0)(l, octave, seed, share/float64(1+l.Schedule))
	})
	if octave := math.Log2(best.Step); octave > -0.15 || octave < -1 {
		t.Errorf("it chose 2^%.2f, where the last seed diverges above 2^-0.15", octave)
	}
}

func TestEverySearchOfOneEffortCostsTheSame(t *testing.T) {
	flat := func(value float64) landscape { return func(*Ladder, float64, int, float64) float64 { return value } }
	for name, loss := range map[string]landscape{"a cliff": cliffAt(-3), "no effect": flat(1), "always diverging": flat(math.Inf(1))} {
		for _, shape := range [][2]int{{1, 1}, {1, 3}, {2, 2}, {3, 3}} {
			_, short, full := explore(Space{Variants: shape[0], Schedules: shape[1], Seeds: 5, Effort: 6}, loss)
			if short != 3*36 || full != 3*78 {
				t.Errorf("%s, %v variants and schedules: %d short and %d full runs", name, shape, short, full)
			}
		}
	}
}

func TestTheBestVariantAndScheduleWin(t *testing.T) {
	best, _, _ := explore(Space{Variants: 3, Schedules: 2, Seeds: 3, Effort: 6}, func(l *Ladder, octave float64, seed int, share float64) float64 {
		if l.Variant == 1 && l.Schedule == 1 {
			share *= 1.5
		}
		return cliffAt(0.01-10*float64(l.Variant))(l, octave, seed, share)
	})
	if l := best.Ladder(); l.Variant != 1 || l.Schedule != 1 || best.Step != 0.000977 {
		t.Errorf("it chose variant %d, schedule %d and step %g", l.Variant, l.Schedule, best.Step)
	}
}

func TestScores(t *testing.T) {
	for name, c := range map[string]struct {
		better, worse []Curve
		floor         float64
	}{
		"fewer diverged":           {[]Curve{{9}, {9}}, []Curve{{1}, nil}, 0},
		"lower at the end":         {[]Curve{{9, 1}}, []Curve{{2, 2}}, 0},
		"sooner at the floor":      {[]Curve{{1.1, 1 + 4e-16}}, []Curve{{1.2, 1}}, 1},
		"gaps count by their size": {[]Curve{{1 + 1e-9}, {1 + 1e-9}, {1 + 1e-4}}, []Curve{{1 + 1e-5}, {1 + 1e-5}, {1 + 1e-5}}, 1},
		"sooner at nought":         {[]Curve{{0.1, 1e-20}}, []Curve{{0.2, 1e-200}}, 0},
		"no disaster":              {[]Curve{{2}, {2}, {2}}, []Curve{{1}, {1}, {60}}, 0},
	} {
		if a, b := scoreOf(c.better, c.floor, 1), scoreOf(c.worse, c.floor, 1); a.compare(b) >= 0 || b.compare(a) <= 0 {
			t.Errorf("%s does not win", name)
		}
	}
}
