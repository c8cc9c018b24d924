package solvers_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"sgdtui/solvers"
)

func TestATraceShowsTheStepThatFollows(t *testing.T) {
	methods := slices.Clone(twinned)
	for _, m := range builtIn() {
		methods = append(methods, m.Name)
	}
	for _, method := range methods {
		settings := must(solvers.Parse(method))
		if settings.Method().Has("step") {
			settings = must(settings.With("step", "0.02"))
		}
		setup := withPenalty(denseSetup(40, 4, 0.01), settings.Method())
		s := start(t, setup, settings.String())
		_, err := solvers.TraceNext(t.Context(), s, 0)
		if errors.Is(err, solvers.ErrNoListing) && settings.Method().Source == "" {
			continue
		}
		var next []float64
		for range 24 {
			trace := must(solvers.TraceNext(t.Context(), s, 2))
			if trace.Fault != nil || len(trace.Cloud) != 2 {
				t.Fatalf("%s at iteration %d: %v", method, trace.K, trace.Fault)
			}
			if next != nil {
				near(t, method+"'s iterate", trace.W, next, 1e-10)
			}
			next = trace.Next
			advance(t, s, 1)
		}
		if !slices.Equal(s.Weights(nil), advance(t, start(t, setup, settings.String()), 24)) {
			t.Errorf("tracing has changed %s", method)
		}
	}
}

func TestTheCloudAgreesWithTheVarianceAndTheGradient(t *testing.T) {
	const draws = 1500
	setup := denseSetup(40, 4, 0.01)
	for _, method := range []string{"sgd", "saga", "svrg", "asgd", "accelerated", "katyusha", "schedule-free"} {
		s := start(t, setup, method+":step=0.3,batch=4")
		advance(t, s, 13)
		trace, spread := must(solvers.TraceNext(t.Context(), s, draws)), 0.0
		truth := fullGradient(t, setup.Problem, trace.At)
		for _, g := range trace.Cloud {
			spread += math.Pow(floats.Distance(g, truth, 2), 2) / draws
		}
		if want := measure(t, setup, s).Variance; !(math.Abs(spread/want-1) < 0.15) {
			t.Errorf("the cloud of %s spreads by %g round the gradient, and the variance is %g", method, spread, want)
		}
	}
}

func TestATraceGivesEachLinesValue(t *testing.T) {
	setup := denseSetup(40, 4, 0.01)
	setup.Sampling = solvers.Cyclic
	s := start(t, setup, compiled(t, `def start(s):
    s.count = 0
def step(s):
    batch = s.sample()
    s.g = s.grad(s.w, batch)
    if s.k > 5:
        s.count = -1
    for i in range(3):
        s.count += i / 2
    s.w = s.w - s.alpha * s.g
    x = 1 / (3 - s.k)
`)+":step=0.5,batch=2")
	w := advance(t, s, 1)
	g := ridgeGradient(setup.Problem, w)
	floats.AddScaled(g, 0.5, sampleGradient(setup.Problem, w, 2))
	floats.AddScaled(g, 0.5, sampleGradient(setup.Problem, w, 3))

	trace := must(solvers.TraceNext(t.Context(), s, 0))
	near(t, "g", trace.G, g, 1e-14)
	shown := trace.Lines[4].Values[0]
	near(t, "the shown g", append(shown.First, shown.Number), append(g[:4:4], floats.Norm(g, 2)), 1e-14)
	for line, want := range map[int]string{
		2: "", 4: "batch=rows 2, 3", 6: "=False", 7: "", 8: "i=2", 9: "s.count=3", 11: "x=1",
	} {
		got := ""
		for _, v := range trace.Lines[line-1].Values {
			got += v.Name + "=" + v.Text
		}
		if got != want || (trace.Lines[line-1].Runs == 0) != (want == "") || trace.Lines[line-1].Body != (line > 2) {
			t.Errorf("line %d shows %+v, want %q", line, trace.Lines[line-1], want)
		}
	}
	advance(t, s, 1)
	trace = must(solvers.TraceNext(t.Context(), s, 5))
	if trace.Fault == nil || !strings.HasSuffix(trace.Fault.Error(), ":11: division by zero") ||
		trace.Lines[8].Runs != 3 {
		t.Errorf("the trace of a step that will fail is %+v", trace)
	}
}
