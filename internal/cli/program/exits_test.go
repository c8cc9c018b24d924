//go:build unix

package program_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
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
