package solvers_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"sgdtui/data"
	"sgdtui/solvers"
	"sgdtui/solvers/objective"
	"sgdtui/solvers/problems"
)

func newProblem(text string, setup problems.Setup) (*problems.Problem, error) {
	file, err := problems.Compile("f.star", text)
	if err != nil {
		return nil, err
	}
	return file.New(setup)
}

func mustProblem(t testing.TB, text string, setup problems.Setup) *problems.Problem {
	t.Helper()
	p, err := newProblem(text, setup)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return p
}

func setupOf(p *problems.Problem) solvers.Setup {
	return solvers.Setup{Problem: p, Seed: 7, Start: must(p.InitialWeights(7))}
}

func rowsOf(count, features int) *data.Set {
	set, _ := twins(count, features, 2, 1)
	return set
}

// forms are ways to make each type of value. N is a number, V a vector of 3 and M a 3×3 matrix. R has
// a number for each row, and Q has three.
var forms = map[byte][]string{
	'N': {
		"w[2]", "w[-1]", "0.7", "(N + N)", "(N - 2 * N)", "(N * N)", "(N / (2 + sin(N)))", "-N",
		"(1 / (1 + exp(N / 9)))", "tanh(N)",
		"sqrt(1 + pow(N, 2))", "dot(V, V)", "norm(V + 9)", "norm(V, 1)", "norm(V, inf)", "sum(M)", "mean(V)", "V[1]",
		"M[2, 0]", "M[1][-1]",
		"max(N, N)", "min(V)", "max(M)", "maximum(N, 0.1)", "abs(N)", "(N if N > 0.123 else N)", "float(N)",
		"((N + 0.01) % 1.37)",
		"sum([x * x for x in V])", "sorted(V)[1]", "pow(2 + cos(N), cos(N))", "pow(2, cos(N))", "logaddexp(N, N)",
		"logaddexp(N, 0)",
		"matmul(V, V)", "mean([N, N])", "twice(N)", "(N * floor(N + 0.0123))", "(N * int(N * 3 + 0.0123))",
		"(N * len(str(N)[:1].lstrip('-')))",
		"[N, N][int([N] < [0.123])]", "(N if maximum(N, 0.123) in [0.123] else N)",
		"(N if maximum(N, 0.123) - 0.123 else N)",
		"{0.123: N}.get(maximum(N, 0.123), N)", "(N if any(V > 0.123) else N)",
		"clip(N, -0.41, 0.43)",
	},
	'V': {
		"w[:3]", "w[-2::-4][:3]", "vector([1, -2, 0.5])", "(V + V)", "(N * V)", "(V - N)", "(V * V)", "(V / 3)",
		"(N / (2 + sin(V)))",
		"matmul(M, V)", "matmul(V, M)", "vector([N, 1, N])", "M[:, 1]", "M[0]", "diag(M)", "sum(M, axis = 0)",
		"mean(M, axis = -1)",
		"V[::-1]", "cos(V)", "log(2 + tanh(V))", "where(V > 0.123, V, N)", "minimum(V, V / 2 + 0.01)",
		"concatenate([V[:1], V[1:]])",
		"pow(1.5 + sin(V), 1.7)", "pow(sin(V), 3)", "max(M, axis = 0)", "twice(V)", "(V * sign(V + 0.01))",
	},
	'M': {
		"reshape(w[3:], (3, -1))", "reshape(w[:9], (-1, 3)).T", "eye(3)", "matmul(M, M)", "outer(V, V)", "M.T",
		"(M + V)", "(M * V[:, None])",
		"(N * M)", "diag(V)", "stack([V, V, V])", "tanh(M)", "M[::-1, :]", "(M[:, :1] - M[1:2])",
	},
	'R': {
		"y", "matmul(X, w[:3])", "X[:, 1]", "matmul(Q, V)", "(R + N)", "(R * R)", "(R - R)", "(N * R)",
		"sum(Q, axis = 1)", "Q[:, 2]",
		"logaddexp(0, R)", "tanh(R)", "log(1 + pow(R, 2))", "where(y == 1, R, -R)", "matmul(V, Q.T)",
		"sum(Q.T, axis = 0)",
		"vector([dot(q, V) for q in Q])", "max(Q, axis = 1)", "sqrt(1 + abs(R))", "reshape(Q[:, 1:2], -1)",
		"(R * solve(diag(2 + y), X[:, 0]))",
	},
	'Q': {
		"X", "(X * w[4:7])", "matmul(Q, M)", "(Q + V)", "(Q * R[:, None])", "tanh(Q)", "outer(R, V)",
		"stack([R, R, y]).T",
		"matmul(M, Q.T).T", "(Q / (2 + sin(N)))", "Q[:, ::-1]", "maximum(Q, 0.01)",
	},
}

