package solvers_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"sgdtui/solvers"
)

// compiled is the ID of a method file with this text.
func compiled(t testing.TB, text string) string {
	t.Helper()
	m, err := solvers.Compile("test.star", text)
	if err != nil {
		t.Fatal(err)
	}
	return m.ID
}

var twinned = []string{"sgd", "sgd-ds", "prox-sgd", "gd", "asgd", "asgd:start=17", "dynamic:growth=1.08",
	"dynamic:rule=norm", "svrg:inner=7",
	"svrg:inner=7,option=b", "svrg:inner=7,option=c", "saga", "sag", "adam", "adamw", "olbfgs:memory=3"}

// withPenalty gives the setup one if the method takes it.
func withPenalty(setup solvers.Setup, m *solvers.Method) solvers.Setup {
	if m.Prox {
		setup.Penalty = solvers.Penalty{Kind: solvers.L1, Strength: 0.01}
	}
	return setup
}

func TestTwinsRunAsTheirGoMethodsDo(t *testing.T) {
	_, sparse := twins(60, 400, 2, 0.02)
	for _, plain := range []solvers.Setup{denseSetup(60, 5, 0.01), denseSetup(60, 5, 0.01, 4), setupOn(sparse, 0.01)} {
		for _, method := range twinned {
			settings := must(must(solvers.Parse(method)).With("step", "0.05"))
			setup, name := withPenalty(plain, settings.Method()), settings.Method().Name
			inGo := start(t, setup, settings.String())
			twin := start(t, setup, strings.Replace(settings.String(), name, compiled(t, settings.Method().Source), 1))
			_, options, _ := strings.Cut(twin.Settings().String(), ":")
			if name+":"+options != inGo.Settings().String() {
				t.Errorf("%s resolves to %s, and its twin to %s", method, inGo.Settings(), options)
			}
			for range 4 {
				near(t, method+"'s twin", advance(t, twin, 10), advance(t, inGo, 10), 1e-10)
				got, want := measure(t, setup, twin), measure(t, setup, inGo)
				if twin.Evals() != inGo.Evals() {
					t.Errorf("%s is charged %g, and its twin %g", method, inGo.Evals(), twin.Evals())
				}
				sampled := name == "sag" || method == "dynamic:rule=norm"
				if !sampled && (got.VarianceSampled ||
					!(math.Abs(got.Variance-want.Variance) <= 1e-8*want.Variance+1e-25)) {
					t.Errorf("%s has the variance %g, and its twin %+v", method, want.Variance, got)
				}
			}
		}
	}
}

func TestEveryMethodCanBeRead(t *testing.T) {
	for _, m := range builtIn() {
		if m.Summary == "" || m.Paper == "" || m.Source == "" && m.Equations == "" {
			t.Errorf("%s lacks a summary, a paper, or its text", m.Name)
		}
	}
}

