package sweep_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sgdtui/internal/cli"
	"sgdtui/internal/sweep"
)

const actAsProgram = "SGDTUI_TEST_ACT_AS_PROGRAM"

// TestMain lets the test binary stand in for sgdtui, so that tests can kill it and Slurm can run it.
func TestMain(m *testing.M) {
	if os.Getenv(actAsProgram) != "" {
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

// process is a running sgdtui sweep.
type process struct {
	*exec.Cmd
	output bytes.Buffer
}

func startProgram(t *testing.T, program, folder string, args ...string) *process {
	t.Helper()
	return launch(t, program, append([]string{"sweep", "--out", folder}, args...)...)
}

func launch(t *testing.T, program string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), program, args...)}
	p.Env = append(os.Environ(), actAsProgram+"=1")
	p.Stdout = &p.output
	p.Stderr = &p.output
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

func start(t *testing.T, folder string, args ...string) *process {
	t.Helper()
	return startProgram(t, os.Args[0], folder, args...)
}

// finish waits for the given exit status, and returns what the process printed.
func (p *process) finish(t *testing.T, status int) string {
	t.Helper()
	if err := p.Wait(); p.ProcessState.ExitCode() != status {
		t.Fatalf("%v ended with %v, want status %d:\n%s", p.Args, err, status, &p.output)
	}
	return p.output.String()
}

func waitFor(t *testing.T, what string, pause time.Duration, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !happened(); time.Sleep(pause) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func storedFiles(folder string) (count int) {
	entries, _ := os.ReadDir(filepath.Join(folder, "results"))
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".toml" {
			count++
		}
	}
	return count
}

// filesOf is the lines of a sweep's files, without the trials' times.
func filesOf(t *testing.T, folder string) (lines []string) {
	t.Helper()
	for _, name := range []string{
		sweep.TrialsFile, sweep.RankingFile, sweep.BestFile, sweep.TableFile, sweep.ChartFile,
	} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		if filepath.Ext(name) == ".csv" {
			lines = append(lines, untimedRows(t, text)...)
		} else {
			lines = append(lines, strings.Split(string(text), "\n")...)
		}
	}
	return lines
}

// untimedRows is a CSV file's rows without any column of seconds.
func untimedRows(t *testing.T, text []byte) (lines []string) {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	seconds := slices.IndexFunc(rows[0], func(name string) bool { return strings.HasPrefix(name, "seconds") })
	for _, row := range rows {
		lines = append(lines, fmt.Sprintf("%q", slices.Delete(row, seconds, seconds+1)))
	}
	return lines
}

func sameFiles(t *testing.T, folder, reference string) {
	t.Helper()
	got, want := filesOf(t, folder), filesOf(t, reference)
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("got  %s\nwant %s", got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d lines, want %d", len(got), len(want))
	}
}

func TestASweepSurvivesKillsAndCompany(t *testing.T) {
	args := []string{"-m", "sgd", "-m", "saga", "--seeds", "3", "--iters", "1500"}
	reference, began := t.TempDir(), time.Now()
	start(t, reference, args...).finish(t, 0)
	whole := time.Since(began)

	t.Run("killed again and again", func(t *testing.T) {
		folder := t.TempDir()
		kill := func(when func()) {
			p := start(t, folder, args...)
			when()
			_ = p.Process.Kill() // it may have finished
			_ = p.Wait()
		}
		for _, share := range []time.Duration{64, 32, 16, 8} {
			kill(func() { time.Sleep(whole / share) })
		}
		// Now right after each write, until the last.
		kills := 0
		for finished := false; !finished; kills++ {
			stored := storedFiles(folder)
			kill(func() {
				waitFor(t, "a result", time.Millisecond, func() bool {
					_, err := os.Stat(filepath.Join(folder, sweep.TrialsFile))
					finished = err == nil
					return finished || storedFiles(folder) > stored
				})
			})
		}
		t.Logf("killed after %d writes", kills)
		start(t, folder, args...).finish(t, 0)
		sameFiles(t, folder, reference)
	})

	t.Run("two processes at once", func(t *testing.T) {
		folder := t.TempDir()
		for _, p := range []*process{start(t, folder, args...), start(t, folder, args...)} {
			p.finish(t, 0)
		}
		sameFiles(t, folder, reference)
	})
}

// smallStudy writes a study of a model and of a problem file, and returns its path.
func smallStudy(t *testing.T, folder string) string {
	t.Helper()
	for name, text := range map[string]string{
		"bowl.star": "def start(p):\n    return vector([1])\ndef loss(w, p):\n    return w[0]*w[0] - 5\n",
		"study.toml": `methods = ["sgd", "saga"]
			grid = ["step=0.05,0.2"]
			seeds = 2
			epochs = 20
			[[problem]]
			data = "logistic"
			l2 = [0.1, 0.01]
			test = 0.1
			reach = 1e-4
			[[problem]]
			problem = "bowl.star"
			noise = 1
			reach = -4.99`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(folder, "study.toml")
}

func sameStudies(t *testing.T, folder, reference string) {
	t.Helper()
	problems, _ := os.ReadDir(filepath.Join(reference, "problems"))
	if len(problems) != 3 {
		t.Fatalf("the study has %d problems", len(problems))
	}
	for _, p := range problems {
		sameFiles(t, filepath.Join(folder, "problems", p.Name()), filepath.Join(reference, "problems", p.Name()))
	}
}

func TestAStudySurvivesAKill(t *testing.T) {
	place := t.TempDir()
	file, reference, folder := smallStudy(t, place), filepath.Join(place, "whole"), filepath.Join(place, "killed")
	launch(t, os.Args[0], "study", file, "--out", reference).finish(t, 0)
	p := launch(t, os.Args[0], "study", file, "--out", folder)
	waitFor(t, "a result", time.Millisecond, func() bool {
		stored, _ := filepath.Glob(filepath.Join(folder, "problems", "*", "results", "*.toml"))
		return stored != nil
	})
	_ = p.Process.Kill() // it may have finished
	_ = p.Wait()
	launch(t, os.Args[0], "study", file, "--out", folder).finish(t, 0)
	sameStudies(t, folder, reference)
}