// randomFormula makes a value of the given type. A type's first two forms need no other.
func randomFormula(random *rand.Rand, of byte, depth int) string {
	choices := forms[of]
	if depth == 0 {
		choices = choices[:2]
	}
	form := choices[random.IntN(len(choices))]
	var text strings.Builder
	for i := range len(form) {
		if forms[form[i]] != nil && !strings.HasPrefix(form[i:], "None") {
			text.WriteString("(" + randomFormula(random, form[i], depth-1) + ")")
		} else {
			text.WriteByte(form[i])
		}
	}
	return text.String()
}

// slopeOf is the central difference of f along v.
func slopeOf(f func(w []float64) []float64, w, v []float64) []float64 {
	const h = 1e-6
	ahead, behind := f(floats.AddScaledTo(slices.Clone(w), w, h, v)), f(floats.AddScaledTo(slices.Clone(w), w, -h, v))
	floats.Sub(ahead, behind)
	floats.Scale(1/(2*h), ahead)
	return ahead
}

// randomProblem has 12 weights and 9 rows.
func randomProblem(t *testing.T, random *rand.Rand, trial int) (p *problems.Problem, text string) {
	const head = "def start(p):\n    return p.normal(12) / 2\n" +
		"def twice(x):\n    total = 0\n    for i in range(2):\n        total += x\n    return total\n"
	text, setup := head+"def loss(w, X, y, p):\n    return "+randomFormula(random, 'R', 2+trial%3),
		problems.Setup{Data: rowsOf(9, 3)}
	if trial%4 == 0 {
		text, setup = head+"def loss(w, p):\n    return "+randomFormula(random, 'N', 2+trial%3),
			problems.Setup{Noise: 0.3, Samples: 9}
	}
	return mustProblem(t, text, setup), text
}

// A workspace that has been used repeats a plan of its arithmetic, and a new one runs the file.
func TestAUsedWorkspaceGivesTheBitsOfANewOne(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	results := func(g objective.Gradients, w []float64, rows []int32, weights []float64) []float64 {
		sum := make([]float64, len(w))
		g.Eval(objective.Plain(w), rows)
		if weights != nil {
			g.Weigh(weights)
		}
		g.AddTo(objective.Plain(sum), 1)
		return append(sum, g.Score().Loss, g.SumSquares())
	}
	for trial := range 600 {
		p, text := randomProblem(t, random, trial)
		used := p.NewGradients()
		for call, size := range []int{3, 3, 3, 3, 3, 2, 3, 3, 3} {
			w, rows, weights := must(p.InitialWeights(uint64(call))), make([]int32, size), []float64(nil)
			for i := range rows {
				rows[i] = random.Int32N(9)
				if call%2 == 0 {
					weights = append(weights, random.Float64())
				}
			}
			got, want := results(used, w, rows, weights), results(p.NewGradients(), w, rows, weights)
			if !slices.Equal(got, want) {
				t.Fatalf("%s\ncall %d gives %v, want %v", text, call, got, want)
			}
		}
	}
}

func TestASteadyLossDoesNotAllocate(t *testing.T) {
	s := start(t, setupOf(mustProblem(t, twoLayers, problems.Setup{Data: rowsOf(50, 3)})), "adam:step=0.01")
	advance(t, s, 1000)
	if count := testing.AllocsPerRun(100, func() { _ = s.Step(t.Context()) }); count > 0 {
		t.Errorf("an iteration allocates %g times", count)
	}
}

