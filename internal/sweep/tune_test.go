package sweep

import (
	"context"
	"errors"
	"slices"
	"testing"

	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
)

// specOf is a race on a built-in set.
func specOf(t testing.TB, source string, methods ...string) config.Spec {
	t.Helper()
	lanes := make([]solvers.Settings, len(methods))
	for i, text := range methods {
		var err error
		if lanes[i], err = solvers.Parse(text); err != nil {
			t.Fatal(err)
		}
	}
	spec := config.Default().WithMethods(lanes...)
	spec.Source = source
	return spec
}

func prepared(t testing.TB, spec config.Spec) (*labs.Lab, config.Spec) {
	t.Helper()
	lab, spec, err := labs.Prepare(t.Context(), spec, labs.Hooks{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(lab.Close)
	return lab, spec
}

// finalObjectives races the spec, and gives each lane's objective for each seed.
func finalObjectives(t *testing.T, spec config.Spec) (objectives [][]float64) {
	t.Helper()
	r := race.New(labs.Hooks{})
	defer r.Close()
	if err := r.Replay(t.Context(), spec); err != nil {
		t.Fatal(err)
	}
	if err := r.Stream(t.Context(), func([]metrics.Record) error { return nil }); err != nil {
		t.Fatal(err)
	}
	frame, err := r.Frame(t.Context(), true)
	if err != nil {
		t.Fatal(err)
	}
	for _, lane := range frame.Lanes {
		var seeds []float64
		for _, run := range lane.Runs {
			seeds = append(seeds, run.Now[metrics.Objective])
		}
		objectives = append(objectives, seeds)
	}
	return objectives
}

func TestTuneMendsBadStepsAndChangesNothingElse(t *testing.T) {
	spec := specOf(t, "demo", "sgd:step=1e-5,batch=4", "sgd:step=500,batch=4", "lbfgs")
	spec.Iters = new(int64(2000))
	lab, spec := prepared(t, spec)
	var shares []float64
	tuned, err := Tune(t.Context(), lab, spec, func(share float64) { shares = append(shares, share) })
	if err != nil {
		t.Fatal(err)
	}
	if tuned[0].String() != tuned[1].String() {
		t.Errorf("the answer depends on the present step: %v and %v", tuned[0], tuned[1])
	}
	for i, lane := range spec.Lanes {
		if got, want := tuned[i].Without("step").String(), lane.Method.Without("step").String(); got != want {
			t.Errorf("lane %d became %s from %s", lane.Number, got, want)
		}
	}
	before, after := finalObjectives(t, spec), finalObjectives(t, spec.WithMethods(tuned...))
	for i := range 2 {
		if !(after[i][0] < before[i][0]/2) {
			t.Errorf("%v reaches %g, and %v reached %g", tuned[i], after[i][0], spec.Lanes[i].Method, before[i][0])
		}
	}
	if !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
		t.Errorf("progress does not rise to 1: %v", shares)
	}
}

func TestTuneStopsWhenCancelled(t *testing.T) {
	lab, spec := prepared(t, specOf(t, "demo", "sgd", "saga"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if tuned, err := Tune(ctx, lab, spec, func(float64) { cancel() }); !errors.Is(err, context.Canceled) ||
		tuned != nil {
		t.Errorf("got %v, %v", tuned, err)
	}
}

func BenchmarkTuneDemo(b *testing.B) {
	lab, spec := prepared(b, config.Default())
	for b.Loop() {
		if _, err := Tune(b.Context(), lab, spec, func(float64) {}); err != nil {
			b.Fatal(err)
		}
	}
}