// TestVarianceIsThatOfTheFilesOwnEstimate compares with g worked out for each of the n² batches of two.
func TestVarianceIsThatOfTheFilesOwnEstimate(t *testing.T) {
	const n = 12
	setup := denseSetup(n, 3, 0.1, 2)
	for _, c := range []struct {
		lines string
		exact bool
	}{
		{"s.g = 3 * s.grad(s.old, B) + s.w", true},
		{"s.g = s.grad(s.w, B) + 0.7 * (s.w - s.grad(s.old, B))", true},
		{"s.g = -s.grad(s.old, B) + 2 * s.grad(s.w, B) - s.grad(s.w, B) / 2", true},
		{"s.g = 0.5 * s.past.refresh(s.w, B)", true},
		{"f, s.g = s.loss_and_grad(s.w, B)\n    s.x = f", true},
		{"g = s.grad(s.w, B)\n    s.x = g * g\n    s.g = g", true},
		{"s.g = s.grad(s.w, B) * (2 if s.random() < 2 else 1)", false},
		{"s.g = s.grad(s.w, B) - s.grad(1 * s.w, B) + s.grad(s.w)", true},
		{"s.g = 0 * s.w\n    for i in range(4):\n        s.g += s.grad(s.w + i % 2, B) if i < 2 else s.w * s.w", true},
		{"s.g = sign(s.grad(s.w, B))", false},
		{"s.g = s.grad(s.w, B)\n    if norm(s.g) > 0.5:\n        s.g = 0.5 * s.g / norm(s.g)", false},
		{"g = s.grad(s.w, B)\n    s.g = min(1, 0.5 / norm(g)) * g", false},
		{"f, g = s.loss_and_grad(s.w, B)\n    s.g = f * g", false},
		{"s.g = s.grad(s.w - s.grad(s.w, B), B)", false},
		{"s.g = s.grad(s.w, B[:1])", false},
		{"s.g = s.grad(s.w, B) + s.grad(s.old, B) + s.grad(0 * s.w, B)", false},
		{"s.g = s.hessp(s.w, s.old, B)", false},
	} {
		id := compiled(t, "options = {'pair': -1}\ndef start(s):\n"+
			"    s.past, s.old, s.w = s.table(s.w), s.w, s.w / 2\n"+
			"def step(s):\n    if s.k == 1:\n        return\n"+
			"    B = s.sample() if s.pair < 0 else [s.pair // s.n, s.pair % s.n]\n    "+c.lines+"\n    s.w = s.g\n")
		after := func(pair int) *solvers.Solver {
			s := start(t, setup, fmt.Sprintf("%s:step=1,tau=1,batch=2,pair=%d", id, pair))
			advance(t, s, 1)
			return s
		}
		mean, squares := make([]float64, len(setup.Start)), 0.0
		for i := range n * n {
			g := advance(t, after(i), 1)
			floats.AddScaled(mean, 1.0/(n*n), g)
			squares += floats.Dot(g, g) / (n * n)
		}
		want, got, tolerance := squares-floats.Dot(mean, mean), measure(t, setup, after(-1)), 1e-9
		if !c.exact {
			tolerance = 0.5 // of 16 draws or more
		}
		if !got.HasVariance || got.VarianceSampled == c.exact ||
			!(math.Abs(got.Variance-want) <= tolerance*want+1e-14) {
			t.Errorf("%s\n gives %g, sampled %v; want %g", c.lines, got.Variance, got.VarianceSampled, want)
		}
	}
	without := start(t, setup, compiled(t, "def step(s):\n    s.w = s.w - s.grad(s.w, s.sample())")+":step=1")
	if got := measure(t, setup, without); got.HasVariance || !math.IsNaN(got.Variance) {
		t.Errorf("a file with no g has the variance %g", got.Variance)
	}
}

func TestRandomNumbersAreVariance(t *testing.T) {
	setup := denseSetup(60, 3, 0.1)
	for g, want := range map[string]float64{
		"s.normal()": 4, "0 * s.w + s.random()": 4.0 / 12, "s.grad(s.w) + 3 * s.normal()": 36,
	} {
		id, mean := compiled(t, "def step(s):\n    s.sample()\n    s.g = "+g+"\n    s.w = s.w"), 0.0
		const seeds = 50
		for setup.Seed = 0; setup.Seed < seeds; setup.Seed++ {
			got := measure(t, setup, start(t, setup, id+":step=1"))
			mean += got.Variance / seeds
			if !got.VarianceSampled {
				t.Fatalf("%s measures %+v", g, got)
			}
		}
		if math.Abs(mean-want) > 0.08*want {
			t.Errorf("%s has the variance %g, want %g", g, mean, want)
		}
	}
}

func TestASampledVarianceErrsAnewOnEachSeedAndRow(t *testing.T) {
	setup := denseSetup(60, 3, 0.1)
	id := compiled(t, "def step(s):\n    g = s.grad(s.w, s.sample())\n    s.g = g * min(1, 1e9 / norm(g))\n"+
		"    s.w = s.w")
	want, mean, seen := measure(t, setup, start(t, setup, "sgd:step=1,batch=1")).Variance, 0.0, map[float64]bool{}
	for setup.Seed = 0; setup.Seed < 20; setup.Seed++ {
		s := start(t, setup, id+":step=1,batch=1")
		for range 5 {
			got := measure(t, setup, s).Variance
			mean, seen[got] = mean+got/100, true
			advance(t, s, 1)
		}
	}
	if len(seen) != 100 || math.Abs(mean-want) > 0.04*want {
		t.Errorf("100 rows give %d values with the mean %g, want %g", len(seen), mean, want)
	}
}

