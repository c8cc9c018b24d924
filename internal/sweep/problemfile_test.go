package sweep

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sgdtui/themes"
)

// sunkenPlan sweeps a bowl whose least value is −5.
func sunkenPlan(t *testing.T, least string) Plan {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bowl.star")
	text := least +
		"\ndef start(p):\n    return vector([1, 1])\ndef loss(w, p):\n    return w[0]*w[0] + 2*w[1]*w[1] - 5\n"
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	plan := smallPlan(t, "gd:schedule=fixed,step=0.01", "gd:schedule=fixed")
	var err error
	if plan.Race, err = plan.Race.WithProblem(path); err != nil {
		t.Fatal(err)
	}
	plan.Race.Samples, plan.Race.Epochs, plan.Grid = 10, 2, gridOf(t, "step=0.05,0.3,0.45")
	return plan
}

func TestNegativeLossesAreTunedAndRankedOnAnyRunner(t *testing.T) {
	// Two steps of 0.3 leave (0.4², 0.2²), and two of 0.01 leave (0.98², 0.96²).
	best, slow := math.Pow(0.4, 4)+2*math.Pow(0.2, 4), math.Pow(0.98, 4)+2*math.Pow(0.96, 4)
	for least, runner := range map[string]Runner{"": Local{}, "least = -5": inTasks{2}} {
		o, err := tryPlan(t.Context(), sunkenPlan(t, least), runner)
		if err != nil {
			t.Fatal(err)
		}
		for i, gap := range []float64{best, slow} {
			s := o.Standings[i]
			if s.Rank != i+1 || math.Abs(s.Objective.Low-(gap-5)) > 1e-12 || s.Converged() {
				t.Errorf("%q: %s has rank %d and ends at %v", least, s.Settings, s.Rank, s.Objective)
			}
			if least != "" && !(math.Abs(s.Gap.Mean-gap) < 1e-12) {
				t.Errorf("%s has the gap %g, want %g", s.Settings, s.Gap.Mean, gap)
			}
		}
		panel := o.Sensitivity(themes.Print())
		if drawn := slices.Min(panel.Curves[1].Y); least == "" && (panel.Y.Log || math.Abs(drawn-(best-5)) > 1e-12) {
			t.Errorf("the best step is drawn at %g", drawn)
		}
	}
}

func TestATargetMayBeNegativeButNoGapMay(t *testing.T) {
	plan := sunkenPlan(t, "")
	plan.Reach = new(-4.7) // one step of 0.3 leaves 0.4² + 2·0.2² = 0.24 above −5
	if o := runPlan(t, plan); o.lane(2).EpochsToTarget != 1 || o.lane(1).EpochsToTarget != inf {
		t.Errorf("the ranking is %q", o.summary())
	}
	plan.Race = sunkenPlan(t, "least = -5").Race
	_, err := tryPlan(t.Context(), plan, Local{})
	if err == nil || !strings.Contains(err.Error(), "--reach cannot be") {
		t.Errorf("with a least value: %v", err)
	}
}

func TestAWrongLeastStopsASweep(t *testing.T) {
	_, err := tryPlan(t.Context(), sunkenPlan(t, "least = -4"), Local{})
	if err == nil || !strings.Contains(err.Error(), "states least = -4, but a run reached") {
		t.Errorf("got %v", err)
	}
}
