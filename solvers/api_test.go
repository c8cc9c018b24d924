package solvers_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"

	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

// A wrapper hides the network's compact table, its linear loop and its second derivatives.
func TestAWrappedProblemGivesTheSameNumbers(t *testing.T) {
	_, sparse := twins(40, 900, 2, 0.005)
	for name, plain := range map[string]solvers.Setup{
		"linear": denseSetup(40, 3, 0.1), "network": denseSetup(40, 3, 0.1, 2), "sparse": setupOn(sparse, 0.1),
	} {
		wrapped := plain
		wrapped.Problem = spy{plain.Problem, new([]int32)}
		for _, method := range []string{"sgd", "asgd", "saga", "sag", "svrg"} {
			text := method + ":step=0.1,batch=3"
			want, got := start(t, plain, text), start(t, wrapped, text)
			near(t, name+" "+method, advance(t, got, 50), advance(t, want, 50), 1e-12)
			near(t, name+" "+method+" variance", []float64{measure(t, wrapped, got).Variance},
				[]float64{measure(t, plain, want).Variance}, 1e-10)
		}
	}
}

var rules atomic.Int32

// once is a rule whose steps are a function.
type once func(*solvers.Iteration) error

func (f once) Step(it *solvers.Iteration) error { return f(it) }
func (f once) Clone() solvers.Rule              { return f }

func startRule(t *testing.T, setup solvers.Setup, step once) *solvers.Solver {
	m := &solvers.Method{
		Name: "test", Options: engine.BatchOptions(engine.Fixed),
		Start: func(*solvers.Iteration) solvers.Rule { return step },
	}
	return start(t, setup, solvers.Remember(m, t.Name()+fmt.Sprint(rules.Add(1))).ID+":step=1")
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
	err := s.Run(t.Context(), solvers.Epochs(5, 30))
	if !errors.Is(err, broken) || !errors.Is(s.Fault(), broken) || s.Iterations() != 3 || s.Evals() != 30 {
		t.Fatalf("the run ended with %v and the fault %v, at iteration %d and work %g",
			err, s.Fault(), s.Iterations(), s.Evals())
	}
	if err := s.Change(t.Context(), must(solvers.Parse("sgd:step=0.1"))); err != nil {
		t.Fatal(err)
	}
	advance(t, s, 2)
	if s.Iterations() != 5 {
		t.Errorf("the mended run stands at %d", s.Iterations())
	}
}

func TestABudgetOfWorkEndsOnTheFirstIterationThatMeetsIt(t *testing.T) {
	setup := denseSetup(100, 20, 0.1)
	for method, want := range map[string]int64{
		"sgd:batch=7": 43, "saga:batch=7": 29, "svrg:batch=5,inner=4": 9, "coordinate": 63, "gd": 3,
	} {
		s := start(t, setup, method)
		if err := s.Run(t.Context(), solvers.Epochs(3, 100)); err != nil || s.Iterations() != want {
			t.Errorf("%s takes %d iterations for 3 epochs, want %d (%v)", method, s.Iterations(), want, err)
		}
	}
}

