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
	p := &process{Cmd: exec.CommandContext(t.Context(), program, append([]string{"sweep", "--out", folder}, args...)...)}
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), actAsProgram+"=1"), &p.output, &p.output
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
	for _, name := range []string{sweep.TrialsFile, sweep.RankingFile, sweep.BestFile, sweep.TableFile, sweep.ChartFile} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		if name != sweep.TrialsFile {
			lines = append(lines, strings.Split(string(text), "\n")...)
			continue
		}
		rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		seconds := slices.Index(rows[0], "seconds")
		for _, row := range rows {
			lines = append(lines, fmt.Sprintf("%q", slices.Delete(row, seconds, seconds+1)))
		}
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