func TestDerivativesOfRandomProgramsMatchDifferences(t *testing.T) {
	const dim = 12
	random := rand.New(rand.NewPCG(5, 6))
	for trial := range 600 {
		p, text := randomProblem(t, random, trial)
		w, v := must(p.InitialWeights(uint64(2*trial+1))), must(p.InitialWeights(uint64(2*trial+2)))
		batch := objective.Batch{
			Rows: []int32{4, 0, 8, 4, 2, 7}[:1+trial%6], Weights: []float64{0.5, 1, 2, 1, 3, 1, 1, 0.25, 1.5},
		}
		g, weights := p.NewGradients(), batch.AppendWeights(nil)
		gradient := func(w []float64) []float64 {
			sum := make([]float64, dim)
			g.Eval(objective.Plain(w), batch.Rows)
			g.Weigh(weights)
			g.AddTo(objective.Plain(sum), 1/float64(len(weights)))
			return sum
		}
		agree := func(what string, got, want []float64) {
			apart := floats.Distance(got, want, 2)
			if !(apart < 1e-6*(1+floats.Norm(want, 2)+math.Abs(g.Score().Loss))) {
				t.Fatalf("%s\n%s is %v, want %v", text, what, got, want)
			}
		}

		got, want, squares := gradient(w), make([]float64, dim), 0.0
		for i, row := range batch.Rows {
			own, differences := make([]float64, dim), make([]float64, dim)
			for j := range dim {
				axis := make([]float64, dim)
				axis[j] = weights[i]
				differences[j] = slopeOf(func(w []float64) []float64 {
					return []float64{p.Score(w, []int32{row}).Loss}
				}, w, axis)[0]
			}
			g.(objective.Separable).AddRow(own, i)
			agree(fmt.Sprint("the gradient of row ", i), own, differences)
			floats.AddScaled(want, 1/float64(len(weights)), differences)
			squares += floats.Dot(differences, differences)
		}
		agree("the gradient", got, want)
		agree("the root of the sum of squares", []float64{math.Sqrt(g.SumSquares())}, []float64{math.Sqrt(squares)})

		curvature := p.NewCurvature()
		curvature.(objective.WeightedCurvature).AtBatch(w, batch)
		curvature.Times(got, v)
		agree("the Hessian's product", got, slopeOf(gradient, w, v))
	}
}

func function(start, value string) string {
	return "def start(p):\n    return " + start + "\ndef loss(w, p):\n    " + strings.ReplaceAll(value, "\n", "\n    ")
}

func TestTheDerivativeAtAKinkIsZero(t *testing.T) {
	for _, value := range []string{
		"abs(w[0])", "norm(w)", "sqrt(dot(w, w))", "sum(maximum(w, 0))", "sum(minimum(0, w))", "sum(sqrt(abs(w)))",
		"sum(clip(w, 0, 1))",
		"sum(where(w > 0, w * log(w), 0))", "sum(where(w > 1, sqrt(w - 1), 0))", "sum(pow(w, 0))", "3",
	} {
		p := mustProblem(t, function("zeros(2)", "return "+value), problems.Setup{})
		if got := fullGradient(t, p, []float64{0, 0}); !slices.Equal(got, []float64{0, 0}) {
			t.Errorf("%s has the gradient %v", value, got)
		}
	}
}

const logisticFile = `
def start(p):
    return zeros(p.features + 1)
def loss(w, X, y, p):
    return logaddexp(0, (1 - 2 * y) * (matmul(X, w[:-1]) + w[-1]))
`

