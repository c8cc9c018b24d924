package cli

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sgdtui/data"
	"sgdtui/solvers"
)

func TestTheDemoNeedsItsNetworkAndEveryLaneLearnsIt(t *testing.T) {
	best := map[string]float64{}
	for _, r := range lastRows(runRows(t, "--seed 81234 --seeds 4 --data-seed 77 --record-every 100000")) {
		accuracy := r.number("val_accuracy")
		best[r["seed"]] = max(best[r["seed"]], accuracy)
		if !(accuracy >= 0.9) {
			t.Errorf("%s ends at %g on seed %s", r["method"], accuracy, r["seed"])
		}
	}
	for seed, accuracy := range best {
		if accuracy < 0.95 {
			t.Errorf("the best lane on seed %s ends at %g", seed, accuracy)
		}
	}
	for _, r := range runRows(t, "--hidden none --loss logistic --validation 0 -m lbfgs --iters 100") {
		if r.number("train_accuracy") >= 0.8 {
			t.Fatalf("a plane gets %s right", r["train_accuracy"])
		}
	}
}

func TestEveryBuiltInSetMakesProgressByDefault(t *testing.T) {
	for _, set := range data.Builtins() {
		if set.Name == "higham" { // its lesson's test runs it
			continue
		}
		rows := runRows(t, "--record-every 1000000 --data "+set.Name)
		for _, r := range lastRows(rows) {
			column := "objective"
			if r["gap"] != "" {
				column = "gap"
			}
			if !(r.number(column) < rows[0].number(column)/2) {
				t.Errorf("on %s, %s takes the %s from %s to %s",
					set.Name, r["method"], column, rows[0][column], r[column])
			}
		}
	}
}

func TestRowsDoNotDependOnThreadsOrOtherLanes(t *testing.T) {
	const flags = "--data logistic --seeds 3 --iters 300 -m saga"
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := runRows(t, flags+" -m adam")
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(one, runRows(t, flags+" -m adam")) {
		t.Error("five threads give other rows than one")
	}
	for run, r := range lastRows(runRows(t, flags+" --record-every 7")) {
		if !maps.Equal(r, lastRows(one)[run]) {
			t.Errorf("alone, run %v ends on %v", run, r)
		}
	}
}

func TestEpochsBudgetEachLaneByItsOwnCost(t *testing.T) {
	want := map[string]string{"sgd": "400", "gd": "4", "saga": "300", "olbfgs": "200"}
	for _, r := range lastRows(runRows(t, "--validation 0 --epochs 4 --step 0.1 -m sgd -m gd -m saga -m olbfgs")) {
		if r["iteration"] != want[r["method"]] || r["grad_evals"] != "4000" {
			t.Errorf("%s did %s iterations for %s gradients", r["method"], r["iteration"], r["grad_evals"])
		}
	}
}

func TestADivergedLaneIsAResult(t *testing.T) {
	last := lastRows(runRows(t, "--data least-squares --iters 100 -m sgd:step=1e308 -m sgd"))
	if bad, good := last[[2]string{"1", "5000"}], last[[2]string{"2", "5000"}]; bad["event"] != "diverged" ||
		good["iteration"] != "100" {
		t.Errorf("the lanes end on %v and %v", bad, good)
	}
}

func TestWeightsOutComeBackIn(t *testing.T) {
	t.Chdir(t.TempDir())
	const flags = "--seeds 2 --step 0.1 -m asgd -m adam "
	ends := lastRows(runRows(t, flags+"--iters 50 --weights-out w.csv"))
	for _, r := range runRows(t, flags+"--iters 0 --weights-in w.csv") {
		if want := ends[[2]string{r["lane"], r["seed"]}]["objective"]; r["objective"] != want {
			t.Errorf("lane %s starts at %s, want %s", r["lane"], r["objective"], want)
		}
	}
	if status, _, stderr := call("", "run", "--hidden", "5", "--weights-in", "w.csv"); status != 1 ||
		!strings.Contains(stderr, "w.csv") {
		t.Errorf("weights for another network give status %d: %s", status, stderr)
	}
}

