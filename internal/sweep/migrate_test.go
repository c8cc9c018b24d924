package sweep

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"sgdtui/internal/race/config"
	"sgdtui/solvers"
)

// version2Plan is the sweep that made testdata/version2, on a copy of that folder.
func version2Plan(t *testing.T) Plan {
	t.Helper()
	plan := smallPlan(t, "sgd", "saga")
	plan.Grid = gridOf(t, "step=0.1,0.5")
	if err := os.CopyFS(plan.Folder, os.DirFS("testdata/version2")); err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestAFinishedVersion2FolderOpensWhole(t *testing.T) {
	plan, runner := version2Plan(t), &counting{}
	o, err := tryPlan(t.Context(), plan, runner)
	if err != nil || runner.ran != 0 {
		t.Fatalf("it ran %d trials: %v", runner.ran, err)
	}
	if stored := readRows(t, plan.Folder, TrialsFile); len(o.Results) != len(stored) {
		t.Errorf("it has %d of the %d trials", len(o.Results), len(stored))
	}
	winners, err := config.ReadFile(filepath.Join(plan.Folder, BestFile))
	if err != nil {
		t.Fatal(err)
	}
	raced := finalObjectives(t, winners)
	for i, row := range readRows(t, plan.Folder, RankingFile) {
		s := o.Standings[i]
		want, _ := strconv.ParseFloat(row["objective"], 64)
		if s.Settings.String() != row["settings"] || math.Abs(s.Objective.Mean-want) > 1e-15 {
			t.Errorf("%s at %g has become %s at %g", row["settings"], want, s.Settings, s.Objective.Mean)
		}
		if got, judged := raced[s.Lane-1][0], s.results[0].Objective; math.Abs(got-judged) > 1e-12 {
			t.Errorf("lane %d races to %g, and was judged at %g", s.Lane, got, judged)
		}
	}
	if _, err := os.Stat(filepath.Join(plan.Folder, PairsFile)); err == nil {
		t.Error("the folder was written to")
	}
}

func TestAnUnfinishedVersion2FolderIsFinished(t *testing.T) {
	plan := version2Plan(t)
	if err := os.Remove(filepath.Join(plan.Folder, RankingFile)); err != nil {
		t.Fatal(err)
	}
	if o := runPlan(t, plan); o.Reopened || len(readRows(t, plan.Folder, RankingFile)) != 2 {
		t.Error("it has no ranking")
	}
}

func TestAnotherSweepLeavesAVersion2FolderAlone(t *testing.T) {
	for name, change := range map[string]func(*Plan){
		"budget": func(p *Plan) { p.Race.Epochs++ }, "grid": func(p *Plan) { p.Grid = nil },
		"l2":      func(p *Plan) { p.Race.L2 = new(0.5) },
		"penalty": func(p *Plan) { p.Race.Penalty.Kind, p.Race.Penalty.Strength = solvers.L1, 0.1 },
	} {
		plan := version2Plan(t)
		change(&plan)
		if _, err := tryPlan(t.Context(), plan, Local{}); err == nil ||
			!strings.Contains(err.Error(), "format version 2") {
			t.Errorf("with another %s: %v", name, err)
		}
	}
}

// The table has words, codes and percentages, all of which are now read otherwise.
func TestAVersion2FolderOnATableOpensWhole(t *testing.T) {
	plan, runner := Plan{Race: specOf(t, "testdata/version2-table/farms.csv", "sgd"), Metric: Objective}, &counting{}
	plan.Race.Seeds, plan.Race.Epochs, plan.Grid, plan.Folder = 1, 2, gridOf(t, "step=0.1"), t.TempDir()
	if err := os.CopyFS(plan.Folder, os.DirFS("testdata/version2-table/sweep")); err != nil {
		t.Fatal(err)
	}
	o, err := tryPlan(t.Context(), plan, runner)
	if err != nil || runner.ran != 0 {
		t.Fatalf("it ran %d trials: %v", runner.ran, err)
	}
	want, _ := strconv.ParseFloat(readRows(t, plan.Folder, RankingFile)[0]["gap"], 64)
	if got := o.Standings[0].Gap.Mean; !(math.Abs(got-want) < 1e-12) {
		t.Errorf("the gap %g has become %g", want, got)
	}
}
