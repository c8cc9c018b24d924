package sweep

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/solvers"
)

// smallPlan is a sweep that takes a few milliseconds.
func smallPlan(t *testing.T, methods ...string) Plan {
	t.Helper()
	spec := specOf(t, "logistic", methods...)
	spec.Samples, spec.Seeds, spec.Epochs = 200, 3, 10
	return Plan{Race: spec, Metric: Objective, Folder: t.TempDir()}
}

func tryPlan(ctx context.Context, plan Plan, runner Runner) (*Outcome, error) {
	s, err := Open(ctx, plan, labs.Hooks{})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return s.Run(ctx, runner)
}

func runPlan(t *testing.T, plan Plan) *Outcome {
	t.Helper()
	o, err := tryPlan(t.Context(), plan, Local{})
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func gridOf(t *testing.T, axes ...string) Grid {
	t.Helper()
	grid, err := ParseGrid(axes)
	if err != nil {
		t.Fatal(err)
	}
	return grid
}

func (o *Outcome) lane(number int) Standing {
	return o.Standings[slices.IndexFunc(o.Standings, func(s Standing) bool { return s.Lane == number })]
}

func TestTheSameMethodTwiceIsATieAndABetterOneIsNot(t *testing.T) {
	plan := smallPlan(t, "sgd", "sgd", "lbfgs")
	plan.Race.Epochs, plan.Race.Seeds = 60, 5
	o := runPlan(t, plan)
	if first := o.Standings[0]; first.Lane != 3 || first.Verdict() != Best {
		t.Errorf("first is lane %d: %s", first.Lane, first.Verdict())
	}
	for lane, twin := range map[int]int{1: 2, 2: 1} {
		if s := o.lane(lane); s.Rank != 2 || s.Verdict() != "tie" || !slices.Equal(s.TiedWith, []int{twin}) {
			t.Errorf("lane %d has rank %d and is %s %v", lane, s.Rank, s.Verdict(), s.TiedWith)
		}
	}
}

func TestMethodsGetEqualBudgets(t *testing.T) {
	plan := smallPlan(t, "sgd:step=1e200,schedule=halving", "momentum", "sgd-ds")
	plan.Race.Epochs, plan.Grid = 2, gridOf(t, "beta=0.5,0.9")
	o := runPlan(t, plan)
	trials, schedules := map[int]map[Stage]int{1: {}, 2: {}, 3: {}}, map[int][]string{}
	for _, r := range o.Results {
		trials[r.Lane][r.Stage]++
		if fresh := r.Seed >= plan.Race.Seed+3; fresh != (r.Stage == Judging) {
			t.Fatalf("seed %d was used to %s", r.Seed, r.Stage)
		}
		settings, _ := solvers.Parse(r.Settings)
		schedules[r.Lane] = appendNew(schedules[r.Lane], settings.Text("schedule"))
		slices.Sort(schedules[r.Lane])
	}
	if !maps.Equal(trials[1], trials[2]) || !maps.Equal(trials[1], trials[3]) {
		t.Errorf("trials by lane: %v", trials)
	}
	if got := fmt.Sprint(schedules); got != "map[1:[halving] 2:[cosine fixed] 3:[cosine fixed inverse]]" {
		t.Errorf("schedules by lane: %s", got)
	}
	if s := o.lane(1); slices.Contains(s.Edges, "step") || s.Settings.Number("step") > 100 {
		t.Errorf("the lane's own step misled the search to %v", s.Settings)
	}
}

func TestADefaultSweepCostsUnderNinetyRunsAMethod(t *testing.T) {
	plan := smallPlan(t, "sgd")
	plan.Race.Seeds = 5
	o, evals := runPlan(t, plan), 0.0
	for _, r := range o.Results {
		evals += r.GradEvals
	}
	if runs := evals / float64(o.Samples) / plan.Race.Epochs; runs > 90 {
		t.Errorf("it took the work of %.0f runs", runs)
	}
}

func TestASweepStopsWhereARaceDoes(t *testing.T) {
	spec := specOf(t, "least-squares", "coordinate")
	spec.Epochs = 1
	for _, r := range runPlan(t,
		Plan{Race: spec, Metric: Objective, Grid: gridOf(t, "step=1"), Folder: t.TempDir()}).Results {
		if r.Iterations != 21 {
			t.Errorf("an epoch of 21 coordinates took %d iterations", r.Iterations)
		}
	}
}

func TestARunThatBlewUpIsNotRanked(t *testing.T) {
	spec := specOf(t, "least-squares", "gd:schedule=fixed")
	o := runPlan(t, Plan{Race: spec, Metric: Objective, Grid: gridOf(t, "step=2.1"), Folder: t.TempDir()})
	if s := o.lane(1); s.Verdict() != Diverged || s.Rank != 0 || !math.IsNaN(s.Objective.Mean) {
		t.Errorf("it is %s, with rank %d and objective %g", s.Verdict(), s.Rank, s.Objective.Mean)
	}
}

func TestTheBestSettingIsChosenByTheMetricOnTheTuningSeeds(t *testing.T) {
	for _, metric := range []Metric{Objective, ValLoss} {
		plan := smallPlan(t, "sgd")
		plan.Race.NoGap = true
		plan.Metric, plan.Grid = metric, gridOf(t, "step=0.01,0.03,0.1,0.3,1", "batch=2,20")
		o, totals := runPlan(t, plan), map[string]float64{}
		for _, r := range o.Results {
			if r.Stage == Tuning {
				totals[r.Settings] += math.Log(r.loss(metric))
			}
		}
		chosen := o.lane(1).Settings.String()
		for settings, total := range totals {
			if total < totals[chosen] || len(totals) != 20 {
				t.Errorf("by %s, %s was chosen over %s, among %d", metric, chosen, settings, len(totals))
			}
		}
	}
}

func TestBestFileRacesTheJudgedRuns(t *testing.T) {
	plan := smallPlan(t, "sgd-ds", "saga", "svrg", "accelerated", "lbfgs")
	o := runPlan(t, plan)
	winners, err := config.ReadFile(filepath.Join(plan.Folder, BestFile))
	if err != nil {
		t.Fatal(err)
	}
	for i, raced := range finalObjectives(t, winners) {
		if judged := o.lane(i + 1).each(func(r Result) float64 { return r.Objective }); !slices.Equal(raced, judged) {
			t.Errorf("lane %d races to %v, and was judged at %v", i+1, raced, judged)
		}
	}
}

func TestTheDefaultBudgetIsInEpochs(t *testing.T) {
	lab, spec := prepared(t, specOf(t, "demo", "lbfgs"))
	iterations := *spec.WithBudget().Iters
	if got := withEpochs(lab, spec); got.Iters != nil ||
		got.Epochs != number.Round(float64(10*iterations)/float64(lab.Samples()), 3) {
		t.Errorf("%d iterations of 10 samples became %g epochs of %d", iterations, got.Epochs, lab.Samples())
	}
}

// counting runs trials here, and counts those that the folder lacked.
type counting struct{ ran int }

func (c *counting) complete(ctx context.Context, r round) error {
	missing, _ := r.missing()
	c.ran += countTrials(missing)
	return Local{}.complete(ctx, r)
}

func TestOnlyDamagedResultsAreRunAgain(t *testing.T) {
	plan := smallPlan(t, "sgd")
	first := runPlan(t, plan)
	var again counting
	if _, err := tryPlan(t.Context(), plan, &again); err != nil || again.ran != 0 {
		t.Fatalf("a finished sweep ran %d trials: %v", again.ran, err)
	}
	files, _ := filepath.Glob(filepath.Join(plan.Folder, resultsFolder, "*.toml"))
	text, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(files[0],
		[]byte(strings.ReplaceAll(string(text), "objective = 0.", "objective = 9.")), 0o666); err != nil {
		t.Fatal(err)
	}
	second, err := tryPlan(t.Context(), plan, &again)
	if err != nil {
		t.Fatal(err)
	}
	if want := strings.Count(string(text), "[[trial]]"); again.ran != want ||
		second.lane(1).Objective != first.lane(1).Objective {
		t.Errorf("ran %d trials, want %d; %v became %v",
			again.ran, want, first.lane(1).Objective, second.lane(1).Objective)
	}
}

// inTasks runs each round as a cluster's tasks would.
type inTasks struct{ tasks int }

func (c inTasks) complete(ctx context.Context, r round) error {
	batch, err := writeBatch(r.home, r.parts, c.tasks)
	for task := 0; task < c.tasks && err == nil; task++ {
		err = RunTask(ctx, batch, task, labs.Hooks{})
	}
	_, unread := r.missing()
	return errors.Join(err, unread)
}

func TestTasksShareOutEveryTrial(t *testing.T) {
	plan := smallPlan(t, "adam", "saga")
	local := runPlan(t, plan)
	plan.Folder = t.TempDir()
	shared, err := tryPlan(t.Context(), plan, inTasks{4})
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(local.Results, shared.Results,
		func(a, b Result) bool { return a.Trial == b.Trial && slices.Equal(a.Objectives, b.Objectives) }) {
		t.Error("tasks gave other results than one process")
	}
}

func TestShortTrialsShareATask(t *testing.T) {
	lab, spec := prepared(t, specOf(t, "demo", "sgd:step=1"))
	trials := slices.Repeat([]Trial{{Stage: Tuning, Settings: "sgd:step=1"}}, 100)
	tasks := func(epochs float64) int {
		spec.Epochs = epochs
		return tasksFor([]part{{lab: lab, spec: spec, trials: trials}})
	}
	if short, middling, long := tasks(10), tasks(2e5), tasks(1e9); short != 1 ||
		middling <= 1 || middling >= 100 || long != 100 {
		t.Errorf("short, middling and long trials get %d, %d and %d tasks", short, middling, long)
	}
}

func TestAFolderHoldsOneSweep(t *testing.T) {
	plan := smallPlan(t, "sgd")
	runPlan(t, plan)
	for name, change := range map[string]func(*Plan){
		"seeds":  func(p *Plan) { p.Race.Seeds++ },
		"budget": func(p *Plan) { p.Race.Epochs++ },
		"metric": func(p *Plan) { p.Metric = ValLoss },
		"grid":   func(p *Plan) { p.Grid = gridOf(t, "batch=1,2") },
		"step":   func(p *Plan) { p.Race.Step = "0.5" },
		"data":   func(p *Plan) { p.Race.DataSeed++ },
		"method": func(p *Plan) { p.Race.Lanes = specOf(t, "", "adam").Lanes },
	} {
		other := plan
		change(&other)
		if _, err := tryPlan(t.Context(), other, Local{}); err == nil ||
			!strings.Contains(err.Error(), "holds a different sweep") {
			t.Errorf("with another %s: %v", name, err)
		}
	}
}

func TestASweepKnowsItsDataByContent(t *testing.T) {
	plan := smallPlan(t, "sgd")
	plan.Race.Samples = 0
	for _, c := range []struct {
		rows    string
		refused bool
	}{{"1,2\n2,4.5\n", false}, {"1,2\n2,4.5\n", false}, {"1,2\n2,4.6\n", true}} {
		plan.Race.Source = filepath.Join(t.TempDir(), "data.csv")
		if err := os.WriteFile(plan.Race.Source, []byte("x,y\n"+strings.Repeat(c.rows, 10)), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := tryPlan(t.Context(), plan, Local{}); (err != nil) != c.refused {
			t.Errorf("with %q in a new place: %v", c.rows, err)
		}
	}
}
