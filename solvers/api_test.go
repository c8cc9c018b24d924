package solvers_test

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"

	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// A wrapper hides the network's compact table, its linear loop and its second derivatives.
func TestAWrappedProblemGivesTheSameNumbers(t *testing.T) {
	_, sparse := twins(40, 900, 2, 0.005)
	for name, plain := range map[string]solvers.Setup{"linear": denseSetup(40, 3, 0.1), "network": denseSetup(40, 3, 0.1, 2), "sparse": setupOn(sparse, 0.1)} {
		wrapped := plain
		wrapped.Problem = spy{plain.Problem, new([]int32)}
		for _, method := range []string{"sgd", "asgd", "saga", "sag", "svrg"} {
			text := method + ":step=0.1,batch=3"
			want, got := start(t, plain, text), start(t, wrapped, text)
			near(t, name+" "+method, advance(t, got, 50), advance(t, want, 50), 1e-12)
			near(t, name+" "+method+" variance", []float64{measure(t, wrapped, got).Variance}, []float64{measure(t, plain, want).Variance}, 1e-10)
		}
	}
}

var rules atomic.Int32

// once is a rule whose steps are a function.
type once func(*solvers.Iteration) error

func (f once) Step(it *solvers.Iteration) error { return f(it) }
func (f once) Clone() solvers.Rule              { return f }

func startRule(t *testing.T, setup solvers.Setup, step once) *solvers.Solver {
	m := &solvers.Method{Name: "test", Options: engine.BatchOptions(engine.Fixed), Start: func(*solvers.Iteration) solvers.Rule { return step }}
	return start(t, setup, engine.Remember(m, t.Name()+fmt.Sprint(rules.Add(1))).ID+":step=1")
}

func TestHessianProductsAgreeWithDifferencesAndAreCharged(t *testing.T) {
	setup := denseSetup(30, 3, 0.1, 2)
	product := func(setup solvers.Setup) []float64 {
		s := startRule(t, setup, func(it *solvers.Iteration) error {
			return it.Hessian(it.W(), it.Sample(7)).Times(it.W(), floats.Span(it.NewVector(), -1, 2))
		})
		w := advance(t, s, 1)
		if s.Evals() != 7 {
			t.Errorf("a product over 7 rows is charged %g", s.Evals())
		}
		return w
	}
	exact := product(setup)
	setup.Problem = spy{setup.Problem, new([]int32)}
	near(t, "the difference of gradients", product(setup), exact, 1e-7)
}

func TestAFaultStopsTheRunUntilAChange(t *testing.T) {
	broken := errors.New("broken")
	s := startRule(t, denseSetup(30, 3, 0.1), func(it *solvers.Iteration) error {
		if it.K() == 4 {
			return broken
		}
		return nil
	})
	// Its iterations read nothing, and must still use up a budget of work.
	if err := s.Run(t.Context(), solvers.Epochs(5, 30)); err != nil || !errors.Is(s.Fault(), broken) || s.Iterations() != 3 || s.Evals() != 30 {
		t.Fatalf("the run ended with %v and the fault %v, at iteration %d and work %g", err, s.Fault(), s.Iterations(), s.Evals())
	}
	if err := s.Change(t.Context(), must(solvers.Parse("sgd:step=0.1"))); err != nil {
		t.Fatal(err)
	}
	if advance(t, s, 2); s.Iterations() != 5 {
		t.Errorf("the mended run stands at %d", s.Iterations())
	}
}

func TestABudgetOfWorkEndsOnTheFirstIterationThatMeetsIt(t *testing.T) {
	setup := denseSetup(100, 20, 0.1)
	for method, want := range map[string]int64{"sgd:batch=7": 43, "saga:batch=7": 29, "svrg:batch=5,inner=4": 9, "coordinate": 63, "gd": 3} {
		s := start(t, setup, method)
		if err := s.Run(t.Context(), solvers.Epochs(3, 100)); err != nil || s.Iterations() != want {
			t.Errorf("%s takes %d iterations for 3 epochs, want %d (%v)", method, s.Iterations(), want, err)
		}
	}
}

func TestCosineEndsWithTheBudget(t *testing.T) {
	setup := denseSetup(100, 3, 0.1)
	for budget, want := range map[solvers.Budget]float64{{}: 1000, solvers.Iterations(77): 77, solvers.Epochs(30, 100): 300} {
		setup.Budget = budget
		if got := start(t, setup, "sgd:step=1,schedule=cosine").Settings().Number("tau"); got != want {
			t.Errorf("with the budget %v the period is %g, want %g", budget, got, want)
		}
	}
	for _, epochs := range []float64{3, 300} {
		setup.Budget = solvers.Epochs(epochs, 100)
		s := start(t, setup, "dynamic:step=0.1,schedule=cosine,growth=1.01")
		if err := s.Run(t.Context(), setup.Budget); err != nil || float64(s.Iterations()) != s.Settings().Number("tau") {
			t.Errorf("%s ends %g epochs at iteration %d (%v)", s.Settings(), epochs, s.Iterations(), err)
		}
	}
}

func TestACosineNeverStartsOverWithinTheBudgetWhereWorkIsRandom(t *testing.T) {
	setup, overtime := denseSetup(100, 3, 0.1), 0
	setup.Budget = solvers.Epochs(30, 100)
	for setup.Seed = range 6 {
		s := start(t, setup, "lsvrg:step=0.1,schedule=cosine")
		for before := 0.1; !s.Reached(setup.Budget); advance(t, s, 1) {
			if s.StepSize() > before {
				t.Fatalf("seed %d: the step rises from %g to %g", setup.Seed, before, s.StepSize())
			}
			before = s.StepSize()
		}
		if float64(s.Iterations()) > s.Settings().Number("tau") {
			overtime++
		}
	}
	if overtime == 0 {
		t.Error("no run outlasted its period")
	}
}