func TestAFileRunsAsTheSameNetworkDoes(t *testing.T) {
	dense, sparse := twins(600, 6, 2, 0.5)
	for _, set := range []*data.Set{dense, sparse} {
		inGo := setupOn(set, 0)
		inFile := inGo
		inFile.Problem = mustProblem(t, logisticFile, problems.Setup{Data: set})
		for _, method := range []string{
			"sgd:step=0.1", "saga:step=0.1", "svrg:step=0.1,inner=4", "adam:step=0.1", "newton", "lbfgs",
			"sarah:step=0.1",
		} {
			file, network := start(t, inFile, method), start(t, inGo, method)
			near(t, method, advance(t, file, 3), advance(t, network, 3), 1e-9)
			got, want := measure(t, inFile, file), measure(t, inGo, network)
			near(t, method+"'s measures", []float64{got.Objective, got.GradNorm},
				[]float64{want.Objective, want.GradNorm}, 1e-9)
			if want.HasVariance {
				near(t, method+"'s variance", []float64{got.Variance}, []float64{want.Variance}, 1e-8)
			}
			if file.Evals() != network.Evals() {
				t.Errorf("%s is charged %g, and on the network %g", method, file.Evals(), network.Evals())
			}
		}
	}
}

func TestAFunctionsNoiseIsExact(t *testing.T) {
	file := must(problems.Lookup("rosenbrock"))
	for _, noise := range []float64{0, 3} {
		setup := setupOf(must(file.New(problems.Setup{Noise: noise, DataSeed: 4})))
		got := measure(t, setup, start(t, setup, "sgd:step=1e-3,batch=4"))
		near(t, "the value and the slope", []float64{got.Objective, got.GradNorm},
			[]float64{24.2, math.Hypot(215.6, 88)}, 1e-13)
		if want := noise * noise / 4; math.Abs(got.Variance-want) > 1e-9*want {
			t.Errorf("with the noise %g the variance is %g", noise, got.Variance)
		}
	}
	first := func(seed uint64) []float64 {
		return sampleGradient(must(file.New(problems.Setup{Noise: 1, DataSeed: seed})), []float64{1, 1}, 0)
	}
	if !slices.Equal(first(1), first(1)) || slices.Equal(first(1), first(2)) {
		t.Error("the noise does not follow the data's seed")
	}
}

func TestBuiltInProblemsHaveTheLeastThatTheyState(t *testing.T) {
	minimisers := map[string][]float64{
		"rosenbrock": {1, 1}, "saddle": {0, -1}, "double-well": {-1}, "beale": {3, 0.5}, "quadratic": {0, 0},
	}
	for _, file := range problems.BuiltIn() {
		if file.TakesData {
			setup := setupOf(must(file.New(problems.Setup{Data: rowsOf(60, 3)})))
			s := start(t, setup, "lbfgs")
			before := measure(t, setup, s).Objective
			advance(t, s, 10)
			if !(measure(t, setup, s).Objective < 0.6*before) {
				t.Errorf("%s does not descend", file.Name)
			}
			continue
		}
		p := must(file.New(problems.Setup{}))
		least, stated := p.Least()
		at := minimisers[file.Name]
		if got := p.Score(at, []int32{0}).Loss; !stated || got != least || floats.Norm(fullGradient(t, p, at), 2) != 0 {
			t.Errorf("%s states %g, and has %g at %v", file.Name, least, got, at)
		}
		random := rand.New(rand.NewPCG(1, 1))
		for range 500 {
			w := []float64{2 * random.NormFloat64(), 2 * random.NormFloat64()}[:len(at)]
			if p.Score(w, []int32{0}).Loss < least {
				t.Errorf("%s is below its least at %v", file.Name, w)
			}
		}
	}
}

func TestAProblemsOptionsAndStart(t *testing.T) {
	text := "options = {'size': option(2, whole = True), 'tau': 1.5}\nleast = lambda p: p.tau\n" +
		function("p.normal(p.size)", "return p.tau + dot(w, w)")
	p := mustProblem(t, text, problems.Setup{Options: "size=3, tau=4", L2: 2})
	least, _ := p.Least()
	if least != 4 || p.Shape().Dim != 3 || slices.Equal(must(p.InitialWeights(1)), must(p.InitialWeights(2))) {
		t.Errorf("the least is %g, on %d weights", least, p.Shape().Dim)
	}
	near(t, "the gradient with l2", fullGradient(t, p, []float64{1, 2, 3}), []float64{4, 8, 12}, 1e-15)
	got := must(mustProblem(t, text, problems.Setup{Start: []float64{5, 6}}).InitialWeights(1))
	if !slices.Equal(got, []float64{5, 6}) {
		t.Errorf("the start is %v", got)
	}
	for want, setup := range map[string]problems.Setup{
		"size cannot be": {Options: "size=1.5"}, "sise": {Options: "sise=1"},
		"has 2 weights, and the start gives 1": {Start: []float64{1}},
		"takes no data":                        {Data: rowsOf(4, 2)}, "from 0 up": {Noise: -1},
	} {
		if _, err := newProblem(text, setup); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %s", setup, err, want)
		}
	}
}

