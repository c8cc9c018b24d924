package solvers_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"sgdtui/data"
	"sgdtui/internal/theory/optimum"
	"sgdtui/network"
	"sgdtui/solvers"
	"sgdtui/solvers/objective"
)

// separable has one-hot rows whose class a rule decides. The curvature then all but vanishes near
// the optimum, and the theorems' steps are far too small.
func separable(rows int) *data.Set {
	const columns, values = 8, 4
	random := rand.New(rand.NewPCG(3, 3))
	set := &data.Set{
		Features: columns * values, Dense: make([]float64, rows*columns*values), Classes: []string{"a", "b"},
	}
	for i := range rows {
		for column := range columns {
			set.Row(i)[column*values+random.IntN(values)] = 1
		}
		set.Targets = append(set.Targets, max(set.Row(i)[0], set.Row(i)[values]))
	}
	return set
}

func objectiveAfter(t *testing.T, setup solvers.Setup, method string, epochs float64) float64 {
	s := start(t, setup, method)
	if err := s.Advance(t.Context(), solvers.Epochs(epochs, setup.Problem.Shape().Samples)); err != nil {
		t.Fatal(err)
	}
	return measure(t, setup, s).Objective
}

func TestAutomaticStepsKeepUpWithTheBest(t *testing.T) {
	setup := setupOn(separable(600), 1.0/600)
	least := must(optimum.Solve(t.Context(), setup.Problem.(*network.Problem), solvers.Penalty{})).Value
	for _, method := range []string{
		"sgd:batch=10", "asgd:batch=10", "saga:batch=10", "svrg:batch=10", "sag:batch=10", "sag:batch=1",
		"dynamic:batch=10", "adam:batch=10",
	} {
		best := math.Inf(1)
		for power := -10; power <= 5; power++ {
			best = min(best, objectiveAfter(t, setup, fmt.Sprint(method, ",step=", math.Ldexp(1, power)), 30)-least)
		}
		if got := objectiveAfter(t, setup, method, 60) - least; !(got <= 3*max(best, 1e-13)) {
			t.Errorf("%s ends 60 epochs at a gap of %.2g, and the best step ends 30 at %.2g",
				start(t, setup, method).Settings(), got, best)
		}
	}
}

func TestAutomaticStepsLearnFromUnscaledData(t *testing.T) {
	set, _ := twins(150, 4, 2, 1)
	for i := range set.Dense {
		set.Dense[i] *= 1e4
	}
	problem := must(network.New(network.Model{Hidden: []int{8}, Activation: network.ReLU, Loss: network.Logistic}, set))
	setup := solvers.Setup{Problem: problem, Start: problem.InitialWeights(1)}
	for _, method := range []string{"sgd", "momentum", "saga", "adam"} {
		if got := objectiveAfter(t, setup, method, 30); !(got < 0.4) {
			t.Errorf("%s ends at %g, where chance is 0.69", start(t, setup, method).Settings(), got)
		}
	}
}

func TestAutomaticStepsIgnoreSeedAndBudget(t *testing.T) {
	setup := denseSetup(100, 4, 0.01, 3)
	want := start(t, setup, "sgd").Settings().String()
	setup.Seed, setup.Budget = 99, solvers.Iterations(7)
	if got := start(t, setup, "sgd").Settings().String(); got != want {
		t.Errorf("%s became %s", want, got)
	}
}

// withOutlier is a regression in which one cell is 30 times the size of the others.
func withOutlier() *data.Set {
	const rows, features = 600, 5
	random := rand.New(rand.NewPCG(5, 5))
	set := &data.Set{Features: features, Dense: make([]float64, rows*features)}
	for i := range rows {
		for j := range features {
			set.Row(i)[j] = random.NormFloat64()
		}
		set.Targets = append(set.Targets, 0.6*set.Row(i)[1]+0.8*random.NormFloat64())
	}
	set.Row(100)[0] = 30
	return set
}

func TestAutomaticStepsAreSafeOnSeedsThatNoTrialSaw(t *testing.T) {
	unscaled := withOutlier()
	for i := range unscaled.Dense {
		unscaled.Dense[i] = 100 * (unscaled.Dense[i] + 2)
	}
	for name, c := range map[string]struct {
		set    *data.Set
		hidden []int
	}{
		"an outlier": {withOutlier(), nil}, "an outlier and a network": {withOutlier(), []int{8}},
		"unscaled": {unscaled, nil},
	} {
		problem := must(network.New(network.Model{Hidden: c.hidden, Activation: network.ReLU, Loss: network.Squared},
			c.set))
		for _, method := range []string{"sgd-ds", "saga", "lsvrg", "page", "rmsprop"} {
			setup := solvers.Setup{Problem: problem, Start: problem.InitialWeights(0), Starts: problem.InitialWeights}
			resolved := start(t, setup, method).Settings().String()
			for seed := uint64(1000); seed < 1008; seed++ {
				setup.Seed, setup.Start = seed, problem.InitialWeights(seed)
				before, after := objectiveAfter(t, setup, resolved, 0), objectiveAfter(t, setup, resolved, 30)
				if !(after < before) {
					t.Errorf("%s: %s goes from %.3g to %.3g on seed %d", name, resolved, before, after, seed)
				}
			}
		}
	}
}

