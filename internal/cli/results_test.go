package cli

import (
	"os"
	"strings"
	"testing"
)

// ruin climbs gently, and so never overflows.
const ruin = "options = {'step': None}\ndef step(s):\n    s.w = s.w + 0.001 * s.grad(s.w, s.sample())\n"

func rankingOf(t *testing.T, flags string) (byLane map[string]row, report string) {
	t.Helper()
	folder := t.TempDir()
	report = succeed(t, append(strings.Fields("sweep "+flags), "--out", folder)...)
	byLane = map[string]row{}
	for _, r := range parseRows(t, read(t, folder+"/ranking.csv")) {
		byLane[r["lane"]] = r
	}
	return byLane, report
}

func TestARunThatEndsAboveItsStartHasFailed(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "ruin.star", ruin)
	const race = "--data logistic --samples 200 --epochs 2 -m ruin.star"
	status, rows, said := call("", strings.Fields("run "+race+" --model-out model.json")...)
	_, unsaved := os.Stat("model.json")
	if status != 1 || unsaved == nil || !strings.Contains(said, "ended above its start") {
		t.Errorf("it exits with %d, and the model's file gives %v:\n%s", status, unsaved, said)
	}
	all := parseRows(t, rows)
	for i, r := range all {
		if failed := strings.HasPrefix(r["event"], "diverged"); failed != (i == len(all)-1) {
			t.Errorf("iteration %s has the event %q", r["iteration"], r["event"])
		}
	}
	write(t, "race.csv", rows)
	succeed(t, "plot", "race.csv", "--out", "race.svg")
	if figure := read(t, "race.svg"); !strings.Contains(figure, "(diverged)") || strings.Contains(figure, "above") {
		t.Error("the figure does not say that the lane diverged, or takes that for an edit")
	}
	if ranking, _ := rankingOf(t, race+" -m lbfgs"); ranking["1"]["diverged"] != "5" || ranking["1"]["rank"] != "" {
		t.Errorf("the sweep gives it %v", ranking["1"])
	}
}

func TestAnErrorThatStopsTheBetterTrialsIsTold(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "f.star", "def step(s):\n    if s.loss(s.w) < 0.6:\n        "+
		"fail('too good')\n    s.w -= s.alpha * s.grad(s.w, s.sample())\n")
	_, _, said := call("", strings.Fields("run --data logistic --samples 100 -m f.star --iters 0")...)
	if !strings.Contains(said, "a trial of step=") || !strings.Contains(said, "f.star:3") {
		t.Errorf("no word of the error:\n%s", said)
	}
}

func TestReachTunesForTheWorkToTheTarget(t *testing.T) {
	const problem = "--data logistic --samples 400 --epochs 40 --seeds 3 -m sgd"
	forTheEnd, _ := rankingOf(t, problem)
	forTheTarget, report := rankingOf(t, problem+" --reach 0.02")
	// The setting that ends best has the same budget to reach that gap.
	slow := 0.0
	for _, r := range runRows(t,
		"--data logistic --samples 400 --epochs 40 --record-epochs 0.5 -m "+forTheEnd["1"]["settings"]) {
		if r.number("gap") > 0.02 {
			slow = r.number("epochs")
		}
	}
	if got := forTheTarget["1"].number("epochs_to_target"); !(got < 0.75*slow) ||
		!strings.Contains(report, "ranked by the epochs to gap ≤ 0.02") {
		t.Errorf("it needs %g epochs, and the setting tuned for its end %g:\n%s", got, slow, report)
	}
}

func TestAGridLeavesAloneWhatALaneNames(t *testing.T) {
	const problem = "--data logistic --samples 100 --epochs 2 --seeds 1 "
	ranking, report := rankingOf(t,
		problem+"--batch 5 -m momentum:beta=0,step=0.3 -m momentum --grid beta=0.8 --grid step=0.1 --grid batch=7")
	for lane, want := range map[string]string{"1": "step=0.3,batch=7,.*beta=0", "2": "step=0.1,batch=7,.*beta=0.8"} {
		first, last, _ := strings.Cut(want, ".*")
		if got := ranking[lane]["settings"]; !strings.Contains(got, first) || !strings.HasSuffix(got, last) {
			t.Errorf("lane %s ran as %s", lane, got)
		}
	}
	if !strings.Contains(report, "momentum beta=0 #1 keeps its own beta=0") {
		t.Errorf("the report does not tell the lanes apart:\n%s", report)
	}
	status, _, said := call("",
		append(strings.Fields("sweep "+problem+"-m momentum:beta=0 --grid beta=0.8 --out"), t.TempDir())...)
	if status != 2 || !strings.Contains(said, "would vary nothing") {
		t.Errorf("a grid that applies to no lane exits with %d: %s", status, said)
	}
}

func TestRowsThatWereAskedForAreExact(t *testing.T) {
	const large = "--data moons --samples 6000 --hidden 256,256 -m sgd:step=0.01 --iters 40"
	for flag, want := range map[string]string{
		"--record-every 20": "false", "--record-epochs 0.04": "false", "": "true",
	} {
		if got := runRows(t, large+" "+flag)[1]["estimated"]; got != want {
			t.Errorf("with %s a row's estimated is %s", flag, got)
		}
	}
}

func TestACosineEndsAtZeroAndStartsOverOnlyWithinTheBudget(t *testing.T) {
	var steps []string
	for _, r := range runRows(t,
		"--data logistic -m sgd:step=0.1,schedule=cosine,tau=10 --iters 20 --record-every 10") {
		steps = append(steps, r["step_size"])
	}
	if got := strings.Join(steps, " "); got != "0.1 0.1 0" {
		t.Errorf("the steps are %s", got)
	}
}

func TestAStandardisedLossSaysSoBesideTheErrorInTheTargetsUnits(t *testing.T) {
	t.Chdir(t.TempDir())
	// The target is 100.5 ± 30, and x says nothing of it.
	write(t, "t.csv", "x,y\n"+strings.Repeat("1,70.5\n1,130.5\n2,70.5\n2,130.5\n", 5))
	_, rows, said := call("", strings.Fields("run --data t.csv --task regress --validation 0 -m gd --iters 0")...)
	if got := parseRows(t, rows)[0].number("train_rmse"); !(got > 30-1e-9 && got < 30+1e-9) {
		t.Errorf("the error is %g, want 30", got)
	}
	if !strings.Contains(said, "30.00") || !strings.Contains(said, "standardised units: the target was divided by 30") {
		t.Errorf("the summary is\n%s", said)
	}
}

func TestALaneWithItsOwnStepIsNotCalledAutomatic(t *testing.T) {
	_, report := rankingOf(t, "--data logistic --samples 100 --epochs 2 --seeds 1 -m sgd -m sgd:step=3 --grid step=0.1")
	if !strings.Contains(report, " sgd #2 ") {
		t.Errorf("got %s", report)
	}
}
