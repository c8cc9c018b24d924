//go:build unix

package program_test

import (
	"context"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"sgdtui/internal/race/config"
	"sgdtui/tui"
)

// runFaultyDashboard has a bug in the work that it does off the screen's goroutine.
func runFaultyDashboard() {
	options := tui.Options{Spec: config.Default()}
	options.Spec.Source, options.Hooks.Stdin = "-", func() io.Reader { panic("a bug") }
	_ = tui.Run(context.Background(), os.Stdout, options)
	os.Exit(0)
}

func TestAPanicRestoresTheTerminal(test *testing.T) {
	t := newTerminal(test, "kitty").start(script(test.TempDir(), asProgram+`=faulty "$SGDTUI" 2>trace; head -1 trace`))
	t.press("", "panic: a bug")
	t.endsRestored()
}

// crashOnSignal is a goroutine that the dashboard knows nothing of. SIGUSR1 makes it panic, and
// SIGUSR2 brings on an error that nothing can recover from.
func crashOnSignal() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR1, syscall.SIGUSR2)
	if <-signals == syscall.SIGUSR1 {
		panic("a stray bug")
	}
	debug.SetMaxStack(1 << 20)
	var recur func()
	recur = func() { recur() }
	recur()
}

func TestEveryCrashRestoresTheTerminalAndShowsItsReport(test *testing.T) {
	for _, c := range []struct {
		signal           syscall.Signal
		redirect, report string
	}{
		{syscall.SIGUSR1, "", "panic: a stray bug"},
		{syscall.SIGUSR1, "2>errors", "panic: a stray bug"},
		{syscall.SIGUSR2, "", "fatal error: stack overflow"},
		{syscall.SIGQUIT, "", "SIGQUIT: quit"},
		{syscall.SIGKILL, "", ""},
	} {
		test.Run(c.signal.String()+c.redirect, func(test *testing.T) {
			folder := test.TempDir()
			// The shell stays, as a user's does. The limit on addresses has standard error swapped at the start.
			const dashboard = asProgram + `=crashing sh -c 'echo $$ >pid; exec "$SGDTUI"' `
			cmd := script(folder, `ulimit -v 64000000; `+dashboard+c.redirect+`; read line`)
			t := newTerminal(test, "cells").start(cmd)
			t.press("", `iteration [1-9]`)
			text, err := os.ReadFile(filepath.Join(folder, "pid"))
			t.check(err)
			pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
			t.check(err)
			t.check(syscall.Kill(pid, c.signal))
			t.until("the report on a restored terminal", func() bool {
				modes, err := term.GetState(int(t.tty.Fd()))
				_, shown, left := strings.Cut(string(t.output), ansi.ResetModeAltScreenSaveCursor)
				logged, _ := os.ReadFile(filepath.Join(folder, "errors"))
				once := c.report == "" || strings.Count(shown+string(logged), c.report) == 1
				return err == nil && *modes == *t.before && left && once
			})
		})
	}
}
