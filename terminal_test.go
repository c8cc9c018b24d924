//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// asProgram in the environment makes the test binary be the program. One built by the test itself
// would be hidden from Go's cache, which would then pass the tests however the program had changed.
const asProgram = "SGDTUI_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	m.Run()
}

// command runs the program, or with a script a shell in which $SGDTUI is the program.
func command(folder string, args ...string) *exec.Cmd {
	program, _ := os.Executable() // running the command reports a failure
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = folder, []string{
		asProgram + "=1", "SGDTUI=" + program, "TERM=xterm-256color",
		"SGDTUI_KERNEL=" + os.Getenv("SGDTUI_KERNEL"), "XDG_STATE_HOME=" + filepath.Join(folder, "state"),
	}
	return cmd
}

// terminal is the built program on a pseudo-terminal, with an emulator to show what a user sees.
type terminal struct {
	*testing.T
	cmd       *exec.Cmd
	keys, tty *os.File
	before    *term.State

	mu     sync.Mutex
	screen *vt.Emulator
}

func (t *terminal) check(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(test *testing.T, folder string, args ...string) *terminal {
	t := &terminal{T: test, cmd: command(folder, args...), screen: vt.NewEmulator(120, 36)}
	var err error
	t.keys, t.tty, err = pty.Open()
	t.check(err)
	t.check(pty.Setsize(t.keys, &pty.Winsize{Cols: 120, Rows: 36}))
	t.before, err = term.GetState(int(t.tty.Fd()))
	t.check(err)
	t.cmd.Stdin, t.cmd.Stdout, t.cmd.Stderr = t.tty, t.tty, t.tty
	t.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	t.check(t.cmd.Start())
	go func() { _, _ = io.Copy(t, t.keys) }()
	go func() { _, _ = io.Copy(t.keys, t.screen) }() // the emulator's answers to queries
	t.Cleanup(func() {
		_, _, _ = t.cmd.Process.Kill(), t.tty.Close(), t.keys.Close()
	})
	return t
}

func (t *terminal) Write(output []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.Write(output)
}

func (t *terminal) until(what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(5 * time.Millisecond) {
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
	t.check(pty.Setsize(t.keys, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}))
}

func (t *terminal) endsRestored() {
	t.Helper()
	t.check(t.cmd.Wait())
	t.until("the normal screen", func() bool { return !t.screen.IsAltScreen() })
	// Some systems revoke the terminal when its program ends.
	if after, err := term.GetState(int(t.tty.Fd())); err == nil && !reflect.DeepEqual(after, t.before) {
		t.Error("the terminal's modes were not restored")
	}
}

func withoutSeconds(csv []byte) string {
	return regexp.MustCompile(`(?m)^((?:[^,\n]*,){6})[^,\n]*`).ReplaceAllString(string(csv), "$1")
}

func TestSteerExportAndReplay(test *testing.T) {
	folder := test.TempDir()
	t := open(test, folder, "--paused")
	t.press("", `(?s)Loss.*Step size.*sgd-ds.*saga.*asgd`)
	t.press("...++", `iteration 3\b(?s).*sgd +8 `)
	t.press("2]m ", `running`)
	t.resize(1, 1)
	t.resize(60, 20)
	t.press("", `80×24`)
	t.resize(80, 24)
	t.press("e", `sgdtui-\d{8}-\d{6}\.csv`)
	t.press("q", "")
	t.endsRestored()

	snapshots, _ := filepath.Glob(filepath.Join(folder, "sgdtui-*.csv"))
	if len(snapshots) != 1 {
		t.Fatalf("the snapshots are %v", snapshots)
	}
	exported, err := os.ReadFile(snapshots[0])
	t.check(err)
	replayed, err := command(folder, "run", "--config", strings.TrimSuffix(snapshots[0], "csv")+"toml").Output()
	t.check(err)
	if withoutSeconds(exported) != withoutSeconds(replayed) || !strings.Contains(string(exported), "batch=20") {
		t.Errorf("exported:\n%s\nreplayed:\n%s", exported, replayed)
	}
}

func TestResumeAfterEverySignal(test *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL} {
		test.Run(fmt.Sprint(signal), func(test *testing.T) {
			folder := test.TempDir()
			t := open(test, folder, "--paused", "--seed", "42")
			t.press("", "saga")
			const edited = `seed 42.*iteration 2\b(?s).*sgd +4 +fixed +20 `
			t.press("..]", edited)
			t.until("the saved edit", func() bool {
				saved, _ := filepath.Glob(filepath.Join(folder, "state", "sgdtui", "*.toml"))
				text, _ := os.ReadFile(strings.Join(saved, ""))
				return strings.Contains(string(text), "batch=20")
			})
			t.check(t.cmd.Process.Signal(signal))
			if signal == syscall.SIGKILL {
				_ = t.cmd.Wait()
			} else {
				t.endsRestored()
			}
			open(test, folder, "--resume", "--paused").press("", edited)
		})
	}
}
