package sweep

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var inf = math.Inf(1)

func TestEstimateIsStudentsInterval(t *testing.T) {
	// The mean is 3 and its standard error √½. Tables give t(0.975, 4) = 2.776445.
	got, reach := estimate([]float64{1, 2, 3, 4, 5}, 0, inf), 2.776445*math.Sqrt(0.5)
	if got.Mean != 3 || math.Abs(got.Low-(3-reach)) > 1e-6 || math.Abs(got.High-(3+reach)) > 1e-6 {
		t.Errorf("got %+v, want 3 ± %g", got, reach)
	}
	if got := estimate([]float64{0, 1}, 0, 1); got != (Estimate{0.5, 0, 1}) {
		t.Errorf("an interval of shares is %+v", got)
	}
	if got := estimate([]float64{7}, 0, inf); got.Mean != 7 || !math.IsNaN(got.Low) || !math.IsNaN(got.High) {
		t.Errorf("one value gives %+v", got)
	}
}

// standingOf has runs that fall from 100 to 10 after one epoch of 10 samples, and to their final loss after two.
func standingOf(lane int, finals ...float64) Standing {
	s := Standing{Lane: lane, Settings: cheapSettings(), asked: cheapSettings()}
	for _, final := range finals {
		s.results = append(s.results, Result{
			Objective: final, ValLoss: math.NaN(), ValAccuracy: math.NaN(), Diverged: final == inf,
			Evals: []float64{0, 10, 20}, Objectives: []float64{100, 10, final},
		})
	}
	return s
}

// ranked ranks the standings by their objectives. The optimum may be NaN.
func ranked(optimum float64, reach *float64, standings ...Standing) *Outcome {
	o := &Outcome{Metric: Objective, Standings: standings, Optimum: optimum, Precision: 1e-16, Samples: 10}
	o.Winners.Seeds = len(standings[0].results)
	o.rank(reach)
	return o
}

func (o *Outcome) summary() (lines []string) {
	for _, s := range o.Standings {
		lines = append(lines, fmt.Sprintf("%d #%d %s%v %g", s.Rank, s.Lane, s.Verdict(), s.TiedWith, s.EpochsToTarget))
	}
	return lines
}

