package solvers_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"sgdtui/data"
	"sgdtui/internal/theory/optimum"
	"sgdtui/network"
	"sgdtui/solvers"
)

// ridge returns least squares with the given condition number, and its minimiser from the normal equations.
func ridge(t *testing.T, condition string) (solvers.Setup, []float64) {
	const l2 = 1e-4
	set := must(data.Load(t.Context(), data.Options{
		Source: "least-squares:condition=" + condition, Samples: 300, Scale: data.NoScaling,
	})).Train
	problem := must(network.New(network.Model{Loss: network.Squared, NoBias: true, L2: l2}, set))
	x := mat.NewDense(set.Rows(), set.Features, set.Dense)
	var normal mat.Dense
	var right, best mat.VecDense
	normal.Mul(x.T(), x)
	for j := range set.Features {
		normal.Set(j, j, normal.At(j, j)+l2*float64(set.Rows()))
	}
	right.MulVec(x.T(), mat.NewVecDense(set.Rows(), set.Targets))
	if err := best.SolveVec(&normal, &right); err != nil {
		t.Fatal(err)
	}
	return solvers.Setup{Problem: problem, Start: problem.InitialWeights(0)}, best.RawVector().Data
}

func runEpochs(t *testing.T, s *solvers.Solver, epochs float64) []float64 {
	if err := s.Run(t.Context(), solvers.Epochs(epochs, 300)); err != nil {
		t.Fatal(err)
	}
	return s.Weights(nil)
}

func TestLinearlyConvergentMethodsReachTheMinimiserOnAutomaticSteps(t *testing.T) {
	setup, best := ridge(t, "10")
	for _, method := range []string{"gd", "lbfgs", "dynamic", "dynamic:rule=norm", "svrg", "svrg:option=b",
		"svrg:option=c",
		"saga:batch=1", "saga", "saga:batch=100", "sag", "coordinate", "coordinate:block=4"} {
		near(t, method, runEpochs(t, start(t, setup, method), 600), best, 1e-6)
	}
}

func TestQuasiNewtonBeatsTheGradientWhenIllConditioned(t *testing.T) {
	setup, best := ridge(t, "1000")
	apart := func(method string, epochs float64) float64 {
		return floats.Distance(runEpochs(t, start(t, setup, method), epochs), best, 2)
	}
	if quasi, plain := apart("lbfgs", 150), apart("gd", 150); !(quasi < plain/1000) {
		t.Errorf("lbfgs ends %g from the minimiser, gd %g", quasi, plain)
	}
	tuned := func(method string) float64 {
		least := math.Inf(1)
		for step := 1.0 / 64; step <= 1; step *= 2 {
			least = min(least, apart(fmt.Sprint(method, ":batch=100,step=", step), 150))
		}
		return least
	}
	if quasi, plain := tuned("olbfgs"), tuned("sgd"); !(quasi < plain) {
		t.Errorf("olbfgs ends %g from the minimiser, sgd %g", quasi, plain)
	}
	near(t, "olbfgs on the whole set", runEpochs(t, start(t, setup, "olbfgs:batch=300,step=0.5"), 2000), best, 1e-6)
}

func TestLBFGSNeverClimbs(t *testing.T) {
	setup := denseSetup(80, 4, 1e-3, 5)
	s, last := start(t, setup, "lbfgs"), math.Inf(1)
	for k := range 300 {
		work := s.Evals()
		advance(t, s, 1)
		now := measure(t, setup, s).Objective
		if charged := (s.Evals() - work) / 80; now > last+1e-15 || charged < 1 || charged != math.Trunc(charged) {
			t.Fatalf("iteration %d went from %g to %g for %g epochs", k+1, last, now, charged)
		}
		last = now
	}
}