// dear is a network that claims to be large, and counts the sample gradients that are taken of it.
type dear struct {
	*network.Problem
	evals *atomic.Int64
}

func (d dear) Shape() objective.Shape {
	shape := d.Problem.Shape()
	shape.RowCost = 1e7
	return shape
}

func (d dear) NewGradients() objective.Gradients { return counted{d.Problem.NewGradients(), d.evals} }

type counted struct {
	objective.Gradients
	evals *atomic.Int64
}

func (c counted) Eval(w objective.Vector, rows []int32) bool {
	c.evals.Add(int64(len(rows)))
	return c.Gradients.Eval(w, rows)
}

func TestTrialsOnALargeNetworkAreShortAndTheirStepIsNotTimid(t *testing.T) {
	model := network.Model{Hidden: []int{8}, Activation: network.ReLU, Loss: network.Logistic}
	problem := dear{must(network.New(model, separable(48000))), new(atomic.Int64)}
	setup := solvers.Setup{Problem: problem, Start: problem.InitialWeights(1), Starts: problem.InitialWeights}
	step := start(t, setup, "sgd:batch=64").Settings().Number("step")
	if epochs := float64(problem.evals.Load()) / 48000; epochs > 0.5 || step < 0.3 {
		t.Errorf("the trials take %.2g epochs, and give a step of %g", epochs, step)
	}
}

func TestProdigyKeepsItsUsualStepOnlyWhereThatIsSafe(t *testing.T) {
	if got := start(t, denseSetup(200, 4, 0.01, 3), "prodigy").Settings().Number("step"); got != 1 {
		t.Errorf("on plain data its step is %g", got)
	}
	problem := must(network.New(network.Model{Loss: network.Squared}, withOutlier()))
	got := start(t, solvers.Setup{Problem: problem, Start: problem.InitialWeights(0)},
		"prodigy").Settings().Number("step")
	if got >= 1 {
		t.Errorf("with an outlier its step is %g", got)
	}
}

func TestNewtonIsNotStalledByFeaturesThatItsSampleMisses(t *testing.T) {
	const rows, rare = 2000, 200
	random := rand.New(rand.NewPCG(7, 7))
	set := &data.Set{Features: rare, Dense: make([]float64, rows*rare)}
	for i := range rows {
		category := int(rare * math.Pow(random.Float64(), 4))
		set.Row(i)[category] = 1
		set.Targets = append(set.Targets, math.Sin(float64(category+1)))
	}
	for j := range rare { // standardising magnifies a rare category
		count := 0.0
		for i := range rows {
			count += set.Row(i)[j]
		}
		for i := range rows {
			set.Row(i)[j] *= math.Sqrt(rows / max(count, 1))
		}
	}
	problem := must(network.New(network.Model{Loss: network.Squared, L2: 1e-4}, set))
	setup := solvers.Setup{Problem: problem, Start: problem.InitialWeights(0)}
	got, least := objectiveAfter(t, setup, "newton", 30), objectiveAfter(t, setup, "lbfgs", 100)
	if !(got < 1.01*least) {
		t.Errorf("it ends at %g, and the least is %g", got, least)
	}
}

func TestABudgetMayLeaveOutEitherField(t *testing.T) {
	for budget, want := range map[solvers.Budget]int64{
		{Iterations: 100}: 100, {Evals: 50}: 5, {Iterations: 3, Evals: 50}: 3, solvers.Iterations(0): 0,
		solvers.Epochs(0, 100):                                        0,
		solvers.Iterations(0).And(solvers.Epochs(1, 100)):             0,
		solvers.Budget{Iterations: 7}.And(solvers.Budget{Evals: 500}): 7,
	} {
		s := start(t, denseSetup(100, 4, 0.01, 3), "sgd:step=0.1,batch=10")
		if err := s.Run(t.Context(), budget); err != nil || s.Iterations() != want {
			t.Errorf("%+v runs %d iterations (%v), want %d", budget, s.Iterations(), err, want)
		}
	}
}