func TestAProblemsErrorsGiveTheLineAndTheCause(t *testing.T) {
	onRows := func(lines string) string {
		return "def start(p):\n    return zeros(p.features)\ndef loss(w, X, y, p):\n    r = matmul(X, w) - y\n    " +
			strings.ReplaceAll(lines, "\n", "\n    ")
	}
	for text, want := range map[string]string{
		onRows("return mean(r * r)"): "5: " +
			"loss must return a vector with each row's own loss, not one number",
		onRows("return r[:, None]"): "5: " +
			"loss must return a vector with a number for each of the 3 rows, not a 3×1 matrix",
		onRows("return w"): "5: " +
			"loss must return a vector with a number for each of the 3 rows, not a vector of 2",
		onRows("r = r * r"): "5: " +
			"loss must return a vector with a number for each of the 3 rows, not None",
		onRows("z = matmul(w, X)\nreturn z"): "5: cannot multiply a vector of 2 by a 3×2 matrix",
		onRows("return sum(X * r, axis = 1)"): "5: " +
			"a 3×2 matrix and a vector of 3 do not match entry by entry: a vector goes with",
		onRows("return r * r / len(y)"):            "3: a row's loss changes with the other rows",
		onRows("return matmul(X - mean(X, 0), w)"): "3: a row's loss changes with the other rows",
		onRows("z = log(r)\nreturn z"): "5: " +
			"the loss is not finite at the start, since this line takes the logarithm",
		onRows("z = exp(1000 - r)\nreturn z"): "5: " +
			"the loss is not finite at the start, since a number on this line overflows",
		onRows("z = sqrt(-r)\nreturn 2 * z"):   "5: the gradient is not finite at the start",
		onRows("while True:\n    pass"):        "5: this loop has not ended",
		onRows("while True:\n    r = r + 1"):   "5: this loop has not ended",
		onRows("return loss(w, X, y, p)"):      "5: calls are nested more than 50 deep",
		onRows("return zeros((99999, 99999))"): "5: this would take",
		onRows("return r * p.scael"):           "5: p.scael is not defined",
		onRows("return r * p.feature"):         "5: p.feature is not defined: did you mean p.features?",
		onRows("return r + p.normal(len(r))"):  "5: p.normal can only be called from start",
		onRows("p.count = 1"):                  "5: p cannot change",
		function("zeros(2)", "return w * w"):   "4: loss(w, p) must return one number, not a vector of 2",
		function("zeros(2)", "return w[2]"):    "4: there is no item 2 in a vector of 2",
		function("zeros(2)", "z = 1 / w[0]\nreturn z"): "4: " +
			"the loss is not finite at the start, since this line divides by",
		function("eye(2)", "return 0"):                    "2: start must return a vector",
		function("log(zeros(2))", "return 0"):             "2: the starting weights are not finite",
		"least = 'low'\n" + function("[1]", "return 0"):   "1: least must be a number",
		"options = {'n': 1}\n" + function("[1]", "pass"):  `1: the option "n" needs another name`,
		"def loss(w, p):\n    return 0":                   "1: a problem file needs a function start(p)",
		"def loss(w, X, y):\n    return 0":                "1: loss must be def loss(w, X, y, p):",
		"def start(s):\n    pass\ndef step(s):\n    pass": "1: this is a method file",
	} {
		var setup problems.Setup
		if strings.Contains(text, "X, y") {
			setup.Data = rowsOf(20, 2)
		}
		if _, err := newProblem(text, setup); err == nil || !strings.HasPrefix(err.Error(), "f.star:"+want) {
			t.Errorf("%s\n gives %v\n  want %s", text, err, want)
		}
	}
}