func TestDataComesFromStandardInput(t *testing.T) {
	status, stdout, stderr := call("x,y\n1,a\n2,a\n3,b\n4,b\n",
		"run", "--data", "-", "--validation", "0", "-m", "lbfgs")
	if rows := parseRows(t, stdout); status != 0 || rows[len(rows)-1]["train_accuracy"] != "1" {
		t.Errorf("status %d: %s", status, stderr)
	}
}

func TestFaultsExitWithAShortMessageAndLoseNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	const table = "x,y\n1,a\n2,a\n3,b\n4,b\n"
	write(t, "t.csv", table)
	write(t, "typo.toml", "version = 1\nsead = 4\n")
	write(t, "future.toml", "version = 99\nnew-key = 4\n")
	write(t, "changed.toml", "data = 't.csv'\nchecksum = 'another'\n")
	for _, c := range []struct {
		args   string
		status int
		words  string
	}{
		{"", 2, "sgdtui run"},
		{"rnu", 2, "did you mean run"},
		{"run t.csv", 2, "--data"},
		{"run --itres 5", 2, "--help"},
		{"run -m sdg", 2, "sgd-ds"},
		{"run -m adam --penalty l1=0.1", 2, "prox-sgd"},
		{"run --iters 5 --epochs 5", 2, "not both"},
		{"run --batch 0", 2, "above 0"},
		{"run --step -1", 2, "above 0"},
		{"run --hidden 4,x", 2, "4,4"},
		{"run --activation elu", 2, "relu"},
		{"run --l2 -1", 2, "l2"},
		{"run --validation 1", 2, "validation"},
		{"run -m adam:step=theory", 2, "step=auto"},
		{"run --data t.csv --target z", 2, "z"},
		{"run --data t.csv --out t.csv", 2, "overwrite"},
		{"run --data t.csv --weights-out ./t.csv", 2, "overwrite"},
		{"run --out no/folder.csv", 1, "cannot be written"},
		{"run --config typo.toml", 1, "line 2"},
		{"run --config future.toml", 1, "update sgdtui"},
		{"run --config changed.toml", 1, "has changed"},
		{"list colours", 2, "themes"},
		{"lesson nope", 2, "noise-floor"},
		{"plot t.csv --out t.gif", 2, ".svg"},
		{"plot t.csv --out t.svg", 1, "lane"},
	} {
		status, _, stderr := call("", strings.Fields(c.args)...)
		if status != c.status || !strings.Contains(stderr, c.words) || strings.Count(stderr, "\n") > 2 {
			t.Errorf("%q exits with %d, want %d and %q: %s", c.args, status, c.status, c.words, stderr)
		}
	}
	if files, _ := os.ReadDir("."); len(files) != 4 || read(t, "t.csv") != table {
		t.Errorf("the folder now holds %v", files)
	}
}

func TestListAndTheManualNameEveryMethod(t *testing.T) {
	listed, manual := succeed(t, "list", "methods"), read(t, "../../docs/methods.md")
	for _, m := range solvers.Methods() {
		if !strings.Contains(listed, m.Paper) || !strings.Contains(manual, "`"+m.Name+"`") {
			t.Errorf("%s or its paper is missing", m.Name)
		}
		for _, o := range m.Options {
			if !strings.Contains(listed, o.Name) {
				t.Errorf("%s's option %s is missing", m.Name, o.Name)
			}
		}
	}
}

func TestInspectGivesJSON(t *testing.T) {
	for _, set := range []string{"demo", "logistic", "quadratics"} {
		var report map[string]any
		if err := json.Unmarshal([]byte(succeed(t, "inspect", "--json", "--data", set)), &report); err != nil ||
			report["constants"] == nil {
			t.Errorf("%s: %v in %v", set, err, report)
		}
	}
}

func TestInspectCountsTheParameters(t *testing.T) {
	if report := succeed(t, "inspect", "--data", "quadratics"); !strings.Contains(report, " 1 parameter,") {
		t.Error(report)
	}
	if report := succeed(t, "inspect", "--data", "sparse-text:features=2000", "--samples",
		"50", "--no-gap", "-m", "sgd:step=1"); !strings.Contains(report, " 2,001 parameters") {
		t.Error(report)
	}
}

