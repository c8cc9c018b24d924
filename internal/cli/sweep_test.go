package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func callSweep(folder string, args ...string) (status int, stdout, stderr string) {
	return call("", append([]string{"sweep", "--out", folder}, args...)...)
}

func TestSweepPrintsARankingAndAChart(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "my sweep")
	status, stdout, stderr := callSweep(folder, "-m", "sgd", "-m", "sgd", "--iters", "200", "--grid", "step=0.01,0.1,1")
	if status != 0 {
		t.Fatalf("status %d: %s", status, stderr)
	}
	for _, want := range []string{
		"70 trials of up to 200 iterations", "chosen on seeds 5000–5004 and judged on seeds 5005–5009",
		"step=1,schedule=", "tie with #1", "tie with #2",
		"0/5", "sgd #1 is on the edge", "Step sensitivity", "--config '" + filepath.Join(folder, "best.toml") + "'",
	} {
		if !strings.Contains(stdout, want) {
			t.Errorf("no %q in:\n%s", want, stdout)
		}
	}
	if !strings.ContainsFunc(stdout, func(r rune) bool { return r > '⠀' && r <= '⣿' }) ||
		strings.Contains(stdout, "\x1b") {
		t.Errorf("want a curve and no escape codes:\n%s", stdout)
	}
}

func TestSweepReportsOddResults(t *testing.T) {
	for args, want := range map[string]string{
		"--data least-squares -m sgd --grid step=1e100,1e200 --iters 50": "5/5",
		"-m lbfgs --iters 3 --validation 0":                              "best",
		"-m sgd --iters 0 --seeds 1":                                     "One seed",
		"--data logistic -m sgd:step=theory --iters 20":                  "gap",
	} {
		status, stdout, stderr := callSweep(t.TempDir(), strings.Fields(args)...)
		if status != 0 || !strings.Contains(stdout, want) || strings.Contains(stdout, "NaN") {
			t.Errorf("%s: status %d, want %q in:\n%s%s", args, status, want, stdout, stderr)
		}
	}
}

func TestSweepRefusesWrongCallsBeforeMakingAFolder(t *testing.T) {
	for args, want := range map[string]string{
		"--grid batch":                     "KEY=V1,V2",
		"--grid beta=0.5":                  `no method in this sweep has the option "beta"`,
		"--grid batch=1,x":                 `batch cannot be "x"`,
		"--grid step=1,1.0":                "step=1 twice",
		"--grid step=auto":                 "takes numbers",
		"--grid batch=1 --grid batch=2":    "names batch twice",
		"--metric speed":                   "objective, val_loss or val_accuracy",
		"--metric val_loss --validation 0": "needs validation rows",
		"--reach 0":                        "--reach cannot be 0",
		"--seeds 0":                        "seeds cannot be 0",
		"--data -":                         "save it to a file",
		"--detach":                         "add --slurm",
		"-- --time=5":                      "add --slurm",
		"--slurm --tasks 0":                "--tasks cannot be 0",
		"--slurm -- --array=1-5":           "give --tasks",
		"iris.csv":                         "--data",
	} {
		folder := filepath.Join(t.TempDir(), "sweep")
		status, _, stderr := callSweep(folder, strings.Fields(args)...)
		if _, err := os.Stat(folder); status != 2 || !strings.Contains(stderr, want) || err == nil {
			t.Errorf("%s: status %d, want %q in %s", args, status, want, stderr)
		}
	}
}

func TestSweepLeavesOtherPeoplesFilesAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trials.csv")
	if err := os.WriteFile(path, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	status, _, stderr := callSweep(filepath.Dir(path), "-m", "lbfgs")
	if text, _ := os.ReadFile(path); status != 2 || string(text) != "mine" {
		t.Errorf("status %d, %s; the file has %q", status, stderr, text)
	}
}

func TestSweepSaysWhenThereIsNoSlurm(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if status, _, stderr := callSweep(t.TempDir(), "--slurm"); status != 1 ||
		!strings.Contains(stderr, "there is no sbatch") {
		t.Errorf("status %d: %s", status, stderr)
	}
}
