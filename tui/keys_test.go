package tui

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sgdtui/internal/race"
	"sgdtui/internal/race/autosave"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/tui/view"
)

func paused(t *testing.T, source string, methods ...string) *driver {
	return drive(t, Options{Spec: specOf(t, source, methods...), Paused: true}, 120, 36)
}

func (d *driver) weights(lane int) []float64 { return d.Frame.Lanes[lane].Runs[0].Weights }

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestFirstViewIsWholeAtTheSmallestSize(t *testing.T) {
	d := drive(t, Options{Spec: config.Default(), Paused: true}, view.MinWidth, view.MinHeight)
	d.keys("...")
	d.shows("demo", "seed 5000", "iter 3", "paused", "Loss", "Step size", "Gradient variance",
		"sgd-ds", "saga", "asgd", "q quit")
	d.send(sized(60, 20))
	d.shows("too small")
}

func TestEditsKeepTheWeightsAndMarkTheChart(t *testing.T) {
	d := paused(t, "demo", "sgd:step=1")
	d.tick(100)
	before := d.weights(0)
	d.keys("++ ]")
	equal(t, "step", d.Lane().Position[metrics.StepSize], 2)
	equal(t, "batch", d.Lane().Position[metrics.BatchSize], 20)
	d.keys("m")
	equal(t, "method", d.Lane().Settings.Method().Name, "sgd-ds")
	equal(t, "same weights", slices.Equal(before, d.weights(0)), true)
	d.tick(100)
	d.shows("→ sgd-ds", "▴")
	d.keys("u")
	equal(t, "method after undo", d.Lane().Settings.Method().Name, "sgd")
}

func TestForkStaysWithItsParentUntilEdited(t *testing.T) {
	d := paused(t, "demo", "saga")
	d.tick(200)
	d.keys("f")
	d.tick(200)
	equal(t, "same weights", slices.Equal(d.weights(0), d.weights(1)), true)
	d.keys("- .")
	equal(t, "same weights after an edit", slices.Equal(d.weights(0), d.weights(1)), false)
}

func TestRewindRepeatsTheNumbers(t *testing.T) {
	d := paused(t, "demo", "svrg")
	d.tick(400)
	before := d.weights(0)
	d.keys("b")
	equal(t, "iteration", d.Lane().Iteration(), 300)
	d.tick(100)
	equal(t, "same weights", slices.Equal(before, d.weights(0)), true)
}

func TestDivergedLaneSaysSoAndIsRescued(t *testing.T) {
	d := paused(t, "least-squares", "sgd", "saga")
	d.tick(50)
	healthy := d.Lane().Median.Now[metrics.Gap]
	d.keys("enter down 1e308 enter")
	d.tick(20)
	d.shows("diverged", "b rewinds")
	d.keys("2")
	d.tick(50)
	d.keys("1 b")
	d.tick(200)
	equal(t, "diverged seeds", d.Lane().Diverged, 0)
	equal(t, "the gap falls again", d.Lane().Median.Now[metrics.Gap] < healthy/2, true)
}

func TestBatchAboveNIsTheWholeSet(t *testing.T) {
	d := paused(t, "demo", "sgd:batch=5000")
	d.keys(". ]")
	d.shows("whole training set")
	equal(t, "variance", d.Lane().Median.Now[metrics.GradVariance], 0)
}

func TestPenaltyIsRefusedByName(t *testing.T) {
	d := paused(t, "logistic", "sgd", "adam")
	d.keys("p")
	d.shows("lane 2 (adam)")
	d.keys("2 x p")
	d.shows("l1=")
}

func TestRestartLeavesGhostsAndLaneNumbersAreNotReused(t *testing.T) {
	d := paused(t, "demo", "sgd", "saga")
	d.tick(50)
	d.keys("s")
	equal(t, "ghosts", len(d.Ghosts), 2)
	equal(t, "seed", d.Frame.Spec.Seed, 5001)
	d.keys("2 x n")
	equal(t, "the new lane's number", d.Selected, 3)
}

func TestEqualWorkAndFairAxis(t *testing.T) {
	d := paused(t, "logistic", "sgd", "gd")
	equal(t, "x axis", d.XColumn(), metrics.Epochs)
	equal(t, "main column", d.MainColumn(), metrics.Gap)
	d.tick(1600)
	equal(t, "gd's iterations", d.Frame.Lanes[1].Iteration(), 10)
	d.keys("2 ..")
	equal(t, "gd's iterations after two steps", d.Frame.Lanes[1].Iteration(), 12)
	equal(t, "sgd's iterations, which keep up", d.Frame.Lanes[0].Iteration(), 1761)
	d.keys("c +")
	equal(t, "a chosen pace, after an edit", d.Status.Pace, race.ByIteration)
	equal(t, "the demo's pace", paused(t, "demo").Status.Pace, race.ByIteration)
}