func TestAutomaticStepsSuitWideSparseData(t *testing.T) {
	const set = "--data sparse-text:features=4000 --samples 1000 --record-every 1000000 "
	for flags, column := range map[string]string{
		"-m accelerated": "gap", "--hidden 8 -m sag -m saga -m momentum": "objective",
	} {
		rows := runRows(t, set+flags)
		for _, r := range lastRows(rows) {
			if start := rows[0].number(column); start > 1 || !(r.number(column) < start/2) {
				t.Errorf("%s takes the %s from %g to %s", r["method"], column, start, r[column])
			}
		}
	}
}

// A search that judges a trial by its last mark alone ends far above these gaps.
func TestAutomaticStepsCloseTheGapOnBuiltInSets(t *testing.T) {
	for flags, most := range map[string]float64{"--data logistic -m svrg": 5e-7, "--data quadratics -m adam": 5e-3} {
		rows := runRows(t, flags+" --epochs 30")
		if gap := rows[len(rows)-1].number("gap"); !(gap < most) {
			t.Errorf("%s ends with a gap of %g", flags, gap)
		}
	}
}

func TestLanesHaveTheirOwnLabelAndSampling(t *testing.T) {
	const flags = "--data logistic --iters 20 "
	ends := lastRows(runRows(t, flags+`-m sgd:step=0.1,label==A1,sampling=shuffle -m sgd:step=0.1,label="a,b"`))
	shuffled := runRows(t, flags+"--sampling shuffle -m sgd:step=0.1")
	first, second := ends[[2]string{"1", "5000"}], ends[[2]string{"2", "5000"}]
	if first["label"] != "'=A1" || second["label"] != "a,b" || first["variance_sampled"] != "false" {
		t.Errorf("the lanes end on %v and %v", first, second)
	}
	if want := shuffled[len(shuffled)-1]["objective"]; first["objective"] != want || second["objective"] == want {
		t.Errorf("the objectives are %s and %s, and shuffling gives %s", first["objective"], second["objective"], want)
	}
}

func TestListFindsMethodsAndPrintsEach(t *testing.T) {
	if found := succeed(t, "list", "methods", "--search", "VARIANCE saga"); !strings.Contains(found, "saga: ") ||
		strings.Contains(found, "adam") {
		t.Errorf("the search finds:\n%s", found)
	}
	for _, m := range solvers.Methods() {
		if text := succeed(t, "list", "methods", m.Name); text != m.Source &&
			(m.Source != "" || !strings.Contains(text, strings.TrimSpace(m.Equations))) {
			t.Errorf("%s is printed as:\n%s", m.Name, text)
		}
	}
}

func TestALongWaitShowsProgressWithNoFurtherCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		status := newProgress(&log)
		for _, wait := range []time.Duration{900 * time.Millisecond, 1100 * time.Millisecond} {
			status.show(wait.String(), -1)
			time.Sleep(wait)
			status.clear()
			time.Sleep(time.Minute)
		}
		if log.String() != "1.1s, 1 s\n" {
			t.Errorf("the log is %q", &log)
		}
	})
}

func TestAFaultyMethodFileFailsTheRunAndNotTheOtherLanes(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "bad.star", "def step(s):\n    s.w = s.w ** 2\n")
	status, _, said := call("", strings.Fields("run --iters 9 -m bad.star:beta=1 -m sgd --out rows.csv")...)
	ends := lastRows(parseRows(t, read(t, "rows.csv")))
	if status != 1 || !strings.Contains(said, "lane 1: bad.star:2: ") || !strings.Contains(said, "pow") {
		t.Errorf("status %d: %s", status, said)
	}
	if !strings.HasPrefix(ends[[2]string{"1", "5000"}]["event"], "error: bad.star:2: ") ||
		ends[[2]string{"2", "5000"}]["iteration"] != "9" {
		t.Errorf("the lanes end on %v", ends)
	}
}
