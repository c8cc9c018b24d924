package sweep_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/sweep"
	"sgdtui/internal/sweep/slurm"
)

// awkward is a name with what shells and sbatch treat specially.
const awkward = `it's a "b" $HOME 5%a`

func slurmCommand(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v: %s", name, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func expect(t *testing.T, output, pattern string) []string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(output)
	if match == nil {
		t.Fatalf("no %q in:\n%s", pattern, output)
	}
	return match
}

// awkwardPlace is a folder that holds a copy of the program and a data file.
func awkwardPlace(t *testing.T) (folder, program, table string) {
	t.Helper()
	folder = filepath.Join(t.TempDir(), awkward)
	// With a space in the program's own name, proctrack/linuxproc does not find it to signal it.
	program, table = filepath.Join(folder, "sgdtui"), filepath.Join(folder, awkward+".csv")
	rows := "x,y,class\n"
	for i := range 200 {
		x, y := math.Sin(float64(i)), math.Cos(float64(3*i))
		rows += fmt.Sprintf("%g,%g,%t\n", x, y, x*y > 0)
	}
	binary, err := os.ReadFile(os.Args[0])
	for _, err := range []error{
		err, os.Mkdir(folder, 0o777), os.WriteFile(program, binary, 0o777), os.WriteFile(table, []byte(rows), 0o666),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return folder, program, table
}

func TestSlurm(t *testing.T) {
	// Only the throwaway cluster will do: a test has no business in a real queue.
	if config, _ := os.ReadFile(os.Getenv("SLURM_CONF")); !strings.Contains(string(config), "ClusterName=local\n") {
		t.Skip("no Slurm is running for the tests; bash .ci/slurm starts one and runs this test")
	}
	place, program, table := awkwardPlace(t)
	plan := []string{
		"--data", table, "--hidden", "8", "-m", "sgd:schedule=fixed", "-m", "adam:schedule=cosine", "--seeds", "2",
	}

	t.Run("a cancelled and a requeued task change nothing", func(t *testing.T) {
		plan := append(slices.Clone(plan), "--iters", "1000000", "--grid", "step=0.001,0.003,0.01,0.03,0.1,0.3,1,3")
		local, folder := filepath.Join(place, "local"), filepath.Join(place, "cluster")
		start(t, local, plan...).finish(t, 0)

		limit, err := slurm.ArrayLimit(t.Context(), slurm.Clusters(nil))
		if err != nil {
			t.Fatal(err)
		}
		plan = append(plan, "--slurm", "--tasks", "6")
		options := []string{"--", "--comment", awkward}
		detached := startProgram(t, program, folder, slices.Concat(plan, []string{"--detach"}, options)...).finish(t, 0)
		job := expect(t, detached, fmt.Sprintf(`job (\d+) runs 32 trials in %d tasks`, min(6, limit)))[1]
		if got := slurmCommand(t, "squeue", "-h", "-j", job+"_0", "-o", "%k"); got != awkward {
			t.Errorf("the job's comment is %q", got)
		}

		attached := startProgram(t, program, folder, slices.Concat(plan, options)...)
		waitFor(t, "the first results", 20*time.Millisecond, func() bool { return storedFiles(folder) > 0 })
		slurmCommand(t, "scancel", job+"_0")
		// Pre-emption requeues a task in this way. Slurm then delays it by minutes, which the test lifts.
		waitFor(t, "another task to run", 50*time.Millisecond,
			func() bool { return slurmCommand(t, "squeue", "-h", "-j", job+"_2", "-o", "%T") == "RUNNING" })
		slurmCommand(t, "scontrol", "requeue", job+"_2")
		waitFor(t, "the requeued task", 200*time.Millisecond,
			func() bool { return slurmCommand(t, "squeue", "-h", "-j", job+"_2", "-o", "%T") == "PENDING" })
		slurmCommand(t, "scontrol", "update", "JobId="+job+"_2", "StartTime=now")

		output := attached.finish(t, 0)
		expect(t, output, "attached to Slurm job "+job)
		expect(t, output, `trying the grid: Slurm job \d+ reruns \d+ trial`)
		sameFiles(t, folder, local)
	})

	t.Run("a study's problems share each array", func(t *testing.T) {
		file, local, folder := smallStudy(t, place), filepath.Join(place, "here"), filepath.Join(place, "there")
		launch(t, program, "study", file, "--out", local).finish(t, 0)
		output := launch(t, program, "study", file, "--out", folder, "--slurm", "--tasks", "2").finish(t, 0)
		// Each of three problems has two methods, with two steps and two schedules, on two seeds.
		expect(t, output, `^trying the grid: Slurm job \d+ runs 48 trials in 2 tasks\n(.*\n)*judging.* runs 12 trials`)
		sameStudies(t, folder, local)
	})

	t.Run("an interrupt detaches", func(t *testing.T) {
		p := start(t, filepath.Join(place, "held"), append(slices.Clone(plan), "--slurm", "--", "--hold")...)
		held := func() string { return slurmCommand(t, "squeue", "-h", "-t", "PENDING", "-o", "%F") }
		waitFor(t, "the job", 100*time.Millisecond, func() bool { return held() != "" })
		time.Sleep(time.Second) // for sbatch to have returned
		if err := p.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		expect(t, p.finish(t, 1), "detached from Slurm job "+held()+":")
		slurmCommand(t, "scancel", held())
	})

	t.Run("what sbatch refuses is reported", func(t *testing.T) {
		p := start(t, filepath.Join(place, "refused"),
			append(slices.Clone(plan), "--slurm", "--", "--partition=nowhere")...)
		expect(t, p.finish(t, 1), "sbatch failed: .*nowhere")
	})

	for _, name := range []string{awkward, `back\slash`} {
		t.Run("failing tasks are given up, with their last words", func(t *testing.T) {
			s, err := sweep.Open(t.Context(), sweep.Plan{Race: config.Default(),
				Metric: sweep.Objective, Folder: filepath.Join(place, name)}, labs.Hooks{})
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			jobs := 0
			_, err = s.Run(t.Context(), &sweep.Cluster{
				Worker: []string{"sh", "-c", "echo out of luck >&2; exit 1"}, Note: func(string) { jobs++ },
			})
			if err == nil || !strings.HasSuffix(err.Error(), ".log: out of luck") || jobs != 3 {
				t.Errorf("after %d jobs: %v", jobs, err)
			}
		})
	}
}
