package solvers_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"sgdtui/solvers"
)

// everyMethod runs a test for each method and each of its main variants, on four kinds of problem.
// It gives the method with its automatic values, which are found once for all tests.
func everyMethod(t *testing.T, test func(t *testing.T, setup solvers.Setup, method string)) {
	methods := []string{
		"svrg:option=b", "svrg:option=c", "dynamic:rule=norm", "momentum:nesterov=true", "accelerated:gain=0",
	}
	for _, m := range builtIn() {
		methods = append(methods, m.Name)
	}
	_, sparse := twins(120, 60, 3, 0.1)
	_, wide := twins(120, 2000, 2, 0.003)
	setups := map[string]solvers.Setup{
		"linear": denseSetup(120, 5, 0.01), "network": denseSetup(120, 5, 0.001, 4),
		"sparse": setupOn(sparse, 0.01), "wide": setupOn(wide, 0.001),
	}
	for name, setup := range setups {
		for _, method := range methods {
			if method == "sdca" && (name == "network" || name == "sparse") {
				continue // it needs a linear model with one output
			}
			setup := setup
			if method == "prox-sgd" {
				setup.Penalty = solvers.Penalty{Kind: solvers.L1, Strength: 1e-3}
			}
			if method == "kfac" && name == "wide" {
				method += ":step=0.03" // its trials would take seconds there, as it reads the rows dense
			}
			key := name + "/" + method
			t.Run(key, func(t *testing.T) {
				if resolvedMethods[key] == "" {
					resolvedMethods[key] = start(t, setup, method).Settings().String()
				}
				test(t, setup, resolvedMethods[key])
			})
		}
	}
}

var resolvedMethods = map[string]string{}

func nameOf(method string) string { return must(solvers.Parse(method)).Method().Name }

func TestEveryMethodDescendsRepeatsAndClones(t *testing.T) {
	everyMethod(t, func(t *testing.T, setup solvers.Setup, method string) {
		half := 301
		switch nameOf(method) { // these take many passes, or a decomposition, in each iteration
		case "newton":
			half = 20
		case "kfac", "soap", "muon":
			half = 101
		}
		plain := start(t, setup, method)
		before := measure(t, setup, plain).Objective
		want := advance(t, plain, 2*half)
		if after := measure(t, setup, plain).Objective; !(after < 0.6*before) || plain.Diverged() {
			t.Errorf("%s took the objective from %g to %g", plain.Settings(), before, after)
		}

		watched, meter := start(t, setup, plain.Settings().String()), solvers.NewMeter(setup.Problem, nil)
		for k := range half {
			if k < 30 || k%16 == 0 {
				must(meter.Measure(t.Context(), watched))
			}
			advance(t, watched, 1)
		}
		clone := watched.Clone()
		if !slices.Equal(advance(t, watched, half), want) || watched.Evals() != plain.Evals() {
			t.Error("a second run, measured on its way, differs")
		}
		if !slices.Equal(advance(t, clone, half), want) || clone.Evals() != plain.Evals() {
			t.Error("the clone goes on differently")
		}

		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		if !slices.Equal(advance(t, start(t, setup, method), 2*half), want) {
			t.Error("one thread gives other weights")
		}
	})
}

func TestAutomaticStepsIgnoreTheNumberOfThreads(t *testing.T) {
	setup := denseSetup(120, 5, 0.001, 4)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, method := range []string{"sgd", "sag", "svrg", "adam", "momentum", "prodigy"} {
		runtime.GOMAXPROCS(1)
		one := start(t, setup, method).Settings().String()
		runtime.GOMAXPROCS(7)
		if seven := start(t, setup, method).Settings().String(); one != seven {
			t.Errorf("one thread chooses %s, seven %s", one, seven)
		}
	}
}

func TestSteadyIterationsDoNotAllocate(t *testing.T) {
	everyMethod(t, func(t *testing.T, setup solvers.Setup, method string) {
		if slices.Contains([]string{"muon", "newton", "soap", "kfac"}, nameOf(method)) {
			return // their files make a list or a range for each loop
		}
		s, ctx := start(t, setup, method), t.Context()
		advance(t, s, 1500)
		if count := testing.AllocsPerRun(1, func() {
			for range 100 {
				_ = s.Step(ctx)
			}
		}); count > 10 { // a file's memory is counted now and then
			t.Errorf("100 iterations allocate %g times", count)
		}
	})
}

func TestMeasurementsIgnoreTheNumberOfThreads(t *testing.T) {
	setup := denseSetup(6000, 40, 0.01, 30) // large enough to be shared out
	s := start(t, setup, "saga:step=0.05")
	advance(t, s, 50)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := fmt.Sprint(measure(t, setup, s))
	runtime.GOMAXPROCS(7)
	if seven := fmt.Sprint(measure(t, setup, s)); one != seven {
		t.Errorf("one thread measures %s, seven %s", one, seven)
	}
}

