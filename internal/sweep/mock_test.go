package sweep_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/sweep"
	"sgdtui/solvers"
)

// mockSlurm stands in for Slurm's commands. A job waits on the cluster that it was sent to until
// squeue has shown it there, and then runs. Each test adds its own trouble, as shell code.
type mockSlurm struct {
	beforeSbatch, afterSbatch, beforeSqueue string
	instead                                 string // of running a job's tasks
}

const mockSbatch = `
cluster=$SBATCH_CLUSTERS
for a; do case $a in
	--job-name=*) name=${a#*=} ;; --array=*) last=${a##*-} ;; --cluster=*) cluster=${a#*=} ;; --output=*) logs=$(dirname "${a#*=}") ;;
esac; done
%s
echo >>jobs
id=$(($(wc -l <jobs)))
cat >"script$id"
echo "$id $last $logs" >"waiting$cluster$name"
%s
echo "$id${cluster:+;$cluster}"
`

const mockSqueue = `
for a; do case $a in --name=*) name=${a#*=} ;; --clusters=*) cluster=${a#*=} ;; esac; done
%s
if [ -f "waiting$cluster$name" ]; then
	read -r id last logs <"waiting$cluster$name"
	mv "waiting$cluster$name" "running$cluster$name"
	echo "$id|PENDING|Priority|1:00|2G"
elif [ -f "running$cluster$name" ]; then
	read -r id last logs <"running$cluster$name"
	rm "running$cluster$name"
	%s
fi
`

const timedOut = `echo "error: Socket timed out on send/recv operation" >&2; exit 1`

