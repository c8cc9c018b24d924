package sweep

import (
	"math"
	"slices"
	"strings"
	"testing"

	"sgdtui/solvers"
)

// valuesTried gives each lane's different values of an option, in order.
func valuesTried(t *testing.T, o *Outcome, key string) map[int][]float64 {
	t.Helper()
	values := map[int][]float64{}
	for _, r := range o.Results {
		settings, err := solvers.Parse(r.Settings)
		if err != nil {
			t.Fatal(err)
		}
		values[r.Lane] = slices.Compact(slices.Sorted(slices.Values(append(values[r.Lane], settings.Number(key)))))
	}
	return values
}

func TestARangeHasTheScaleThatSuitsIt(t *testing.T) {
	for _, c := range []struct {
		low, high float64
		whole     bool
		middle    float64
	}{
		{1e-6, 1e-2, false, 1e-4}, {0.9, 0.999, false, 0.99}, {0.2, 0.6, false, 0.4},
		{1, 100, true, 10}, {2, 6, true, 4},
		{0.07, 0.7, false, 0.221},     // a decade, though the quotient rounds below 10
		{1, 9.9999999985, false, 5.5}, // and just short of one
	} {
		if got := valueAt(0.5, c.low, c.high, c.whole); got != c.middle {
			t.Errorf("halfway from %g to %g is %g, want %g", c.low, c.high, got, c.middle)
		}
	}
}

func TestAGridKeyMayBelongToOneMethod(t *testing.T) {
	plan := smallPlan(t, "momentum", "rmsprop")
	plan.Race.Epochs, plan.Grid = 1, gridOf(t, "momentum.beta=0.5..0.99", "step=0.1")
	betas := valuesTried(t, runPlan(t, plan), "beta")
	if own := betas[1]; len(own) != 8 || own[0] < 0.5 || own[0] > 0.75 || own[7] > 0.99 || own[7] < 0.98 {
		t.Errorf("momentum tried %v", own)
	}
	if len(betas[2]) != 1 {
		t.Errorf("rmsprop tried %v", betas[2])
	}
}

func TestAMethodWithNoStepGetsAsManyRuns(t *testing.T) {
	plan := smallPlan(t, "saga", "newton")
	plan.Race.Epochs = 3
	runs := map[int]float64{}
	for _, r := range runPlan(t, plan).Results {
		if r.Stage == Tuning {
			runs[r.Lane]++
		}
	}
	if math.Abs(runs[2]/runs[1]-1) > 0.1 {
		t.Errorf("saga had %g runs and newton %g", runs[1], runs[2])
	}
}

func TestABestValueOnAnEdgeIsReported(t *testing.T) {
	// With so small a step, the more momentum the better.
	for values, want := range map[string]bool{"0,0.5,0.9": true, "0,0.9,0.99999": false} {
		plan := smallPlan(t, "momentum:schedule=fixed")
		plan.Grid = gridOf(t, "step=0.02", "beta="+values)
		cautions := strings.Join(runPlan(t, plan).Cautions(), "\n")
		if strings.Contains(cautions, "the beta of momentum #1 is on the edge") != want {
			t.Errorf("with beta=%s: %s", values, cautions)
		}
	}
}
