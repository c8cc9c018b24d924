package solvers_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"sgdtui/solvers"
	"sgdtui/solvers/problems"
)

func TestFactorsMakeTheGradientAndRowsTheData(t *testing.T) {
	const fromFactors = `
def step(s):
    parts = []
    for A, D in s.factors(s.w, s.sample()):
        parts += [matmul(A.T, D) / len(A), mean(D, axis = 0)]
    s.w = s.w - s.alpha * (s.join(parts) + s.ridge(s.w))`
	dense, sparse := twins(700, 5, 3, 0.6)
	for _, setup := range []solvers.Setup{
		setupOn(dense, 0.1, 3, 2), setupOn(dense, 0.1, 40), setupOn(sparse, 0.1, 4), setupOn(sparse, 0),
	} {
		for _, options := range []string{":step=0.5,batch=7", ":step=0.5,batch=600,sampling=importance"} {
			file, sgd := start(t, setup, compiled(t, fromFactors)+options), start(t, setup, "sgd"+options)
			near(t, options, advance(t, file, 3), advance(t, sgd, 3), 1e-12)
			if file.Evals() != sgd.Evals() {
				t.Errorf("the factors are charged %g, and the gradients %g", file.Evals(), sgd.Evals())
			}
		}
	}
	s := start(t, setupOn(sparse, 0),
		compiled(t, "def step(s):\n    X, y = s.rows([5, 2, 4])\n    s.w = concatenate([reshape(X, -1), y])")+":step=1")
	got, want := advance(t, s, 1), slices.Concat(dense.Row(5), dense.Row(2), dense.Row(4), []float64{2, 2, 1})
	if !slices.Equal(got, want) || s.Evals() != 3 {
		t.Errorf("the rows are %v for %g, want %v for 3", got, s.Evals(), want)
	}
}

func TestAFilesOwnDrawsAreUnbiasedWithAnExactVariance(t *testing.T) {
	const n, batch, steps = 10, 2, 20000
	setup := denseSetup(n, 3, 0)
	id := compiled(t, `
def start(s):
    s.p, s.at, s.w = vector(range(1, 11)), s.w, 0 * s.w
def step(s):
    s.g = s.grad(s.at, s.sample(p = 3 * s.p))
    s.w = s.w + (s.g - s.w) / s.k`)
	mean, squares := fullGradient(t, setup.Problem, setup.Start), 0.0
	for i := range n {
		u, p := sampleGradient(setup.Problem, setup.Start, i), float64(i+1)/55
		squares += floats.Dot(u, u) / (n * n * p)
	}
	variance := (squares - floats.Dot(mean, mean)) / batch
	for _, sampling := range []string{"uniform", "importance"} {
		s := start(t, setup, id+":step=1,batch=2,sampling="+sampling)
		if apart := floats.Distance(advance(t, s, steps), mean, 2); apart > 3*math.Sqrt(variance/steps) {
			t.Errorf("the mean of the draws is %g from the gradient", apart)
		}
		if got := measure(t, setup, s); got.VarianceSampled || math.Abs(got.Variance-variance) > 1e-12*variance {
			t.Errorf("the variance is %+v, want %g", got, variance)
		}
	}
}

func TestAFileRefusesToLoseTheLanesWeights(t *testing.T) {
	for line, refused := range map[string]bool{
		"s.grad(s.w, [s.sample()[0]])": true, "s.rows(s.sample())": true, "list(s.sample()[:2])": true,
		"s.grad(s.w, s.sample()[:1])": false, "s.rows(s.sample(p = ones(s.n)))": false, "s.rows()": false,
		"s.grad(s.w, s.sample()) - s.grad(s.w, [int(s.n * s.random())])": true, "s.loss(s.w, range(3))": true,
		"s.table(s.w).refresh(s.w, (4,))": true, "s.hessp(s.w, s.w, [4])": true,
	} {
		s := start(t, denseSetup(60, 3, 0),
			compiled(t, "def step(s):\n    "+line+"\n    s.w = s.w")+":step=1,sampling=importance")
		err := s.Step(t.Context())
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), "test.star:2:") {
			t.Errorf("%s gives %v", line, err)
		}
	}
	// Rows of its own choice take no weights from a batch that it also drew.
	setup := denseSetup(60, 3, 0)
	const text = "def step(s):\n    s.sample(p = vector(range(1, 61)))\n    s.w = s.grad(s.w, [4])"
	s := start(t, setup, compiled(t, text)+":step=1")
	near(t, "a row's gradient", advance(t, s, 1), sampleGradient(setup.Problem, setup.Start, 4), 1e-15)
}

func TestMethodsLogTheStepThatTheyTake(t *testing.T) {
	setup := denseSetup(60, 3, 0.01)
	for _, method := range []string{"sps", "sls"} {
		s, gradient := start(t, setup, method+":step=100,batch=60"), fullGradient(t, setup.Problem, setup.Start)
		if _, early := s.Logged(solvers.StepTaken); early {
			t.Errorf("%s has a step before it takes one", method)
		}
		moved := floats.Distance(advance(t, s, 1), setup.Start, 2) / floats.Norm(gradient, 2)
		if got, _ := s.Clone().Logged(solvers.StepTaken); !(moved < 50) || math.Abs(got-moved) > 1e-12*moved {
			t.Errorf("%s logs %g, and took %g", method, got, moved)
		}
	}
}

func TestSLSTakesTheFirstStepThatArmijoAllows(t *testing.T) {
	// On ½·8·w² a step η is allowed from 2(1 − 0.1)/8 = 0.225 down, and 0.9¹⁵ is the first such.
	setup := setupOf(mustProblem(t, function("[1]", "return 4 * dot(w, w)"), problems.Setup{}))
	s := start(t, setup, "sls:step=1,batch=2")
	near(t, "the step", advance(t, s, 1), []float64{1 - 8*math.Pow(0.9, 15)}, 1e-14)
	if s.Evals() != 2*17 {
		t.Errorf("a gradient and 16 trials are charged %g", s.Evals())
	}
}

func TestKFACDividesByBothMoments(t *testing.T) {
	const n, damping = 30, 0.01
	set, _ := twins(n, 3, 2, 1)
	setup := setupOn(set, 0.1)
	inputs, deltas := mat.NewDense(4, 4, nil), 0.0
	for i := range n {
		a, delta := mat.NewVecDense(4, append(slices.Clone(set.Row(i)), 1)),
			sampleGradient(setup.Problem, setup.Start, i)[3]
		inputs.RankOne(inputs, 1.0/n, a, a)
		deltas += delta * delta / n
	}
	share := math.Sqrt(mat.Trace(inputs) / 4 / deltas)
	for j := range 4 {
		inputs.Set(j, j, inputs.At(j, j)+math.Sqrt(damping)*share)
	}
	for options, moment := range map[string]mat.Matrix{"": inputs, ",widest=0": inputs.DiagView()} {
		var direction mat.VecDense
		err := direction.SolveVec(moment, mat.NewVecDense(4, fullGradient(t, setup.Problem, setup.Start)))
		if err != nil {
			t.Fatal(err)
		}
		want := floats.AddScaledTo(make([]float64, 4), setup.Start, -0.1/(deltas+math.Sqrt(damping)/share),
			direction.RawVector().Data)
		near(t, "kfac"+options, advance(t, start(t, setup, "kfac:step=0.1,batch=30"+options), 1), want, 1e-9)
	}
}