// install puts the commands first on the PATH, and returns a count of the jobs queued so far.
func (m mockSlurm) install(t *testing.T) (jobs func() int) {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no POSIX shell here")
	}
	if m.instead == "" {
		m.instead = `for i in $(seq 0 "$last"); do SLURM_ARRAY_TASK_ID=$i sh "script$id" >&2; done`
	}
	folder := t.TempDir()
	for name, body := range map[string]string{
		"sbatch":   fmt.Sprintf(mockSbatch, m.beforeSbatch, m.afterSbatch),
		"squeue":   fmt.Sprintf(mockSqueue, m.beforeSqueue, m.instead),
		"scontrol": "echo MaxArraySize = 1001",
	} {
		if err := os.WriteFile(filepath.Join(folder, name),
			[]byte("#!/bin/sh\ncd \"${0%/*}\"\n"+body), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("SBATCH_CLUSTERS", "")
	t.Setenv("SLURM_CLUSTERS", "")
	t.Setenv(actAsProgram, "1")
	return func() int {
		text, _ := os.ReadFile(filepath.Join(folder, "jobs"))
		return len(text)
	}
}

// followed is how a sweep on the mock went. Its time is a test's, which passes at once.
type followed struct {
	notes string
	took  time.Duration
	err   error
}

// follow runs a sweep of two rounds.
func follow(t *testing.T, folder string, cluster sweep.Cluster) (f followed) {
	t.Helper()
	program, _ := os.Executable()
	cluster.Worker, cluster.Note = []string{program, "sweep", "task"}, func(text string) { f.notes += text + "\n" }
	sgd, _ := solvers.Parse("sgd")
	spec := config.Default().WithMethods(sgd)
	spec.Iters = new(int64(10))
	synctest.Test(t, func(t *testing.T) {
		s, err := sweep.Open(t.Context(), sweep.Plan{Race: spec, Metric: sweep.Objective,
			Grid: sweep.Grid{{Key: "step", Values: []string{"1"}}}, Folder: folder}, labs.Hooks{})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		began := time.Now()
		_, f.err = s.Run(t.Context(), &cluster)
		f.took = time.Since(began)
	})
	return f
}

func TestSlurmGivesTheSameFilesAsOneMachine(t *testing.T) {
	// The nodes do not see the method file.
	file := writeMethod(t, "heavy-ball.star", heavyBall)
	t.Setenv("METHOD", file)
	mockSlurm{instead: ":", afterSbatch: `mv "$METHOD" hidden
		for i in $(seq 0 "$last"); do SLURM_ARRAY_TASK_ID=$i sh "script$id"; done
		mv hidden "$METHOD"`}.install(t)
	args := []string{
		"-m", file + ":label=mine", "--grid", "beta=0.5,0.9", "-m", "lbfgs", "--iters", "20", "--seeds", "2",
	}
	local, cluster := t.TempDir(), t.TempDir()
	start(t, local, args...).finish(t, 0)
	// Each call queues a round and returns, until there is none left.
	detaching := slices.Concat(args, []string{"--slurm", "--tasks", "2", "--detach"})
	for calls := 0; strings.Contains(start(t, cluster, detaching...).finish(t, 0), "detached"); calls++ {
		if calls > 10 {
			t.Fatal("the sweep does not end")
		}
	}
	sameFiles(t, cluster, local)
}

func TestAJobOnAnotherClusterIsFollowedThere(t *testing.T) {
	for name, c := range map[string]struct {
		mock     mockSlurm
		variable string
		options  []string
	}{
		"SBATCH_CLUSTERS":          {variable: "far"},
		"an abbreviated option":    {options: []string{"--cluster=far"}},
		"a site's own redirection": {mock: mockSlurm{beforeSbatch: "cluster=far"}},
	} {
		t.Run(name, func(t *testing.T) {
			jobs, folder := c.mock.install(t), t.TempDir()
			t.Setenv("SBATCH_CLUSTERS", c.variable)
			expect(t, fmt.Sprint(follow(t, folder, sweep.Cluster{Options: c.options, Detach: true}).err),
				"scancel --clusters=far 1 ")
			f := follow(t, folder, sweep.Cluster{Options: c.options})
			expect(t, f.notes, "attached to Slurm job 1 on far")
			if f.err != nil || jobs() != 2 {
				t.Errorf("two rounds took %d jobs: %v", jobs(), f.err)
			}
		})
	}
}

func TestALimitIsNamedWithItsOption(t *testing.T) {
	for instead, want := range map[string]string{
		`echo "$id|TIMEOUT|TimeLimit|1:00|2G"`:         `time limit of 1:00[^-]*--time`,
		`echo "$id|OUT_OF_MEMORY|OutOfMemory|1:00|2G"`: `memory limit of 2G[^-]*--mem`,
	} {
		t.Run(want, func(t *testing.T) {
			jobs := mockSlurm{instead: instead}.install(t)
			f := follow(t, t.TempDir(), sweep.Cluster{})
			expect(t, f.notes, want)
			expect(t, fmt.Sprint(f.err), want)
			if jobs() != 3 {
				t.Errorf("it gave up after %d jobs", jobs())
			}
		})
	}
}

func TestTasksThatFinishNothingHaveTheirLastWordsQuoted(t *testing.T) {
	mockSlurm{instead: `printf 'starting\nout of luck\n' >"$logs/${id}_0.log"`}.install(t)
	expect(t, fmt.Sprint(follow(t, t.TempDir(), sweep.Cluster{}).err), `3_0.log: out of luck$`)
}

func TestAFailoverBetweenRoundsIsWaitedOut(t *testing.T) {
	// The first round asks three times.
	jobs := mockSlurm{beforeSqueue: `echo >>asked; n=$(wc -l <asked); if [ $n -gt 3 ] && [ $n -le 20 ]; then ` +
		timedOut + "; fi"}.install(t)
	if f := follow(t, t.TempDir(), sweep.Cluster{}); f.err != nil || f.took < 2*time.Minute || jobs() != 2 {
		t.Errorf("after %v and %d jobs: %v\n%s", f.took, jobs(), f.err, f.notes)
	}
}

func TestSilenceIsEnduredForMinutesAndAMistakeNotAtAll(t *testing.T) {
	for trouble, want := range map[string]time.Duration{
		timedOut: 5 * time.Minute, `echo "unrecognized option" >&2; exit 1`: 0,
	} {
		mockSlurm{beforeSqueue: trouble}.install(t)
		if f := follow(t, t.TempDir(), sweep.Cluster{}); f.err == nil || f.took.Truncate(time.Minute) != want {
			t.Errorf("%s: after %v: %v", trouble, f.took, f.err)
		}
	}
}

func TestAfterSbatchTimesOutTheQueueDecides(t *testing.T) {
	once := "if [ ! -f failed ]; then touch failed; " + timedOut + "; fi"
	for name, mock := range map[string]mockSlurm{"queued": {afterSbatch: once}, "lost": {beforeSbatch: once}} {
		t.Run(name, func(t *testing.T) {
			jobs := mock.install(t)
			if f := follow(t, t.TempDir(), sweep.Cluster{}); f.err != nil ||
				jobs() != 2 || strings.Contains(f.notes, "options") {
				t.Errorf("two rounds took %d jobs: %v\n%s", jobs(), f.err, f.notes)
			}
		})
	}
	mockSlurm{beforeSbatch: timedOut}.install(t)
	expect(t, fmt.Sprint(follow(t, t.TempDir(), sweep.Cluster{}).err), "any job that was queued")
}
