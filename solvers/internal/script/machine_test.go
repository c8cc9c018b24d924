package script

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"sgdtui/solvers/engine"

	"gonum.org/v1/gonum/floats"
)

// long is a length that takes the tape, and ends in a part of a block.
const long = longVector + 13

// randomStep writes statements that shuffle vectors among variables, the state, a list and a helper.
func randomStep(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	place := func() string { return pick("a", "b", "s.u", "s.v", "s.w", "s.l[0]") }
	var formula func(depth int) string
	formula = func(depth int) string {
		if depth == 0 {
			return place()
		}
		form := pick("(X + Y)", "(0.5 * X - Y / 3)", "tanh(X * Y)", "(X / (2 + abs(Y)))", "sqrt(4 * abs(X) + 1)", "-X",
			"(1 - X)", "(3 / (1 + pow(X, 2)))",
			"maximum(X, -Y)", "minimum(0.5, X)", "(0 * X + Y)", "helper(s, X, Y)", "(X + read(Y))", "exp(-abs(X))",
			"pow(1 + abs(X), 0.3)", "log(2 + sin(X) * cos(Y))")
		return strings.NewReplacer("X", formula(depth-1), "Y", formula(random.IntN(depth))).Replace(form)
	}
	text := `
def start(s):
    s.u, s.v, s.l = s.w, 2 * s.w, [s.w - 1]
def helper(s, x, y):
    for _ in range(2):
        x, s.u = tanh(x + s.u), y - x
    return x
def step(s):
    a, b = s.w, s.u + 1
`
	for range 8 {
		text += "    " + pick("", "", "for _ in range(2): ") + place() + " = " + formula(random.IntN(4)) + "\n"
	}
	return text + "    s.w = tanh(s.w + a - b + s.u + s.v + s.l[0])\n"
}

// The same text runs on numbers, one entry at a time, where nothing is recycled or held back.
func TestVectorsActAsTheirEntriesDo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		text := randomStep(random)
		onVectors := text + "def read(x):\n    return x if norm(x) >= 0 else None\n"
		short, taped := mustBegin(t, onVectors, 5).after(t, 3), mustBegin(t, onVectors, long).after(t, 3)
		if !slices.Equal(short, taped[:5]) {
			t.Fatalf("%s\nshort vectors give %v, long ones %v", text, short, taped[:5])
		}
		for _, j := range []int{0, blockSize + 1, long - 1} {
			onNumbers := strings.NewReplacer("s.w", "s.x", "def start(s):",
				fmt.Sprintf("def start(s):\n    s.x = %v", startAt(long)[j])).Replace(text)
			want := mustBegin(t, onNumbers+"    s.w = 0 * s.w + s.x\ndef read(x):\n    return x\n", 1).after(t, 3)[0]
			if !(math.Abs(taped[j]-want) < 1e-9) {
				t.Fatalf("%s\nentry %d is %v, want %v", text, j, taped[j], want)
			}
		}
	}
}