func TestMeasuringDoesNotCopyTheState(t *testing.T) {
	const listed = `
def start(s):
    s.t, s.m = [0 * s.w for i in range(s.n)], 0 * s.w
def step(s):
    i = s.sample(1)[0]
    g = s.grad(s.w, [i])
    old, s.t[i] = s.t[i], g
    s.g = g - old + s.m
    s.m += (g - old) / s.n
    s.w = s.w - s.alpha * s.g`
	bytes := func(rows int) uint64 {
		setup := denseSetup(rows, 3, 0)
		s, unmeasured := start(t, setup, compiled(t, listed)+":step=0.1,batch=1"),
			start(t, setup, compiled(t, listed)+":step=0.1,batch=1")
		advance(t, s, 5)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		measure(t, setup, s)
		runtime.ReadMemStats(&after)
		if !slices.Equal(advance(t, s, 200), advance(t, unmeasured, 205)) {
			t.Error("measuring has changed the run")
		}
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := bytes(50), bytes(2000); many > 2*few {
		t.Errorf("a measurement allocates %d bytes with 50 vectors, and %d with 2,000", few, many)
	}
}

func TestAFirstNaNIsTracedToItsLine(t *testing.T) {
	for line, cause := range map[string]string{
		"s.v = s.v / sqrt(s.v)": "divides by an entry that is 0", "s.v = sqrt(s.v - 1)": "square root",
		"s.v = s.v + sqrt(-1)": "square root",
		"s.v = log(s.v)":       "logarithm", "s.v = pow(s.v, -0.5)": "negative power",
	} {
		for _, features := range []int{3, 5000} {
			id := compiled(t, "def start(s):\n    s.v = 0 * s.w\ndef step(s):\n    s.w = s.w + 1 + s.v / 2\n"+
				"    if s.k == 3:\n        "+line)
			s := start(t, denseSetup(2, features, 0), id+":step=1")
			before := advance(t, s, 3)
			err := s.Step(t.Context())
			if err == nil || !strings.HasPrefix(err.Error(), "test.star:6:") || !strings.Contains(err.Error(), cause) ||
				!slices.Equal(s.Weights(nil), before) {
				t.Errorf("%s gives %v, and the weights %v", line, err, s.Weights(nil)[:2])
			}
		}
	}
	s := start(t, denseSetup(20, 3, 0),
		compiled(t, "def step(s):\n    s.w = 1e200 * s.grad(s.w) / (1 + 0 * s.w) + 1e200 * s.w")+":step=1")
	err := s.Run(t.Context(), solvers.Iterations(9))
	if !errors.Is(err, solvers.ErrDiverged) || s.Fault() != nil || !s.Diverged() {
		t.Errorf("an overflow gives the fault %v", s.Fault())
	}
}

func TestRowsThatAFileDrawsItselfHaveAVariance(t *testing.T) {
	setup := denseSetup(60, 3, 0.1)
	own := start(t, setup, compiled(t,
		"def step(s):\n    s.g = s.grad(s.w, [floor(s.random() * s.n)])\n    s.w -= s.alpha * s.g")+":step=0.1,batch=1")
	got, want := measure(t, setup, own), measure(t, setup, start(t, setup, "sgd:step=0.1,batch=1")).Variance
	if !got.VarianceSampled || !(math.Abs(got.Variance-want) < 0.3*want) {
		t.Errorf("the variance is %g, sampled %v; SGD's is %g", got.Variance, got.VarianceSampled, want)
	}
}

func TestAFileThatIgnoresItsStepStaysAtItsGuessLessTheMargin(t *testing.T) {
	id := compiled(t, "hints = {'guess': 0.25}\ndef step(s):\n    s.w -= 0.1 * s.grad(s.w, s.sample())")
	if s := start(t, denseSetup(60, 3, 0.01, 3), id); s.StepSize() != 0.12 {
		t.Errorf("the search ends at %s", s.Settings())
	}
}

func TestACloneCountsWhatItsFileHolds(t *testing.T) {
	s := start(t, denseSetup(20, 2, 0), compiled(t, "def step(s):\n    s.w, s.past = s.w, [0] * 100000")+":step=1")
	advance(t, s, 1)
	if s.Clone().Footprint() < 8*100000 {
		t.Errorf("a list of 100,000 counts as %d bytes", s.Clone().Footprint())
	}
}

func TestBuiltInFilesHaveExactVariances(t *testing.T) {
	setup := denseSetup(60, 4, 0.01, 3)
	for _, m := range builtIn() {
		if m.Source == "" || m.NeedsPenalty {
			continue
		}
		s := start(t, setup, must(m.Defaults().Apply(map[bool]string{true: "step=0.01"}[m.Has("step")])).String())
		advance(t, s, 3)
		got := measure(t, setup, s)
		if !got.HasVariance || got.VarianceSampled != (m.Name == "sam" || m.Name == "kfac") {
			t.Errorf("%s measures %+v", m.Name, got)
		}
	}
}

func TestAFileThatDoesNotLoadFaultsAtOnce(t *testing.T) {
	const (
		power = "options = {'beta': 0.5, 'way': option('up', words = ['up', 'down'])}\n" +
			"def step(s):\n    s.w = s.w ** 2"
		schedule = "'beta', 'way', 'down'\noptions = {'schedule': 'slow'}\ndef step(s):\n    s.w = s.w"
	)
	for text, want := range map[string]string{
		power: "bob.star:3: there is no **", schedule: `bob.star:2: options: schedule cannot be "slow"`,
	} {
		m, err := solvers.Compile("bob.star", text)
		s := start(t, denseSetup(20, 2, 0), m.ID+":beta=0.1,way=down")
		if err == nil || !strings.HasPrefix(err.Error(), want) ||
			s.Advance(t.Context(), solvers.Iterations(5)) != nil || fmt.Sprint(s.Fault()) != err.Error() {
			t.Errorf("the error is %v and the fault %v, want %s", err, s.Fault(), want)
		}
	}
}

func TestAFileIsTheSameHoweverItWasSaved(t *testing.T) {
	text := must(solvers.Lookup("momentum")).Source
	wide := "\xff\xfe"
	for _, r := range text {
		wide += string([]byte{byte(r), byte(r >> 8)})
	}
	for _, saved := range []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), wide} {
		if compiled(t, saved) != compiled(t, text) {
			t.Errorf("%.20q is another method", saved)
		}
	}
	if compiled(t, text+"#") == compiled(t, text) {
		t.Error("an edit keeps the ID")
	}
}

