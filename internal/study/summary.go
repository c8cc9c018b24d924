package study

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"sgdtui/internal/sweep"
)

// Pair is the sign test of two methods over the problems.
type Pair struct {
	Ahead, Behind *Method // by their scores
	// Won and Lost count the problems on which the first is the quicker and the slower. One that neither solves,
	// or whose seeds do not separate the two, counts for neither.
	Won, Lost   int
	P, Adjusted float64 // two-sided, and with Holm's correction for all the pairs
}

// Separated reports whether the problems and seeds tell the two methods apart.
func (p Pair) Separated() bool { return p.Adjusted <= 1-sweep.Confidence }

// standing is a lane's in the problem's sweep, or nil if it cannot serve the problem.
func (c *Problem) standing(lane int) *sweep.Standing {
	if c.Unsuited[lane] != "" {
		return nil
	}
	at := slices.IndexFunc(c.Outcome.Standings, func(s sweep.Standing) bool { return s.Lane == lane })
	return &c.Outcome.Standings[at]
}

// work is the epochs and the seconds that a lane needed to reach the target; +Inf if it did not, for whatever reason.
func (c *Problem) work(lane int) (epochs, seconds float64) {
	if s := c.standing(lane); s != nil && s.Rank > 0 {
		return s.EpochsToTarget, s.SecondsToTarget
	}
	return math.Inf(1), math.Inf(1)
}

func (c *Problem) solvedBy(lane int) bool {
	epochs, _ := c.work(lane)
	return epochs < math.Inf(1)
}

// beats reports whether one lane solves the problem, and the other fails to or is clearly slower.
func (c *Problem) beats(lane, other int) bool {
	if !c.solvedBy(lane) || !c.solvedBy(other) {
		return c.solvedBy(lane)
	}
	return slices.ContainsFunc(c.Outcome.Comparisons, func(x sweep.Comparison) bool {
		return x.Ahead == lane && x.Behind == other && x.Shows()
	})
}

func (s *Study) summarize() {
	for _, c := range s.Problems {
		epochs, seconds := make([]float64, len(s.Methods)), make([]float64, len(s.Methods))
		for i, m := range s.Methods {
			epochs[i], seconds[i] = c.work(m.Number)
		}
		epochs, seconds = ratios(epochs), ratios(seconds)
		for i, m := range s.Methods {
			m.Work.Ratios, m.Time.Ratios = append(m.Work.Ratios, epochs[i]), append(m.Time.Ratios, seconds[i])
			if standing := c.standing(m.Number); standing == nil {
				m.Unsuited++
			} else if standing.Rank == 0 {
				m.Failed++
			}
		}
	}
	s.compare()
}

// Ranked is the methods by their scores, and then by the problems that they solved.
func (s *Study) Ranked() []*Method {
	return slices.SortedStableFunc(slices.Values(s.Methods), func(a, b *Method) int {
		return cmp.Or(cmp.Compare(b.Work.Score(), a.Work.Score()), b.Work.Solved()-a.Work.Solved())
	})
}

func (s *Study) compare() {
	ranked := s.Ranked()
	var chances []float64
	for i, ahead := range ranked {
		for _, behind := range ranked[i+1:] {
			pair := Pair{Ahead: ahead, Behind: behind}
			for _, c := range s.Problems {
				if c.beats(ahead.Number, behind.Number) {
					pair.Won++
				} else if c.beats(behind.Number, ahead.Number) {
					pair.Lost++
				}
			}
			pair.P = signTest(pair.Won, pair.Lost)
			s.Pairs, chances = append(s.Pairs, pair), append(chances, pair.P)
		}
	}
	for i, adjusted := range sweep.Holm(chances) {
		s.Pairs[i].Adjusted = adjusted
	}
}

// signTest is the chance that a fair coin gives a split at least so uneven.
func signTest(won, lost int) float64 {
	if won == lost {
		return 1
	}
	return 2 * distuv.Binomial{N: float64(won + lost), P: 0.5}.CDF(float64(min(won, lost)))
}

// tiedWith lists the lanes that the study cannot separate from a method.
func (s *Study) tiedWith(m *Method) (lanes []int) {
	for _, pair := range s.Pairs {
		if pair.Ahead == m && !pair.Separated() {
			lanes = append(lanes, pair.Behind.Number)
		} else if pair.Behind == m && !pair.Separated() {
			lanes = append(lanes, pair.Ahead.Number)
		}
	}
	return lanes
}

// Profiles has each method's profile of work.
func (s *Study) Profiles() (profiles []Profile) {
	for _, m := range s.Methods {
		profiles = append(profiles, Profile{m.Number, m.Name, m.Work.Ratios})
	}
	return profiles
}
