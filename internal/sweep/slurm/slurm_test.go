package slurm

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestArrayLimit(t *testing.T) {
	for config, want := range map[string]int{
		"MaxArraySize            = 1001\nSchedulerParameters     = (null)\n":                          1001,
		"MaxArraySize            = 100001\nSchedulerParameters     = defer,max_array_tasks=300,x=1\n": 300,
		"MaxArraySize            = 0\n": 0,
		"MaxJobCount             = 9\n": 0,
	} {
		if got, err := parseArrayLimit(config); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gives %d, %v", config, got, err)
		}
	}
}

func TestOnlyTasksThatMayYetRunAreInTheQueue(t *testing.T) {
	ended := "CLUSTER: big\n7|COMPLETED|None\n7|PREEMPTED|None\n7|TIMEOUT|TimeLimit\n7|CANCELLED|None\n"
	if got := parseQueue(ended); got != (Queue{}) {
		t.Errorf("ended tasks give %+v", got)
	}
	got := parseQueue("9|RUNNING|None\n9|PENDING|Resources\n9|SUSPENDED|None\n9|REQUEUED|None\n" + ended)
	if want := (Queue{Job: "9", Running: 1, Waiting: 3, Reason: "Resources"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCheckOptions(t *testing.T) {
	for options, refused := range map[string]bool{
		"-p short --time=5 -A lab --wait-all-nodes=1 --account=x": false,
		"--array=1-3": true, "-p x -Jname": true, "--job-name x": true, "--wait": true, "-M other": true, "short": true,
	} {
		if err := CheckOptions(strings.Fields(options)); (err != nil) != refused {
			t.Errorf("%s: %v", options, err)
		}
	}
}

func TestTheScriptPassesWordsAsTheyAre(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no POSIX shell here")
	}
	words := []string{"a b", `it's "x"`, "$HOME `pwd` *", "line\nbreak", `back\slash`, "", "plain/name.toml"}
	a := Array{Command: append([]string{"printf", "%s|"}, words...), Logs: filepath.Join(t.TempDir(), `a\ 'b'`)}
	if err := os.Mkdir(a.Logs, 0o777); err != nil {
		t.Fatal(err)
	}
	shell := exec.Command("sh")
	shell.Stdin, shell.Env = strings.NewReader(a.script()), append(os.Environ(), "SLURM_ARRAY_JOB_ID=12", "SLURM_ARRAY_TASK_ID=3")
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if got, err := os.ReadFile(a.Log("12", 3)); string(got) != strings.Join(words, "|")+"|3|" {
		t.Errorf("the log has %q, %v", got, err)
	}
}

func TestArguments(t *testing.T) {
	got := Array{Name: "n", Tasks: 4, Logs: "/a 5%j", Options: []string{"--comment", "x y"}}.arguments()
	want := []string{"--parsable", "--job-name=n", "--array=0-3", "--output=/a 5%%j/%A_%a.log", "--open-mode=append", "--comment", "x y"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
