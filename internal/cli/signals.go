package cli

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// stuckAfter is how long one write may hold up a program that a signal has told to end.
const stuckAfter = 3 * time.Second

// untilSignal returns a context that a signal ends, so that a command can save what it has done.
// A second signal ends the program at once, as does an output that nothing reads.
func untilSignal(outputs ...io.Writer) (ctx context.Context, release func()) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	forget := context.AfterFunc(ctx, func() {
		stop()
		for range time.Tick(stuckAfter / 10) {
			stuck := time.AfterFunc(stuckAfter, func() { os.Exit(1) })
			for _, out := range outputs {
				awaitWrite(out)
			}
			stuck.Stop()
		}
	})
	return ctx, func() {
		forget()
		stop()
	}
}

// awaitWrite waits for a write to a file that is under way, by taking the next turn.
func awaitWrite(out io.Writer) {
	if file, ok := out.(*os.File); ok {
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Write(func(uintptr) bool { return true }) // a closed file has no write to wait for
		}
	}
}
