//go:build unix

package program_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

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

func TestResumeThroughASymlinkWithANameThatIsNotUTF8(test *testing.T) {
	root := test.TempDir()
	link, name := filepath.Join(root, "link"), "caf\xe9.csv"
	t := newTerminal(test, "cells")
	table, err := os.ReadFile("../../../data/testdata/orchard.csv")
	t.check(err)
	t.check(os.MkdirAll(filepath.Join(root, "real", "work"), 0o700))
	t.check(os.Symlink(filepath.Join("real", "work"), link))
	if os.WriteFile(filepath.Join(root, "real", name), table, 0o600) != nil {
		name = "cafe.csv" // macOS has no such names
		t.check(os.WriteFile(filepath.Join(root, "real", name), table, 0o600))
	}
	first := command(link, "--paused", "--data", "../"+name, "--model-out", "model.json")
	first.Env = append(first.Env, "PWD="+link)
	t.start(first).press("", `target fruit`)
	t.press("...", `iteration 3\b`)
	t.press("q", "")
	t.endsRestored()
	predicted, err := command(link, "predict", "--model", "model.json", "--data", "../"+name).Output()
	if !strings.HasPrefix(string(predicted), "prediction,") {
		t.Errorf("the dashboard's model predicts %q: %v", predicted, err)
	}

	second := command(link, "--resume")
	second.Dir = test.TempDir()
	newTerminal(test, "cells").start(second).press("", `(?s)caf.*iteration 3\b.*where the race stopped`)
}

func TestOtherCommandsLeaveTheTerminalAlone(test *testing.T) {
	t := newTerminal(test, "cells")
	t.hold(true)
	t.press("typed ahead\n", "")
	t.start(script(test.TempDir(), `"$SGDTUI" --version; "$SGDTUI" run --iters 1; read line; echo "got $line"`))
	t.press("", `(?s)kernels.*got typed ahead`)
	if sent := t.sent(); regexp.MustCompile(`\x1b([]_]|\[\d*[cnt])`).MatchString(sent) {
		t.Errorf("the terminal was asked something: %q", sent)
	}
}

func TestTheEnvironmentDecidesTheColours(test *testing.T) {
	const none, indexed, full = "", "38;5;", "38;2;"
	for variables, want := range map[string]string{
		"TERM=screen":                     indexed,
		"TERM=screen COLORTERM=truecolor": indexed,
		"TERM=tmux":                       indexed,
		"TERM=tmux-256color TERM_PROGRAM=tmux COLORTERM=truecolor": full,
		"TERM=foot":    full,
		"NO_COLOR=yes": none,
	} {
		cmd := command(test.TempDir(), "--paused")
		cmd.Env = append(cmd.Env, strings.Fields(variables)...)
		t := newTerminal(test, "cells").start(cmd)
		t.press("", "saga")
		if got := regexp.MustCompile(`38;\d;`).FindString(t.sent()); got != want {
			t.Errorf("with %s, a colour begins %q, want %q", variables, got, want)
		}
	}
}

func TestAPasteIsTextInAFieldAndNeverKeys(test *testing.T) {
	t := open(test, test.TempDir(), "--paused")
	t.press("", "saga")
	t.press("\x1b[200~q\x1b[201~\r\t\x1b[200~0.375\x1b[201~\r", `sgd +0\.375 `)
}

func TestATerminalOfNoKnownSizeIsTakenFor80By24(test *testing.T) {
	t := newTerminal(test, "cells").start(script(test.TempDir(), `stty rows 0 cols 0; exec "$SGDTUI" --paused`))
	t.press("", `(?s)saga.*q quit`)
}

func TestAClosedTerminalEndsTheDashboardEvenIfHangUpsAreIgnored(test *testing.T) {
	folder := test.TempDir()
	t := newTerminal(test, "cells").start(script(folder, `trap "" HUP; exec "$SGDTUI" --weights-out weights`))
	t.press("", `iteration [1-9]`)
	t.check(t.keys.Close())
	t.until("the weights", func() bool {
		_, err := os.Stat(filepath.Join(folder, "weights"))
		return err == nil
	})
}

func TestDataOnStandardInputAndKeysFromTheTerminal(test *testing.T) {
	dashboard := `XDG_STATE_HOME=` + test.TempDir() + ` "$SGDTUI" --paused --data -`
	t := newTerminal(test, "cells").start(script(".", `cat ../../../data/testdata/orchard.csv | `+dashboard))
	t.press("", `target fruit`)
	t.press("p..", `(?s)l1.*iteration 2\b`) // a new penalty reads the data again
	t.press("q", "")
	t.endsRestored()
}

func TestSuspendAndResume(test *testing.T) {
	t := newTerminal(test, "kitty")
	t.start(script(test.TempDir(), `"$SGDTUI" --paused; echo at the shell; read line; fg`))
	t.press("", "saga")
	t.press("..\x1a", "at the shell")
	t.until("a clean screen", func() bool { return !t.screen.IsAltScreen() && t.emulator.Stored() == 0 })
	t.press("\n", `iteration 2\b`)
	t.press(".", `iteration 3\b`)
	t.press("q", "")
	t.endsRestored()
}

func TestQuitWritesTheExportThatWaitsBehindTuning(test *testing.T) {
	folder := test.TempDir()
	t := open(test, folder, "--paused", "--hidden", "128,128,128", "--samples", "20000",
		"--iters", "1e9", "-m", "sgd:step=0.125")
	t.press("", "paused")
	t.press("Teq", "Wrote sgdtui-")
	t.endsRestored()
	saved, _ := filepath.Glob(filepath.Join(folder, "sgdtui-*.toml"))
	if text, err := os.ReadFile(strings.Join(saved, "")); err != nil || strings.Count(string(text), "step=") != 1 {
		t.Errorf("the race was tuned before quitting, or not exported: %v\n%s", err, text)
	}
}

func TestASlowLinkDropsFramesAndNotKeys(test *testing.T) {
	folder := test.TempDir()
	t := newTerminal(test, "kitty").start(command(folder))
	t.press("", `iteration [1-9]`)
	t.hold(true)
	t.sent()
	t.press(" "+strings.Repeat("s", 30)+"e", "")
	t.until("the export", func() bool {
		saved, _ := filepath.Glob(filepath.Join(folder, "sgdtui-*.toml"))
		return len(saved) == 1
	})
	if frames := strings.Count(t.sent(), ansi.ResetModeSynchronizedOutput); frames > 3 {
		t.Errorf("%d frames were sent to a terminal that had drawn none of them", frames)
	}
	t.hold(false)
	t.press("", `seed 5030`)
}

func TestAHangUpStillWritesTheWeights(test *testing.T) {
	folder := test.TempDir()
	t := open(test, folder, "--weights-out", "weights")
	t.press("", `iteration [1-9]`)
	t.check(t.cmd.Process.Signal(syscall.SIGHUP))
	t.hold(true)
	t.until("the weights", func() bool {
		_, err := os.Stat(filepath.Join(folder, "weights"))
		return err == nil
	})
}
