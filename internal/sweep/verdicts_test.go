package sweep

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// generated is a sweep on a table whose rows, features and then the class, come from row.
func generated(t *testing.T, rows int, row func(r *rand.Rand) []any, methods ...string) Plan {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for i := range rows {
		cells := row(random)
		if i == 0 {
			for j := range len(cells) - 1 {
				fmt.Fprintf(&text, "x%d,", j)
			}
			text.WriteString("class\n")
		}
		text.WriteString(strings.ReplaceAll(fmt.Sprintln(cells...), " ", ","))
	}
	spec := specOf(t, filepath.Join(t.TempDir(), "generated.csv"), methods...)
	if err := os.WriteFile(spec.Source, []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	spec.Seeds = 3
	return Plan{Race: spec, Metric: Objective, Folder: t.TempDir()}
}

// noisyRow has a class that its features only partly explain.
func noisyRow(features int) func(*rand.Rand) []any {
	return func(r *rand.Rand) (cells []any) {
		score := r.NormFloat64()
		for j := range features {
			x := r.NormFloat64()
			cells = append(cells, x)
			score += x / float64(j+1)
		}
		return append(cells, score > 0)
	}
}

func TestSAGsBestStepIsFoundBeyondItsFirstDip(t *testing.T) {
	// Categories that decide the class leave a loss that is far flatter at its minimum than at the start.
	plan := generated(t, 1500, func(r *rand.Rand) (cells []any) {
		kind := r.IntN(12)
		for j := range 10 {
			value := (kind*(j+1) + j) % 5
			if r.IntN(4) == 0 && j > 2 {
				value = r.IntN(5)
			}
			cells = append(cells, string(rune('p'+value)))
		}
		return append(cells, kind%5 < 2)
	}, "sag:schedule=fixed")
	plan.Race.Validation, plan.Race.Epochs = new(0.0), 50
	o := runPlan(t, plan)
	s := o.lane(1)
	if s.Gap.Mean > 1e-9 {
		t.Errorf("%v ends at a gap of %g", s.Settings, s.Gap.Mean)
	}
	dips := 0
	for i := 1; i+1 < len(s.Sensitivity); i++ {
		if at := s.Sensitivity[i]; at.Step < s.Settings.Number("step")/16 &&
			at.Loss < s.Sensitivity[i-1].Loss && at.Loss < s.Sensitivity[i+1].Loss {
			dips++
		}
	}
	if dips == 0 {
		t.Errorf("the problem has no dip to be caught in: %v", s.Sensitivity)
	}
}

func TestSGDWinsOnceItsStepDecays(t *testing.T) {
	plan := generated(t, 400, noisyRow(6), "sgd", "sgd:schedule=fixed", "adagrad:schedule=fixed")
	plan.Race.Hidden, plan.Race.L2, plan.Race.Seeds = "8", new(0.01), 10
	plan.Race.Batch, plan.Race.Epochs = 2, 10
	o := runPlan(t, plan)
	tuned := o.Standings[0]
	if tuned.Lane != 1 || slices.Contains(tuned.TiedWith, 2) {
		t.Errorf("the ranking is %q", o.summary())
	}
	if last := tuned.Settings.Schedule(); last.At(tuned.results[0].Iterations) > 1e-4*last.Step {
		t.Errorf("the step of %v does not end at 0", tuned.Settings)
	}
}

func TestMomentumLearnsFromUnscaledFeatures(t *testing.T) {
	// Nearly every step kills the units, and leaves the network at chance.
	plan := generated(t, 300, func(r *rand.Rand) []any {
		kind := r.IntN(3)
		measure := func(spread float64, means ...float64) float64 { return means[kind] + spread*r.NormFloat64() }
		return []any{measure(3, 39, 49, 47), measure(1, 18, 18, 15), measure(6, 190, 196,
			217), measure(400, 3700, 3700, 5100), 2007 + r.IntN(3), fmt.Sprint("kind", kind)}
	}, "momentum")
	plan.Race.Hidden, plan.Race.Scale = "16", "none"
	if s := runPlan(t, plan).lane(1); s.Objective.Mean > 0.9*math.Log(3) || s.Settings.Number("step") > 1e-5 {
		t.Errorf("%v ends at %g, and chance is %g", s.Settings, s.Objective.Mean, math.Log(3))
	}
}

func TestAdamsThatDifferOnlyInEpsTie(t *testing.T) {
	// A smaller eps makes a slightly longer step, which is ahead on every seed in the seventh digit.
	var adams []string
	for i := range 8 {
		adams = append(adams, fmt.Sprintf("adam:eps=%de-8", i+1))
	}
	plan := generated(t, 100, noisyRow(3), adams...)
	plan.Race.Seeds, plan.Race.Epochs, plan.Grid = 10, 5, gridOf(t, "step=0.003")
	if o := runPlan(t, plan); o.separatesAny() {
		t.Errorf("the ranking is %q", o.summary())
	}
}