func TestAnyMethodReplacesAnyOther(t *testing.T) {
	setup := denseSetup(60, 4, 0.01)
	methods := slices.DeleteFunc(builtIn(), func(m *solvers.Method) bool { return m.Name == "prox-sgd" })
	meter := solvers.NewMeter(setup.Problem, nil)
	resolved := map[*solvers.Method]solvers.Settings{}
	for _, m := range methods {
		resolved[m] = start(t, setup, m.Name).Settings()
	}
	for _, first := range methods {
		before := start(t, setup, resolved[first].String())
		w := advance(t, before, 2)
		atSwitch := measure(t, setup, before).Objective
		for _, second := range methods {
			s := before.Clone()
			if err := s.Change(t.Context(), resolved[second]); err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(s.Weights(nil), w) || s.Evals() != before.Evals() {
				t.Errorf("%s to %s changed the weights or the work done", first.Name, second.Name)
			}
			// A fixed step leaves noise, prodigy's most of all, so one reading could pass by luck.
			_ = s.Run(t.Context(), solvers.Epochs(s.Evals()/60+20, 60))
			mean := 0.0
			for range 8 {
				mean += must(meter.Value(t.Context(), advance(t, s, 3))) / 8
			}
			if !(mean < atSwitch) {
				t.Errorf("after %s, %s goes from %g to %g", first.Name, s.Settings(), atSwitch, mean)
			}
		}
	}
}

func TestAStepEditKeepsTheTable(t *testing.T) {
	s := start(t, denseSetup(60, 4, 0.01), "saga:step=0.1,batch=4")
	advance(t, s, 5)
	if err := s.Change(t.Context(), must(s.Settings().Apply("step=0.05,batch=8"))); err != nil {
		t.Fatal(err)
	}
	advance(t, s, 1)
	if s.Evals() != 60+5*4+8 || s.StepSize() != 0.05 {
		t.Errorf("work is %g and the step %g", s.Evals(), s.StepSize())
	}
}

// fuse is a context that ends once it has been asked so many times.
type fuse struct {
	context.Context
	left int
}

func (f *fuse) Err() error {
	f.left--
	if f.left < 0 {
		return context.Canceled
	}
	return nil
}

// Each iteration is cancelled at every point where it looks, until it gets through.
func TestACancelledIterationLeavesTheSolverAsItWas(t *testing.T) {
	setup := denseSetup(700, 3, 0.01, 2)
	for _, m := range builtIn() {
		if m.Name == "sdca" { // it makes no pass
			continue
		}
		settings := m.Defaults()
		for key, value := range map[string]string{"step": "0.1", "inner": "2", "p": "0.5", "batch": "700"} {
			if m.Has(key) {
				settings = must(settings.With(key, value))
			}
		}
		s, plain, stops := start(t, withPenalty(setup, m), settings.String()),
			start(t, withPenalty(setup, m), settings.String()), 0
		for range 4 {
			for looks := 0; s.Step(&fuse{t.Context(), looks}) != nil; looks++ {
				stops++
				if s.Fault() != nil || !slices.Equal(s.Weights(nil), plain.Weights(nil)) || s.Evals() != plain.Evals() {
					t.Fatalf("%s has changed, with the fault %v", m.Name, s.Fault())
				}
			}
			if !slices.Equal(s.Weights(nil), advance(t, plain, 1)) {
				t.Fatalf("%s goes on differently", m.Name)
			}
		}
		if stops == 0 {
			t.Errorf("%s never stopped", m.Name)
		}
	}
}

func TestAHugeStepDiverges(t *testing.T) {
	set, _ := twins(50, 3, 2, 1)
	for _, m := range builtIn() {
		if !m.Has("step") || m.NeedsPenalty {
			continue
		}
		setup := setupOn(set, 0.1)
		s := start(t, setup, m.Name+":step=1e308")
		// The steps of sps and sls are only caps, so they alone must hold.
		advance(t, s, 200)
		if s.Diverged() == (m.Name == "sps" || m.Name == "sls") {
			t.Errorf("%s is at objective %g, and diverged is %v", m.Name, measure(t, setup, s).Objective, s.Diverged())
		}
	}
}

func TestSparseDataGivesTheDenseNumbers(t *testing.T) {
	methods := []string{"sgd:batch=1", "sgd-ds:tau=50,batch=3", "asgd:start=40,batch=2", "saga:batch=1",
		"saga:batch=30", "sag:batch=2",
		"svrg:inner=70,batch=2", "svrg:inner=70,option=b", "svrg:inner=70,option=c"}
	for _, c := range []struct {
		hidden   []int
		features int // the wide sets are stepped lazily
	}{{nil, 30}, {nil, 900}, {[]int{3}, 500}} {
		hidden := c.hidden
		dense, sparse := twins(80, c.features, 2+len(hidden), 5/float64(c.features))
		for _, l2 := range []float64{0, 0.3} {
			for _, penalty := range []string{"none", "l1=0.004", "tikhonov=0.2", "group=0.004", "box=0.1"} {
				for _, method := range methods {
					eager, lazy := setupOn(dense, l2, hidden...), setupOn(sparse, l2, hidden...)
					eager.Penalty = must(solvers.ParsePenalty(penalty))
					lazy.Penalty, lazy.Start = eager.Penalty, eager.Start
					if must(solvers.Parse(method)).Method().CheckPenalty(eager.Penalty) != nil {
						continue
					}
					near(t, fmt.Sprint(method, " ", penalty, " l2=", l2, hidden),
						advance(t, start(t, lazy, method+",step=0.05"), 600),
						advance(t, start(t, eager, method+",step=0.05"), 600), 1e-9)
				}
			}
		}
	}
}