func TestMatrices(t *testing.T) {
	r := mustBegin(t, `
def step(s):
    A = outer(vector([1, 2]), vector([1, 10, 100])) - 1
    B = matmul(2 * A, A.T) + eye(2)
    x = matmul(B, vector([1, -1]))
    y = matmul(vector([1, 1]), A)
    s.w = vector([B[0][0], B[0][1], B[1][1], x[0], x[1], y[2], A.T[2][0],
        A.shape[1], len(A), sum(-A), sum([1, 2.5]), sum(sign(-3 * y))])
`, 12)
	got, want := r.after(t, 1), []float64{19765, 39744, 79927, -19979, -40183, 298, 99, 3, 2, -327, 3.5, -3}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPowersMatchTheLibrary(t *testing.T) {
	for _, x := range []float64{0, 0.1, 0.9, 0.999, 1, 2, -0.5} {
		for _, y := range []float64{0, 1, 2, 37, 0.5, -3, 5000, 300000, 1e15} {
			got, want := power(x, y), math.Pow(x, y)
			if got != want && !(math.IsNaN(got) && math.IsNaN(want)) && !(want < 1e-300 && got < 1e-300) {
				t.Errorf("power(%v, %v) = %v, want %v", x, y, got, want)
			}
		}
	}
}

const adam = `
def start(s):
    s.m, s.v = 0 * s.w, 0 * s.w
def step(s):
    s.g = s.grad(s.w, s.sample())
    s.m = 0.9 * s.m + 0.1 * s.g
    s.v = 0.999 * s.v + 0.001 * s.g * s.g
    s.w = s.w - s.alpha * s.m / (sqrt(s.v) + 1e-8)
`

func TestSteadyStepsDoNotAllocate(t *testing.T) {
	for _, dim := range []int{5, long} {
		r := mustBegin(t, adam, dim)
		r.after(t, 3)
		if count := testing.AllocsPerRun(5, func() { _ = r.steps(5) }); count > 0 {
			t.Errorf("five steps on %d weights allocate %g times", dim, count)
		}
	}
}

func TestALoopRecyclesItsVectors(t *testing.T) {
	for body, vectors := range map[string]int{"s.w = s.w + s.w * s.w / 1e6": 10, "s.w, _ = [s.w + 1, s.w * s.w]": 20} {
		r := mustBegin(t, inStep("for _ in range(500):\n    "+body), long)
		r.after(t, 2)
		if r.ownedBytes() > vectors*8*long {
			t.Errorf("%s has left %d bytes", body, r.ownedBytes())
		}
	}
}

func TestALongListIsSeldomSearched(t *testing.T) {
	const steps = 500
	r := mustBegin(t, "def start(s):\n    s.count = [0] * 100000\ndef step(s):\n    s.w = [s.w + 1][0]\n", 1000)
	r.after(t, steps)
	if r.sweeps > steps+2 { // each step ends with one
		t.Errorf("%d steps took %d sweeps", steps, r.sweeps)
	}
}

func TestListsKeepTheirVectorsAndGiveBackTheRest(t *testing.T) {
	r := mustBegin(t, `
def constant(x):
    return lambda: x
def start(s):
    s.window, s.named, s.first = [s.w + k for k in range(3)], {"all": [(s.w + 7,)]}, constant(s.w + 9)
def step(s):
    s.window = s.window[1:] + [s.window[-1] + 1]
    s.w = [s.window[0] - s.named["all"][0][0], s.w + 5][0] + s.first()
`, long)
	var buffers []*float64
	for k := 1.0; k <= 40; k++ {
		if got, want := r.after(t, 1)[long-1], startAt(long)[long-1]+k+2; math.Abs(got-want) > 1e-12 {
			t.Fatalf("after %g steps the last weight is %g, want %g", k, got, want)
		}
		for _, a := range r.listed {
			if !slices.Contains(buffers, &a.data[0]) {
				buffers = append(buffers, &a.data[0])
			}
		}
	}
	if len(buffers) < 5 || len(buffers) > 20 {
		t.Errorf("40 steps that list 3 vectors each have used %d buffers", len(buffers))
	}
}

func TestDecayingMomentsNeverTurnSubnormal(t *testing.T) {
	for _, decay := range []string{"0.5 * s.w", "0.5 * s.w + 0 * s.w"} {
		r := mustBegin(t, inStep("s.w = "+decay), 3)
		for range 1100 {
			if x := r.after(t, 1)[0]; x != 0 && x < 0x1p-1022 {
				t.Fatalf("%s has reached %g", decay, x)
			}
		}
	}
}

// hoarder keeps every kind of state, changes it in every way, and folds it all into w.
const hoarder = `
def start(s):
    s.l, s.d, s.rows, s.past = [s.w, 2 * s.w, 3 * s.w], {"a": 1}, s.sample(), s.table(s.w)
    s.alias = [s.l]
    counts = [0]
    def count():
        counts[0] += 1
        return counts[0]
    s.count, s.add = count, s.l.append
def step(s):
    s.l[1] = s.l[0] + s.grad(s.w, s.rows)
    s.l.pop()
    s.add(s.w)
    s.l.insert(0, s.l.pop(1))
    s.d[s.k] = (lambda: s.count())()
    s.d["a"] += s.d.pop(s.k - 2, 0)
    if s.k % 3 == 0:
        s.rows = s.sample()
    s.sample()
    s.w = tanh(s.w + sum(s.alias[0]) / sum(s.d.values()) + s.past.mean / 100)
    for i in range(300):
        s.l[2] = s.l[2] if i else s.w
        if i % 100 == 0:
            s.past.refresh(s.w, [0])
    s.random()
    for _ in range(6000):
        pass
`

func TestACancelledStepLeavesTheStateAsItWas(t *testing.T) {
	for _, dim := range []int{3, long} {
		want, r := mustBegin(t, hoarder, dim).after(t, 7), mustBegin(t, hoarder, dim)
		for range 7 {
			before := slices.Clone(r.Weights())
			ctx, cancel := context.WithCancel(t.Context())
			r.host.ctx, r.host.onRandom, r.copiesTables = ctx, cancel, true
			if err := r.steps(1); !errors.Is(err, context.Canceled) || !slices.Equal(r.Weights(), before) {
				t.Fatalf("the cancelled step gives %v", err)
			}
			r.host.ctx = t.Context()
			r.after(t, 1)
		}
		if !slices.Equal(r.Weights(), want) {
			t.Errorf("on %d weights the run ends elsewhere", dim)
		}
	}
}

func TestOnlyAQuickStepCommitsToItsTable(t *testing.T) {
	for turns, commits := range map[int]bool{1: true, 100000: false} {
		r := mustBegin(t, fmt.Sprintf("def start(s):\n    s.t = s.table(s.w)\ndef step(s):\n"+
			"    for _ in range(%d):\n        s.w = s.t.refresh(s.w, [0])", turns), 3)
		r.after(t, 2)
		if r.host.committed != commits {
			t.Errorf("with %d refreshes a step, committed is %v", turns, r.host.committed)
		}
	}
}

func TestClonesProbesAndTracesLeaveTheRunAlone(t *testing.T) {
	for _, dim := range []int{3, long} {
		want, r := mustBegin(t, hoarder, dim).after(t, 8), mustBegin(t, hoarder, dim)
		for range 4 {
			scratch := bowl{ctx: t.Context(), k: r.host.k, next: r.host.next}
			trace := &engine.Trace{Lines: make([]engine.TraceLine, strings.Count(hoarder, "\n")+1)}
			r.Trace(&scratch, trace)
			if _, err := r.Probe(&scratch); err != nil || !slices.Equal(r.after(t, 1), trace.Next) {
				t.Fatalf("the trace shows another step: %v, %v", trace.Fault, err)
			}
		}
		kept, host := r.Clone(), bowl{ctx: t.Context(), k: r.host.k, next: r.host.next}
		var all sync.WaitGroup
		for _, next := range []func() *Machine{func() *Machine { return r.Machine }, kept.Clone, kept.Clone} {
			all.Go(func() {
				if c := (&run{next(), host}); c.steps(4) != nil || !floats.Same(c.Weights(), want) {
					t.Errorf("on %d weights a run or its clone ends elsewhere", dim)
				}
			})
		}
		all.Wait()
	}
}
