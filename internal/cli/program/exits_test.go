//go:build unix

package program_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestOnlyQuittingReplacesAModelOrWeights(test *testing.T) {
	signal := func(s syscall.Signal) func(*terminal) {
		return func(t *terminal) { t.check(t.cmd.Process.Signal(s)) }
	}
	for how, end := range map[string]func(*terminal){
		"q":       func(t *terminal) { t.press("q", "") },
		"SIGTERM": signal(syscall.SIGTERM),
		"SIGHUP":  signal(syscall.SIGHUP),
		"closing": func(t *terminal) { t.check(t.keys.Close()) },
	} {
		test.Run(how, func(test *testing.T) {
			folder, t := test.TempDir(), newTerminal(test, "cells")
			read := func(name string) string {
				text, _ := os.ReadFile(filepath.Join(folder, name))
				return string(text)
			}
			names := []string{"model.json", "weights.bin"}
			for _, name := range names {
				t.check(os.WriteFile(filepath.Join(folder, name), []byte("trained"), 0o600))
			}
			// With hang-ups ignored, only the end of the input tells of a closed terminal.
			t.start(script(folder, `trap "" HUP; exec "$SGDTUI" --data moons -m adam:step=0.01 `+
				`--model-out model.json --weights-out weights.bin 2>errors`))
			t.press("", `iteration \d\d`)
			end(t)
			_ = t.cmd.Wait()
			quit := how == "q"
			if status := t.cmd.ProcessState.ExitCode(); (status == 0) != quit {
				t.Errorf("the exit status is %d: %s", status, read("errors"))
			}
			for _, name := range names {
				beside := strings.Replace(name, ".", ".interrupted.", 1)
				if replaced := read(name) != "trained"; replaced != quit {
					t.Errorf("%s was replaced: %v", name, replaced)
				}
				if !quit && (read(beside) == "" || !strings.Contains(read("errors"), beside)) {
					t.Errorf("%s was not written, or not named: %s", beside, read("errors"))
				}
			}
		})
	}
}

// flood fills the terminal's buffer, and reports whether the program too will find it full.
func (t *terminal) flood() bool {
	fd, err := unix.Open(t.tty.Name(), unix.O_WRONLY|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
	t.check(err)
	defer func() { _ = unix.Close(fd) }()
	_, err = unix.Write(fd, make([]byte, 1<<20))
	return err == unix.EAGAIN
}

// deaf is a screen that stops reading at the first bytes.
type deaf struct{ heard, freed chan struct{} }

func (d deaf) Write([]byte) (int, error) {
	close(d.heard)
	<-d.freed
	return 0, os.ErrClosed
}

func TestSIGTERMEndsTheProgramThoughTheTerminalHasStoppedReading(test *testing.T) {
	for _, args := range [][]string{
		{"--model-out", "model.json"},
		{"run", "--out", "-", "--iters", "1e9", "--record-every", "1"},
	} {
		test.Run(args[0], func(test *testing.T) {
			test.Parallel()
			folder, screen := test.TempDir(), deaf{make(chan struct{}), make(chan struct{})}
			defer close(screen.freed)
			t := newTerminal(test, "cells").startInto(screen, command(folder, append(args, "-m", "sgd:step=4")...))
			<-screen.heard
			t.until("a full buffer", t.flood)
			t.until("a race that has begun", func() bool {
				saved, _ := filepath.Glob(filepath.Join(folder, "state", "sgdtui", "*.toml"))
				return len(saved) > 0 || args[0] == "run"
			})
			t.check(t.cmd.Process.Signal(syscall.SIGTERM))
			late := time.AfterFunc(20*time.Second, func() { _ = t.cmd.Process.Kill() })
			defer late.Stop()
			_ = t.cmd.Wait()
			if t.cmd.ProcessState.ExitCode() != 1 {
				t.Errorf("it ended with %v", t.cmd.ProcessState)
			}
			if _, err := os.Stat(filepath.Join(folder, "model.json")); err != nil && args[0] != "run" {
				t.Error(err)
			}
		})
	}
}