func TestCosineEndsWithTheBudget(t *testing.T) {
	setup := denseSetup(100, 3, 0.1)
	for budget, want := range map[solvers.Budget]float64{
		{}: 1000, solvers.Iterations(77): 77, solvers.Epochs(30, 100): 300,
	} {
		setup.Budget = budget
		if got := start(t, setup, "sgd:step=1,schedule=cosine").Settings().Number("tau"); got != want {
			t.Errorf("with the budget %v the period is %g, want %g", budget, got, want)
		}
	}
	for _, epochs := range []float64{3, 300} {
		setup.Budget = solvers.Epochs(epochs, 100)
		s := start(t, setup, "dynamic:step=0.1,schedule=cosine,growth=1.01")
		err := s.Run(t.Context(), setup.Budget)
		if err != nil || float64(s.Iterations()) != s.Settings().Number("tau") {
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

func TestARunThatDivergesSaysSo(t *testing.T) {
	bowl := must(solvers.Funcs{Samples: 2, Dim: 1, Sample: func(gradient, w []float64, _ int) float64 {
		gradient[0] = w[0]
		return w[0] * w[0] / 2
	}}.Problem())
	setup := solvers.Setup{Problem: bowl, Start: []float64{1}}
	// Each step multiplies w by −10¹⁰, and the loss passes 10¹⁰⁰ at 10⁶⁰, which the seventh sees.
	s := start(t, setup, "gd:step=10000000001")
	err := s.Run(t.Context(), solvers.Iterations(100))
	if !errors.Is(err, solvers.ErrDiverged) ||
		err.Error() != "gd:step=1.0000000001e+10,tau=1000 diverged by iteration 7" {
		t.Errorf("Run gives %v", err)
	}
	if err := s.Step(t.Context()); !errors.Is(err, solvers.ErrDiverged) {
		t.Errorf("Step gives %v", err)
	}
	if err := s.Advance(t.Context(), solvers.Iterations(100)); err != nil || !s.Diverged() {
		t.Errorf("Advance gives %v", err)
	}
	s = startRule(t, setup, func(it *solvers.Iteration) error {
		it.W()[0] = math.NaN()
		return nil
	})
	if err := s.Run(t.Context(), solvers.Iterations(1)); !errors.Is(err, solvers.ErrDiverged) {
		t.Errorf("weights that the last iteration spoilt give %v", err)
	}
}

func TestReadingAMistypedOptionPanics(t *testing.T) {
	settings := must(solvers.Parse("svrg"))
	for want, read := range map[string]func(){
		`svrg has no option "stpe": it takes step, `: func() { settings.Number("stpe") },
		`svrg has no option "optoin"`:                func() { settings.Text("optoin") },
		`inner of svrg is "auto"`:                    func() { settings.Count("inner") },
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("the panic is %s", got)
				}
			}()
			read()
		})
	}
	if step := must(solvers.Parse("lbfgs")).Number("step"); !math.IsNaN(step) {
		t.Errorf("a method with no step has %g", step)
	}
}

func TestPublicPackagesExportNoInternalType(t *testing.T) {
	for _, folder := range []string{".", "engine", "objective", "problems", "../data", "../network"} {
		for _, path := range must(filepath.Glob(folder + "/*.go")) {
			if strings.HasSuffix(path, "_test.go") {
				continue
			}
			for _, name := range internalNamesShownBy(must(parser.ParseFile(token.NewFileSet(), path, nil, 0))) {
				t.Errorf("%s shows %s", path, name)
			}
		}
	}
}

// internalNamesShownBy lists the names from internal packages in a file's exported types and signatures.
func internalNamesShownBy(file *ast.File) (names []string) {
	internal := map[string]bool{}
	for _, spec := range file.Imports {
		path := strings.Trim(spec.Path.Value, `"`)
		internal[filepath.Base(path)] = strings.Contains(path, "/internal/")
	}
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.FuncDecl:
			return node.Recv == nil || ast.IsExported(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"))
		case *ast.SelectorExpr:
			if internal[types.ExprString(node.X)] {
				names = append(names, types.ExprString(node))
			}
		}
		return true
	})
	return names
}

func TestAMistypedPenaltyIsRefused(t *testing.T) {
	setup := denseSetup(10, 2, 0)
	for _, setup.Penalty = range []solvers.Penalty{{Kind: "L1", Strength: 1}, {Kind: solvers.L1, Strength: -1}} {
		_, err := solvers.New(t.Context(), setup, must(solvers.Parse("sgd:step=1")))
		if !strings.HasPrefix(fmt.Sprint(err), "the penalty cannot be") {
			t.Errorf("%v gives %v", setup.Penalty, err)
		}
	}
}