func TestWhatSeparatesTwoMethods(t *testing.T) {
	unknown := math.NaN()
	for _, c := range []struct {
		name    string
		a, b    []float64
		optimum float64
		want    bool
	}{
		{"the same", []float64{1, 2, 3}, []float64{1, 2, 3}, unknown, false},
		{"a little lower on each of very unlike seeds", []float64{0.01,
			0.1, 1}, []float64{0.011, 0.111, 1.09}, unknown, true},
		{"lower only on average", []float64{1, 2, 1, 2}, []float64{2, 1, 3, 2}, unknown, false},
		{"always lower in the sixth digit", []float64{1, 2, 3}, []float64{1.00001, 2.00002, 3.00003}, unknown, false},
		{"gaps of unlike sizes", []float64{1, 1, 1}, []float64{1 + 1e-6, 1 + 1e-5, 1 + 1e-4}, 1, true},
		{"a gap that is far lower on one seed, by luck", []float64{1.5, 1.01, 1 + 1e-9}, []float64{9, 9, 9}, 1, false},
		{"two seeds", []float64{1, 1}, []float64{5, 5}, unknown, false},
	} {
		if got := ranked(c.optimum, nil, standingOf(1, c.b...),
			standingOf(2, c.a...)).Standings[0].Verdict() == Best; got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}

func TestPValuesAreSciPys(t *testing.T) {
	o := ranked(math.NaN(), nil,
		standingOf(1, 1.02, 1.10, 0.97, 1.21, 1.05), standingOf(2, 1.31, 1.38, 1.20, 1.62, 1.29),
		standingOf(3, 1.25, 1.52, 1.18, 1.49, 1.44), standingOf(4, 9.0, 1.5, 30.0, 2.2, 4.1))
	// From scipy.stats.ttest_rel on the logarithms, and then with Holm's correction.
	want := []Comparison{
		{Ahead: 1, Behind: 2, P: 0.00010731811845614343, Adjusted: 0.0006439087107368605, Separated: true},
		{Ahead: 1, Behind: 3, P: 0.0009769021305708287, Adjusted: 0.004884510652854143, Separated: true},
		{Ahead: 2, Behind: 3, P: 0.7755198593241368, Adjusted: 0.7755198593241368},
		{Ahead: 1, Behind: 4, P: 0.04963765193060183, Adjusted: 0.19855060772240732},
		{Ahead: 2, Behind: 4, P: 0.07960048534134817, Adjusted: 0.2388014560240445},
		{Ahead: 3, Behind: 4, P: 0.0855029572503094, Adjusted: 0.2388014560240445},
	}
	same := func(a, b Comparison) bool {
		return a.Ahead == b.Ahead && a.Behind == b.Behind && a.Separated == b.Separated &&
			math.Abs(a.P/b.P-1) < 1e-10 && math.Abs(a.Adjusted/b.Adjusted-1) < 1e-10
	}
	if !slices.EqualFunc(o.Comparisons, want, same) {
		t.Errorf("got %+v\nwant %+v", o.Comparisons, want)
	}
}

func TestAnErraticLaneMakesNoOthersTie(t *testing.T) {
	o := ranked(0, nil, standingOf(1, 1e-7, 2e-7, 1e-7, 3e-7, 2e-7), standingOf(2, 4e-4, 5e-4, 6e-4, 7e-4, 5e-4),
		standingOf(3, 1e-12, 1e-2, 1e-9, 1e-1, 1e-5))
	if tied := o.lane(1).TiedWith; slices.Contains(tied, 2) {
		t.Errorf("lane 1 ties with %v", tied)
	}
}

func TestWithATargetTheSoonerMethodWins(t *testing.T) {
	lowerInTheEnd, sooner := standingOf(1, 1, 1, 1), standingOf(2, 3, 3, 3)
	for _, r := range sooner.results {
		r.Objectives[1] = 4
	}
	if got, want := ranked(math.NaN(), new(5.0), lowerInTheEnd, sooner).summary(), []string{"1 #2 best[] 1",
		"2 #1 behind[] 2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheMedianOfAnEvenNumberOfSeedsLiesBetweenTwo(t *testing.T) {
	s := standingOf(1, 1, 1)
	s.results[0].Objectives[1] = 1
	if got := ranked(math.NaN(), nil, s).Standings[0].EpochsToTarget; got != 1.5 {
		t.Errorf("1 and 2 epochs have the median %g", got)
	}
}

func TestEightEqualMethodsAreSeparatedInAboutOneSweepOfTwenty(t *testing.T) {
	// A test at its nominal level separates 5% of 600 sweeps, give or take 0.9%.
	const sweeps, most = 600, 0.05 + 2.5*0.009
	source := rand.NewPCG(0, 0)
	random := rand.New(source)
	for name, gap := range map[string]func() float64{
		"normal":            func() float64 { return 1 + 0.1*random.NormFloat64() },
		"uniform":           random.Float64,
		"exponential":       random.ExpFloat64,
		"over five decades": func() float64 { return 1e-4 * math.Exp(3*random.NormFloat64()) },
		"heavy-tailed":      func() float64 { return 0.01 / random.Float64() },
		"two minima":        func() float64 { return 0.1 + float64(random.IntN(2)) + 1e-4*random.Float64() },
		"often diverging": func() float64 {
			return []float64{1, 1, 1, inf}[random.IntN(4)] * (1 + 0.1*random.Float64())
		},
	} {
		for _, seeds := range []int{3, 5} {
			if name == "two minima" && seeds < SureSeeds { // the report warns of this
				continue
			}
			separated := 0
			source.Seed(1, 2)
			for range sweeps {
				standings := make([]Standing, 8)
				for i := range standings {
					finals := make([]float64, seeds)
					for seed := range finals {
						finals[seed] = 1 + gap()
					}
					standings[i] = standingOf(i+1, finals...)
				}
				if ranked(1, nil, standings...).separatesAny() {
					separated++
				}
			}
			t.Logf("%s, %d seeds: %.1f%%", name, seeds, 100*float64(separated)/sweeps)
			if float64(separated) > most*sweeps {
				t.Errorf("%s, %d seeds: %d of %d sweeps separated a pair", name, seeds, separated, sweeps)
			}
		}
	}
}

func (o *Outcome) separatesAny() bool {
	ranked := slices.DeleteFunc(slices.Clone(o.Standings), func(s Standing) bool { return s.Rank == 0 })
	return slices.ContainsFunc(ranked, func(s Standing) bool { return len(s.TiedWith) < len(ranked)-1 })
}

func TestRank(t *testing.T) {
	o := ranked(math.NaN(), nil, standingOf(1, 0.1, inf, inf), standingOf(2, 5, 5.2, 5.1),
		standingOf(3, 1, 1.1, 1.05), standingOf(4, 5.2, 4.9, 5.1))
	want := []string{"1 #3 best[] 2", "2 #4 tie[2] 2", "2 #2 tie[4] 2", "0 #1 diverged[] +Inf"}
	if got := o.summary(); !slices.Equal(got, want) || o.Target != 5.1 {
		t.Errorf("got %q with target %g\nwant %q with 5.1", got, o.Target, want)
	}
}

func TestConvergedMethodsAreRankedByTheirWork(t *testing.T) {
	for _, optimum := range []float64{0.379, math.NaN()} {
		slow, quick := standingOf(1, 0.379, 0.379+5.6e-17, 0.379), standingOf(2, 0.379+1e-13, 0.379+2e-13, 0.379+1e-13)
		for _, r := range quick.results {
			r.Objectives[1] = r.Objective
		}
		o := ranked(optimum, nil, slow, quick)
		if got, want := o.summary(), []string{"1 #2 best[] 1", "2 #1 behind[] 2"}; !slices.Equal(got, want) {
			t.Errorf("with optimum %g: got %q, want %q", optimum, got, want)
		}
		if table := fmt.Sprint(o.Table()); strings.Contains(table, "±") {
			t.Errorf("rounding is shown as an interval: %s", table)
		}
	}
}

func TestReachIsAGapWhereThatIsKnown(t *testing.T) {
	for optimum, want := range map[float64]float64{1: 1, math.NaN(): 2} {
		if got := ranked(optimum, new(9.5), standingOf(1, 2, 2, 2)).Standings[0].EpochsToTarget; got != want {
			t.Errorf("with optimum %g, 9.5 is reached after %g epochs, want %g", optimum, got, want)
		}
	}
}

func TestATargetIsTheBestMethodsMedianRoundedUp(t *testing.T) {
	for _, c := range []struct{ optimum, want float64 }{{math.NaN(), 2.35}, {2, 0.35}} {
		o := ranked(c.optimum, nil, standingOf(1, 3, 2.01, 4), standingOf(2, 2.1, 9, 2.3412))
		if got, found := o.BestReach(); got != c.want || !found {
			t.Errorf("with the optimum %g the target is %g, want %g", c.optimum, got, c.want)
		}
	}
}

func TestLossesAsGoodAsZeroShowAsEqual(t *testing.T) {
	o := ranked(math.NaN(), nil, standingOf(1, 3e-32, 2e-32, 1e-32), standingOf(2, 1e-20, 2e-20, 9e-20))
	if table := fmt.Sprint(o.Table()); strings.Count(table, "≤1e-11") != 2 {
		t.Errorf("the table is %s", table)
	}
}

func TestNegativeLossesAreComparedByTheirDifferences(t *testing.T) {
	o := &Outcome{Metric: Objective, Optimum: math.NaN(), Samples: 10}
	o.Winners.File = "bowl.star"
	o.Standings = []Standing{standingOf(1, -5, -6, -7), standingOf(2, -4, -4.9, -6.1)}
	o.rank(nil)
	// The differences are 1, 1.1 and 0.9, so t² = 300, and with two degrees of freedom p = 1 − t/√(t² + 2).
	if c := o.Comparisons[0]; !c.Separated || math.Abs(c.P-(1-math.Sqrt(300.0/302))) > 1e-12 {
		t.Errorf("got %+v", c)
	}
	if e := o.Standings[0].Objective; !(e.Low < -6) {
		t.Errorf("the interval %+v is cut at 0", e)
	}
}

func TestNoTargetLiesWhereRoundingDecides(t *testing.T) {
	o := ranked(1, nil, standingOf(1, 1, 1, 1), standingOf(2, 1+1e-14, 1+1e-14, 1+1e-14))
	if o.Target != 1+1e-10 {
		t.Errorf("the target is a gap of %g", o.Target-1)
	}
}

func TestALeadOnFewSeedsIsDoubtedWhereMinimaMayDiffer(t *testing.T) {
	for optimum, want := range map[float64]bool{0: false, math.NaN(): true} {
		cautions := ranked(optimum, nil, standingOf(1, 1, 1.1, 1), standingOf(2, 5, 5.2, 5.1)).Cautions()
		if strings.Contains(fmt.Sprint(cautions), "different minima") != want {
			t.Errorf("with the optimum %g the cautions are %q", optimum, cautions)
		}
	}
}
