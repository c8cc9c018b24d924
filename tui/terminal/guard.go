package terminal

import (
	"encoding/hex"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime/debug"
	"unsafe"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// The guard is a second process of this program, which restores the terminal if the first cannot:
// after a panic in any goroutine, SIGQUIT, running out of memory, or a kill. Its standard input and
// output are the terminal. In place of standard error it has a pipe to read, on which anything, even
// the end, means a crash.

// guardVariable in the environment makes the program be the guard. It holds the orders.
const guardVariable = "SGDTUI_GUARD"

// abortFrame ends a frame that a crash has cut off, perhaps within an image.
const abortFrame = "\x1b\\" + ansi.ResetModeSynchronizedOutput + ansi.ResetStyle

// orders are what the guard needs to know.
type orders struct {
	before, raw term.State
	showsReport bool // the crash's report comes down the pipe and nowhere else
}

// bytes is the orders' own memory, since a term.State hides its fields. It holds only numbers.
func (o *orders) bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(o)), unsafe.Sizeof(*o)) }

func init() {
	var o orders
	if text, err := hex.DecodeString(os.Getenv(guardVariable)); err == nil && len(text) == len(o.bytes()) {
		copy(o.bytes(), text)
		o.guard(os.Stderr)
		os.Exit(0)
	}
}

func (o *orders) guard(report io.Reader) {
	signal.Ignore() // those for the job are the dashboard's to act on
	first := make([]byte, 1)
	n, _ := report.Read(first)
	// After a kill the shell may have been quicker, and have set modes of its own.
	if now, err := term.GetState(int(os.Stdin.Fd())); err == nil && *now == o.raw {
		_ = term.Restore(int(os.Stdin.Fd()), &o.before)
	}
	_, _ = os.Stdout.WriteString(abortFrame + leaveModes)
	screen := io.Discard
	if o.showsReport {
		screen = os.Stdout
	}
	_, _ = screen.Write(first[:n])
	_, _ = io.Copy(screen, report)
}

// postGuard starts the guard of a terminal that is in raw mode. Where no process can be started,
// the dashboard does without.
func postGuard(in, out *os.File, before *term.State) (dismiss func()) {
	raw, err := term.GetState(int(in.Fd()))
	if err != nil {
		return func() {}
	}
	o := orders{before: *before, raw: *raw, showsReport: term.IsTerminal(int(os.Stderr.Fd()))}
	guard, report, err := o.start(in, out)
	if err != nil {
		return func() {}
	}
	undo := func() { _ = debug.SetCrashOutput(nil, debug.CrashOptions{}) }
	if o.showsReport { // written at once, it would vanish with the dashboard's screen
		undo = divertErrors(report)
	} else {
		_ = debug.SetCrashOutput(report, debug.CrashOptions{}) // without it, the pipe's end tells
	}
	return func() {
		undo()
		_ = guard.Process.Kill() // it may have gone already
		_ = guard.Wait()
		_ = report.Close()
	}
}

// start returns the guard, and the end of its pipe that is written.
func (o *orders) start(in, out *os.File) (*exec.Cmd, *os.File, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	read, written, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = read.Close() }()                                     // the guard has its own
	guard := exec.Command(program, "(restores the terminal after a crash)") // for whoever sees it in ps
	guard.Env = append(os.Environ(), guardVariable+"="+hex.EncodeToString(o.bytes()))
	guard.Stdin, guard.Stdout, guard.Stderr = in, out, read
	if err := guard.Start(); err != nil {
		_ = written.Close()
		return nil, nil, err
	}
	return guard, written, nil
}
