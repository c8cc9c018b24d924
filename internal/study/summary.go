package study

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"sgdtui/internal/sweep"
)

// Result is a finished study.
type Result struct {
	Name     string
	Contests []Contest
	Methods  []Method // in the order of their lanes
	Pairs    []Pair
}

// Method is how one lane did over all the problems.
type Method struct {
	Lane
	Work, Time Profile // by epochs, and by seconds
	Failed     int     // problems on which it diverged, or stopped with an error
	Unsuited   int     // problems that it cannot serve
}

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
func (c Contest) standing(lane int) *sweep.Standing {
	if c.Unsuited[lane] != "" {
		return nil
	}
	at := slices.IndexFunc(c.Outcome.Standings, func(s sweep.Standing) bool { return s.Lane == lane })
	return &c.Outcome.Standings[at]
}

// work is the epochs and the seconds that a lane needed to reach the target; +Inf if it did not, for whatever reason.
func (c Contest) work(lane int) (epochs, seconds float64) {
	if s := c.standing(lane); s != nil && s.Rank > 0 {
		return s.EpochsToTarget, s.SecondsToTarget
	}
	return math.Inf(1), math.Inf(1)
}

func (c Contest) solvedBy(lane int) bool {
	epochs, _ := c.work(lane)
	return epochs < math.Inf(1)
}

// beats reports whether one lane solves the problem, and the other fails to or is clearly slower.
func (c Contest) beats(lane, other int) bool {
	if !c.solvedBy(lane) || !c.solvedBy(other) {
		return c.solvedBy(lane)
	}
	return slices.ContainsFunc(c.Outcome.Comparisons, func(x sweep.Comparison) bool {
		return x.Ahead == lane && x.Behind == other && x.Shows()
	})
}

func summarize(s *Study, contests []Contest) *Result {
	r := &Result{Name: s.Name, Contests: contests}
	for _, lane := range s.Lanes {
		profile := Profile{Lane: lane.Number, Name: lane.Name}
		r.Methods = append(r.Methods, Method{Lane: lane, Work: profile, Time: profile})
	}
	for _, c := range contests {
		epochs, seconds := make([]float64, len(s.Lanes)), make([]float64, len(s.Lanes))
		for i, lane := range s.Lanes {
			epochs[i], seconds[i] = c.work(lane.Number)
		}
		epochs, seconds = ratios(epochs), ratios(seconds)
		for i := range r.Methods {
			m := &r.Methods[i]
			m.Work.Ratios, m.Time.Ratios = append(m.Work.Ratios, epochs[i]), append(m.Time.Ratios, seconds[i])
			if standing := c.standing(m.Number); standing == nil {
				m.Unsuited++
			} else if standing.Rank == 0 {
				m.Failed++
			}
		}
	}
	r.compare()
	return r
}

// Ranked is the methods by their scores, and then by the problems that they solved.
func (r *Result) Ranked() (methods []*Method) {
	for i := range r.Methods {
		methods = append(methods, &r.Methods[i])
	}
	slices.SortStableFunc(methods, func(a, b *Method) int {
		return cmp.Or(cmp.Compare(b.Work.Score(), a.Work.Score()), b.Work.Solved()-a.Work.Solved())
	})
	return methods
}

func (r *Result) compare() {
	ranked := r.Ranked()
	var chances []float64
	for i, ahead := range ranked {
		for _, behind := range ranked[i+1:] {
			pair := Pair{Ahead: ahead, Behind: behind}
			for _, c := range r.Contests {
				if c.beats(ahead.Number, behind.Number) {
					pair.Won++
				} else if c.beats(behind.Number, ahead.Number) {
					pair.Lost++
				}
			}
			pair.P = signTest(pair.Won, pair.Lost)
			r.Pairs, chances = append(r.Pairs, pair), append(chances, pair.P)
		}
	}
	for i, adjusted := range sweep.Holm(chances) {
		r.Pairs[i].Adjusted = adjusted
	}
}

// signTest is the chance that a fair coin gives a split at least so uneven.
func signTest(won, lost int) float64 {
	if won == lost {
		return 1
	}
	return 2 * distuv.Binomial{N: float64(won + lost), P: 0.5}.CDF(float64(min(won, lost)))
}

// TiedWith lists the methods that the study cannot separate from one.
func (r *Result) TiedWith(m *Method) (others []*Method) {
	for _, pair := range r.Pairs {
		if pair.Ahead == m && !pair.Separated() {
			others = append(others, pair.Behind)
		} else if pair.Behind == m && !pair.Separated() {
			others = append(others, pair.Ahead)
		}
	}
	return others
}

// Profiles has each method's profile of work.
func (r *Result) Profiles() (profiles []Profile) {
	for _, m := range r.Methods {
		profiles = append(profiles, m.Work)
	}
	return profiles
}