func TestTheManualsFilesDescend(t *testing.T) {
	setup, count := denseSetup(120, 5, 0.01), 0
	manual := string(must(os.ReadFile("../docs/method-files.md"))) + string(must(os.ReadFile("../docs/guide.md")))
	for _, block := range regexp.MustCompile("(?s)```python\n(.*?)```").FindAllStringSubmatch(manual, -1) {
		if !strings.Contains(block[1], "def step") {
			compiled(t, block[1]+"def step(s):\n    s.w = s.w\n")
			continue
		}
		s := start(t, setup, compiled(t, block[1]))
		before := measure(t, setup, s).Objective
		advance(t, s, 300)
		if !(measure(t, setup, s).Objective < 0.6*before) {
			t.Errorf("%s\ndoes not descend", block[1])
		}
		count++
	}
	if count < 2 {
		t.Errorf("the manual has %d whole files", count)
	}
}

func TestNormalNumbersAreStandard(t *testing.T) {
	s := start(t, denseSetup(2, 4000, 0), compiled(t, "def step(s):\n    s.w = s.normal()")+":step=1")
	w := advance(t, s, 1)
	size := float64(len(w))
	mean, square := floats.Sum(w)/size, floats.Dot(w, w)/size
	if math.Abs(mean) > 0.05 || math.Abs(square-1) > 0.07 || slices.Equal(w, advance(t, s, 1)) {
		t.Errorf("the mean is %g and the mean square %g", mean, square)
	}
}
