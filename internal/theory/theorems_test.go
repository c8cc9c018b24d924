package theory

import (
	"math"
	"strings"
	"testing"

	"sgdtui/data"
	"sgdtui/internal/theory/optimum"
	"sgdtui/network"
	"sgdtui/solvers"
)

// roundConstants are L = 4, Lₘ = 5, c = ½, cₘ = ¼, M = 6 and n = 100. No two are alike, so that no
// formula is right with one in place of another.
func roundConstants(t *testing.T) *Constants {
	t.Helper()
	set := &data.Set{Features: 1, Dense: []float64{1, 1}, Targets: []float64{1, 3}}
	train, err := network.New(network.Model{Loss: network.Squared, NoBias: true}, set)
	if err != nil {
		t.Fatal(err)
	}
	return &Constants{
		L: 4, LMax: 5, C: 0.5, M: 6, SampleC: 0.25, Samples: 100,
		Convex: true, Smooth: true, Optimum: &optimum.Result{}, problem: Problem{Train: train},
	}
}

func parse(t *testing.T, text string) solvers.Settings {
	t.Helper()
	settings, err := solvers.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

var roundStart = Point{Gap: 2, Distance: 3, Objective: 7}

func TestEveryBoundAgainstAHandComputedValue(t *testing.T) {
	penalised := func(c *Constants) { c.problem.Penalty = solvers.Penalty{Kind: solvers.L1, Strength: 1} }
	flat := func(c *Constants) { c.C = 0 }
	for _, c := range []struct {
		lane, of string
		change   func(*Constants)
		k, want  float64
	}{
		{"gd:step=0.2", "gap", nil, 2, 1.62},                                              // 0.9²·2
		{"sgd:step=0.1,batch=3", "gap", nil, 2, 1.883},                                    // 0.8 + 0.95²·1.2
		{"sgd-ds:step=0.1,tau=60,batch=1", "gap", nil, 12, 3},                             // 6²·4·6/(2·2)/72
		{"sgd-ds:step=0.1,tau=60,batch=6", "gap", nil, 20, 1.5},                           // 60·2/80
		{"prox-sgd:step=0.1,tau=60,batch=1", "distance", penalised, 12, 6},                // 4·6²·6/2/72
		{"prox-sgd:step=0.1,tau=60,batch=3", "distance", penalised, 12, 2.5},              // 60·3/72
		{"sgd:step=0.1,batch=3", "mean_sq_grad_norm", flat, 10, 14.8},                     // 0.1·4·2 + 2·7/1
		{"dynamic:step=0.1,batch=1,rule=geometric,growth=1.25", "gap", nil, 2, 4.563},     // 4.8·0.975²
		{"dynamic:step=0.2,batch=6,rule=geometric,growth=1.024", "gap", nil, 1, 1.953125}, // 2/1.024
		{"svrg:step=0.02,batch=1,inner=1000,option=b", "gap", nil, 2000, 0.28125},         // ((0.1 + 0.2)/0.8)²·2
		{"saga:step=0.01,batch=1", "distance", nil, 2, 6.96504375},                        // 0.9975²·(3 + 4)
		{"saga:step=0.017,batch=1", "", nil, 2, 0},                                        // above 1/60
		{"svrg:step=0.02,batch=1,inner=160,option=b", "", nil, 160, 0},                    // ρ = 1.03
		{"prox-sgd:step=0.126,tau=60,batch=1", "", penalised, 1, 0},                       // above 1/8
		{"sgd-ds:step=0.1,tau=20,batch=1", "", nil, 1, 0},                                 // βc = 1
		{"sgd:step=0.126,batch=3", "", func(c *Constants) { c.MV = 3 }, 1, 0},             // above 1/(4·2)
		{"sgd:step=0.125,batch=3", "gap", func(c *Constants) { c.MV = 3 }, 1, 1.9375},     // 1 + 0.9375·1
	} {
		constants := roundConstants(t)
		if c.change != nil {
			c.change(constants)
		}
		follower := constants.Follow([]Stretch{{Settings: parse(t, c.lane)}})
		follower.Bound(roundStart)
		got, of := follower.Bound(Point{Iteration: c.k})
		if of != c.of || !(math.Abs(got-c.want) <= 1e-12) {
			t.Errorf("%s after %g iterations: %.12g on %q, want %g on %q", c.lane, c.k, got, of, c.want, c.of)
		}
	}
}

func TestAveragingPredictsItsRates(t *testing.T) {
	for lane, want := range map[string]float64{
		"asgd:step=0.1,tau=10": -1, "sgd:step=0.1,tau=10,schedule=power,power=0.6": -0.6,
	} {
		claim := apply(roundConstants(t), Stretch{Settings: parse(t, lane)}, roundStart)
		if !claim.holds() || claim.rate != (rate{power: true, value: want, offset: 10}) {
			t.Errorf("%s has the rate %+v, want the power %g", lane, claim.rate, want)
		}
	}
}

func TestEveryTheoremsOwnStep(t *testing.T) {
	for lane, want := range map[string]map[string]float64{
		"gd": {"step": 0.25}, "sgd": {"step": 0.25}, "dynamic": {"step": 0.25}, "asgd": {"step": 0.25},
		"sgd-ds": {"step": 0.25, "tau": 16}, "svrg": {"step": 0.02, "inner": 500}, "saga": {"step": 1.0 / 60},
	} {
		got, err := roundConstants(t).Recommend(parse(t, lane+":step=theory"))
		for key, value := range want {
			if err != nil || !(math.Abs(got.Number(key)/value-1) < 1e-9) {
				t.Errorf("%s became %v (%v), want %s=%g", lane, got, err, key, value)
			}
		}
	}
}

func TestAFormulaCanBeCheckedFromTheValuesBesideIt(t *testing.T) {
	for lane, want := range map[string]string{
		"sgd:step=0.1,batch=3": "α = 0.1, L = 4, c = 0.5, gap₀ = 2, b = 3, M = 6, M_b = M/b = 2, M_G = 1, " +
			"A = αL·M_b/(2c) = 0.8",
		"saga:step=0.01,batch=1": "α = 0.01, n = 100, Lₘ = 5, cₘ = 0.25, ‖w₀ − w*‖² = 3, gap₀ = 2",
	} {
		verdict := roundConstants(t).Explain([]Stretch{{Settings: parse(t, lane)}}, []Point{roundStart})
		if got := strings.Join(verdict.Given, ", "); got != want {
			t.Errorf("%s shows\n%s, want\n%s", lane, got, want)
		}
	}
}