func TestTheManualsProblemsDescend(t *testing.T) {
	manual := string(must(os.ReadFile("../docs/problem-files.md")))
	blocks := regexp.MustCompile("(?s)```python\n(.*?)```").FindAllStringSubmatch(manual, -1)
	for _, block := range blocks {
		var given problems.Setup
		if strings.Contains(block[1], "X, y") {
			given.Data = rowsOf(60, 3)
		}
		setup := setupOf(mustProblem(t, block[1], given))
		s := start(t, setup, "lbfgs")
		before := measure(t, setup, s).Objective
		advance(t, s, 10)
		if !(measure(t, setup, s).Objective < before) || len(blocks) < 2 {
			t.Errorf("%s\ndoes not descend", block[1])
		}
	}
}

func TestAProblemThatFailsMidRunStopsItWithTheLine(t *testing.T) {
	for line, want := range map[string]string{
		"fail('too far')": "f.star:5: too far", "while True: pass": "f.star:5: this loop has not ended",
	} {
		setup := setupOf(mustProblem(t, function("[1]", "if w[0] < 0.5:\n    "+line+"\nreturn w[0]"), problems.Setup{}))
		for _, method := range []string{"sgd", "saga", "momentum"} {
			s := start(t, setup, method+":step=0.2")
			if err := s.Run(t.Context(), solvers.Iterations(9)); !strings.HasPrefix(fmt.Sprint(err), want) {
				t.Errorf("%s gives %v, and the fault %v; want %s", method, err, s.Fault(), want)
			}
		}
	}
}

func TestAProblemServesManyGoroutines(t *testing.T) {
	text := "ONES = ones(4)\nTHINGS = {'a': [ONES]}" +
		strings.Replace(logisticFile, "w[:-1]", "THINGS['a'][0] * w[:-1]", 1)
	setup := setupOf(mustProblem(t, text, problems.Setup{Data: rowsOf(700, 4)}))
	end := func() float64 {
		s := start(t, setup, "saga:step=0.1,sampling=importance")
		return setup.Problem.(objective.Scorer).Score(advance(t, s, 50), []int32{1, 2}).Loss +
			measure(t, setup, s).Variance
	}
	ends := make([]float64, 4)
	var all sync.WaitGroup
	for i := range ends {
		all.Go(func() { ends[i] = end() })
	}
	all.Wait()
	if slices.Min(ends) != slices.Max(ends) || ends[0] != end() {
		t.Errorf("the runs end at %v", ends)
	}
}

const twoLayers = `
def start(p):
    return 0.5 * sin(vector([i * i for i in range(1, 5 * p.features + 11)]))
def loss(w, X, y, p):
    W, b, v = reshape(w[:-10], (p.features, 5)), w[-10:-5], w[-5:]
    z = matmul(tanh(matmul(X, W) + b), v)
    return log(1 + exp(-(2 * y - 1) * z))
`

func BenchmarkProblemFile(b *testing.B) {
	network := setupOf(mustProblem(b, twoLayers, problems.Setup{Data: rowsOf(2000, 20)}))
	valley := setupOf(must(must(problems.Lookup("rosenbrock")).New(problems.Setup{Noise: 1})))
	for name, setup := range map[string]solvers.Setup{"network": network, "valley": valley} {
		for _, method := range []string{"adam", "saga"} {
			b.Run(name+"/"+method, func(b *testing.B) {
				advance(b, start(b, setup, method+":step=1e-4,batch=16"), b.N)
			})
		}
		b.Run(name+"/measure", func(b *testing.B) {
			s, meter := start(b, setup, "sgd:step=1e-4"), solvers.NewMeter(setup.Problem, nil)
			for b.Loop() {
				must(meter.Measure(b.Context(), s))
			}
		})
	}
}