func TestTuningIsAnUndoableEdit(t *testing.T) {
	d := paused(t, "logistic", "sgd:step=1e-4")
	d.keys("T")
	equal(t, "a larger step", d.Lane().Settings.Number("step") > 1e-3, true)
	d.keys("u")
	equal(t, "step", d.Lane().Settings.Number("step"), 1e-4)
}

func TestSetupLoadsAFileAndKeepsTheRaceOnAFault(t *testing.T) {
	d := paused(t, "demo")
	d.keys("o no-such.csv enter")
	d.shows("no-such.csv", "Race setup")
	equal(t, "data", d.Frame.Spec.Source, "demo")
	d.keys("../data/testdata/orchard.csv down fruit up up 4 enter")
	d.shows("orchard.csv", "×4")
}

func TestExportsSayWhereOrWhyNot(t *testing.T) {
	d := paused(t, "demo")
	d.keys("... e e E")
	for pattern, count := range map[string]int{"*.csv": 2, "*.toml": 2, "*.svg": 1, "*.pdf": 1, "*.png": 1} {
		files, _ := filepath.Glob(filepath.Join(d.options.Folder, pattern))
		equal(t, pattern, len(files), count)
	}
	d.shows("Wrote sgdtui-")
	d.options.Folder = filepath.Join(d.options.Folder, "absent")
	d.keys("e")
	d.shows("not written", "The race goes on")
}

func TestTwoDashboardsSaveApartAndResume(t *testing.T) {
	folder := t.TempDir()
	var last *driver
	for _, method := range []string{"adam", "saga"} {
		options := Options{Spec: specOf(t, "demo", method), Paused: true, Autosave: autosave.NewSlot(folder)}
		last = drive(t, options, 80, 24)
		last.keys("... + ...")
		must(t, last.Close())
	}
	files, err := os.ReadDir(folder)
	must(t, err)
	equal(t, "saved races", len(files), 2)
	path, err := autosave.Latest(folder)
	must(t, err)
	spec, err := config.ReadFile(path)
	must(t, err)
	resumed := drive(t, Options{Spec: spec, Resume: true}, 80, 24)
	equal(t, "same weights", slices.Equal(resumed.weights(0), last.weights(0)), true)
}

func TestTheoryFollowsEdits(t *testing.T) {
	d := paused(t, "quadratics", "sgd:step=0.8")
	d.keys("... v v v")
	d.shows("Bottou et al. 4.6", "✓ applies", "E gap ≤")
	d.keys("+")
	d.shows("no bound", "take step=1 or less")
}

func TestSmoothingGoesRoundAndSaysWhatIsDrawn(t *testing.T) {
	d := paused(t, "demo", "sgd")
	d.tick(3000)
	hasTrend := func() bool { return strings.Contains(d.screen(), "bold: trend") }
	equal(t, "a trend at first", hasTrend(), true)
	d.keys("www")
	d.shows("No smoothing")
	equal(t, "a trend with no smoothing", hasTrend(), false)
	d.keys("w")
	equal(t, "a trend again", hasTrend(), true)
}

func TestZEnlargesEachPanelInTurn(t *testing.T) {
	d := paused(t, "demo")
	d.tick(100)
	for _, key := range []string{"z", "z", "Z"} {
		d.keys(key)
		d.render()
		shown := slices.DeleteFunc(slices.Clone(d.layout.Panels), image.Rectangle.Empty)
		equal(t, "the enlarged panel alone", slices.Equal(shown, d.layout.Panels[d.Enlarged-1:d.Enlarged]), true)
	}
	equal(t, "the panel", d.Enlarged, 1)
	d.keys(strings.Repeat("z", len(d.layout.Panels)))
	equal(t, "the panel after the last", d.Enlarged, 0)
}

func TestKeysStepTheIterationAndWalkTheUnits(t *testing.T) {
	d := paused(t, "higham", "sgd:step=0.5")
	d.keys("V")
	d.shows("iteration 1", "s.g = s.grad", "one iteration")
	d.keys("..")
	d.shows("sgd iteration 3")
	d.keys("V V right right")
	d.shows("unit 1 of layer 2", "drawn next")
}

func TestSetupChoosesConvolutionsAndPrecision(t *testing.T) {
	d := paused(t, "demo")
	d.keys("o")
	for label, value := range map[string]string{"image": "1x3", "hidden": "c3x2,4", "precision": "32"} {
		d.form.field(label).Value = value
	}
	d.keys("enter")
	d.shows("1x3-c3x2-4-2")
	equal(t, "float32", d.Frame.Lab.Network().Model().Float32, true)
}
