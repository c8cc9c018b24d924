package slurm

import (
	"fmt"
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
	read := func(listing string) string {
		q := Queue{Limits: map[string]Limit{}}
		q.read(listing, "")
		return fmt.Sprint(q)
	}
	ended := "7|COMPLETED|None|5:00|1G\n7|PREEMPTED|None|5:00|1G\n7|TIMEOUT|TimeLimit|5:00|1G\n8|OUT_OF_MEMORY|OutOfMemory|5:00|1G\n"
	if got := read(ended); got != "{ 0 0  map[7:time limit of 5:00 8:memory limit of 1G]}" {
		t.Errorf("ended tasks give %s", got)
	}
	if got := read(
		"CLUSTER: big\n9|RUNNING|None\n9|PENDING|Resources\n9|SUSPENDED|None\n9|REQUEUED|None\n7|CANCELLED|None\n"); got != "{9 on big 1 3 Resources map[]}" {
		t.Errorf("live tasks give %s", got)
	}
}

func TestCheckOptions(t *testing.T) {
	for options, refused := range map[string]bool{
		"-p short --time=5 -A lab --wait-all-nodes=1 --account=x -M other --qos=a -pWide --tmp 1G": false,
		"--array=1-3": true, "-p x -Jname": true, "--job-name x": true, "--wait": true, "short": true,
		"--arr=1-3": true, "--job=x": true, "--test": true, "-HW": true, "-vJ x": true, "--quiet": true,
	} {
		if err := CheckOptions(strings.Fields(options)); (err != nil) != refused {
			t.Errorf("%s: %v", options, err)
		}
	}
}

func TestClusters(t *testing.T) {
	t.Setenv("SBATCH_CLUSTERS", "env")
	t.Setenv("SLURM_CLUSTERS", "")
	for options, want := range map[string]string{
		"-p x --cluster-constraint=y": "env", "--cluster=x": "x",
		"--clusters b,a": "a b", "-M x": "x", "-HMx": "x", "-M x --cluster y": "y",
	} {
		if got := strings.Join(Clusters(strings.Fields(options)), " "); got != want {
			t.Errorf("%s: got %q, want %q", options, got, want)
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
	shell.Stdin = strings.NewReader(a.script())
	shell.Env = append(os.Environ(), "SLURM_ARRAY_JOB_ID=12", "SLURM_ARRAY_TASK_ID=3")
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if got, err := os.ReadFile(a.Log("12", 3)); string(got) != strings.Join(words, "|")+"|3|" {
		t.Errorf("the log has %q, %v", got, err)
	}
}

func TestArguments(t *testing.T) {
	got := Array{Name: "n", Tasks: 4, Logs: "/a 5%j", Options: []string{"--comment", "x y"}}.arguments()
	want := []string{
		"--parsable", "--job-name=n", "--array=0-3",
		"--output=/a 5%%j/%A_%a.log", "--open-mode=append", "--comment", "x y",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
