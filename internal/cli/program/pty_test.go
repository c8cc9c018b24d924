//go:build unix

package program_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"sgdtui/internal/cli"
	"sgdtui/tui/terminal/terminaltest"

	"charm.land/cvt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// asProgram in the environment makes the test binary be the program. One built by the test itself
// would be hidden from Go's cache, which would then pass the tests however the program had changed.
const asProgram = "SGDTUI_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	switch os.Getenv(asProgram) {
	case "":
	case "faulty":
		runFaultyDashboard()
	case "crashing":
		go crashOnSignal()
		fallthrough
	default:
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	m.Run()
}

// command runs the program in a folder, which also holds its state.
func command(folder string, args ...string) *exec.Cmd {
	program, _ := os.Executable() // running the command reports a failure
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = folder, []string{
		asProgram + "=1", "SGDTUI=" + program, "TERM=xterm-256color",
		"SGDTUI_KERNEL=" + os.Getenv("SGDTUI_KERNEL"), "XDG_STATE_HOME=" + filepath.Join(folder, "state"),
	}
	return cmd
}

// script is command for a shell with job control, in which $SGDTUI is the program.
func script(folder, text string) *exec.Cmd {
	shell := exec.Command("/bin/sh", "-m", "-c", text)
	shell.Dir, shell.Env = folder, command(folder).Env
	return shell
}

// terminal is the program on a pseudo-terminal, with an emulator to show what a user sees.
type terminal struct {
	testing.TB
	cmd       *exec.Cmd
	keys, tty *os.File
	before    *term.State

	mu       sync.Mutex
	emulator *terminaltest.Emulator
	screen   *cvt.Emulator
	output   []byte // all that the program wrote
	holding  bool   // answers are kept back, as by a slow link
	killed   bool   // so an image may be cut short
}

func (t *terminal) check(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(test testing.TB, folder string, args ...string) *terminal {
	return newTerminal(test, "cells").start(command(folder, args...))
}

func newTerminal(test testing.TB, protocol string) *terminal {
	return newTerminalOf(test, terminaltest.Kind{Protocol: protocol})
}

func newTerminalOf(test testing.TB, kind terminaltest.Kind) *terminal {
	t := &terminal{TB: test, emulator: terminaltest.New(kind, 1, 1)}
	var err error
	t.screen = t.emulator.Text
	go func() { _, _ = io.Copy(io.Discard, t.screen) }() // its answers to other questions would block it
	t.keys, t.tty, err = pty.Open()
	t.check(err)
	t.resize(120, 36)
	t.before, err = term.GetState(int(t.tty.Fd()))
	t.check(err)
	return t
}

func (t *terminal) start(cmd *exec.Cmd) *terminal { return t.startInto(t, cmd) }

// startInto runs the command, and copies what it writes to the screen given.
func (t *terminal) startInto(screen io.Writer, cmd *exec.Cmd) *terminal {
	t.cmd = cmd
	cmd.Stdin, cmd.Stdout, cmd.Stderr = t.tty, t.tty, t.tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	t.check(cmd.Start())
	go func() { _, _ = io.Copy(screen, t.keys) }()
	t.Cleanup(func() {
		t.mu.Lock()
		t.killed = true
		t.mu.Unlock()
		_, _, _ = cmd.Process.Kill(), t.tty.Close(), t.keys.Close()
	})
	return t
}

func (t *terminal) Write(output []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.killed {
		return 0, io.ErrClosedPipe
	}
	t.output = append(t.output, output...)
	if _, err := t.emulator.Write(output); err != nil {
		t.Error(err)
		return 0, err
	}
	if !t.holding {
		_, _ = t.emulator.Answers.WriteTo(t.keys) // the program may have ended
	}
	return len(output), nil
}

// hold keeps the terminal's answers back, or sends them on.
func (t *terminal) hold(holding bool) {
	t.mu.Lock()
	t.holding = holding
	t.mu.Unlock()
	_, _ = t.Write(nil)
}

// sent is what the program has written since the last call.
func (t *terminal) sent() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer func() { t.output = nil }()
	return string(t.output)
}

func (t *terminal) until(what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		t.mu.Lock()
		ok, text := done(), t.screen.String()
		t.mu.Unlock()
		if ok {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s:\n%s", what, text)
		}
	}
}

// press types the keys and waits for the screen to match the pattern.
func (t *terminal) press(keys, pattern string) {
	t.Helper()
	_, err := t.keys.WriteString(keys)
	t.check(err)
	wanted := regexp.MustCompile(pattern)
	t.until(pattern, func() bool { return wanted.MatchString(t.screen.String()) })
}

func (t *terminal) resize(width, height int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.Resize(width, height)
	// The pixels are those that Windows' ssh reports for any window.
	t.check(pty.Setsize(t.keys, &pty.Winsize{Cols: uint16(width), Rows: uint16(height), X: 640, Y: 480}))
}

func (t *terminal) endsRestored() {
	t.Helper()
	t.check(t.cmd.Wait())
	t.until("the normal screen", func() bool { return !t.screen.IsAltScreen() })
	t.until("no picture", func() bool {
		freed := t.emulator.Stored() == 0 || t.emulator.KeepsData
		return freed && !slices.ContainsFunc(t.emulator.Picture().Pix, func(b byte) bool { return b != 0 })
	})
	// Some systems revoke the terminal when its program ends.
	if after, err := term.GetState(int(t.tty.Fd())); err == nil && !reflect.DeepEqual(after, t.before) {
		t.Error("the terminal's modes were not restored")
	}
}