func TestOLBFGSTakesBothGradientsOnOneBatch(t *testing.T) {
	var rows []int32
	setup := denseSetup(50, 3, 0.1)
	setup.Problem = spy{setup.Problem, &rows}
	s := start(t, setup, "olbfgs:step=0.1,batch=5")
	advance(t, s, 20)
	for pair := range slices.Chunk(rows, 10) {
		if !slices.Equal(pair[:5], pair[5:]) {
			t.Fatalf("an iteration read %v", pair)
		}
	}
	if s.Evals() != 200 || len(rows) != 200 {
		t.Errorf("%d gradients were charged as %g", len(rows), s.Evals())
	}
}

func TestCoordinateMinimisesAlongOneColumn(t *testing.T) {
	setup, _ := ridge(t, "100")
	s, dim := start(t, setup, "coordinate"), float64(len(setup.Start))
	for k := 1.0; k <= 40; k++ {
		before, variance := s.Weights(nil), measure(t, setup, s).Variance
		slope := fullGradient(t, setup.Problem, before)
		near(t, "the variance", []float64{variance}, []float64{(dim - 1) * floats.Dot(slope, slope)}, 1e-12)
		after, moved := advance(t, s, 1), 0
		for j, partial := range fullGradient(t, setup.Problem, after) {
			if after[j] != before[j] {
				moved++
				near(t, "the moved coordinate's derivative", []float64{partial}, []float64{0}, 1e-10)
			}
		}
		if moved > 1 || math.Abs(s.Evals()-300*k/dim) > 1e-9 {
			t.Fatalf("iteration %g moved %d coordinates, and the work is %g", k, moved, s.Evals())
		}
	}
}

func TestProximalMethodsAgreeUnderEachPenalty(t *testing.T) {
	set, _ := twins(100, 8, 3, 1)
	// Adding one number to all of a softmax's free biases changes nothing, so only their differences count.
	centred := func(w []float64) []float64 {
		biases := w[len(w)-3:]
		floats.AddConst(-floats.Sum(biases)/3, biases)
		return w
	}
	for _, penalty := range []string{"l1=0.05", "tikhonov=0.1", "group=0.1", "box=0.2"} {
		setup := setupOn(set, 0.05)
		setup.Penalty = must(solvers.ParsePenalty(penalty))
		exact := start(t, setup, "gd")
		want := centred(advance(t, exact, 3000))
		if norm := measure(t, setup, exact).GradNorm; norm > 1e-12 {
			t.Errorf("%s: gd ends at gradient mapping %g", penalty, norm)
		}
		for method, iterations := range map[string]int{
			"saga": 10000, "svrg": 10000, "coordinate": 30000, "dynamic:rule=norm": 3000,
		} {
			near(t, method+" under "+penalty, centred(advance(t, start(t, setup, method), iterations)), want, 1e-7)
		}
	}
}

func TestSDCAReachesTheOptimumOfEachLoss(t *testing.T) {
	dense, sparse := twins(90, 6, 2, 0.6)
	regression := *dense
	regression.Classes = nil
	for _, c := range []struct {
		set  *data.Set
		loss network.Loss
	}{{dense, network.Logistic}, {sparse, network.Logistic}, {sparse, network.Hinge}, {&regression, network.Squared}} {
		for _, model := range []network.Model{{L2: 0.05}, {L2: 0.05, PenalizeBias: true}, {L2: 1e-3, NoBias: true}} {
			model.Loss = c.loss
			problem := must(network.New(model, c.set))
			setup := solvers.Setup{Problem: problem, Start: problem.InitialWeights(0)}
			s := start(t, setup, "sdca")
			advance(t, s, 20_000)
			gap := measure(t, setup, s).Objective - must(optimum.Solve(t.Context(), problem, solvers.Penalty{})).Value
			if !(math.Abs(gap) < 1e-12) || s.Evals() != 200_000 {
				t.Errorf("%+v: the gap is %g after %g sample gradients", model, gap, s.Evals())
			}
		}
	}
	for _, setup := range []solvers.Setup{denseSetup(10, 2, 0.1, 3), setupOn(dense, 0)} {
		_, err := solvers.New(t.Context(), setup, must(solvers.Parse("sdca")))
		wantError(t, err, "needs a linear model of two classes or a regression, and l2 above 0")
	}
}
